import itertools
import statistics

import pytest
from msgspec import structs
from pytest import approx

from engine.geometry import Monitor, Point, Rect, Roi
from engine.job.model import Hold, Job, Timing
from engine.job.target import Target
from engine.phrase import say
from engine.protocol import events
from engine.protocol.commands import (
    Capture,
    Click,
    Copy,
    Finished,
    Gesture,
    Paste,
    Press,
    Recommendation,
    Rejected,
    Sample,
    State,
    Status,
)
from engine.protocol.events import Calibrate, Pause, Resume, SetThreshold, Stop
from tests.support.scheduler_world import TARGET, WINDOW, World, job

ACTIVE = [State.COUNTDOWN, State.SENDING, State.COOLING, State.WAITING_HOLD]
BY_KEY = structs.replace(TARGET, send="Ctrl+Enter")


def is_reference(command):
    return isinstance(command, Capture) and command.probe.keep == "reference"


def waiting(*messages, **options):
    return World().start(*messages, **options).until(State.WAITING_HOLD)


def test_the_defaults_are_the_documented_ones():
    assert (Timing().countdown_s, Timing().cool_s, Timing().sample_hz) == (2.0, 1.0, 1.0)
    assert (Hold().rule, Hold().hits, Calibrate().frames) == ("change", 2, 8)
    assert waiting().status.threshold == 0.02


class TestStart:
    GAPPED = tuple(
        Monitor(r, r) for r in (Rect(-1000, -200, 1000, 800), Rect(0, 0, 1000, 800), Rect(1100, 0, 500, 500))
    )

    def test_marks_at_negative_coordinates_reach_capture_and_input_unchanged(self):
        target = Target(Roi(-20, 10, 40, 40), Point(-500, -100), Point(-5, 20))
        world = World(self.GAPPED).start("one", target=target)
        assert world.finish().outcome == "completed"
        assert [g.action.at for g in world.of(Gesture) if isinstance(g.action, Click)] == [target.input, target.send]
        assert world.of(Capture)[-1].probe.region == target.roi

    @pytest.mark.parametrize(
        ("change", "culprit"),
        [
            ({"roi": Roi(10, 10, 0, 20)}, "(ROI) is empty"),
            ({"roi": Roi(10, 10, -5, -5)}, "(ROI) is empty"),
            ({"roi": Roi(990, 10, 200, 20)}, "The watched region"),
            ({"input": Point(1050, 10)}, "input point"),
            ({"send": Point(10, 800)}, "send point"),
            ({"input_area": Rect(0, 700, 100, 101)}, "input area"),
        ],
    )
    def test_a_mark_off_the_desktop_is_refused_by_name(self, change, culprit):
        target = structs.replace(Target(Roi(10, 10, 20, 20), Point(5, 5), Point(6, 6)), **change)
        world = World(self.GAPPED).start("one", target=target).wait(10)
        (rejected,) = world.of(Rejected)
        assert culprit in str(rejected.reason) and "Recalibrate" in str(rejected.reason)
        assert world.state is State.IDLE and not world.of(Gesture)

    @pytest.mark.parametrize("bad", [Job(("one",)), Job((" ", "\n"), TARGET)])
    def test_a_job_needs_a_target_and_a_message(self, bad):
        world = World().send(events.Start(bad))
        assert world.of(Rejected) and world.state is State.IDLE

    def test_a_second_start_leaves_the_run_alone(self):
        world = waiting("one").start("other", "messages")
        assert world.of(Rejected) and (world.state, world.status.total) == (State.WAITING_HOLD, 1)

    def test_blank_entries_are_neither_sent_nor_counted_and_others_are_unchanged(self):
        world = World().start("", " a\n\tb\n", " \n\t", "c", "")
        world.finish()
        assert [g.action.text for g in world.of(Gesture) if isinstance(g.action, Copy)] == [" a\n\tb\n", "c"]
        assert {status.total for status in world.of(Status)} == {2}

    def test_nothing_is_clicked_before_the_countdown_ends(self):
        world = World().start().until("copy")
        assert world.now == approx(2.0)
        shown = [status.countdown_s for status in world.of(Status) if status.state is State.COUNTDOWN]
        assert shown[0] == 2.0 and shown == sorted(shown, reverse=True) and len(shown) > 5


class TestOneMessage:
    def test_the_steps_and_states_come_in_order(self):
        world = World().start()
        assert world.finish() == Finished("completed")
        assert world.steps() == ["copy", "focus", "paste", "send", "park"] * 2
        states = [key for key, _ in itertools.groupby((s.state, s.index) for s in world.of(Status))]
        each = [State.SENDING, State.COOLING, State.WAITING_HOLD]
        assert states == [(State.COUNTDOWN, 1), *((s, i) for i in (1, 2) for s in each), (State.IDLE, 2)]

    def test_the_steps_are_paced(self):
        world = waiting().wait(2.5)
        (focus,), (paste,), (send,), (park,) = map(world.when, ("focus", "paste", "send", "park"))
        (reference,) = world.when(is_reference)
        assert paste - focus == approx(0.15) and send - paste >= 0.25 and park - send == approx(0.1)
        assert reference - send == approx(1.0)
        assert world.when(lambda c: isinstance(c, Sample)) == approx([reference + 1, reference + 2])

    def test_send_waits_for_a_late_paste(self):
        world = World()
        world.paste_shows_after = 1.5
        world.start().until("send")
        assert 1.75 <= world.now - world.when("paste")[0] < 1.85

    def test_the_wait_for_a_paste_is_bounded(self):
        world = World()
        world.paste_shows_after = 1e9
        world.start().until("send")
        assert world.now - world.when("paste")[0] == approx(3.25, abs=0.06)
        assert any("did not show" in line for line in world.log())

    def test_an_input_area_that_never_holds_still_gets_a_fixed_wait(self):
        world = World()
        world.measure = lambda *_: 1.0
        world.start().until("send")
        assert world.now - world.when("paste")[0] == approx(1.25)

    def test_the_paste_is_looked_for_in_a_band_across_the_window(self):
        region = World().start().until("paste").of(Capture)[0].probe.region
        assert (region.x, region.width, region.y, region.bottom) == (100, 1000, 820 - 150, WINDOW.content.bottom)

    def test_the_job_may_give_the_input_area_and_the_keys(self):
        target = structs.replace(BY_KEY, input_area=Rect(1, 2, 30, 40), paste="ctrl+shift+v")
        world = waiting(target=target)
        assert world.of(Capture)[0].probe.region == Roi(1, 2, 30, 40)
        assert [g.action for g in world.of(Gesture)[2:4]] == [Paste(("ctrl", "shift", "v")), Press(("ctrl", "enter"))]

    @pytest.mark.parametrize("roi", [TARGET.roi, Roi(400, 700, 600, 200)])
    def test_the_pointer_leaves_the_roi(self, roi):
        parked = waiting(target=structs.replace(TARGET, roi=roi)).of(Gesture)[-1].action.to
        assert not roi.grown(20).contains(parked)

    def test_two_hits_in_a_row_pass_and_a_miss_resets_the_count(self):
        world = waiting()
        world.diffs = [0.02, 0.0199, 0.5, 0.02]
        world.until(State.SENDING)
        assert [sample.hold_hits for sample in world.of(Sample)] == [1, 0, 1, 2]
        assert world.until(State.WAITING_HOLD).status.hold_hits == 0 and len(world.when(is_reference)) == 2
        assert "diff 0.5000, hits 1/2" in world.log()

    def test_without_a_pass_it_waits_for_ever_and_retries_nothing(self):
        world = waiting().wait(3600)
        assert world.state is State.WAITING_HOLD and world.steps().count("send") == 1


class TestThreshold:
    @pytest.mark.parametrize(
        ("diffs", "expected"),
        [
            ([0.0] * 7, 0.005),
            ([0.9, 0.0] * 3 + [0.9], 0.2),
            (noisy := [0.01, 0.02, 0.01, 0.03, 0.0, 0.02, 0.01], statistics.mean(noisy) + 3 * statistics.pstdev(noisy)),
        ],
    )
    def test_calibrating_recommends_from_the_noise(self, diffs, expected):
        world = World()
        world.diffs = list(diffs)
        world.send(Calibrate(TARGET.roi)).wait(5)
        assert world.of(Recommendation) == [Recommendation(TARGET.roi, approx(expected))]
        times = world.when(lambda c: isinstance(c, Capture))
        assert len(times) == 8 and all(0.1 <= b - a <= 0.2 for a, b in itertools.pairwise(times))
        assert [c.probe.against for c in world.of(Capture)[1:]] == [(world.of(Capture)[0].probe.keep,)] * 7
        assert any("mean" in line and "deviation" in line for line in world.log())

    def test_calibrating_in_a_run_leaves_the_reference_and_hits_alone(self):
        world = waiting(timing=Timing(sample_hz=0.1))
        world.diffs = [0.5]
        world.until(lambda: world.status.hold_hits).send(Calibrate()).until(lambda: world.of(Recommendation))
        assert world.status.hold_hits == 1 and len(world.when(is_reference)) == 1
        assert (world.status.threshold, world.status.threshold_source) == (0.005, "calibrated")

    @pytest.mark.parametrize("state", ACTIVE[:-1])
    def test_calibrating_is_refused_until_the_cool_down_ends(self, state):
        world = World().start().until(state).send(Calibrate())
        assert world.of(Rejected) and not world.status.calibrating

    def test_a_typed_threshold_wins_also_in_mid_run(self):
        world = World().send(events.Start(job(threshold=0.3), recommended=0.05)).until(State.WAITING_HOLD)
        world.send(Calibrate()).wait(3)
        assert world.of(Recommendation) and world.status.threshold == 0.3
        world.diff = 0.2
        assert world.wait(5).status.index == 1
        assert world.send(SetThreshold(0.1)).wait(2.1).status.index == 2
        assert world.send(SetThreshold(None)).status.threshold == 0.005


class TestPauseAndStop:
    @pytest.mark.parametrize("state", ACTIVE)
    def test_pause_freezes_every_state_and_resume_returns_to_it(self, state):
        world = World().start().until(state).send(Pause())
        asked = len(world.of(Gesture | Capture))
        assert world.wait(100).state is State.PAUSED and len(world.of(Gesture | Capture)) == asked
        assert (world.send(Resume()).state, world.status.index) == (state, 1)
        assert world.finish().outcome == "completed"

    def test_pause_and_resume_do_nothing_when_idle(self):
        assert World().send(Pause()).send(Resume()).send(Stop()).history == []

    def test_the_time_left_is_frozen(self):
        world = World().start().wait(0.5).send(Pause()).wait(60).send(Resume()).until("copy")
        assert world.now == approx(62.0)
        sent = world.until(State.COOLING).now
        world.wait(0.4).send(Pause()).wait(30).send(Resume()).until(State.WAITING_HOLD)
        assert world.now == approx(sent + 31.0)

    def test_the_reference_and_hits_survive_a_pause(self):
        world = waiting()
        world.diff = 1.0
        world.until(lambda: world.status.hold_hits).send(Pause()).wait(9).send(Resume()).until(State.SENDING)
        assert [s.hold_hits for s in world.of(Sample)] == [1, 2] and len(world.when(is_reference)) == 1

    def test_a_sample_that_arrives_while_paused_counts_for_nothing(self):
        world = waiting(hits=1)
        world.diff = 1.0
        world.until(lambda: world.unanswered).send(Pause()).wait(5)
        assert not world.of(Sample) and world.status.index == 1

    def test_resume_clicks_the_input_again_if_the_paste_was_still_to_come(self):
        world = World().start("one").until("paste").send(Pause())
        world.send(events.Refused(world.unanswered.pop().id)).send(Resume()).finish()
        assert world.steps() == ["copy", "focus", "paste", "copy", "focus", "paste", "send", "park"]

    def test_a_paste_that_was_done_as_the_pause_came_is_not_repeated(self):
        world = World().start("one").until("paste").send(Pause()).wait(5).send(Resume())
        world.finish()
        assert world.steps() == ["copy", "focus", "paste", "send", "park"]

    def test_a_send_key_is_not_pressed_until_the_focus_is_back(self):
        world = World().start("one", target=BY_KEY).until("paste").send(Pause()).wait(5).send(Resume())
        world.finish()
        assert world.steps() == ["copy", "focus", "paste", "focus", "send", "park"]

    @pytest.mark.parametrize("state", ACTIVE)
    @pytest.mark.parametrize("paused", [False, True])
    def test_stop_is_idle_at_once_and_nothing_follows(self, state, paused):
        world = World().start().until(state)
        if paused:
            world.send(Pause())
        assert world.send(Stop()).state is State.IDLE and world.history[-1][1] == Finished("stopped")
        so_far = list(world.history)
        assert world.wait(100).history == so_far


class TestFailures:
    def fail_captures(self, world, times):
        for _ in range(times):
            world.until(lambda: world.unanswered).send(events.CaptureFailed(world.unanswered.pop().id, "no pixels"))
        return world

    def test_three_failed_captures_in_a_row_are_forgiven_each_time(self):
        world = self.fail_captures(self.fail_captures(waiting(), 3).wait(1), 3)
        assert world.finish().outcome == "completed"

    def test_the_fourth_ends_the_run_with_the_error(self):
        world = self.fail_captures(waiting(), 4)
        (finished,) = world.of(Finished)
        assert world.state is State.IDLE and finished.outcome == "failed" and "no pixels" in str(finished.reason)

    def test_a_silent_sampler_counts_as_failing_and_its_late_frame_is_dropped(self):
        world = waiting(hits=1)
        late = world.until(lambda: world.unanswered).unanswered.pop()
        world.until(lambda: world.unanswered).send(events.Score(late.id, (1.0,)))
        assert not world.of(Sample) and any("did not answer" in line for line in world.log())

    def test_a_failed_gesture_is_never_tried_again(self):
        world = World().start().until("send")
        world.send(events.GestureFailed(world.unanswered.pop().id, say("no mouse"))).wait(60)
        assert world.of(Finished) == [Finished("failed", say("no mouse"))] and world.steps().count("send") == 1

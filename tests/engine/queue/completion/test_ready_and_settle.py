"""`ready` and `settle` against a pretend page whose look is a function of time."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.geometry import Rect
from engine.job.reference_images import ReferenceImage, ReferenceImages
from engine.protocol import events
from engine.protocol.commands import Capture, Gesture, ReferencesLearnt, State, WaitEnded
from engine.protocol.scans import Scan
from tests.support.scheduler_world import TARGET, World


class Page(World):
    def __init__(self, *reply, takes_send=True, pasting=()):
        """A reply, and what follows a paste, are lists of (seconds, look)."""
        self.reply, self.pasting, self.takes_send = reply, pasting, takes_send
        self.sent_at, self.filled, self.kept, self.known, self.mistakes = None, False, {}, {}, []
        super().__init__()

    @property
    def look(self):
        since, stretches = (self.pasted_at, self.pasting) if self.filled else (self.sent_at, self.reply)
        for seconds, look in stretches if since is not None else ():
            if self.now < (since := since + seconds):
                return f"spin {self.now}" if look == "spin" else look
        return "armed" if self.filled else "idle"

    @property
    def looks(self):
        return next(
            (each.looks for _, each in reversed(self.history) if isinstance(each, ReferencesLearnt)),
            ReferenceImages(TARGET.roi),
        )

    @property
    def replying(self):
        return self.sent_at is not None and self.now < self.sent_at + sum(seconds for seconds, _ in self.reply)

    def answer_to(self, request):
        match request:
            case Gesture(step="paste"):
                self.mistakes += ["early"] * self.replying + ["pasted twice"] * self.filled
                self.filled = True
            case Gesture(step="send") if self.takes_send and self.look == "armed":
                self.sent_at, self.filled = self.now, False
            case Gesture(step="send"):
                self.mistakes.append("ignored")
            case Capture(id, probe) if probe.scan:
                return events.Score(id, scan=Scan((Rect(0, int(self.now * 50), 600, 20),) * self.replying))
            case Capture(id, probe) if probe.measure == "remains":
                return events.Score(id, (float(self.filled),))
            case Capture(id, probe) if probe.measure != "marks":
                looks, now = self.looks, ReferenceImage(1, 1, self.look.encode())
                known = {"idle": looks.idle, "busy": [looks.busy], "armed": [looks.armed]}
                values = tuple(float(now not in known.get(name, [self.kept.get(name)])) for name in probe.against)
                self.kept[probe.keep] = now
                return events.Score(id, values, now if probe.export else None)
        return super().answer_to(request)

    def run(self, *messages, rule="ready", **hold):
        self.start(*messages, rule=rule, **hold)
        return self.until(lambda: self.state in (State.IDLE, State.PAUSED))

    def progress(self):
        return self.tracker().progress


def test_the_next_prompt_follows_the_end_of_a_reply_by_hold_s_and_little_more():
    page = Page((5, "busy")).run()
    first, second = page.when("send")
    assert 2 <= second - (first + 5) <= 2.8 and not page.mistakes


@settings(max_examples=60)
@given(
    fading=st.sampled_from([(), ((0.7, "hover"),), ((2, "armed"), (0.2, "blend"))]),
    late=st.floats(0, 7),
    busy=st.lists(st.tuples(st.floats(0.9, 35), st.sampled_from(["busy", "spin"])), min_size=1, max_size=3),
    gap=st.floats(0, 1.5),
    upload=st.sampled_from([0, 3]),
)
def test_no_mix_of_behaviours_makes_it_early(fading, late, busy, gap, upload):
    reply = [*fading, (late, "idle"), *(stretch for each in busy for stretch in (each, (gap, "idle")))][:-1]
    page = Page(*reply, pasting=[(upload, "disabled")]).run()
    assert (page.state, page.mistakes, page.steps().count("send")) == (State.IDLE, [], 2)


def test_a_reply_too_quick_to_see_passes_once_the_prompt_is_found_in_the_transcript():
    page = Page().run("one")
    assert page.when(lambda each: isinstance(each, WaitEnded))[0] - page.when("send")[0] == pytest.approx(10.2, abs=0.3)


def test_a_message_left_in_the_box_pauses_the_run_and_is_in_doubt():
    page = Page(takes_send=False).run()
    assert "still in the input box" in str(page.status.reason)
    assert (page.progress().first, page.progress().doubt) == (1, "sent")
    assert page.send(events.Resume()).wait(60).state is State.PAUSED and page.steps().count("send") == 1


def test_a_paste_that_never_shows_is_not_sent():
    page = Page()
    page.paste_shows_after = 1e9
    assert "did not show" in str(page.run().status.reason) and "send" not in page.steps()


def test_an_roi_that_never_holds_still_is_not_learnt():
    page = Page((1e9, "spin"))
    page.sent_at = 0
    assert "cannot learn" in str(page.run().status.reason) and "paste" not in page.steps()


@pytest.mark.parametrize("rule", ["ready", "settle"])
def test_a_continuation_waits_for_a_reply_that_has_yet_to_start(rule):
    earlier = Page((100, "busy")).start(rule=rule).until("send").progress().job
    page = Page((8, "idle"), (20, "spin"))
    page.sent_at = 0
    page.send(events.Start(earlier, continuation=events.Continuation("t", 2))).until(State.IDLE)
    assert not page.mistakes


def test_after_a_pause_it_waits_for_a_reply_that_the_user_started():
    page = Page((30, "busy")).start(rule="ready").send(events.PauseAfter()).until(State.PAUSED)
    page.sent_at = page.now
    assert page.send(events.Resume()).until(State.IDLE).mistakes == []


def test_settle_needs_a_change_and_then_quiet_s_of_stillness():
    page = Page((20, "armed"), (3, "spin"), (9, "stalled"), (3, "spin")).run("one", rule="settle", quiet_s=10)
    assert page.now - page.when("send")[0] == pytest.approx(45.5, abs=0.6)


def test_a_swallowed_send_is_in_doubt_long_before_the_timeout():
    page = Page(takes_send=False).start(rule="ready").until("send").wait(1.5).send(events.Stop())
    assert (page.progress().first, page.progress().doubt) == (1, "sent")


def test_skipping_a_message_that_is_in_the_box_asks_for_the_box_to_be_emptied():
    page = Page(takes_send=False).run().send(events.Skip()).wait(600)
    assert "Empty it" in str(page.status.reason) and page.steps().count("paste") == 1


def test_skip_in_mid_reply_still_waits_for_the_idle_look():
    page = Page((60, "busy")).start(rule="ready").until("send").wait(5).send(events.Skip())
    assert page.until(State.IDLE).mistakes == []


def test_a_send_forced_on_a_busy_page_neither_teaches_busy_as_idle_nor_passes_for_sent():
    earlier = Page().start(rule="ready").until("send").progress().job
    page = Page((1e9, "busy"), takes_send=False, pasting=[(1e9, "busy")])
    page.sent_at = 0
    page.send(events.Start(earlier, continuation=events.Continuation("t", 2))).wait(9).send(events.Skip())
    assert "still in the input box" in str(page.until(State.PAUSED).status.reason)
    assert page.progress().job.looks.idle == earlier.looks.idle

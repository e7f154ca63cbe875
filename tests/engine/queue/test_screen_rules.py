"""Screen rules in the scheduler, with text laid out on a pretend screen."""

import pytest
from msgspec import structs

from engine.errors import Code
from engine.files import jobs
from engine.geometry import Rect
from engine.job.screen_rule import ScreenRule
from engine.locating.matching import find
from engine.phrase import BadInput, say
from engine.protocol import events
from engine.protocol.commands import Copy, Finished, Gesture, Read, Sample, State, WaitEnded
from engine.queue.progress import ProgressTracker
from tests.support.lines import laid_out
from tests.support.scheduler_world import World, job

CLICK = ScreenRule("tool calls", click_text="resume the conversation")
BANNER = ("We stop the agent after 25 tool calls.", "resume the conversation")


class Screen(World):
    def __init__(self, *rules, messages=("one", "two"), continuation=None, **hold):
        self.rows, self.reads, self.locator_works = (), [], True
        super().__init__()
        self.send(events.Start(structs.replace(job(*messages, **hold), rules=rules), continuation=continuation))

    def send(self, event):
        known = len(self.history)
        super().send(event)
        self.reads += [command for _, command in self.history[known:] if isinstance(command, Read) and not command.tail]
        return self

    def turn(self, horizon=float("inf")):
        if self.reads and self.locator_works:
            read, lines = self.reads.pop(0), laid_out(*self.rows)
            return self.send(events.Reading(read.id, tuple(find(text, lines, context=True) for text in read.find)))
        return super().turn(horizon)

    def show(self, *rows, seconds=8):
        self.rows = rows
        return self.wait(seconds)

    @property
    def clicks(self):
        return [each.action.at.y for each in self.of(Gesture) if each.step == "rule" and hasattr(each.action, "at")]


def waiting(*rules, **options):
    return Screen(*rules, **options).until(State.WAITING_HOLD)


def test_a_banner_that_stays_fires_once_and_one_that_comes_back_or_joins_it_fires_again():
    world = waiting(CLICK).show(*BANNER, seconds=60)
    assert world.clicks == [128]
    assert len(world.show().show(*BANNER).clicks) == 2
    assert world.show(*BANNER, "", "", "", *BANNER).clicks[2:] == [228]
    assert len(world.show(*BANNER).clicks) == 3
    assert len(world.show(*[""] * 30, *BANNER).clicks) == 4  # The old one scrolled out as the new one came.


def test_even_the_last_message_does_not_pass_until_the_screen_has_been_read_and_firing_restarts_the_wait():
    world = waiting(CLICK, messages=["one"])
    world.locator_works, world.diff, world.rows = False, 1.0, BANNER
    samples = len(world.wait(20).of(Sample))
    assert samples > 10 and not world.of(WaitEnded)
    world.locator_works = True
    world.until(lambda: world.clicks)
    world.diff = 0.0
    assert world.wait(60).state is State.WAITING_HOLD and world.finish() == Finished("completed")


@pytest.mark.parametrize(
    ("prompt", "shown"),
    [
        ("Never mind how many **tool calls** it takes.", ["Never mind how many tool calls it takes."]),
        ("Never mind how many tool calls it takes.", ["Never mind how rnany tool", "calls it takes."]),
        ("Tool calls are free, so go on as long as you need", ["Tool calls are free, so g..."]),
        ("tool calls", ["tool calls"]),
        (f"If you see '{BANNER[0]}' then just go on.", [f"If you see '{BANNER[0]}'", "then just go on."]),
        ("25 tool calls", ["25 tool calls"]),
    ],
)
def test_our_own_prompt_does_not_fire_a_rule_but_the_real_banner_does(prompt, shown):
    world = Screen(ScreenRule("tool calls", pause=True), messages=[prompt])
    world.rows = shown
    assert world.wait(30).state is State.WAITING_HOLD
    assert world.show(*shown, "", "A reply", "", BANNER[0]).state is State.PAUSED


def test_a_sent_text_is_not_a_message_and_does_not_fire_its_own_rule():
    world = waiting(ScreenRule("network error", send_text="After that network error, go on"))
    world.show("A network error occurred").show("A network error occurred", "", "After that network error, go on")
    assert [each.action.text for each in world.of(Gesture) if isinstance(each.action, Copy)] == [
        *("one", "After that network error, go on")
    ]
    tracker = ProgressTracker()
    for envelope in world.tape:
        tracker.on_message(envelope.message)
        assert tracker.progress.first == 1 or tracker.progress.doubt is None
    assert (tracker.progress.first, world.status.index) == (2, 1)
    assert world.finish().outcome == "completed" and world.steps().count("send") == 2


def test_a_wait_holds_back_the_pass_for_its_time():
    world = waiting(ScreenRule("usage limit", wait_s=600), messages=["one"])
    world.diff = 1.0
    assert not world.show("Usage limit reached", seconds=599).of(WaitEnded) and world.wait(10).of(WaitEnded)


def test_firings_are_a_cool_down_apart_and_past_the_cap_the_run_pauses():
    world = waiting(structs.replace(CLICK, cooldown_s=30, max_fires=2))
    for _ in range(20):
        world.show(*BANNER, seconds=4).show(seconds=2)
    first, second = world.when("rule")
    assert second - first >= 30 and "more than 2 times" in str(world.status.reason)
    assert len(world.send(events.Resume()).show(*BANNER).clicks) == 3


def test_a_banner_with_no_button_pauses_and_an_older_ones_button_is_not_clicked():
    world = waiting(CLICK).show(*BANNER).show(*BANNER, "", "", "", BANNER[0])
    assert len(world.clicks) == 1 and "but no" in str(world.status.reason)


def test_a_button_that_is_still_moving_is_not_clicked():
    world = waiting(CLICK)
    for row in range(20, 0, -1):
        world.rows = (*[""] * row, *BANNER)
        world.until(lambda: world.reads).turn()
    assert not world.clicks and world.wait(2).clicks


def test_a_click_that_a_pause_refused_is_looked_for_again():
    world = waiting(CLICK)
    world.rows = BANNER
    gesture = world.until("rule").unanswered.pop()
    world.send(events.Pause()).send(events.Refused(gesture.id)).send(events.Resume())
    assert world.show("", "", *BANNER).clicks == [128, 168]


def test_a_region_limits_where_the_text_counts():
    world = waiting(ScreenRule("tool calls", pause=True, region=Rect(100, 300, 900, 200)))
    assert world.show(*BANNER).state is State.WAITING_HOLD and world.show(*[""] * 12, *BANNER).state is State.PAUSED


def test_a_banner_before_a_continued_runs_first_message_is_dealt_with_and_skips_nothing():
    world = Screen(CLICK, continuation=events.Continuation("t", 2), rule="settle", quiet_s=5)
    world.rows = BANNER
    world.until("send")
    assert world.steps()[0] == "rule" and not world.of(WaitEnded) and world.status.index == 2


def test_a_locator_that_keeps_failing_ends_the_run():
    world = waiting(CLICK)
    world.locator_works = False
    for _ in range(4):
        world.until(lambda: world.reads).reads.clear()
        world.send(events.Failed(0, Code.INTERRUPTED, say("It died.")))
    assert world.of(Finished) == [Finished("failed", say("It died."))]


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ('when_text = "a"', "needs one of"),
        ('when_text = "a"\npause = true\nresend = true', "needs one of"),
        ('when_pattern = "(a"\npause = true', "when_pattern of rule 1 is wrong"),
        ('when_pattern = "a*"\npause = true', "any text at all"),
        ('when_text = "a"\npress = "escpe"', "not a key name"),
        ('when_text = " "\npause = true', "nothing in it"),
        ('when_text = "a"\nclik_text = "b"', r"rules\[0\].clik_text is unknown. Did you mean click_text"),
        ("pause = true", "one of when_text and when_pattern"),
    ],
)
def test_a_bad_rule_is_refused_by_name(tmp_path, text, complaint):
    (path := tmp_path / "job.toml").write_text(f'messages = ["a"]\n[[rules]]\n{text}')
    with pytest.raises(BadInput, match=complaint):
        jobs.load(path)


def test_rules_survive_saving_and_can_be_added_to_a_saved_job(tmp_path):
    path = tmp_path / "job.toml"
    path.write_text(jobs.dumps(job()) + '[[rules]]\nWhen_Text = "a"\nwait_s = 3')
    loaded = jobs.load(path).job
    path.write_text(jobs.dumps(loaded))
    assert jobs.load(path).job == loaded and loaded.rules == (ScreenRule("a", wait_s=3),)


@pytest.mark.parametrize("between", [[""] * 15, ["Run command in terminal: rm -rf build"], ["运行命令 rm -rf build"]])
def test_the_button_of_a_command_that_waits_for_approval_is_not_the_banners(between):
    rule = ScreenRule("Continue to iterate?", click_text="Continue")
    world = waiting(rule).show("Continue to iterate?", *between, "Continue", seconds=20)
    assert not world.clicks and world.state is State.PAUSED
    assert waiting(rule).show("I ran the command.", "Continue to iterate?", "It has been a while.", "Continue").clicks

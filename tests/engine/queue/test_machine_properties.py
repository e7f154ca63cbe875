"""Random controls and late answers under every rule, against a model of the fence and of a chat."""

import random
from collections import Counter

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from msgspec import structs

from engine.geometry import Point
from engine.job.completion_rules import COMPLETION_RULES
from engine.job.model import Hold, Job, Timing
from engine.job.screen_rule import ScreenRule
from engine.notices.model import Notice
from engine.protocol import events
from engine.protocol.commands import ControlAccepted, Finished, Gesture, Retried, Started, State, WaitEnded
from engine.queue.machine import wake_at
from engine.queue.progress import ProgressTracker
from tests.support.pretend_chat import BANNER, TERMINAL, PretendChat
from tests.support.scheduler_world import TARGET, WINDOW

MESSAGES = ("one", "two", "three")
QUICK = Timing(countdown_s=0, cool_s=0.2, sample_hz=4)
SCREEN_RULES = [(), (ScreenRule(BANNER[0], click_text=BANNER[1]),), (ScreenRule(BANNER[0], send_text="go on"),)]
ENDINGS = [
    None,
    Notice("limit", "Limit reached", resets_in_s=2),
    Notice("limit", "Limit reached", begun=True, dialog=True),
    Notice("error", "It failed", button=Point(400, 500)),
    Notice("refusal", "Log in again"),
    Notice("cut", "Too many steps"),
    Notice("approval", "Run it?"),
]


class Desk(PretendChat):
    """Requests are carried out in one move and answered in another, so controls can come between."""

    def __init__(self, window):
        self.fence, self.answers, self.heard = 0, [], []
        super().__init__((1.5, "busy", "text"), window=window)

    def control(self, event):
        self.send(event)
        if isinstance(event, events.Pause | events.Stop):
            self.focused, self.fence = False, self.seq  # The user has clicked the panel.

    def carry_out(self):
        request = self.unanswered.pop(0)
        refused = isinstance(request, Gesture) and request.epoch <= self.fence
        self.answers.append(events.Refused(request.id) if refused else self.answer_to(request))

    def play(self, move):
        match move:
            case "pause":
                self.control(events.Pause())
            case "resume" if self.status.cause == "approval" and self.is_asking:
                self.start_reply()  # A person has answered.
            case "resume" if self.state is State.PAUSED:
                if "Empty it" in str(self.status.reason):
                    self.box = ""
                self.control(events.Resume())
            case "stop":
                self.control(events.Stop())
            case "skip" | "again" if "Empty it" not in str(self.status.reason):
                self.control(events.Skip(move) if move == "skip" else events.SendAgain(move))
                if "Empty it" in str(self.status.reason):
                    self.box = ""
            case "carry out" if self.unanswered:
                self.carry_out()
            case "answer" if self.answers:
                self.heard.append(self.answers.pop(0))
                self.send(self.heard[-1])
            case "echo" if self.heard:
                self.send(self.heard[-1])
            case "tick" if (due := wake_at(self.machine)) is not None and not (self.unanswered or self.answers):
                self.now = max(self.now, due)
                self.send(events.Tick())
            case "work":
                for each in ("carry out", "answer", "tick"):
                    self.play(each)
            case "work on":
                for _ in range(8):
                    self.play("work")
        awaited = [each for each in self.unanswered if isinstance(each, Gesture)]
        assert len(awaited) + sum(isinstance(each, events.Done | events.Refused) for each in self.answers) <= 1


ORDINARY = ["work"] * 4 + ["work on"] * 2 + ["carry out", "answer", "tick", "echo", "pause", "resume", "resume"]


def moves_from(choices):
    """From one seed, since Hypothesis takes ten times as long to draw such a list as the scheduler does to play it."""
    return st.builds(
        lambda seed, count: random.Random(seed).choices(choices, k=count), st.integers(), st.integers(30, 150)
    )


def played(rule, window, moves, send, screen_rules, stop_at=None, endings=()):
    desk = Desk(window)
    desk.endings = list(endings)
    desk.banners, hold = 2 * bool(screen_rules), Hold(rule, hold_s=0.5, start_timeout_s=2, quiet_s=1)
    desk.send(events.Start(Job(MESSAGES, structs.replace(TARGET, send=send), QUICK, hold, rules=screen_rules)))
    for move in moves[:stop_at]:
        desk.play(move)
    if stop_at is not None and desk.state is not State.IDLE:
        desk.play("stop")
        desk.at_stop = (list(desk.received), desk.box)
    for _ in range(300):
        if desk.state is State.IDLE and not desk.unanswered:
            break
        desk.play("resume")
        desk.play("work on")
    assert len(desk.of(Started)) == 1 and "unfocused" not in desk.mistakes and "copied" not in desk.mistakes
    return desk


SETUPS = {name: (name, WINDOW) for name in COMPLETION_RULES} | {"auto-terminal": ("auto", TERMINAL)}
CHECKING = {name: setup for name, setup in SETUPS.items() if COMPLETION_RULES[setup[0]].checks_chat}
every_rule = pytest.mark.parametrize(("rule", "window"), SETUPS.values(), ids=SETUPS)
SENDS, RULES = st.sampled_from([TARGET.send, "enter"]), st.sampled_from(SCREEN_RULES)


@every_rule
@settings(max_examples=80, phases=[Phase.generate])
@given(moves_from(ORDINARY), st.none() | st.integers(0, 100), SENDS, RULES)
def test_no_step_is_repeated_or_skipped(rule, window, moves, stop_at, send, screen_rules):
    desk = played(rule, window, moves, send, screen_rules, stop_at)
    own = tuple(text for text in desk.received if text != "go on")
    assert own == MESSAGES[: len(own)] and not desk.mistakes
    tracker = ProgressTracker()
    for envelope in desk.tape:
        tracker.on_message(envelope.message)
    assert tracker.progress.first - 1 == len(own) or (tracker.progress.doubt and tracker.progress.first == len(own))
    if hasattr(desk, "at_stop"):
        assert (desk.received, desk.box) == desk.at_stop and desk.of(Finished) == [Finished("stopped")]
    else:
        assert own == MESSAGES and desk.of(Finished) == [Finished("completed")]


@pytest.mark.parametrize(("rule", "window"), CHECKING.values(), ids=CHECKING)
@settings(max_examples=60, phases=[Phase.generate])
@given(moves_from(ORDINARY), SENDS, st.lists(st.sampled_from(ENDINGS), min_size=1, max_size=4))
def test_a_notice_repeats_only_its_own_message_and_no_approval_is_answered(rule, window, moves, send, endings):
    desk = played(rule, window, moves, send, (), endings=endings)
    own = [text for text in desk.received if text != "continue"]
    resends = [each for each in desk.of(Retried) if each.how == "resend"]
    assert tuple(dict.fromkeys(own)) == MESSAGES and own == sorted(own, key=MESSAGES.index) and not desk.mistakes
    assert len(own) - len(MESSAGES) == len(resends) <= sum(map(bool, endings))
    assert desk.of(Finished) == [Finished("completed")] and desk.outcomes().troubles is None


@every_rule
@settings(max_examples=80, phases=[Phase.generate])
@given(moves_from([*ORDINARY, "skip", "again"]), SENDS, RULES)
def test_only_skip_leaves_a_message_out_and_only_send_again_repeats_one(rule, window, moves, send, screen_rules):
    desk = played(rule, window, moves, send, screen_rules)
    counts = Counter(text for text in desk.received if text != "go on")
    skipped = {MESSAGES[each.index - 1] for each in desk.of(WaitEnded) if each.skipped}
    assert set(MESSAGES) - skipped <= set(counts) <= set(MESSAGES)
    assert counts.total() - len(counts) <= desk.of(ControlAccepted).count(ControlAccepted("again"))
    assert desk.of(Finished) == [Finished("completed")]

"""The judge notices each kind of fault. It needs no app."""

from engine.phrase import say
from engine.protocol.commands import Gesture, Paste, Press, State, Status
from ipc.messages.system import Envelope
from tests.field.model import Turn
from tests.field.trial import FIVE_PROMPTS, judge


def turns(*texts):
    """Turn n arrives at 10 n seconds, and ends 5 s later."""
    return [Turn(text, 10 * n, 10 * n + 5) for n, text in enumerate(texts, 1)]


def gestures(*paste_times):
    return [
        Envelope(0, at + delay, "scheduler", Gesture(2 * n + delay, 0, n, step, action))
        for n, at in enumerate(paste_times, 1)
        for delay, step, action in ((0, "paste", Paste()), (1, "send", Press(("enter",))))
    ]


def test_a_perfect_run_may_add_trailing_whitespace():
    result = judge(FIVE_PROMPTS, turns(*(f"{each} \n" for each in FIVE_PROMPTS)), gestures(9, 19, 29, 39, 49))
    assert result.faults == {} and result.lags == [5] * 4


def test_prompts_that_are_lost_doubled_altered_or_unknown():
    first, second, _, fourth, fifth = FIVE_PROMPTS
    spread = second.replace("\n", "\n\n")
    result = judge(FIVE_PROMPTS, turns(first, first, spread, "[Pasted Content]", fifth, fourth), [])
    expected = {"lost": [3], "doubled": [1], "altered": {2: spread}, "strays": ["[Pasted Content]"], "in_order": False}
    assert result.faults == expected


def test_a_paste_during_a_reply_is_early_even_if_the_app_holds_it_back():
    assert judge(FIVE_PROMPTS, turns(*FIVE_PROMPTS), gestures(9, 19, 24, 39, 49)).faults == {"early": [3]}


def test_a_pause_counts_once():
    paused = Envelope(0, 0, "scheduler", Status(State.PAUSED, 2, reason=say("The screen is locked.")))
    assert judge((), [], [paused, paused]).pauses == ["at 2: The screen is locked."]

"""Which part of a reading a loop takes for its target's reply."""

import pytest

from engine.protocol.commands import ReplyRead
from tools.loop.target_turn import reply_of


@pytest.mark.parametrize(
    ("text", "reading", "taken"),
    [
        ("DONE", "whole", "DONE"),
        ("> (This is the end of prompt ab-1.)\nDONE\n> [Pasted text]\nNot yet", "partial", None),
        ("DONE\n> (This is the end of\n> prompt ab-2.)\n\n• Not yet\n  at all", "partial", "Not yet\nat all"),
        ("", "unread", None),
    ],
)
def test_only_what_surely_answers_this_turn_is_taken(text, reading, taken):
    assert reply_of(ReplyRead(1, text, reading), "ab-2") == taken

"""Another agent's limit message, in its log."""

import json

import pytest

from engine.loop.limits import is_limit_message

LIMIT = "Note: we default stop the agent after 25 tool calls."


@pytest.mark.parametrize(
    ("line", "real"),
    [
        (LIMIT, True),
        ("2026-01-02T10:00:00.123Z [warn] [composer] Exceeded 25 native tool calls", True),
        ('{"level": "error", "message": "Agent reached maximum iterations limit (500)."}', True),
        ("警告：已达到 25 次工具调用上限", True),
        ("12:00 Out of steps", True),
        ("2026-01-01 10:00:00,123 - agent - \x1b[33mWARNING\x1b[0m - Tool call limit reached", True),
        ("2026-01-01 10:00:00.123 | WARNING  | app.agent:run:42 - Tool call limit reached", True),
        ("+    tool call limit reached", False),
        ("README.md: Tool call limit reached", False),
        (f"> {LIMIT}", False),
        (f'grep "{LIMIT}" docs', False),
        (f"12:00 [info] user: {LIMIT}", False),
        (f"The docs say that {LIMIT}", False),
        (f"`{LIMIT}`", False),
        (json.dumps({"role": "assistant", "message": LIMIT}), False),
    ],
    ids=ascii,
)
def test_a_limit_message_in_a_log_is_told_from_a_mention_of_one(line, real):
    assert is_limit_message(line, ["out of steps"]) is real

"""Putting a call's start and end in the log and the trace."""

import json
from typing import Any

from ipc.bus.ui_client import new_id
from ipc.messages.tools import ToolAnswered, ToolCalled
from tools.toolkit.client import ToolClient

_BRIEF_CHARS = 2000


def announce(client: ToolClient, tool: str, summary: str, *, acts: bool) -> int:
    client.bus.send(ToolCalled(id := new_id(), tool, summary.strip()[:_BRIEF_CHARS], acts))
    return id


def conclude(client: ToolClient, id: int, answer: dict[str, Any], error: str) -> None:
    client.bus.send(ToolAnswered(id, json.dumps(answer, ensure_ascii=False)[:_BRIEF_CHARS], error[:_BRIEF_CHARS]))

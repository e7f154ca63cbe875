"""Making a bus message of what a turn's process has said, with keys struck out and long texts cut."""

import re
from collections.abc import Callable
from typing import Any

import msgspec

from engine.loop import messages
from engine.loop.markdown import MAX_CHARS

_KEPT_CHARS = {"result": 600, "summary": 400, "detail": 600, "warning": 600, "output": 4000, "text": MAX_CHARS}
_ESCAPES = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
_KINDS = {kind.__struct_config__.tag: kind for kind in messages.WorkerEvent.__subclasses__()}


def message_of(event: dict[str, Any], redact: Callable[[Any], Any]) -> messages.WorkerEvent:
    return msgspec.convert(_shortened(redact(event)), _KINDS[event["type"]])


def _shortened(value: Any, key: str = "") -> Any:
    """A command's start and its end say the most."""
    if isinstance(value, dict):
        return {name: _shortened(each, name) for name, each in value.items()}
    if isinstance(value, list):
        return [_shortened(each) for each in value]
    if isinstance(value, str) and key in ("result", "output"):
        value = _ESCAPES.sub("", value)
    if isinstance(value, str) and len(value) > (most := _KEPT_CHARS.get(key, 600)):
        return f"{value[: most // 3]}\n[…]\n{value[-2 * most // 3 :]}"
    return value

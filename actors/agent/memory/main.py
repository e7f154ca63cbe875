"""Recalling the past cycles that bear on a goal. For a loop it is a process, so the model's memory is given back."""

import contextlib
import os
import re
import sys
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from actors.agent import log_store
from actors.agent.memory.index import MOST_RECALLED, Index
from actors.agent.turn_process import serve
from engine import extras
from engine.loop import markdown
from engine.loop.messages import Kind
from engine.loop.past_cycles import PastCycle, listed, past_cycles
from engine.loop.template import Template
from engine.phrase import BadInput

_MOST_FILES = 20_000
"""The latest so many are read."""


def history(project: Path, secrets: str) -> list[PastCycle]:
    """`secrets` is the pattern of what is struck out. People write requests too."""

    def files() -> Iterator[tuple[str, Kind, Template]]:
        for path in log_store.LogStore(project).files("request", "response")[-_MOST_FILES:]:
            with contextlib.suppress(BadInput):
                text = re.sub(secrets, "[hidden]", log_store.read(path))
                yield path.name, log_store.kind_of(path) or "request", markdown.parse(text)

    return past_cycles(files())


def index_of(project: Path, cycles: list[PastCycle], model: str) -> tuple[Index, str]:
    """With why it goes by words alone, if it had to. A short history is not worth the model's download."""
    file, trouble = log_store.LogStore(project).path / "memory.sqlite", ""
    if model and len(cycles) > MOST_RECALLED:
        try:
            extras.require("loop")
            return Index(file, cycles, model), ""
        except Exception as error:  # The hub, the tokenizer and the weights each have errors of their own.
            trouble = f"It goes by keywords, as {model} cannot be had: {str(error).partition(chr(10))[0][:200]}"
    return Index(file, cycles), trouble


def _recall(task: dict[str, Any], emit: Callable[..., None]) -> None:
    """The last request is the present one, or the one whose outcome the present one gives."""
    threading.Thread(target=_end_with_input, daemon=True).start()
    project = Path(task["project"])
    index, trouble = index_of(project, history(project, task["secrets"])[:-1], task["model"])
    emit("recalled", last=True, turn=task["turn"], text=listed(index.search(task["text"])), warning=trouble)


def _end_with_input() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)


if __name__ == "__main__":
    serve(_recall)

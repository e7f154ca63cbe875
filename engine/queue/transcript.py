"""Reading the end of the transcript in a run."""

import re
from typing import Literal

from msgspec import structs

from engine.keys import parse_chord
from engine.notices.model import PROMPT_CHARS, Tail, TailQuery
from engine.queue.requests import ReadTail
from engine.queue.run import Run
from engine.queue.window_guard import WindowGuard

_READABLE = re.compile(r"[A-Za-z\u4e00-\u9fff]")
_FEWEST_READABLE = 4


def is_readable(text: str) -> bool:
    """Whether text recognition can be expected to find it. It knows English and Chinese."""
    found = len(_READABLE.findall(text))
    return found >= _FEWEST_READABLE and 2 * found >= sum(each.isalpha() for each in text)


def shortened(text: str) -> str:
    return text if len(text) <= 2 * PROMPT_CHARS else f"{text[:PROMPT_CHARS]}\n{text[-PROMPT_CHARS:]}"


class Transcript:
    def __init__(self, run: Run, guard: WindowGuard) -> None:
        self._run, self._guard = run, guard
        self.is_read = run.job.reads_notices
        self.prompt = ""
        """What was last pasted."""
        self.last: Tail | None = None
        """The latest reading since then."""

    @property
    def is_terminal(self) -> bool:
        """With fixed marks, paste keys of its own are the only sign of a terminal inside another program."""
        marks, guard = self._run.marks, self._guard
        own_keys = marks.paste is not None and len(keys := parse_chord(marks.paste)) > 1 and keys[1:] != ("v",)
        return guard.kind == "terminal" or (own_keys and not guard.follows and marks.kind is None)

    def pasted(self, text: str) -> None:
        self.prompt, self.last = shortened(text), None

    async def read(self, purpose: Literal["", "poll", "baseline", "pasted"] = "") -> Tail | None:
        if not self.is_read:
            return None
        tail = await ReadTail(structs.replace(self._query, purpose=purpose))
        if not (tail and tail.moving):
            self.last = tail
        return tail

    async def read_reply(self) -> Tail:
        """As much as is in sight."""
        return await ReadTail(structs.replace(self._query, purpose="reply")) or Tail()

    @property
    def _query(self) -> TailQuery:
        guard = self._guard
        return TailQuery(guard.input, self.prompt, "", self.is_terminal, self._run.box_in_sight, guard.scale)

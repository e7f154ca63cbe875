"""The end of a pane's transcript, in the shape that `engine.notices` and the screen rules judge."""

import re
from collections.abc import Iterator

from msgspec import structs
from rich.cells import cell_len

from engine.geometry import Point, Rect
from engine.locating.lines import Line
from engine.locating.matching import plain
from engine.notices import transcript_tail
from engine.notices.limits_and_errors import Ending
from engine.notices.model import NOTICE_CHARS, Notice, Tail, TailQuery
from engine.notices.rows import Row, weight
from engine.notices.transcript_tail import Before, Parts
from engine.notices.wordings import Wordings
from engine.panes.input_line import shows_end_of
from engine.panes.screen import FRAME, Screen
from engine.panes.sequences import Status

CELL_WIDTH, CELL_HEIGHT = 8, 16
"""Rows are judged by their places, so a cell stands for so many pixels."""
_LABEL = re.compile(rf"[^\s{FRAME}]+( [^\s{FRAME}]+)*")
_ID = re.compile(r"\d+:\d\d(:\d\d)?|\b(?=\w*\d)(?=\w*[a-z])\w{8,}")
_MOST_ROWS = 24


def lines_of(screen: Screen) -> list[Line]:
    return [label for number, text in enumerate(screen.texts) for label in _labels(text, number)]


class TailReader:
    def __init__(self, wordings: Wordings) -> None:
        self._wordings = wordings
        self._baseline: Screen | None = None
        self._before, self._last_said = Before(), ""
        self._standing: set[tuple[int, str]] = set()
        """The baseline's rows that have not changed since."""

    def see(self, screen: Screen) -> None:
        self._standing &= set(enumerate(screen.texts))

    def read(
        self, screen: Screen, asked: TailQuery, status: Status, *, ready: bool, busy: bool
    ) -> tuple[Tail, Ending | None]:
        wordings, number = self._wordings, screen.cursor_row
        line = None if number is None else Rect(0, number * CELL_HEIGHT, screen.width * CELL_WIDTH, CELL_HEIGHT)
        box = line if ready and not busy else None  # A busy agent may say below its input line that it tries again.
        query = structs.replace(asked, at=Point(0, (len(screen.rows) + 2) * CELL_HEIGHT), box=box, terminal=True)
        rows = self._rows(screen)
        rows, more = rows[-_MOST_ROWS:], len(rows) > _MOST_ROWS or bool(screen.texts[0])
        parts = transcript_tail.parts_of(rows, query, self._before, wordings)
        changed = self._baseline is None or len(self._standing) < len(screen.rows)
        ending = transcript_tail.ending_in(parts, query, wordings, more=more) if changed or parts.echo else None
        ending = ending if ending and (ending.retrying or not busy) else None  # A tool may have printed it.
        ending = None if ending and (ending.kind, status) == ("error", "done") else ending
        question = transcript_tail.approval_in(parts, query, wordings)
        notice = transcript_tail.notice_of(ending, question, parts.after, wordings) or _by_status(status, parts, query)
        tail = transcript_tail.tail_of(parts, ending, notice, self._before, more=more)
        said = self._reply_rows(parts, query)
        if asked.purpose == "baseline":
            self._baseline, self._before, self._last_said = screen, transcript_tail.before_send(rows, parts), said
            self._standing = set(enumerate(screen.texts))
        is_alike = tail.like_last and bool(said) and said == self._last_said  # The text is exact.
        text = said if asked.purpose == "reply" else ""
        echo = tail.echo or (changed and shows_end_of(screen, asked.prompt))
        return structs.replace(tail, changed=changed, echo=echo, in_box=False, like_last=is_alike, text=text), ending

    def _reply_rows(self, parts: Parts, query: TailQuery) -> str:
        """Without the times and ids that an error may have."""
        rows = (row.text for row in parts.after if not (query.box and row.box.y >= query.box.y))
        return "\n".join(_ID.sub("", row) for row in rows if not self._wordings.footer.is_in(row))

    def _rows(self, screen: Screen) -> list[Row]:
        rows = (
            Row(tuple(_labels(row.text, number)), row.alarming, (number, row.text) in self._standing)
            for number, row in enumerate(screen.rows)
        )
        return [row for row in rows if row.labels]


def _by_status(status: Status, parts: Parts, query: TailQuery) -> Notice | None:
    """The agent's own word holds, whatever words it shows."""
    above = [row.text for row in parts.after if not (query.box and row.box.y >= query.box.y) and weight(row.text) > 3]
    if status == "blocked":
        return Notice("approval", next((row for row in reversed(above) if "?" in row), "".join(above[-1:])))
    if status == "error":
        return Notice("error", "".join(above[-1:])[:NOTICE_CHARS], begun=len(above) > 3)
    return None


def _labels(text: str, number: int) -> Iterator[Line]:
    for found in _LABEL.finditer(text):
        label, left, width = plain(found[0]), cell_len(text[: found.start()]), cell_len(found[0]) * CELL_WIDTH
        middles = tuple(width * (2 * place + 1) // (2 * len(label)) for place in range(len(label)))
        yield Line(label, Rect(left * CELL_WIDTH, number * CELL_HEIGHT, width, CELL_HEIGHT), 1.0, middles)

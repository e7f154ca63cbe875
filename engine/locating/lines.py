"""Lines of text as they stand on the screen, and which follows which."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from engine.geometry import Rect, enclosing

_T = TypeVar("_T")
_SPACE = 0.8
"""The widest, in line heights."""


@dataclass(frozen=True)
class Line:
    """One label, or one line of a paragraph."""

    text: str
    box: Rect
    confidence: float
    middles: tuple[int, ...]
    """For each character, how far its middle is from the left of the box."""

    def box_of(self, start: int, end: int) -> Rect:
        middles = self.middles
        left = (middles[start - 1] + middles[start]) // 2 if start else 0
        right = (middles[end - 1] + middles[end]) // 2 if end < len(middles) else self.box.width
        return Rect(self.box.x + left, self.box.y, max(right - left, 1), self.box.height)


def in_reading_order(things: Iterable[_T], box_of: Callable[[_T], Rect]) -> list[_T]:
    return [thing for row in in_rows(things, box_of) for thing in row]


def in_rows(things: Iterable[_T], box_of: Callable[[_T], Rect]) -> list[list[_T]]:
    """Things on one row are seldom level to the pixel."""
    rows: list[list[_T]] = []
    for thing in sorted(things, key=lambda each: box_of(each).centre.y):
        if rows and _level(box_of(rows[-1][0]), box_of(thing)):
            rows[-1].append(thing)
        else:
            rows.append([thing])
    return [sorted(row, key=lambda each: box_of(each).x) for row in rows]


def joined(row: Iterable[Line]) -> list[Line]:
    """In a font of fixed width, each word may be found as a label of its own."""
    labels: list[Line] = []
    for each in row:
        last = labels[-1] if labels else None
        if last is None or each.box.x - last.box.right > _SPACE * max(each.box.height, last.box.height):
            labels.append(each)
            continue
        shift = each.box.x - last.box.x
        middles = (*last.middles, (last.box.width + shift) // 2, *(middle + shift for middle in each.middles))
        box, confidence = enclosing((last.box, each.box)), min(last.confidence, each.confidence)
        labels[-1] = Line(f"{last.text} {each.text}", box, confidence, middles)
    return labels


def neighbour(line: Line, lines: Sequence[Line], step: int, *, reach: float = 1.5) -> Line | None:
    """The line that carries this one's text on (`step` 1) or leads into it (-1), within so many line heights.

    Reading order will not do, since it would run from a chat into the side bar beside it.
    """
    row = _row(line, lines)
    if 0 <= (place := row.index(line) + step) < len(row):
        return row[place]
    left, right, box = row[0].box.x, row[-1].box.right, line.box

    def gap(other: Line) -> int:
        return other.box.y - box.bottom if step > 0 else box.y - other.box.bottom

    across = (each for each in lines if each.box.x < right and left < each.box.right and not _level(box, each.box))
    beyond = (each for each in across if -box.height / 2 < gap(each) <= reach * max(box.height, each.box.height))
    nearest = min(beyond, key=gap, default=None)
    return nearest and _row(nearest, lines)[0 if step > 0 else -1]


def _row(line: Line, lines: Sequence[Line]) -> list[Line]:
    """The pieces of one line, which a wide space or a piece of inline code has parted."""
    runs: list[list[Line]] = []
    for each in sorted((each for each in lines if _level(line.box, each.box)), key=lambda each: each.box.x):
        if runs and each.box.x - runs[-1][-1].box.right <= 1.5 * line.box.height:
            runs[-1].append(each)
        else:
            runs.append([each])
    return next(run for run in runs if line in run)


def _level(a: Rect, b: Rect) -> bool:
    return abs(a.centre.y - b.centre.y) <= min(a.height, b.height) / 2

"""The rows of text at the end of a transcript, their paragraphs, and which of them are our own prompt."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from engine.geometry import Rect, enclosing
from engine.locating.lines import Line
from engine.locating.matching import letters

_CHINESE = re.compile(r"[\u2e80-\u9fff]")
_ECHOED = 0.7
"""The share of a row's runs of letters that must be the prompt's. Recognition gets a letter wrong now and then."""
_NEARLY_ALL = 0.85
_NAME_LETTERS = 6
"""As of "You" before a prompt."""


@dataclass(frozen=True)
class Row:
    labels: tuple[Line, ...]
    """From left to right."""
    alarming: bool = False
    """It is drawn in red or amber, or on it."""
    standing: bool = False
    """It has stood there unchanged since before the send."""

    @cached_property
    def text(self) -> str:
        return " ".join(label.text for label in self.labels)

    @cached_property
    def box(self) -> Rect:
        return enclosing(label.box for label in self.labels)

    @cached_property
    def key(self) -> str:
        """Without what changes from one showing to the next, such as a time or an id."""
        return letters(re.sub(r"[A-Za-z]*\d[0-9A-Za-z]*", "", self.text))


Paragraph = list[Row]


def without_side_bar(rows: Sequence[Row], pane: Rect) -> list[Row]:
    """A terminal program's: labels in line with each other from the top to the bottom, which no text runs into."""
    labels = [label.box for row in rows for label in row.labels]
    for top in (label.box for row in rows[:2] for label in row.labels if label.box.x > pane.centre.x):
        edge = top.x - top.height
        in_line = [
            place for place, row in enumerate(rows) for each in row.labels if abs(each.box.x - top.x) < top.height
        ]
        if len(in_line) > 3 and in_line[-1] >= len(rows) - 2 and not any(box.x < edge < box.right for box in labels):
            kept = (replace(row, labels=tuple(each for each in row.labels if each.box.x < edge)) for row in rows)
            return [row for row in kept if row.labels]
    return list(rows)


def text_of(rows: Iterable[Row]) -> str:
    return re.sub(r"(?<=[\u2e80-\u9fff]) (?=[\u2e80-\u9fff])", "", " ".join(row.text for row in rows))


def weight(text: str) -> int:
    """In letters. A Chinese character says about as much as three."""
    return len(letters(text)) + 2 * len(_CHINESE.findall(text))


def paragraphs(rows: Sequence[Row]) -> list[Paragraph]:
    """A row carries on the one above if that is close, of its colour, and long enough to have wrapped."""
    found: list[Paragraph] = []
    span = enclosing(row.box for row in rows) if rows else Rect(0, 0, 0, 0)
    for above, row in zip([None, *rows], rows, strict=False):
        wraps = (
            above is not None
            and row.box.y - above.box.bottom <= 0.6 * min(row.box.height, above.box.height)
            and row.alarming == above.alarming
            and (above.box.right >= span.right - span.width / 4 or row.text[:1].islower())
        )
        found[-1:] = [[*found[-1], row]] if wraps else [*found[-1:], [row]]
    return found


def echoes(rows: Sequence[Row], prompt: str) -> list[range]:
    """The stretches of rows that show the prompt, from the top."""
    wanted, lines = letters(prompt), [each for each in map(letters, prompt.splitlines()) if each]
    found: list[range] = []
    for place, row in enumerate(rows):
        if not ((seen := letters(row.text)) and wanted):
            continue
        # A rule or a bracket of the prompt's own may have a row to itself.
        is_next = bool(found) and not any(letters(each.text) for each in rows[found[-1].stop : place])
        runs_on = is_next and not _is_complete(rows, found[-1], wanted)
        opens = seen == lines[0] or _is_from(seen, wanted[: len(seen) + _NAME_LETTERS])
        closes = weight(row.text) >= 12 and _is_from(seen, wanted[-len(seen) - _NAME_LETTERS :])
        is_part = seen in lines or _is_from(seen, wanted) or (runs_on and wanted.endswith(seen))
        within = (runs_on or not place) and is_part
        if runs_on and within and not _is_whole(seen, wanted):
            found[-1] = range(found[-1].start, place + 1)
        elif opens or within or closes or _is_whole(seen, wanted):
            found.append(range(place, place + 1))
    return _without_fragments(found, rows, wanted)


def _is_complete(rows: Sequence[Row], stretch: range, wanted: str) -> bool:
    """So that a one-word reply is not taken for the prompt's last word."""
    seen = "".join(letters(rows[place].text) for place in stretch)
    return len(seen) >= _NEARLY_ALL * len(wanted) and seen.endswith(wanted[-_NAME_LETTERS:])


def _without_fragments(found: list[range], rows: Sequence[Row], wanted: str) -> list[range]:
    """A reply may repeat a part of the prompt, which shows more fully above it."""
    sizes = [sum(weight(rows[place].text) for place in each) for each in found]
    kept, least = [], 0.0
    for each, size in zip(found, sizes, strict=True):
        if size >= least:
            kept.append(each)
            whole = min(size, weight(wanted)) * _NEARLY_ALL if _is_complete(rows, each, wanted) else 0
            least = max(least, size / 2, whole)
    return kept


def is_part_of(text: str, prompt: str) -> bool:
    wanted = letters(prompt)
    return any(run in wanted for run in _runs(letters(text))) or bool(wanted and wanted in letters(text))


def _is_whole(seen: str, wanted: str) -> bool:
    return seen.endswith(wanted) and len(seen) <= len(wanted) + min(_NAME_LETTERS, len(wanted) - 1)


def _is_from(seen: str, wanted: str) -> bool:
    runs = _runs(seen)
    return bool(runs) and sum(run in wanted for run in runs) >= _ECHOED * len(runs)


def _runs(seen: str) -> list[str]:
    length = 3 if _CHINESE.search(seen) else 6
    return [seen[start : start + length] for start in range(len(seen) - length + 1)]

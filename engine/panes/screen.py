"""A pane's screen, from what `capture-pane -e -N` prints."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from rich.cells import cell_len

FRAME = r"\u2500-\u259f"
"""Box drawing and blocks, for a character class."""
_ESCAPE = re.compile(r"\x1b\[([\d;:]*)m|\x1b\].*?\x1b\\|[\x0e\x0f]")
_ATTRIBUTE = re.compile(r"[345]8;5;\d+|[345]8;2;\d+;\d+;\d+|[\d:]+")
_ONLY_FRAME = re.compile(rf"[\s{FRAME}]*")
_NARROWEST_SIDE_BAR = 16


class _Style(NamedTuple):
    ink: str = ""
    paper: str = ""
    inverse: bool = False


@dataclass(frozen=True)
class TextRow:
    text: str
    alarming: bool = False
    """Most of it is red or amber."""
    edges: frozenset[int] = frozenset()
    """The columns with an upright line, or where the background changes."""
    block: int | None = None
    """The place of a lone character in reverse video, which is how some programs draw their own cursor."""


@dataclass(frozen=True)
class Screen:
    rows: tuple[TextRow, ...]
    width: int
    """Without a side bar, which the rows have lost too."""
    cursor_row: int | None = None
    lead: str | None = None
    """What stands before the cursor. None if no cursor shows."""
    trail: str = ""
    cooked: bool = False
    alternate: bool = False
    title: str = ""

    @property
    def texts(self) -> list[str]:
        return [row.text for row in self.rows]


def is_text(row: str) -> bool:
    return not _ONLY_FRAME.fullmatch(row)


def parse(
    lines: Sequence[str],
    width: int,
    cursor: tuple[int, int] | None,
    *,
    cooked: bool = False,
    alternate: bool = False,
    title: str = "",
) -> Screen:
    """`cursor` is its column and row, unless it is hidden."""
    rows, style = [], _Style()
    for line in lines:
        row, style = _parse_row(line, style)
        rows.append(row)
    edge = _side_bar(rows, width) if alternate else None
    texts = [row.text if edge is None else row.text[: _place_of(row.text, edge)] for row in rows]
    kept = tuple(TextRow(text.rstrip(), row.alarming) for text, row in zip(texts, rows, strict=True))
    drawn = [(number, row.block) for number, row in enumerate(rows) if row.block is not None]
    if cursor and cursor[1] < len(rows):
        number, place = cursor[1], _place_of(texts[cursor[1]], cursor[0])
    elif drawn and not cooked:
        number, place = drawn[-1]
    else:
        return Screen(kept, edge or width, None, None, "", cooked, alternate, title)
    lead, trail = texts[number][:place], texts[number][place:].rstrip()
    return Screen(kept, edge or width, number, lead, trail, cooked, alternate, title)


@lru_cache(maxsize=512)
def _parse_row(line: str, style: _Style) -> tuple[TextRow, _Style]:
    """A style carries over from the row above."""
    text, column, alarming, paper = "", 0, 0, style.paper
    edges: set[int] = set()
    inverse: list[int] = []
    pieces = _ESCAPE.split(line)
    for piece, codes in zip(pieces[::2], [*pieces[1::2], None], strict=True):
        if piece:
            edges |= {column} if style.paper != paper else set()
            edges |= {column + cell_len(piece[: bar.start()]) for bar in re.finditer("[│┃║]", piece)}
            inverse += range(len(text), len(text) + len(piece)) if style.inverse else ()
            alarming += len(piece.replace(" ", "")) * _is_alarming(style.ink)
            text, column, paper = text + piece, column + cell_len(piece), style.paper
        style = style if codes is None else _restyled(style, codes)
    is_alarming = 2 * alarming > len(text.replace(" ", ""))
    return TextRow(text, is_alarming, frozenset(edges), inverse[0] if len(inverse) == 1 else None), style


def _restyled(style: _Style, codes: str) -> _Style:
    for code in _ATTRIBUTE.findall(codes or "0"):
        if code == "0":
            style = _Style()
        elif code in ("7", "27"):
            style = style._replace(inverse=code == "7")
        elif re.match(r"[39]\d", code):
            style = style._replace(ink="" if code == "39" else code)
        elif re.match(r"(4|10)\d", code):
            style = style._replace(paper="" if code == "49" else code)
    return style


@lru_cache(maxsize=256)
def _is_alarming(ink: str) -> bool:
    match [int(each) for each in ink.split(";") if each.isdecimal()]:
        case [38, 2, red, green, blue]:
            return red - blue >= 60 and red >= green
        case [38, 5, number] if 16 <= number < 232:  # The cube, with six steps a side
            return (number - 16) // 36 >= max((number - 16) % 6 + 2, (number - 16) // 6 % 6)
        case [38, 5, 1 | 3 | 9 | 11] | [31 | 33 | 91 | 93]:
            return True
    return False


def _side_bar(rows: Sequence[TextRow], width: int) -> int | None:
    """Where one starts: at an edge that runs from the top to the bottom, right of the middle."""
    counts = Counter(edge for row in rows for edge in row.edges if width / 2 < edge <= width - _NARROWEST_SIDE_BAR)
    return min((edge for edge, count in counts.items() if count >= len(rows) - 2), default=None)


def _place_of(text: str, column: int) -> int:
    """A Chinese character takes two columns."""
    if text.isascii():
        return column
    for place, character in enumerate(text):
        if (column := column - cell_len(character)) < 0:
            return place
    return len(text)

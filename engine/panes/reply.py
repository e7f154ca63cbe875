"""The reply to a prompt, from a pane's rows: those of its scrollback, or the pages of a full-screen agent."""

import re
import textwrap
from collections.abc import Iterator
from itertools import pairwise

from rich.cells import cell_len

from engine.locating.matching import letters, plain
from engine.notices.model import PROMPT_CHARS
from engine.notices.wordings import Wordings
from engine.panes.input_line import above_input
from engine.panes.screen import Screen, is_text
from engine.pasting import without_wordy_markup
from engine.replies.model import PageCopy

MOST_CHARS = 1_000_000
_EDGE_ROWS = 2
_ONE_PLACE_ROWS = 3
_SPEAKER = re.compile(r"\W*(\w[\w ]{0,14}[:>›»❯]\s)?")
_BULLET = re.compile(r"\s*[•●⏺✦◆][\ufe0e\ufe0f]? ")
_ITEM = re.compile(r"\s*([-*+•◦#>|\u2500-\u259f]|\d+[.)]? )")
_CHINESE = re.compile(r"[\u2e80-\u9fff\uff00-\uffef]")
_SCROLL_BAR = re.compile(r"\s+[│┃▐▕█▀▄]$")
_MARGIN, _LONGEST_FOOTER, _ENDING_LETTERS = 8, 160, 80


class Pages:
    """A transcript, put together from the bottom up."""

    def __init__(self, screen: Screen, known: Screen | None) -> None:
        self._known = known
        self._page = self.rows = self._transcript(screen)
        self.is_sure = self.is_one_page = True
        """Each page has fitted the next in just one way."""
        self.is_at_top = False
        self._sure_rows = self.rows

    def surely_has(self, text: str) -> bool:
        """It lies below any place where two pages may not have been put together rightly."""
        return self.is_sure or letters(text) in letters("".join(self._sure_rows))

    def add_above(self, screen: Screen) -> None:
        """An agent may pin a prompt over the first row of a page, and a hint over the last."""
        page, below = self._transcript(screen), self._page
        self.is_at_top = page[: len(below) - 1] == below[:-1]
        if self.is_at_top:
            return
        page = page[:-1] if page and _is_hint(page[-1], screen.width) else page
        lead = (screen.lead or "").strip()
        pinned = int(bool(lead and below) and below[0].lstrip().startswith(lead))
        fits = sorted(_overlaps(page, below[pinned:]), reverse=True)
        self.is_sure &= bool(fits) and not (len(fits) > 1 and 0 < fits[1][0] >= min(fits[0][0], _ONE_PLACE_ROWS))
        _, above, joint = fits[0] if fits else (0, len(page), 0)
        self._page, self.rows, self.is_one_page = page, page[:above] + self.rows[pinned + joint :], False
        self._sure_rows = self.rows if self.is_sure else self._sure_rows

    def _transcript(self, screen: Screen) -> list[str]:
        rows = above_input(screen.texts[: screen.cursor_row], self._known)
        return [_SCROLL_BAR.sub("", row) if cell_len(row) >= screen.width - 2 else row for row in rows]


def reply_in(
    rows: list[str], prompt: str, known: Screen, wordings: Wordings, *, first: int = 0, is_all: bool = True
) -> tuple[PageCopy, bool]:
    """The reply, and whether its turn is known to begin within `rows`, which end above the input line.

    `known` is the screen from before the paste. An echo counts only from the row `first` on.
    """
    lead = (known.lead or "").strip()
    forms = dict.fromkeys((prompt, without_wordy_markup(prompt)))  # An agent may draw it as Markdown.
    echoes = (each for form in forms for each in _echoes(rows, form, lead, wordings) if each.start >= first)
    shown, ends = sorted(set(echoes), key=lambda each: each.start), _ends_of_old_text(rows, known, wordings)
    # A reply may repeat the prompt, but not straight after the old text, nor behind the input line's own sign.
    sure = [each for each in shown if each.start in ends] or [
        each for each in shown if lead and rows[each.start].lstrip().startswith(lead)
    ]
    begins = max((end for end in ends if any(map(letters, rows[end:]))), default=None)
    later = [each for each in shown if each.start >= (begins or 0)]
    echo = sure[-1] if sure else later[0] if later else None
    is_found = bool(sure) or begins is not None
    start, is_whole = echo.stop if echo else begins or first, bool(echo) and (is_found or (is_all and len(later) == 1))
    # The prompt's start may not be drawn. Or it quotes the last reply, and what passed for the old text is inside it.
    if not echo and begins is not None and (closings := _ends_of_prompt(rows, prompt, begins)):
        start, is_whole = _past_marks(rows, closings[0], prompt), len(closings) == 1
    text = _as_text(rows[start:], known.width, wordings)
    return PageCopy(0, text[-MOST_CHARS:], partial=not is_whole or len(text) > MOST_CHARS), is_found


def _ends_of_prompt(rows: list[str], prompt: str, first: int) -> list[int]:
    """The rows that follow its last words, if it has enough to tell."""
    closing, seen, ends = letters(prompt)[-_ENDING_LETTERS:], "", []
    for place, added in enumerate(map(letters, rows) if len(closing) == _ENDING_LETTERS else ()):
        seen = (seen + added)[-_ENDING_LETTERS:]
        ends += [place + 1] * bool(added and seen == closing and place >= first)
    return ends


def _ends_of_old_text(rows: list[str], known: Screen, wordings: Wordings) -> set[int]:
    """The rows that follow the words with which the transcript ended before the paste."""

    def key(row: str) -> str:
        return "" if len(row) < _LONGEST_FOOTER and wordings.footer.is_in(plain(row)) else letters(row)

    above = known.texts[: known.cursor_row]
    endings = {"".join(map(key, each))[-_ENDING_LETTERS:] for each in (above, above_input(above, known))} - {""}
    ends, seen = set(), ""
    for place, row in enumerate([*rows, ""] if endings else ()):
        ends |= {place} if seen.endswith(tuple(endings)) else set()
        seen = (seen + key(row))[-_ENDING_LETTERS:]
    return ends


def _is_hint(row: str, width: int) -> bool:
    return row.startswith(" " * (width // 4)) or row.lstrip().startswith(("↓", "▼"))


def _overlaps(page: list[str], below: list[str]) -> Iterator[tuple[int, int, int]]:
    """For each way that they fit: how many rows of text agree, and a place in each of the two where they do."""
    end = max((place + 1 for place, row in enumerate(page) if row), default=0)  # Blank rows may be a margin.
    for shift in range(1, len(page)):
        agree = [older == newer for older, newer in zip(page[shift : max(end, shift + 1)], below, strict=False)]
        if agree and all(agree if len(agree) <= 3 * _EDGE_ROWS else agree[_EDGE_ROWS:-_EDGE_ROWS]):
            middle = len(agree) // 2
            yield sum(same and is_text(row) for same, row in zip(agree, below, strict=False)), shift + middle, middle


def _echoes(rows: list[str], prompt: str, lead: str, wordings: Wordings) -> Iterator[range]:
    """Of a long prompt, only the start and the end are known."""
    is_long = len(prompt) > 2 * PROMPT_CHARS
    has_letters = bool(letters(prompt))

    def key(text: str) -> str:
        return letters(text.replace("^I", "")) if has_letters else "".join(text.split())

    opening, closing = key(prompt[:PROMPT_CHARS] if is_long else prompt), key(prompt[-PROMPT_CHARS:])
    for start, row in enumerate(rows):
        unsigned = row.strip().removeprefix(lead)
        if unsigned != row.strip() and any(not unsigned[:at].strip() for at, _ in wordings.pasted.spans(unsigned)):
            yield range(start, start + 1)
            continue
        starts = (key(unsigned), key(_SPEAKER.sub("", plain(row), count=1)))
        if not (seen := next((each for each in starts if each and opening.startswith(each[: len(opening)])), "")):
            continue
        stop = start + 1
        while stop < len(rows) and (opening.startswith(seen) or (is_long and seen.startswith(opening))):
            if seen.endswith(closing) and len(seen) >= len(opening):
                break
            seen, stop = seen + key(rows[stop].strip().removeprefix(lead)), stop + 1
        if seen == opening or (is_long and seen.startswith(opening) and seen.endswith(closing)):
            yield range(start, _past_marks(rows, stop, prompt))


def _past_marks(rows: list[str], stop: int, prompt: str) -> int:
    """The prompt's last lines may have no letters, as a closing fence has none."""
    ending = "".join(re.split(r"[^\W_]", prompt[-200:])[-1].partition("\n")[2].split())
    while ending and stop < len(rows) and not letters(rows[stop]) and set(rows[stop]) & set(ending):
        stop += 1
    return stop


def _as_text(rows: list[str], width: int, wordings: Wordings) -> str:
    rows = [row.rstrip() for row in rows]
    while rows and not is_text(rows[0]) and len(rows[0].strip()) < 2:
        rows.pop(0)
    while rows and (len(rows[-1].strip()) < 2 and not is_text(rows[-1]) or _is_footer(rows, wordings)):  # noqa: RUF021
        rows.pop()
    rest = [row for row in rows[1:] if row]
    if rows and (bullet := _BULLET.match(rows[0])):
        indent = " " * cell_len(bullet[0])
        rows[0] = indent + rows[0][bullet.end() :] if all(row.startswith(indent) for row in rest) else rows[0]
    return textwrap.dedent("\n".join(_unwrapped(rows, width))).strip("\n")


def _is_footer(rows: list[str], wordings: Wordings) -> bool:
    return wordings.footer.is_in(plain(rows[-1])) and any(map(is_text, rows[:-1]))


def _unwrapped(rows: list[str], width: int) -> Iterator[str]:
    """A row goes on in the next if that one's first word would not have fitted."""
    limit = max((cells for cells in map(cell_len, rows) if width - _MARGIN <= cells <= width), default=width)
    line = ""
    for row, following in pairwise([*rows, ""]):
        line = line + row.lstrip() if line else row
        word = next(iter(following.split()), "")
        word = word[0] if _CHINESE.match(word) else word
        if row and word and limit - cell_len(word) <= cell_len(row) <= width and not _ITEM.match(following):
            line += "" if _CHINESE.match(row[-1]) and _CHINESE.match(word) else " "
        else:
            yield line
            line = ""

"""The page check: does the target window still show the same tab or conversation?

Neither a title nor a picture can say so alone. Chats rename themselves, agents rewrite a terminal's title, some sites
give every conversation one title, and a transcript scrolls. So it weighs three things: the title, the rows of pixels
above the input point wherever they have scrolled to, and whether a person has just pressed a key or a button.

It is another page if:

- the title is a known one, a person pressed something in the window, and the picture jumped;
- the title is new and the picture does not go on from the last, unless nobody is there and a renaming was likely;
- in a terminal, the title changed, a person pressed something, and the picture does not go on from the last;
- or the title lacks what the job asks for.

Title and picture never change in the same instant, so a doubt is settled only by a second look, SETTLE_S later.
"""

import itertools
import math
import zlib
from collections import deque
from dataclasses import dataclass
from enum import Enum, auto

from engine.geometry import Point, Rect
from engine.guard import PageTerms

SETTLE_S = 0.5
RECENT_S = 3.0
Rows = frozenset[int]
"""The hash of each different row of pixels."""

_STRIP_PX = 480
_TOOLBARS_PX = 120
_ABOVE_INPUT_PX = 40
_AFTER_SEND_EVERY_S, _STILL_EVERY_S = 0.1, 1.5
_RESTED_S = 0.75
_FEW_ROWS, _OVER_A_LINE_ROWS, _MANY_ROWS = 8, 24, 40
_SURVIVING, _SURVIVING_A_PERSON, _UNCHANGED = 0.3, 0.6, 0.95
"""Two conversations of one chat share the rows of its icons, so after a person's press more must survive."""
_MOST_TITLES = 64
_RESTLESS_TITLES, _RESTLESS_S = 3, 10.0
_SHORTEST_NAME = 4
_PROMPT_CHARS = 2000


class Verdict(Enum):
    SAME = auto()
    UNSURE = auto()
    OTHER = auto()


@dataclass(frozen=True)
class PageSample:
    at: float
    title: str
    rows: Rows
    focused: bool = False


def title_key(title: str) -> int:
    """The same for titles that differ only by a spinner, a counter, dots or a rotation."""
    return zlib.crc32("".join(sorted(_letters(title))).encode())


def strip(window: Rect, across: int, input: Point, *, whole_height: bool) -> Rect | None:
    """The part of the window whose rows are compared. Its middle is `across` from the window's left."""
    across = _STRIP_PX // 2 if whole_height and across < 2 * _STRIP_PX else across  # A terminal's text starts there.
    top = window.y + min(_TOOLBARS_PX, window.height // 5)
    bottom = window.bottom if whole_height else input.y - _ABOVE_INPUT_PX
    return Rect(window.x + across - _STRIP_PX // 2, top, _STRIP_PX, bottom - top).overlap(window)


class PageCheck:
    def __init__(self, terms: PageTerms, title: str) -> None:
        self._terms = terms
        self.title = title
        """That of the run's page, when it was last seen."""
        self._keys = {title_key(title): -math.inf}
        """With when each was accepted."""
        self._history: deque[PageSample] = deque(maxlen=8)
        self._furniture: Rows | None = None
        """The rows of the first look. Any page of the same site may have them."""
        self._verdict = Verdict.SAME
        self._doubted_at = self._pressed_at = self._sent_at = self._first_sent_at = -math.inf
        self._back_since = math.inf
        self._saw_other_title = False
        self._first_sent = 0
        self._prompt = ""
        self.asks = False
        """An approval has shown since our last gesture. The answer to it may clear most of the page."""

    def keys(self, now: float) -> tuple[int, ...] | None:
        """The titles under which a gesture may go ahead. None if the title says nothing, as it never holds still."""
        if self._verdict is not Verdict.SAME:
            return ()
        restless = sum(now - at < _RESTLESS_S for at in self._keys.values()) >= _RESTLESS_TITLES
        return None if restless or self._terms.terminal else tuple(self._keys)

    def is_touched(self, now: float) -> bool:
        """Whether a person has pressed anything since shortly before the last look at the run's page."""
        return self._pressed_at > (self._history[-1].at if self._history else now) - RECENT_S

    def needs_look(self, title: str, now: float) -> bool:
        if self._verdict is not Verdict.SAME or not self._history or self.is_touched(now) or self._is_new(title):
            return True
        still = len(self._history) > 1 and self._history[-1].rows == self._history[-2].rows
        every_s = _AFTER_SEND_EVERY_S if now - self._sent_at < RECENT_S / 2 else _STILL_EVERY_S if still else SETTLE_S
        return now - self._history[-1].at >= every_s

    def pressed(self, now: float) -> None:
        self._pressed_at = now

    def copied(self, prompt: str) -> None:
        self._prompt = _letters(prompt[:_PROMPT_CHARS])

    def sending(self, index: int, now: float) -> None:
        self._first_sent, self._sent_at = self._first_sent or index, now
        if index == self._first_sent:
            self._first_sent_at = now
        if self._verdict is Verdict.SAME and now - self._pressed_at > _RESTED_S:
            self._pressed_at = -math.inf  # If the picture jumps now, it is the send that did it.

    def resized(self) -> None:
        """No row will look as it did."""
        self._history.clear()
        self._furniture = None

    def look(self, seen: PageSample) -> Verdict:
        if self._verdict is Verdict.OTHER:
            same = self._has_stayed_back(seen)
        elif self._verdict is Verdict.UNSURE:
            same = self._is_same(seen)
        else:
            self._doubted_at, self._saw_other_title = seen.at, False
            # A new title may have come before its picture.
            waits = self._is_new(seen.title) and (self.is_touched(seen.at) or not self._terms.terminal)
            same = not waits and self._is_same(seen)
        if same:
            self._accept(seen)
        else:
            self._verdict = Verdict.UNSURE if self._verdict is Verdict.SAME else Verdict.OTHER
            self._saw_other_title |= title_key(seen.title) != title_key(self.title)
        return self._verdict

    def _accept(self, seen: PageSample) -> None:
        if self._verdict is Verdict.OTHER:
            self._history.clear()
            self._pressed_at = -math.inf
        self._verdict, self.title, self._back_since = Verdict.SAME, seen.title, math.inf
        self._keys.setdefault(title_key(seen.title), seen.at)
        if len(self._keys) > _MOST_TITLES:
            del self._keys[next(iter(self._keys))]
        self._furniture = seen.rows if self._furniture is None else self._furniture
        if len(self._history) > 1 and seen.at - self._history[-2].at < SETTLE_S:
            self._history.pop()  # Or quick looks would push out the older ones.
        self._history.append(seen)

    def _is_new(self, title: str) -> bool:
        return title_key(title) not in self._keys or self._terms.title not in title

    @property
    def _before(self) -> PageSample:
        """A look from well before the doubt, since the picture may have changed ahead of the title."""
        older = [each for each in self._history if each.at <= self._doubted_at - SETTLE_S]
        return older[-1] if older else self._history[0] if self._history else PageSample(-math.inf, self.title, Rows())

    def _is_same(self, seen: PageSample) -> bool:
        if self._terms.title not in seen.title:
            return False
        touched, retitled = self.is_touched(seen.at), title_key(seen.title) != title_key(self.title)
        if self._terms.terminal:
            answered = self.asks and len(self._own(self._before.rows) & seen.rows) >= _FEW_ROWS
            return not (retitled and touched) or answered or self._goes_on(seen, _SURVIVING, _FEW_ROWS)
        if self._is_new(seen.title):
            if touched:
                return self._goes_on(seen, _SURVIVING_A_PERSON, _MANY_ROWS)
            return self._goes_on(seen, _SURVIVING, 1) or self._is_likely_renaming(seen)
        if not (touched and seen.focused and self._history):
            return True
        # After a long gap between looks, a reply may have replaced every row.
        last = self._history[-1]
        comparable = seen.title != last.title or self._doubted_at - last.at <= RECENT_S
        jumped = comparable and self._has_jumped(last.rows, seen.rows)
        return not jumped or self._goes_on(seen, _SURVIVING, _MANY_ROWS)

    def _has_stayed_back(self, seen: PageSample) -> bool:
        self._back_since = min(self._back_since, seen.at) if self._is_back(seen) else math.inf
        return seen.at - self._back_since >= SETTLE_S

    def _is_back(self, seen: PageSample) -> bool:
        if self._terms.title not in seen.title:
            return False
        if title_key(seen.title) != title_key(self.title):
            return self._goes_on(seen, _SURVIVING_A_PERSON, _MANY_ROWS)
        return self._saw_other_title or not (self._history and self._has_jumped(self._history[-1].rows, seen.rows))

    def _own(self, rows: Rows) -> Rows:
        return rows - (self._furniture or Rows())

    def _goes_on(self, seen: PageSample, share: float, fewest_rows: int) -> bool:
        """Whether the picture shows that it is the same page. A blank one shows nothing."""
        before = self._before.rows
        if len(own := self._own(before)) >= _FEW_ROWS:
            return len(own & seen.rows) >= share * len(own)
        return len(before) >= fewest_rows and len(before & seen.rows) >= _UNCHANGED * len(before | seen.rows)

    def _has_jumped(self, before: Rows, now: Rows) -> bool:
        """Whether the picture shows that it is another page. A reply adds rows, and changes those of its last line."""
        if len(own := self._own(before)) >= _OVER_A_LINE_ROWS:
            return len(own & now) < _SURVIVING * len(own)
        furniture_gone = len(before - own - now) >= _FEW_ROWS
        filled = not self._first_sent and len(now - before) >= _OVER_A_LINE_ROWS
        return (furniture_gone or filled) and len(before & now) < _SURVIVING * len(before | now)

    def _is_likely_renaming(self, seen: PageSample) -> bool:
        before, title = self._before, seen.title
        if before.at < self._first_sent_at + RECENT_S or (self.title and self.title in title):
            return True
        barely_begun = self._first_sent and len(self._own(before.rows)) < _OVER_A_LINE_ROWS
        if barely_begun and self._sent_at == self._first_sent_at and not self._has_jumped(before.rows, seen.rows):
            return True
        name = _letters(_changed_part(self.title, title))
        return len(name) >= _SHORTEST_NAME and name in self._prompt


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, text.casefold()))


def _changed_part(old: str, new: str) -> str:
    """Without the names of the site and the browser, which stand around it in both."""
    start = _shared_length(old, new)
    return new[start : len(new) - _shared_length(old[start:][::-1], new[start:][::-1])]


def _shared_length(one: str, other: str) -> int:
    return sum(itertools.takewhile(bool, map(str.__eq__, one, other)))

"""How long a pane has been still, and what has shown that its agent was at work."""

import re

from engine.locating.matching import letters
from engine.panes.screen import Screen
from engine.protocol.panes import Sign

AT_REST_S = 1.5
_ABSENT_S = 0.3
"""A cursor is also hidden for a moment while a frame is drawn."""
_LAST_WORDS_S = 1.5
"""If words go on coming for longer after a sign has gone, its going did not mean the end."""
_CLOCK = re.compile(r"\d:\d\d")


class Activity:
    def __init__(self, now: float) -> None:
        self.changed_at = self._worded_at = now
        self.changes = 0
        self.sign: Sign = ""
        self._rows: list[str] = []
        self._ticking: dict[str, str] = {}
        """The rows whose digits or symbols changed the last time, by their words."""
        self._ignored: set[str] = set()
        self._absent_since: float | None = None
        self._unsigned_since: float | None = None

    def restart(self, now: float) -> None:
        """A key has gone in."""
        self.changed_at = self._worded_at = now
        self.sign, self._absent_since, self._unsigned_since = "", None, None

    def is_at_rest(self, now: float) -> bool:
        return now - self._worded_at >= AT_REST_S

    def ignore_ticking(self, *, only_clocks: bool) -> None:
        self._ignored |= {words for words, row in self._ticking.items() if not only_clocks or _CLOCK.search(row)}

    def see(self, screen: Screen, now: float, *, busy: bool, absent: bool, since: float | None = None) -> None:
        """Nothing has changed on the screen `since` then, if that is known."""
        before, self._rows = self._rows, [*screen.texts, screen.title]
        come, gone = (
            {_key(row): row for row in set(these) - set(those) if _key(row) not in self._ignored}
            for these, those in ((self._rows, before), (before, self._rows))
        )
        has_moved = bool(come or gone) or self._heeded(before) != self._heeded(self._rows)
        ticking = {words: row for words, row in come.items() if words in gone}
        spins, is_worded = bool(ticking.keys() & self._ticking.keys()), has_moved and len(ticking) != len(come)
        if has_moved:
            self.changed_at, self.changes, self._ticking = max(since or now, self.changed_at), self.changes + 1, ticking
            self._worded_at = now if is_worded or not ticking else self._worded_at
        self._absent_since = (self._absent_since or now) if absent else None
        if busy or now - (self._absent_since or now) >= _ABSENT_S:
            self.sign, self._unsigned_since = "look", None
        elif has_moved:
            self._unsigned_since = self._unsigned_since or now
            if spins and (self.sign != "look" or now - self._unsigned_since > _LAST_WORDS_S):
                self.sign, self._unsigned_since = "motion", None
            elif now - self._unsigned_since > _LAST_WORDS_S:
                self.sign = ""

    def _heeded(self, rows: list[str]) -> list[str]:
        return [row for row in rows if _key(row) not in self._ignored] if self._ignored else rows


def _key(row: str) -> str:
    return letters(re.sub(r"\d", "", row))

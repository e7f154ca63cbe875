"""Reading a reply from a pane: its scrollback, or else the pages that the scheduler turns."""

import contextlib

from actors.tmux.control_client import CommandFailed, Lost
from actors.tmux.pane_watch import PaneWatch
from engine.panes.input_line import above_input
from engine.panes.reply import Pages, reply_in
from engine.replies.model import PageCopy

_SCROLLBACK_ROWS = (300, 5000, None)


class ReplyCollector:
    def __init__(self, watch: PaneWatch) -> None:
        self._watch = watch
        self._pages: Pages | None = None

    def read(self, prompt: str, *, earlier: bool) -> tuple[PageCopy, bool]:
        """The reply so far, and whether a page up may show more of it."""
        screen = self._watch.screen
        if earlier and self._pages:
            self._pages.add_above(screen)
        else:
            self._pages = Pages(screen)
        if not screen.alternate:
            return self._from_scrollback(prompt), False
        # A prompt in the first row may only be pinned there, above the middle of its reply.
        pages = self._pages
        copy = self._reply_in(pages.rows, prompt, first=int(not pages.is_at_top))
        is_sure = pages.is_sure and not (pages.is_at_top and pages.is_one_page and self._is_full(pages.rows))
        return PageCopy(0, copy.reply, copy.partial or not is_sure), copy.partial and not pages.is_at_top

    def _is_full(self, rows: list[str]) -> bool:
        """So a program that does not turn pages may have cut it off."""
        return len(rows) > 2 and any(rows[:1]) and any(rows[-3:])

    def _from_scrollback(self, prompt: str) -> PageCopy:
        screen, copy = self._watch.screen, PageCopy()
        last = len(screen.rows) if screen.cursor_row is None else screen.cursor_row
        with contextlib.suppress(Lost, CommandFailed):
            for count in _SCROLLBACK_ROWS:
                rows = [row.rstrip() for row in self._watch.terminal.scrollback(count, last - 1)]
                if not (copy := self._reply_in(above_input(rows), prompt)).partial:
                    break
        return copy

    def _reply_in(self, rows: list[str], prompt: str, first: int = 0) -> PageCopy:
        watch = self._watch
        lead = (watch.known or watch.screen).lead or ""
        return reply_in(rows, prompt, lead, watch.screen.width, watch.wordings, first=first)

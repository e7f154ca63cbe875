"""Reading a reply from a pane: its scrollback, or else the pages that the scheduler turns."""

import contextlib
from dataclasses import replace

from actors.tmux.control_client import CommandFailed, Lost
from actors.tmux.pane_watch import PaneWatch
from engine.panes.input_line import above_input
from engine.panes.reply import Pages, reply_in
from engine.panes.screen import Screen
from engine.replies.model import PageCopy

_SCROLLBACK_ROWS = (300, 5000, None)


class ReplyCollector:
    def __init__(self, watch: PaneWatch) -> None:
        self._watch = watch
        self._pages: Pages | None = None

    def read(self, prompt: str, *, earlier: bool) -> tuple[PageCopy, bool]:
        """The reply so far, and whether a page up may show more of it."""
        screen, wordings = self._watch.screen, self._watch.wordings
        # A continued run has not seen the pane before the paste, and knows only its input line.
        known = self._watch.known or replace(screen, rows=())
        if not screen.alternate:
            return self._from_scrollback(prompt, known), False
        if earlier and self._pages:
            self._pages.add_above(screen)
        else:
            self._pages = Pages(screen, self._watch.known or screen)
        # A prompt in the first row may only be pinned there, above the middle of its reply.
        pages, is_all = self._pages, self._pages.is_at_top
        copy, is_found = reply_in(pages.rows, prompt, known, wordings, first=int(not is_all), is_all=is_all)
        may_not_turn = is_all and pages.is_one_page and any(pages.rows[:1]) and any(pages.rows[-3:])
        is_partial = copy.partial or may_not_turn or not pages.surely_has(copy.reply)
        return PageCopy(0, copy.reply, is_partial), not (is_found or is_all)

    def _from_scrollback(self, prompt: str, known: Screen) -> PageCopy:
        watch, screen, copy = self._watch, self._watch.screen, PageCopy(partial=True)
        last = len(screen.rows) if screen.cursor_row is None else screen.cursor_row
        unended = (screen.lead or "").removesuffix(known.lead or "")  # Output with no last line break
        with contextlib.suppress(Lost, CommandFailed):
            for count in _SCROLLBACK_ROWS:
                rows = [row.rstrip() for row in watch.terminal.scrollback(count, last - 1)]
                rows = above_input(rows, watch.known or screen) + [unended] * (unended not in ("", screen.lead))
                copy, is_found = reply_in(rows, prompt, known, watch.wordings, is_all=count is None)
                if is_found:
                    break
        return copy

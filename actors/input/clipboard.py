"""Borrowing the user's clipboard for a run, and giving it back."""

import time
from collections.abc import Sequence
from pathlib import Path

from actors.desktop import Clipboard, ClipboardItems
from engine.phrase import Problem, say
from ipc.logging import log

_READ_BACK_S, _FILES_TAKE_S = 2.0, 0.5
_LONGEST_READ_S = 0.7
"""If one took longer, the machine may have slept, which does not count."""
_PASTE_TAKES_S = 1.0
"""An application may read the clipboard this long after the paste key. Restoring sooner sends it the user's text."""


class BorrowedClipboard:
    def __init__(self, clipboard: Clipboard) -> None:
        self._clipboard = clipboard
        self._ours: str | None = None
        self._our_files: Sequence[Path] = ()
        self._theirs: str | None = None
        self._their_items: ClipboardItems = ()
        self._in_use_until = 0.0

    def put(self, text: str) -> None:
        """Return once the text can be read back."""
        found = self._clipboard.read()
        if not self._is_ours(found):
            self._keep(found)
        self._ours, self._our_files = text, ()
        if found == text:
            return
        self._clipboard.write(text)
        waited, last = 0.0, time.monotonic()
        while (now := self._clipboard.read()) != text:
            if now not in (found, None):  # The user has copied something in this very moment.
                self._keep(found := now)
                self._clipboard.write(text)
            waited, last = waited + min(time.monotonic() - last, _LONGEST_READ_S), time.monotonic()
            if waited > _READ_BACK_S:
                raise Problem(say("The message could not be put on the clipboard. Is another program holding it?"))
            time.sleep(0.005)

    def put_files(self, paths: Sequence[Path]) -> None:
        self.put(names := "\n".join(each.name for each in paths))
        self._clipboard.write_files(paths)
        deadline = time.monotonic() + _FILES_TAKE_S
        while (found := self._clipboard.read()) == names and time.monotonic() < deadline:
            time.sleep(0.005)
        self._ours, self._our_files = found or "", paths

    def put_in_selection(self, text: str) -> None:
        self._clipboard.write_selection(text)

    def claim(self, copied: str | None) -> None:
        """What our own keys have copied is not the user's to get back."""
        self._ours = self._ours if copied is None else copied

    def read(self) -> str | None:
        return self._clipboard.read()

    def read_html(self) -> str | None:
        return self._clipboard.read_html()

    def renew(self) -> None:
        """Make sure that nothing else has been copied since `put`."""
        if self._ours is None:
            raise Problem(say("The message is no longer on the clipboard."))
        if not self._our_files:
            self.put(self._ours)
        elif not self._is_ours(self._clipboard.read()):
            self.put_files(self._our_files)

    def pasted(self) -> None:
        self._in_use_until = time.monotonic() + _PASTE_TAKES_S

    @property
    def in_use_for(self) -> float:
        return max(self._in_use_until - time.monotonic(), 0)

    def give_back(self) -> None:
        if self._ours is None:
            return
        time.sleep(self.in_use_for)
        if self._is_ours(self._clipboard.read()):
            if self._their_items:
                self._clipboard.restore(self._their_items)
            elif self._theirs is None:
                self._clipboard.clear()
            else:
                self._clipboard.write(self._theirs)
        self._ours, self._theirs, self._their_items = None, None, ()

    def _is_ours(self, found: str | None) -> bool:
        """Files may read as no text at all."""
        return self._ours is not None and ((found or "") if self._our_files else found) == self._ours

    def _keep(self, text: str | None) -> None:
        items = self._clipboard.save()
        self._theirs, self._their_items = text, items or ()
        if items is None and text is None:
            log(say("What was on the clipboard could not be saved. Copy it again afterwards."), "warning")

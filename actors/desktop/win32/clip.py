"""The Windows clipboard, which only one program can have open at a time."""

import contextlib
import sys
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from pathlib import Path
from typing import TypeVar

import pyperclip

from actors.desktop import ClipboardItems
from actors.desktop.win32 import clip_formats
from engine.phrase import Problem, say

assert sys.platform == "win32"

from actors.desktop.win32.api import user32

BUSY_LIMIT_S = 2.0
_T = TypeVar("_T")


class Win32Clipboard:
    def __init__(self) -> None:
        self._read_at, self._text = 0, ""

    def read(self) -> str | None:
        """It is opened only after a change. An app that finds it open just when it wants to copy may give up."""
        number = user32.GetClipboardSequenceNumber()  # 0 without access
        if not (number and number == self._read_at and self._text):
            self._read_at, self._text = number, _ask_owner(pyperclip.paste, BUSY_LIMIT_S + 1) or ""
        return self._text or None

    def read_html(self) -> str | None:
        return _ask_owner(clip_formats.read_html, BUSY_LIMIT_S)

    def write_files(self, paths: Sequence[Path]) -> None:
        self.restore(({"CF_HDROP": clip_formats.file_list(paths)},))

    def save(self) -> ClipboardItems | None:
        return _ask_owner(clip_formats.save, BUSY_LIMIT_S)

    def restore(self, items: ClipboardItems) -> None:
        _patiently(lambda: clip_formats.restore(items[0]))

    def write(self, text: str) -> None:
        _patiently(lambda: pyperclip.copy(text))

    def write_selection(self, text: str) -> None:
        """There is none here."""

    def clear(self) -> None:
        self.write("")


def _ask_owner(use: Callable[[], _T], limit_s: float) -> _T | None:
    """An owner may make its data only when asked, and Windows waits for a hung one."""
    answer: Future[_T] = Future()

    def ask() -> None:
        try:
            answer.set_result(_patiently(use))
        except Problem as problem:
            answer.set_exception(problem)

    threading.Thread(target=ask, daemon=True).start()
    with contextlib.suppress(TimeoutError):
        return answer.result(limit_s)
    return None


def _patiently(use: Callable[[], _T]) -> _T:
    deadline = time.monotonic() + BUSY_LIMIT_S
    while True:
        try:
            return use()
        except (pyperclip.PyperclipException, clip_formats.Busy):
            if time.monotonic() > deadline:
                raise Problem(
                    say("Another program keeps the clipboard open. A clipboard manager may be at fault.")
                ) from None
            time.sleep(0.05)

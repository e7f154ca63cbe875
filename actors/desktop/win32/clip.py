"""The Windows clipboard, which only one program can have open at a time."""

import contextlib
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

import pyperclip

from engine.phrase import Problem, say

BUSY_LIMIT_S = 2.0
_T = TypeVar("_T")


class Win32Clipboard:
    def read(self) -> str | None:
        # An owner may make its text only when asked, and Windows waits for a hung one.
        answer: Future[str] = Future()

        def ask() -> None:
            try:
                answer.set_result(_patiently(pyperclip.paste))
            except Problem as problem:
                answer.set_exception(problem)

        threading.Thread(target=ask, daemon=True).start()
        with contextlib.suppress(TimeoutError):
            return answer.result(BUSY_LIMIT_S + 1) or None
        return None

    def write(self, text: str) -> None:
        _patiently(lambda: pyperclip.copy(text))

    def write_selection(self, text: str) -> None:
        """There is none here."""

    def clear(self) -> None:
        self.write("")


def _patiently(use: Callable[[], _T]) -> _T:
    deadline = time.monotonic() + BUSY_LIMIT_S
    while True:
        try:
            return use()
        except pyperclip.PyperclipException:
            if time.monotonic() > deadline:
                raise Problem(
                    say("Another program keeps the clipboard open. A clipboard manager may be at fault.")
                ) from None
            time.sleep(0.05)

"""Noticing a hotkey by looking at the keys again and again."""

import threading
from collections.abc import Callable

_EVERY_S = 0.03
"""Shorter than a key press."""


def poll_chord(is_down: Callable[[], bool], pressed: Callable[[], None]) -> threading.Thread:
    def watch() -> None:
        was_down, never = False, threading.Event()
        while not never.wait(_EVERY_S):
            if (down := is_down()) and not was_down:
                pressed()
            was_down = down

    thread = threading.Thread(target=watch, daemon=True)
    thread.start()
    return thread

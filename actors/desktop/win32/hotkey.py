"""The stop hotkey. RegisterHotKey will not do, as F12 is reserved for the debugger.

A hook sees the briefest press, but Windows silently removes one that has been slow. So the keys are polled too.
"""

import sys
import threading
from collections.abc import Callable
from typing import Any

assert sys.platform == "win32"

from pynput import keyboard

from actors.desktop.hotkey_polling import poll_chord
from actors.desktop.win32.api import user32
from actors.desktop.win32.sendinput import virtual_key

_KEY_DOWN_MESSAGES = (0x100, 0x104)


def start_listening(chord: tuple[str, ...], pressed: Callable[[], None]) -> threading.Thread:
    *modifiers, key = map(virtual_key, chord)

    def see(message: int, event: Any) -> bool:
        # By virtual key, since pynput's own names for keys depend on the layout and the modifiers.
        if message in _KEY_DOWN_MESSAGES and event.vkCode == key and all(map(_is_down, modifiers)):
            pressed()
        return False  # pynput need not look further. Other programs still get the key.

    listener = keyboard.Listener(win32_event_filter=see)
    listener.start()
    listener.wait()
    return poll_chord(lambda: all(map(_is_down, (key, *modifiers))), pressed)


def _is_down(key: int) -> bool:
    return bool(user32.GetAsyncKeyState(key) & 0x8000)

"""The stop hotkey, by polling the keys. pynput's listener needs Input Monitoring, and ends quietly without it.

Polling a key may need that permission too, and F12 needs Fn. So holding three modifiers also stops.
"""

import threading
import time
from collections.abc import Callable

import Quartz

from actors.desktop.hotkey_polling import poll_chord
from actors.desktop.macos import keys

HELD_FOR_S = 1.0
_HELD = Quartz.kCGEventFlagMaskControl | Quartz.kCGEventFlagMaskAlternate | Quartz.kCGEventFlagMaskCommand
_STATE = Quartz.kCGEventSourceStateCombinedSessionState


def start_listening(chord: tuple[str, ...], pressed: Callable[[], None]) -> threading.Thread:
    *modifiers, key = (keys.key_code(name, chord) for name in chord)  # On the main thread, as the layout must be.
    wanted, last_up = sum(keys.MODIFIER_FLAGS[each] for each in modifiers), time.monotonic()

    def is_down() -> bool:
        nonlocal last_up
        flags, now = Quartz.CGEventSourceFlagsState(_STATE), time.monotonic()
        last_up = last_up if flags & (_HELD | Quartz.kCGEventFlagMaskShift) == _HELD else now
        return now - last_up >= HELD_FOR_S or (flags & wanted == wanted and Quartz.CGEventSourceKeyState(_STATE, key))

    return poll_chord(is_down, pressed)

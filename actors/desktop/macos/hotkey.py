"""The stop hotkey, by polling the keys. pynput's listener needs Input Monitoring, and ends quietly without it."""

import threading
from collections.abc import Callable

import Quartz

from actors.desktop.hotkey_polling import poll_chord
from actors.desktop.macos import keys


def start_listening(chord: tuple[str, ...], pressed: Callable[[], None]) -> threading.Thread:
    *modifiers, key = (keys.key_code(name, chord) for name in chord)  # On the main thread, as the layout must be.
    flags, state = sum(keys.MODIFIER_FLAGS[each] for each in modifiers), Quartz.kCGEventSourceStateCombinedSessionState
    flags_now, is_down = Quartz.CGEventSourceFlagsState, Quartz.CGEventSourceKeyState
    return poll_chord(lambda: flags_now(state) & flags == flags and is_down(state, key), pressed)

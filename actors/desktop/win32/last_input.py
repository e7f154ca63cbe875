"""A person's input on Windows, from the time of the session's last. A move or a turn of the wheel counts too."""

import ctypes
import sys
import time

assert sys.platform == "win32"

from actors.desktop.own_input import OwnInput
from actors.desktop.win32.api import LastInput, kernel32, user32

_OWN_WITHIN_S = 0.05
"""Both clocks tick only every 16 ms."""


class Win32Presses:
    def __init__(self, own: OwnInput) -> None:
        self._own, self._tick = own, _last_tick()

    def by_others(self) -> bool:
        before, self._tick = self._tick, _last_tick()
        age_s = (int(kernel32.GetTickCount()) - self._tick) % 2**32 / 1000
        return self._tick != before and time.monotonic() - age_s > self._own.latest + _OWN_WITHIN_S


def _last_tick() -> int:
    last = LastInput(ctypes.sizeof(LastInput))
    user32.GetLastInputInfo(last)
    return int(last.tick)

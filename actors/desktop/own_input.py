"""Telling the input that a run injects from a person's. No system marks it reliably."""

import ctypes
import time
from collections import deque
from collections.abc import Callable

_ARRIVES_WITHIN_S = 0.5


class OwnInput:
    """In shared memory. The input actor writes it, and the sampler reads it too."""

    CELLS = 3

    def __init__(self, cells: "ctypes.Array[ctypes.c_int64] | None" = None) -> None:
        self._cells = (ctypes.c_int64 * self.CELLS)() if cells is None else cells

    @property
    def presses(self) -> int:
        return int(self._cells[0])

    @property
    def chords(self) -> int:
        """The same, with modifiers not counted."""
        return int(self._cells[2])

    @property
    def latest(self) -> float:
        """When anything was last injected, on the monotonic clock."""
        return int(self._cells[1]) / 1000

    def note(self, presses: int = 0) -> None:
        """Call before injecting, so that no reader sees the input first, and with no presses after."""
        self._cells[0] += presses
        self._cells[2] += presses > 0
        self._cells[1] = round(time.monotonic() * 1000)


class PressTally:
    """For a system that counts every press, ours included."""

    def __init__(self, count_own: Callable[[], int]) -> None:
        self._count_own, self._noted = count_own, count_own()
        self._awaited: deque[float] = deque()

    def has_others(self, new_presses: int) -> bool:
        now, noted = time.monotonic(), self._count_own()
        self._awaited.extend([now] * (noted - self._noted))
        self._noted = noted
        ours = min(new_presses, len(self._awaited))
        for _ in range(ours):
            self._awaited.popleft()
        # One of ours that the system never counts must not hide a person's for ever.
        while self._awaited and now - self._awaited[0] > _ARRIVES_WITHIN_S:
            self._awaited.popleft()
        return new_presses > ours

"""The fence, which makes Stop and Pause take effect ahead of every queue."""

import ctypes


class Fence:
    """The sequence number of the latest Stop, Pause or death, in memory shared with the input actor.

    It has no lock, because a lock stays held when its owner is killed. A flag would not do, because
    Stop and then Start would revive the gestures still on their way.
    """

    def __init__(self, cell: ctypes.c_int64) -> None:
        self._cell = cell

    def raise_to(self, seq: int) -> None:
        self._cell.value = seq

    def admits(self, epoch: int) -> bool:
        return epoch > self._cell.value

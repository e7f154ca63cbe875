"""Passing pixels through shared memory. Over the bus they are encrypted twice, and a Stop has to wait behind them.

The sampler fills a slot, which begins with a serial number and is used again a few frames later. So a reader checks
that number after it has read. The memory has no name on any disk, and goes with its last user. macOS has no such memory
in Python, so pixels stay on the bus there.
"""

import contextlib
import functools
import itertools
import mmap
import os
import secrets
import sys

from msgspec import Struct

_SMALLEST_BYTES = 2**16
_HEAD = 64


class SharedFrame(Struct, frozen=True):
    place: str
    size: int
    """Of the slot."""
    length: int
    serial: int


class FrameLost(Exception):
    """The slot has been used again, or its lender has gone."""


class FrameWriter:
    def __init__(self, slots: int) -> None:
        self._slots: list[tuple[str, mmap.mmap, int] | None] = [None] * slots
        self._serials = itertools.count(secrets.randbits(48) + 1)

    def put_frame(self, pixels: bytes | bytearray) -> SharedFrame | None:
        """None if they are to go with their message."""
        if len(pixels) < _SMALLEST_BYTES or sys.platform == "darwin":
            return None
        serial = next(self._serials)
        at, size = serial % len(self._slots), _HEAD + len(pixels)
        if (slot := self._slots[at]) is None or len(slot[1]) < size:
            try:
                grown = _new_slot(size)
            except OSError:
                return None
            if slot and slot[2] >= 0:
                os.close(slot[2])
            self._slots[at] = slot = grown
        place, memory, _ = slot
        memory[:8] = serial.to_bytes(8)  # First, so that whoever is still reading finds out.
        memory[_HEAD:size] = pixels
        return SharedFrame(place, len(memory), len(pixels), serial)


def peek(loan: SharedFrame) -> memoryview:
    """Call `confirm` when you have done with it."""
    confirm(loan)
    return memoryview(_opened(loan.place, loan.size))[_HEAD : _HEAD + loan.length]


def confirm(loan: SharedFrame) -> None:
    with contextlib.suppress(OSError, ValueError):
        if _opened(loan.place, loan.size)[:8] == loan.serial.to_bytes(8):
            return
    _opened.cache_clear()
    raise FrameLost("the frame was overwritten before it was read")


def take(loan: SharedFrame) -> bytes:
    pixels = bytes(peek(loan))
    confirm(loan)
    return pixels


def _new_slot(size: int) -> tuple[str, mmap.mmap, int]:
    if sys.platform == "win32":
        return (name := f"holdcue-{secrets.token_hex(16)}"), mmap.mmap(-1, size, name), -1
    if sys.platform != "linux":
        raise OSError
    handle = os.memfd_create("holdcue-pixels")
    try:
        os.ftruncate(handle, size)
        os.close(os.open(place := f"/proc/{os.getpid()}/fd/{handle}", os.O_RDONLY))  # Some systems hide /proc.
        return place, mmap.mmap(handle, size), handle
    except OSError:
        os.close(handle)
        raise


@functools.lru_cache(maxsize=4)
def _opened(place: str, size: int) -> mmap.mmap:
    if sys.platform == "win32":
        return mmap.mmap(-1, size, place, access=mmap.ACCESS_READ)
    else:  # noqa: RET505 (mypy goes by the branches.)
        with open(place, "rb") as file:  # noqa: PTH123
            return mmap.mmap(file.fileno(), size, access=mmap.ACCESS_READ)

"""Pressing keys and buttons so that none can be left down."""

import ctypes
from collections.abc import Sequence

from actors.desktop import InputDevice
from engine.phrase import Problem, say

MOST_HELD = 16


def tap(input_device: InputDevice, held: "ctypes.Array[ctypes.c_int64]", codes: Sequence[int]) -> None:
    """Press in order and release in reverse."""
    try:
        for code in codes:
            press(input_device, held, code)
    finally:
        release_all(input_device, held)


def press(input_device: InputDevice, held: "ctypes.Array[ctypes.c_int64]", code: int, nth: int = 1) -> None:
    """It is noted first, in case this process is killed between. One that is down already stays so."""
    slots = list(held)
    if code + 1 not in slots:
        if 0 not in slots:
            raise Problem(say("No more than {limit} keys can be held down at once.", limit=len(slots)))
        held[slots.index(0)] = code + 1  # 0 marks a free slot, and is also a key code on macOS.
        input_device.press(code, nth)


def release(input_device: InputDevice, held: "ctypes.Array[ctypes.c_int64]", code: int) -> None:
    if code + 1 in (slots := list(held)):
        input_device.release(code)
        held[slots.index(code + 1)] = 0


def release_all(input_device: InputDevice, held: "ctypes.Array[ctypes.c_int64]") -> None:
    for noted in filter(None, list(held)[::-1]):
        release(input_device, held, noted - 1)

"""Mouse and keys, through SendInput. pynput's controller is not used, because it ignores failures."""

import ctypes
import os
import sys
from collections.abc import Sequence

assert sys.platform == "win32"

from actors.desktop.win32 import processes
from actors.desktop.win32.api import Input, KeyInput, MouseInput, user32
from actors.desktop.win32.screens import owner_of, pointer, top_window_at
from engine.geometry import Point
from engine.keys import PUNCTUATION, Button, Shortcuts
from engine.phrase import Problem, say

_LEFT, _RIGHT, _MIDDLE = 1, 2, 4
_BUTTON_FLAGS = {_LEFT: (0x2, 0x4), _RIGHT: (0x8, 0x10), _MIDDLE: (0x20, 0x40)}
_MOVE_ON_DESKTOP, _WHEEL, _SIDEWAYS_WHEEL, _NOTCH = 0xC001, 0x800, 0x1000, 120
_BUTTONS_SWAPPED, _DESKTOP_BOUNDS = 23, (76, 77, 78, 79)
_EXTENDED, _KEY_UP, _UNICODE = 0x1, 0x2, 0x4
_CHARACTERS = 0x10000
"""From here on, a code is one of UTF-16's."""
_EXTENDED_KEYS = {"page_up": 0x21, "page_down": 0x22, "end": 0x23, "home": 0x24, "insert": 0x2D, "delete": 0x2E}
_EXTENDED_KEYS |= {"left": 0x25, "up": 0x26, "right": 0x27, "down": 0x28, "cmd": 0x5B, "menu": 0x5D}
_KEYS = {"ctrl": 0x11, "shift": 0x10, "alt": 0x12, "enter": 0x0D, "tab": 0x09, "space": 0x20, "esc": 0x1B}
_KEYS |= {"backspace": 0x08, **_EXTENDED_KEYS, **{f"f{number}": 0x6F + number for number in range(1, 13)}}


def virtual_key(name: str) -> int:
    """A letter's is the same under every layout, and shortcuts go by it."""
    if name not in tuple(PUNCTUATION):
        return _KEYS.get(name) or ord(name.upper())
    if not 0 <= (found := int(user32.VkKeyScanExW(name, _layout()))) <= 0xFF:  # Higher bits ask for modifiers.
        raise Problem(say("This keyboard layout has no {name} key.", name=name))
    return found


class Win32InputDevice:
    paste_chord: tuple[str, ...] = ("ctrl", "v")
    shortcuts = Shortcuts(terminal_paste=("shift", "insert"))

    def __init__(self) -> None:
        self._integrity = processes.integrity_of(os.getpid())
        self._buttons: set[int] = set()

    def move(self, to: Point) -> None:
        if self._buttons:  # A drag needs real move events. Their scale is coarse, so SetCursorPos still follows.
            x, y, width, height = map(user32.GetSystemMetrics, _DESKTOP_BOUNDS)
            across, down = int((to.x - x + 0.5) * 65536 / width), int((to.y - y + 0.5) * 65536 / height)
            _send(MouseInput(across, down, flags=_MOVE_ON_DESKTOP))
        if not user32.SetCursorPos(to.x, to.y):
            raise _dropped()

    def button_code(self, button: Button = "left") -> int:
        swapped = bool(user32.GetSystemMetrics(_BUTTONS_SWAPPED))  # SendInput presses physical buttons.
        return _MIDDLE if button == "middle" else _RIGHT if swapped != (button == "right") else _LEFT

    def key_code(self, name: str, chord: Sequence[str] = ()) -> int:
        return virtual_key(name)

    def character_codes(self, character: str) -> tuple[int, ...]:
        """As Unicode, which no layout and no input method alters."""
        return tuple(_CHARACTERS + unit for unit in memoryview(character.encode("utf-16-le")).cast("H"))

    def press(self, code: int, nth: int = 1) -> None:
        self._check_rights(top_window_at(pointer()) if code in _BUTTON_FLAGS else user32.GetForegroundWindow())
        _send(_event(code, up=False))
        self._buttons |= {code} & _BUTTON_FLAGS.keys()

    def release(self, code: int) -> None:
        self._buttons.discard(code)
        _send(_event(code, up=True))

    def scroll(self, *, up: bool, sideways: bool = False) -> None:
        self._check_rights(top_window_at(pointer()))
        _send(MouseInput(data=_NOTCH if up != sideways else -_NOTCH, flags=_SIDEWAYS_WHEEL if sideways else _WHEEL))

    def _check_rights(self, receiver: int | None) -> None:
        """Windows drops input for an elevated window, and SendInput does not say so."""
        if receiver and processes.integrity_of(owner_of(receiver)) > self._integrity > 0:
            raise Problem(say("The target runs as administrator, so Windows drops our input. Run both the same way."))


def _layout() -> int | None:
    """Each thread has its own, and the one that counts is that of the window in front."""
    layout: int | None = user32.GetKeyboardLayout(user32.GetWindowThreadProcessId(user32.GetForegroundWindow(), None))
    return layout


def _event(code: int, *, up: bool) -> MouseInput | KeyInput:
    if code in _BUTTON_FLAGS:
        return MouseInput(flags=_BUTTON_FLAGS[code][up])
    if code >= _CHARACTERS:
        return KeyInput(0, code - _CHARACTERS, _UNICODE | _KEY_UP * up)
    flags = _KEY_UP * up | _EXTENDED * (code in _EXTENDED_KEYS.values())
    return KeyInput(code, user32.MapVirtualKeyExW(code, 0, _layout()), flags)


def _send(event: MouseInput | KeyInput) -> None:
    wrapped = Input(kind=isinstance(event, KeyInput))
    setattr(wrapped.event, "key" if wrapped.kind else "mouse", event)
    if user32.SendInput(1, wrapped, ctypes.sizeof(wrapped)) != 1:
        raise _dropped()


def _dropped() -> Problem:
    reason = say(
        "Windows refused the input (error {code}). The session may be locked or disconnected.",
        code=ctypes.get_last_error(),
    )
    return Problem(reason)

"""Mouse and keys on X11, through XTEST.

pynput's controller is not used here. It reads the keymap once, so it presses the wrong key after a
change of layout, and it finds no V under a Russian one.
"""

from collections.abc import Sequence
from typing import Any

from Xlib import XK, X
from Xlib.ext import xtest
from Xlib.protocol import rq

from actors.desktop.x11.connection import connect, connected, discard_events
from actors.desktop.x11.spare_keys import SpareKeys, keysym_of
from actors.desktop.x11.wake_window import WindowWaker
from engine.geometry import Point
from engine.keys import Button, Shortcuts
from engine.phrase import Problem, say

_BUTTONS = 256
"""Key codes end below this. A button's code is its number above it."""
_KEYSYMS = {
    "ctrl": "Control_L",
    "shift": "Shift_L",
    "alt": "Alt_L",
    "cmd": "Super_L",
    "enter": "Return",
    "esc": "Escape",
    "space": "space",
    "backspace": "BackSpace",
}
_LOGICAL = {"left": 1, "middle": 2, "right": 3}
_WHEEL_UP, _WHEEL_LEFT = 4, 6
_MAIN_KEYS = {*range(10, 62), 65}
"""The others are missing from many keyboards, and some apps take them for other keys."""
_US_ROWS = {"1234567890": 10, "qwertyuiop": 24, "asdfghjkl": 38, "zxcvbnm": 52}
_US_CODES = {key: first + offset for row, first in _US_ROWS.items() for offset, key in enumerate(row)}


class _UseXkb(rq.ReplyRequest):
    """Until a client asks for XKB, the server does not tell it which layout is active."""

    _request = rq.Struct(rq.Card8("opcode"), rq.Opcode(0), rq.RequestLength(), rq.Card16("major"), rq.Card16("minor"))
    _reply = rq.Struct(rq.ReplyCode(), rq.Bool("supported"), rq.Card16("sequence_number"), rq.ReplyLength(), rq.Pad(24))


class X11InputDevice:
    paste_chord: tuple[str, ...] = ("ctrl", "v")
    shortcuts = Shortcuts()

    def __init__(self) -> None:
        self._display: Any = connect()
        self._root, self._waker = self._display.screen().root, WindowWaker()
        self._spare_keys = SpareKeys(self._display)
        if xkb := self._display.query_extension("XKEYBOARD"):
            _UseXkb(display=self._display.display, opcode=xkb.major_opcode, major=1, minor=0)

    def move(self, to: Point) -> None:
        self._fake(X.MotionNotify, 0, x=to.x, y=to.y)

    @connected()
    def button_code(self, button: Button = "left") -> int:
        return self._physical(_LOGICAL[button])

    @connected()
    def key_code(self, name: str, chord: Sequence[str] = ()) -> int:
        keysym = ord(name) if len(name) == 1 else XK.string_to_keysym(_KEYSYMS.get(name) or name.title())
        keymap = self._keymap()
        # Columns 0 and 2 hold the unshifted keys of the first two layouts.
        active = 2 if self._root.query_pointer().mask >> 13 & 3 == 1 else 0
        for column in (active, 2 - active):
            for code, keysyms in keymap.items():
                if len(keysyms) > column and keysyms[column] == keysym:
                    return code
        # With no Latin layout, applications take a shortcut from the key's place on a US keyboard.
        if name in _US_CODES:
            return _US_CODES[name]
        raise Problem(say("This keyboard layout has no {name} key.", name=name))

    @connected()
    def character_codes(self, character: str) -> tuple[int, ...]:
        keysym, keymap, state = keysym_of(character), self._keymap(), self._root.query_pointer().mask
        layout, is_locked = state >> 13 & 3, bool(state & X.LockMask) and character.upper() != character.lower()
        for shifted in (False, True) if layout < 2 else ():
            for code, keysyms in keymap.items():
                if code in _MAIN_KEYS and list(keysyms[2 * layout + shifted :][:1]) == [keysym]:
                    return (self.key_code("shift"), code) if shifted != is_locked else (code,)
        return (self._spare_keys.code_for(keysym, keymap),)

    def press(self, code: int, nth: int = 1) -> None:
        self._fake(X.ButtonPress if code > _BUTTONS else X.KeyPress, code % _BUTTONS)

    def release(self, code: int) -> None:
        self._fake(X.ButtonRelease if code > _BUTTONS else X.KeyRelease, code % _BUTTONS)
        if code < _BUTTONS:
            self._waker.soon()

    @connected()
    def scroll(self, *, up: bool, sideways: bool = False) -> None:
        self.press(code := self._physical((_WHEEL_LEFT if sideways else _WHEEL_UP) + (not up)))
        self.release(code)

    def _keymap(self) -> dict[int, Sequence[int]]:
        first, last = self._display.display.info.min_keycode, self._display.display.info.max_keycode
        return dict(enumerate(self._display.get_keyboard_mapping(first, last - first + 1), first))

    def _physical(self, button: int) -> int:
        mapping = list(self._display.get_pointer_mapping())  # Swapped for the left-handed
        return _BUTTONS + (mapping.index(button) + 1 if button in mapping else button)

    @connected()
    def _fake(self, kind: int, detail: int, x: int = 0, y: int = 0) -> None:
        xtest.fake_input(self._display, kind, detail, x=x, y=y)
        self._display.sync()
        discard_events(self._display)

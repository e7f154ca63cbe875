"""Mouse and keys, as Quartz events."""

import time
from collections.abc import Sequence

import HIServices
import Quartz

from actors.desktop.macos import keys
from actors.desktop.macos.screens import pointer
from engine.geometry import Point
from engine.keys import Button, Shortcuts
from engine.phrase import Problem, say

_FIRST_BUTTON = 256
"""Key codes end below this. From here on, a code is a button's number."""
_CHARACTERS = 0x10000
"""And from here on, a character's."""
_BUTTONS = ("left", "right", "middle")
_EVENTS = tuple(
    {what: getattr(Quartz, f"kCGEvent{side}Mouse{what}") for what in ("Down", "Up", "Dragged")}
    for side in ("Left", "Right", "Other")
)
_LINES_PER_NOTCH = 3
_ARRIVES_WITHIN_S = 0.2


class MacInputDevice:
    paste_chord: tuple[str, ...] = ("cmd", "v")
    shortcuts = Shortcuts(("cmd", "a"), ("cmd", "c"), paste_chord, ("shift", "cmd", "up"), ("shift", "cmd", "down"))

    def __init__(self) -> None:
        self._flags = 0
        self._aim: Point | None = None
        self._down: dict[int, int] = {}
        """For each button that is down, which click of a series it is."""

    def move(self, to: Point) -> None:
        _require_trust()
        start, self._aim = self._aim or to, to
        number = next(iter(self._down), 0)
        kind = _EVENTS[number]["Dragged"] if self._down else Quartz.kCGEventMouseMoved
        event = Quartz.CGEventCreateMouseEvent(None, kind, (to.x, to.y), number)
        if self._down:
            Quartz.CGEventSetIntegerValueField(event, Quartz.kCGMouseEventDeltaX, to.x - start.x)
            Quartz.CGEventSetIntegerValueField(event, Quartz.kCGMouseEventDeltaY, to.y - start.y)
        self._post(event)
        deadline = time.monotonic() + _ARRIVES_WITHIN_S
        while pointer() != to and time.monotonic() < deadline:  # The position lags a move.
            time.sleep(0.002)

    def button_code(self, button: Button = "left") -> int:
        return _FIRST_BUTTON + _BUTTONS.index(button)

    def key_code(self, name: str, chord: Sequence[str] = ()) -> int:
        return keys.key_code(name, chord)

    def character_codes(self, character: str) -> tuple[int, ...]:
        return (_CHARACTERS + ord(character),)

    def press(self, code: int, nth: int = 1) -> None:
        _require_trust()
        if code >= _CHARACTERS:
            self._type(chr(code - _CHARACTERS), down=True)
        elif code >= _FIRST_BUTTON:
            self._down[code - _FIRST_BUTTON] = nth
            self._click(code - _FIRST_BUTTON, "Down", nth)
        else:
            self._flags |= keys.MODIFIER_FLAGS.get(code, 0)
            self._post(Quartz.CGEventCreateKeyboardEvent(None, code, True), keys.OWN_FLAGS.get(code, 0))

    def release(self, code: int) -> None:
        if code >= _CHARACTERS:
            self._type(chr(code - _CHARACTERS), down=False)
        elif code >= _FIRST_BUTTON:
            self._click(code - _FIRST_BUTTON, "Up", self._down.pop(code - _FIRST_BUTTON, 1))
        else:
            self._flags &= ~keys.MODIFIER_FLAGS.get(code, 0)
            self._post(Quartz.CGEventCreateKeyboardEvent(None, code, False), keys.OWN_FLAGS.get(code, 0))

    def scroll(self, *, up: bool, sideways: bool = False) -> None:
        _require_trust()
        lines = _LINES_PER_NOTCH if up else -_LINES_PER_NOTCH
        wheels = (2, 0, lines) if sideways else (1, lines, 0)
        self._post(Quartz.CGEventCreateScrollWheelEvent2(None, Quartz.kCGScrollEventUnitLine, *wheels, 0))

    def _type(self, character: str, *, down: bool) -> None:
        event = Quartz.CGEventCreateKeyboardEvent(None, keys.place_of(character), down)
        Quartz.CGEventKeyboardSetUnicodeString(event, len(character.encode("utf-16-le")) // 2, character)
        self._post(event)

    def _click(self, number: int, what: str, nth: int) -> None:
        # A click carries its own place, so the user's hand on the mouse cannot shift it.
        at = self._aim or pointer()
        event = Quartz.CGEventCreateMouseEvent(None, _EVENTS[number][what], (at.x, at.y), number)
        Quartz.CGEventSetIntegerValueField(event, Quartz.kCGMouseEventClickState, nth)
        self._post(event)

    def _post(self, event: object, own_flags: int = 0) -> None:
        # Always, or a click would inherit the Command of the paste before it.
        Quartz.CGEventSetFlags(event, self._flags | own_flags)
        Quartz.CGEventPost(Quartz.kCGHIDEventTap, event)


def _require_trust() -> None:
    if not HIServices.AXIsProcessTrusted():
        raise Problem(say("macOS drops our input, because the Accessibility permission is missing."))

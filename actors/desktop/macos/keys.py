"""macOS's key codes, which are places on the keyboard."""

from collections.abc import Sequence

import Quartz

from engine.keys import SHIFTED

MODIFIER_FLAGS = {
    55: Quartz.kCGEventFlagMaskCommand,
    56: Quartz.kCGEventFlagMaskShift,
    58: Quartz.kCGEventFlagMaskAlternate,
    59: Quartz.kCGEventFlagMaskControl,
}
_ARROWS = {"left": 123, "right": 124, "down": 125, "up": 126}
_WITH_FN = {"insert": 114, "home": 115, "page_up": 116, "delete": 117, "end": 119, "page_down": 121, **_ARROWS}
_WITH_FN |= {f"f{n}": code for n, code in enumerate((122, 120, 99, 118, 96, 97, 98, 100, 101, 109, 103, 111), 1)}
OWN_FLAGS = {
    code: Quartz.kCGEventFlagMaskSecondaryFn | Quartz.kCGEventFlagMaskNumericPad * (name in _ARROWS)
    for name, code in _WITH_FN.items()
}
"""A real keyboard's events carry these, and shortcuts with such keys fail without them."""
_NAMED = {"cmd": 55, "shift": 56, "alt": 58, "ctrl": 59, "enter": 36, "tab": 48, "space": 49, "esc": 53}
_NAMED |= {"backspace": 51, "menu": 110, **_WITH_FN}
_US_KEYS = "asdfhgzxcv§bqweryt123465=97-80]ou[ip\rlj'k;\\,/nm.\t `"
"""By key code."""
_COMMAND_HELD = 1


def place_of(character: str) -> int:
    """For an app that goes by an event's key, and not by its text."""
    return max(_US_KEYS.find(SHIFTED.get(character, character.lower())), 0)


def key_code(name: str, chord: Sequence[str]) -> int:
    """Under the layout in use now, or else where a US keyboard has it. pynput's own fallback is 0, which is A."""
    if name in _NAMED:
        return _NAMED[name]
    from pynput._util.darwin import keycode_context, keycode_to_string

    # Some layouts, Russian and "Dvorak - QWERTY ⌘" among them, have other letters while Command is held.
    with keycode_context() as layout:
        codes = range(len(_US_KEYS)) if layout[1] else ()
        found = (code for code in codes if keycode_to_string(layout, code, _COMMAND_HELD * ("cmd" in chord)) == name)
        return next(found, _US_KEYS.index(name))

"""Typing what the layout lacks, by giving it to a key code that no keyboard has.

An app looks a key up only when it gets to the event. So a code keeps its character for as long as it can, also after
the process has ended, and is given another only once the app has had time.
"""

import time
from collections.abc import Mapping, Sequence
from typing import Any

from engine.phrase import Problem, say

_UNICODE = 0x1000000
_READ_WITHIN_S = 0.5
_TOLD_WITHIN_S = 0.02


def keysym_of(character: str) -> int:
    return ord(character) + _UNICODE * (ord(character) > 0xFF)


class SpareKeys:
    def __init__(self, display: Any) -> None:
        self._display = display
        self._used_at: dict[int, float] = {}

    def code_for(self, keysym: int, keymap: Mapping[int, Sequence[int]]) -> int:
        spare = [code for code, keysyms in keymap.items() if code in self._used_at or _is_spare(code, keysyms)]
        if not spare:
            raise Problem(say("This keyboard layout has no spare key to type that with. Use paste_text."))
        if (code := next((each for each in spare if keymap[each][0] == keysym), None)) is None:
            code = min(spare, key=lambda each: self._used_at.get(each, 0.0))
            time.sleep(max(self._used_at.get(code, 0.0) + _READ_WITHIN_S - time.monotonic(), 0))
            self._display.change_keyboard_mapping(code, [(keysym,) * 4])
            self._display.sync()
            time.sleep(_TOLD_WITHIN_S)
        self._used_at[code] = time.monotonic()
        return code


def _is_spare(code: int, keysyms: Sequence[int]) -> bool:
    """It has nothing, or a character that an earlier process gave it. Chromium drops the first code of all."""
    was_given = keysyms[0] == keysyms[1] and (keysyms[0] in range(0xC0, 0x100) or keysyms[0] >> 24 == 1)
    return code > 8 and (was_given or not any(keysyms))

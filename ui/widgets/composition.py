"""Keeping an input method's keys out of the text boxes, on X11.

GLFW passes on a key even when the input method has taken it. So the Backspace that corrects a half-typed word would
also delete the user's text, and the Enter that commits it would add a line. Nothing says that a word is being
composed, except that letter keys have given no characters.
"""

import ctypes
import os
import platform
import sys
from typing import Any

_PRESS_OR_REPEAT = (1, 2)
_LETTERS = range(ord("A"), ord("Z") + 1)
_ESCAPE, _ENTER, _BACKSPACE, _KEYPAD_ENTER = 256, 257, 259, 335
_EDITING = (*range(_ESCAPE, 270), _KEYPAD_ENTER)
_CTRL_ALT_OR_SUPER = 0b1110
_OnKey = ctypes.CFUNCTYPE(None, ctypes.c_void_p, *[ctypes.c_int] * 4)
_OnCharacter = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_uint)
_callbacks: list[object] = []
"""GLFW has only their addresses."""


class Composition:
    def __init__(self) -> None:
        self._letters = 0

    def committed(self) -> None:
        self._letters = 0

    def takes(self, key: int, modifiers: int) -> bool:
        if modifiers & _CTRL_ALT_OR_SUPER:
            return False
        is_taken = self._letters > 0 and key in _EDITING
        if key in _LETTERS:
            self._letters += 1
        elif key == _BACKSPACE:
            self._letters -= is_taken
        elif key in (_ESCAPE, _ENTER, _KEYPAD_ENTER):
            self._letters = 0
        return is_taken


def filter_composition_keys() -> None:
    """Call it once the window shows. Dear PyGui's library exports GLFW."""
    if os.environ.get("XMODIFIERS", "") in ("", "@im=none") or platform.system() != "Linux":
        return
    glfw, composition = ctypes.CDLL(sys.modules["dearpygui._dearpygui"].__file__), Composition()
    glfw.glfwGetCurrentContext.restype = ctypes.c_void_p
    glfw.glfwSetKeyCallback.restype, glfw.glfwSetCharCallback.restype = _OnKey, _OnCharacter
    window = ctypes.c_void_p(glfw.glfwGetCurrentContext())

    def on_key(window: Any, key: int, scancode: int, action: int, modifiers: int) -> None:
        if not (action in _PRESS_OR_REPEAT and composition.takes(key, modifiers)):
            pass_key(window, key, scancode, action, modifiers)

    def on_character(window: Any, character: int) -> None:
        composition.committed()
        pass_character(window, character)

    _callbacks.extend((for_keys := _OnKey(on_key), for_characters := _OnCharacter(on_character)))
    pass_key = glfw.glfwSetKeyCallback(window, for_keys)
    pass_character = glfw.glfwSetCharCallback(window, for_characters)

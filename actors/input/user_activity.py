"""Whether a person is using the mouse or the keys, for the input actor."""

import math
import time
from typing import Literal

from actors.desktop import Presses, Windows
from engine.geometry import Point
from engine.page_check import RECENT_S
from engine.protocol.commands import Step

POINTER_RESTS_S = 0.5
KEYS_REST_S = 1.0
_REST_BEFORE_READING_S = RECENT_S + 1.0
"""Reading selects the page. Soon after a press, the page check would take that jump for another tab."""
_RELY_ON_THE_BOX = ("paste", "send", "check")


class UserActivity:
    """What it finds is dated when it is found, so a late look only makes the wait longer."""

    def __init__(self, windows: Windows, presses: Presses) -> None:
        self._windows, self._presses = windows, presses
        self._pointer = windows.pointer()
        self._moved_at = self._pressed_at = -math.inf
        self._may_have_typed = self._text_in_box = False

    @property
    def is_about(self) -> bool:
        return time.monotonic() - max(self._moved_at, self._pressed_at) < 2 * KEYS_REST_S

    def look(self) -> None:
        if self._presses.by_others():
            self._pressed_at, self._may_have_typed = time.monotonic(), True
        if (pointer := self._windows.pointer()) != self._pointer:
            self.moved(pointer)

    def moved(self, to: Point) -> None:
        self._pointer, self._moved_at = to, time.monotonic()

    def pointer_put(self, at: Point) -> None:
        """By us."""
        self._pointer = at

    def in_the_way(self, step: Step) -> Literal["", "moving", "typing"]:
        """A step that relies on what the box holds is told of a press once, however long ago that was."""
        self.look()
        now, relies = time.monotonic(), step in _RELY_ON_THE_BOX
        if now - self._moved_at < POINTER_RESTS_S:
            return "moving"
        rest_s = _REST_BEFORE_READING_S if step == "read" else KEYS_REST_S
        if now - self._pressed_at < rest_s or (relies and self._may_have_typed):
            self._may_have_typed &= not relies
            return "typing"
        return ""

    def step_done(self, step: Step) -> None:
        if step in ("paste", "send"):
            self._text_in_box = step == "paste"
        elif step == "focus" and not self._text_in_box:  # A message begins, and its box has yet to be checked.
            self._may_have_typed = False

    def run_ended(self) -> None:
        self._text_in_box = False

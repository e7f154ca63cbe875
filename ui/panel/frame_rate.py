"""When the panel draws its next frame. With software GL, drawing flat out takes half a core."""

import time
from collections.abc import Callable

from engine.protocol.base import BusMessage
from engine.protocol.commands import Sample
from ipc.messages.system import Log, Picture, Pong

_QUICK_S = 1 / 40
_QUICK_FOR_S = 2.0
_NEWS_S = 1 / 8
_LOOK_EVERY_S = 1 / 4
_ROUTINE_S = 1 / 2
_COUNTING_S = 0.9
"""While a countdown shows, so that it misses no second."""
_IDLE_S = 2.0
_TOGETHER_S = 0.005
"""A sample's line of the log comes a moment after it, and is not to need a second frame."""


class FrameRate:
    """Quick while the panel is in use, slower while it could be, and otherwise only for what there is to show."""

    def __init__(self, listen: Callable[[float], None], attended: Callable[[], bool]) -> None:
        """`listen` waits so many seconds at most for messages, and gives each to `on_message`."""
        self._listen, self._attended = listen, attended
        self._activity: object = None
        self._quick_until = 0.0
        self._gap = _IDLE_S
        self._log_grew = self._followed_up = False

    def on_message(self, message: BusMessage) -> None:
        if isinstance(message, Picture):  # The sample or the state that it belongs to comes next.
            return
        routine = isinstance(message, Sample | Pong)
        self._log_grew |= isinstance(message, Log)
        self._gap = min(self._gap, _ROUTINE_S if routine else _NEWS_S)

    def drew(self, began: float, activity: object, *, had_input: bool) -> None:
        """After the frame that `began` then. The panel is in use if it `had_input`, or its `activity` has changed."""
        if had_input or activity != self._activity:
            self._activity, self._quick_until = activity, began + _QUICK_FOR_S

    def rest(self, began: float, *, typing: bool, counting: bool = False) -> None:
        """A page for `typing` must show the first key sooner than one that only has buttons."""
        # The log scrolls to a new line only in the frame after it.
        quick = began < self._quick_until or (self._log_grew and not self._followed_up)
        self._gap = _NEWS_S if self._log_grew else _COUNTING_S if counting else _IDLE_S
        self._followed_up, self._log_grew = quick, False
        time.sleep(max(began + (_QUICK_S if quick else _NEWS_S) - time.monotonic(), 0))
        while not quick and (left := began + self._gap - time.monotonic()) > 0:
            if self._attended():
                self._gap = min(self._gap, _NEWS_S if typing else _LOOK_EVERY_S)
                left = began + self._gap - time.monotonic()
            self._listen(min(left, _LOOK_EVERY_S))
        if not quick:
            time.sleep(_TOGETHER_S)

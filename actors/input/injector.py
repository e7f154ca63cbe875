"""What a queue's gestures and a tool's strokes share: the fence, aiming, focusing a window, and waiting."""

import time
from collections.abc import Callable

from actors.base import ActorContext
from actors.desktop import InputDevice, Windows
from engine.geometry import Point, Window
from engine.phrase import Problem, say

_AIM_TRIES = 3
_FENCE_EVERY_S = 0.002
_FOCUS_EVERY_S = 0.02
_ACTIVATED_WITHIN_S = 1.0


class Fenced(Exception):
    """A Stop or a Pause has come since the request was made."""


class PointerMissed(Problem):
    def __init__(self, at: Point, found: list[Point]) -> None:
        super().__init__(say("The pointer could not be moved to {at}, so nothing was clicked.", at=str(at)))
        self.found = found


class Injector:
    def __init__(self, device: InputDevice, windows: Windows, context: ActorContext) -> None:
        self.device, self.windows, self.context = device, windows, context
        self.epoch = 0
        """That of the request being carried out."""

    def check_fence(self) -> None:
        if not self.context.fence.admits(self.epoch):
            raise Fenced

    def move(self, to: Point) -> None:
        self.check_fence()
        self.device.move(to)

    def confirm_aim(self, at: Point, move: Callable[[Point], None]) -> list[Point]:
        """Returns where else the pointer was found. A move off the screen is clamped silently, and a hand may stray."""
        found: list[Point] = []
        while (pointer := self.windows.pointer()) != at:
            found.append(pointer)
            if len(found) == _AIM_TRIES:
                raise PointerMissed(at, found)
            move(at)
        return found

    def focus(self, window: int, within_s: float) -> bool:
        """Returns whether the window took the focus."""
        self.windows.activate(window)
        deadline = time.monotonic() + within_s
        while self.windows.focused() != window:
            if time.monotonic() > deadline:
                return False
            self.wait(_FOCUS_EVERY_S)
        return True

    def activate_for_click(self, at: Point) -> Window | None:
        """Where a first click would only activate its window. Returns that window if it stays inactive."""
        if (window := self.windows.swallows_click(at)) is None:
            return None
        self.check_fence()
        return None if self.focus(window.id, _ACTIVATED_WITHIN_S) else window

    def wait(self, seconds: float) -> None:
        until = time.monotonic() + seconds
        while (left := until - time.monotonic()) > 0:
            self.context.heartbeat.value += 1
            self.check_fence()
            time.sleep(min(left, _FENCE_EVERY_S))

"""Whether a person could be working this process's window, found out without drawing a frame.

Dear PyGui hears of input only in a frame. On X11 that is often drawn by software, which costs far more than asking.
"""

import contextlib
import io
import sys
from typing import Any

from engine.geometry import Point, Rect

_BORDER_PX = 80
"""Room for the title bar, and for a pointer on its way."""


class WindowFocus:
    def __init__(self, window: int) -> None:
        self._window = window
        self._display: Any = None
        if sys.platform == "linux":
            from Xlib.display import Display

            with contextlib.redirect_stdout(io.StringIO()):  # It may warn of an empty authority file.
                self._display = Display()

    def is_on(self, content: Rect) -> bool:
        """It has the focus or the pointer, or this system is not asked."""
        if self._display is None:
            return True
        from Xlib.error import ConnectionClosedError

        try:
            while self._display.pending_events():  # The server sends some to everyone.
                self._display.next_event()
            pointer, focus = self._display.screen().root.query_pointer(), self._display.get_input_focus().focus
        except (ConnectionClosedError, ConnectionError):
            return True
        near = content.grown(_BORDER_PX).contains(Point(pointer.root_x, pointer.root_y))
        return near or getattr(focus, "id", None) == self._window

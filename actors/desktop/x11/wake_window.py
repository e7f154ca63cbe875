"""Waking the focused window after keys.

On a loaded machine, Chromium leaves about one paste in 500 half done until its next X event. That could be the
clipboard being given back, and then it would paste that. So it is sent a few events that mean nothing.
"""

import contextlib
import threading
from typing import Any

import Xlib.error
from Xlib.protocol.event import ClientMessage

from actors.desktop.x11.connection import connect, connected, discard_events
from engine.phrase import Problem

_GAPS_S = (0.1, 0.1, 0.2, 0.4)


class WindowWaker:
    def __init__(self) -> None:
        self._wanted = threading.Event()
        self._thread: threading.Thread | None = None

    def soon(self) -> None:
        """It never waits or fails, since it is called between the releases of a chord."""
        self._wanted.set()
        if self._thread is None:
            self._thread = threading.Thread(target=self._run, daemon=True)
            self._thread.start()

    def _run(self) -> None:
        with contextlib.suppress(Problem, Xlib.error.XError), connected():
            display = connect()
            while self._wanted.wait():
                self._wanted.clear()
                for gap in _GAPS_S:
                    if self._wanted.wait(gap):  # More keys, which do as well
                        break
                    _nudge(display)


def _nudge(display: Any) -> None:
    discard_events(display)
    if not isinstance(window := display.get_input_focus().focus, int):
        message = ClientMessage(window=window, client_type=display.get_atom("_HOLDCUE_NUDGE"), data=(32, [0] * 5))
        window.send_event(message, onerror=Xlib.error.CatchError())
        display.sync()

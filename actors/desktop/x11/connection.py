"""Connections to the X server."""

import contextlib
import functools
import io
import os
from collections.abc import Iterator

import Xlib.error
import Xlib.protocol.display
import Xlib.protocol.event
from Xlib.display import Display

from actors.desktop import DisplayLost
from engine.phrase import BadInput, say


def connect() -> Display:
    if not os.environ.get("DISPLAY"):
        raise BadInput(say("There is no display, because DISPLAY is not set. Run holdcue in a desktop session."))
    _use_server(os.environ["DISPLAY"])
    try:
        # python-xlib prints a warning about an empty authority file, which would spoil --json.
        with contextlib.redirect_stdout(io.StringIO()):
            return Display()
    except (Xlib.error.DisplayError, Xlib.error.ConnectionClosedError, Xlib.error.XauthError, OSError, OverflowError):
        name = os.environ.get("DISPLAY", "")
        raise BadInput(say("The display {name} does not answer. Is its X server running?", name=name)) from None


@functools.lru_cache(maxsize=1)
def _use_server(name: str) -> None:
    """python-xlib has one table of events for all connections, though each server numbers its extensions' events."""
    Xlib.protocol.display.Display.event_classes = {**Xlib.protocol.event.event_class}


def discard_events(display: Display) -> None:
    """The server sends some to everyone, and they would pile up on a connection that listens for none."""
    while display.pending_events():
        display.next_event()


@contextlib.contextmanager
def connected() -> Iterator[None]:
    """Turn a closed connection into DisplayLost. Also a decorator."""
    try:
        yield
    except (Xlib.error.ConnectionClosedError, ConnectionError):
        raise DisplayLost from None

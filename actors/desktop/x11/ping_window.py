"""Asking whether a window's program still handles events, as a window manager does."""

import contextlib
import select
import time

from Xlib import X
from Xlib.protocol.event import ClientMessage

from actors.desktop.x11.connection import connect


def ping(id: int, within_s: float) -> bool:
    """On a connection of its own, since the answer comes among all the root window's events."""
    with contextlib.closing(connect()) as display:
        protocols, question = display.get_atom("WM_PROTOCOLS"), display.get_atom("_NET_WM_PING")
        display.screen().root.change_attributes(
            event_mask=X.SubstructureNotifyMask | X.StructureNotifyMask
        )  # Qt answers to the second.
        message = ClientMessage(window=id, client_type=protocols, data=(32, [question, X.CurrentTime, id, 0, 0]))
        display.create_resource_object("window", id).send_event(message, onerror=lambda *_: True)
        display.sync()
        deadline = time.monotonic() + within_s
        while True:
            while display.pending_events():
                event = display.next_event()
                if event.type == X.ClientMessage and event.data[1][0] == question and event.data[1][2] in (0, id):
                    return True
            if (left := deadline - time.monotonic()) <= 0:
                return False
            select.select([display], [], [], left)

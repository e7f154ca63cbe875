"""Presses of keys and buttons on X11, from XInput's raw events. Which key it was is never looked at."""

import struct
from typing import Any

from Xlib.ext import ge, xinput

from actors.desktop.own_input import OwnInput, PressTally
from actors.desktop.x11.connection import connect, connected

_WHEEL = range(4, 8)
_DETAIL = struct.Struct("=6xI")
"""It follows the device and the time."""


class X11Presses:
    def __init__(self, own: OwnInput) -> None:
        self._display: Any = connect()
        self._tally = PressTally(lambda: own.presses)
        if extension := self._display.query_extension(xinput.extname):
            # A client of version 2.0, which python-xlib asks for, hears nothing during another's grab.
            xinput.XIQueryVersion(
                display=self._display.display, opcode=extension.major_opcode, major_version=2, minor_version=2
            )
            wanted = xinput.RawKeyPressMask | xinput.RawButtonPressMask
            self._display.screen().root.xinput_select_events([(xinput.AllMasterDevices, wanted)])
            self._display.sync()

    @connected()
    def by_others(self) -> bool:
        self._display.sync()
        presses = 0
        while self._display.pending_events():
            presses += _is_press(self._display.next_event())
        return self._tally.has_others(presses)


def _is_press(event: Any) -> bool:
    if event.type != ge.GenericEventCode:
        return False
    return event.evtype == xinput.RawKeyPress or _DETAIL.unpack_from(event.data)[0] not in _WHEEL

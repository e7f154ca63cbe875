"""Keeping the page's Live picture current while the run takes no samples, as in a pause, or a pane's text."""

import secrets
import time

from engine.geometry import Rect
from engine.pixels.scoring import thumbnail
from engine.protocol.panes import ShowPane
from ipc.bus.ui_client import UiClient
from ipc.messages.pixels import view_of
from ipc.messages.system import Envelope, Picture, Screenshot, Shot
from ipc.run_state import RunState

_EVERY_S = 1.0


class LivePicture:
    def __init__(self, bus: UiClient) -> None:
        self._bus, self._id, self._due = bus, secrets.randbits(31), 0.0

    def on_message(self, envelope: Envelope) -> None:
        match envelope.message:
            case Picture("live"):
                self._due = time.monotonic() + 2 * _EVERY_S
            case Shot(self._id):
                self._bus.run_state.apply(Picture("live", *thumbnail(view_of(envelope).image)))

    def refresh(self) -> None:
        run_state = self._bus.run_state
        if time.monotonic() < self._due:
            return
        if run_state.pane and run_state.running:
            self._bus.send(ShowPane(self._id))
        elif region := _watched(run_state):
            self._bus.send(Screenshot(self._id, region, bare=True))
        self._due = time.monotonic() + _EVERY_S


def _watched(run_state: RunState) -> Rect | None:
    if not (run_state.status.paused_by and run_state.started and (target := run_state.started.job.target)):
        return None
    if run_state.finds_box:
        return run_state.status.area
    return target.roi and Rect(target.roi.x, target.roi.y, target.roi.width, target.roi.height)

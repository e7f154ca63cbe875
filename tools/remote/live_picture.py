"""Keeping the page's Live picture current while the run takes no samples, as in a pause."""

import secrets
import time

from engine.geometry import Rect
from engine.pixels.judge import thumbnail
from ipc.board import Board
from ipc.link import Link
from ipc.messages import Envelope, Picture, Screenshot, Shot
from ipc.pictures import view_of

_EVERY_S = 1.0


class LivePicture:
    def __init__(self, link: Link) -> None:
        self._link, self._id, self._due = link, secrets.randbits(31), 0.0

    def hear(self, envelope: Envelope) -> None:
        match envelope.message:
            case Picture("live"):
                self._due = time.monotonic() + 2 * _EVERY_S
            case Shot(self._id):
                self._link.board.apply(Picture("live", *thumbnail(view_of(envelope).image)))

    def refresh(self) -> None:
        if time.monotonic() >= self._due and (region := _watched(self._link.board)):
            self._due = time.monotonic() + _EVERY_S
            self._link.send(Screenshot(self._id, region, bare=True))


def _watched(board: Board) -> Rect | None:
    if not (board.status.paused_by and board.started and (target := board.started.job.target)):
        return None
    if board.rule == "auto":
        return board.status.area
    return target.roi and Rect(target.roi.x, target.roi.y, target.roi.width, target.roi.height)

"""The evaluator: frames in, scores out."""

import time

from actors.base import Actor, ActorContext
from engine.pixels import png
from engine.pixels.measures import Image
from engine.pixels.resize import shrunk
from engine.pixels.scoring import THUMBNAIL_HEIGHT, THUMBNAIL_WIDTH, FrameScorer, Incomparable, thumbnail
from engine.pixels.view import View
from engine.protocol.commands import ReferencesLearnt, WindowRecognised
from engine.protocol.events import CaptureFailed
from ipc import shared_frames
from ipc.bus.client import Client
from ipc.messages.system import Envelope, Frame, Photo, Picture, WindowPicture

_LARGE_PICTURE_EVERY_S = 0.2
_WINDOW_PICTURE_PX = 1000


class Evaluator(Actor):
    def __init__(self, bus: Client, context: ActorContext) -> None:
        super().__init__(bus, context)
        self._scorer, self._next_picture = FrameScorer(), 0.0
        self._shown: bytes | None = None

    def on_message(self, envelope: Envelope) -> None:
        match envelope.message:
            case ReferencesLearnt(looks):
                self._scorer.learn(looks)
                if picture := self._scorer.idle_picture():
                    self.bus.send(Picture("reference", *picture))
            case WindowRecognised(known):
                self._scorer.scanner.learn(known)
            case Photo(index, bounds, width, height, hidden):
                view = View(Image.from_bytes(envelope.pixels or b"", width, height), bounds).without(hidden)
                self.bus.send(WindowPicture(index, png.encode(shrunk(view.image, _WINDOW_PICTURE_PX))))
            case Frame() as frame:
                try:
                    self._evaluate(frame, envelope.pixels or b"")
                except (Incomparable, shared_frames.FrameLost) as error:
                    self.bus.send(CaptureFailed(frame.id, str(error)))

    def _evaluate(self, frame: Frame, pixels: bytes | memoryview) -> None:
        probe, loan = frame.probe, frame.loan
        kept = probe.keep or probe.scan
        if loan:
            pixels = shared_frames.take(loan) if kept else shared_frames.peek(loan)
        image = Image.from_bytes(pixels, frame.width, frame.height)
        score = self._scorer.answer(frame.id, probe, image, frame.hovered, frame.around)
        if probe.scan and probe.show == "now":
            expected, image = self._scorer.scanner.comparison()
            self.bus.send(Picture("then", *thumbnail(expected or image, 3)))
        picture = (
            self._is_new(frame, pixels)
            and self._is_due(frame)
            and probe.show
            and Picture(probe.show, *thumbnail(image, 3 if probe.show in ("then", "now") else 1))
        )
        if loan and not kept:
            shared_frames.confirm(loan)
        # The picture goes first, so that whatever the score decides finds it in the run's state.
        if picture:
            self.bus.send(picture)
        self.bus.send(score)

    def _is_new(self, frame: Frame, pixels: bytes | memoryview) -> bool:
        """A small region that is being watched mostly stands still, and UIs have its picture already."""
        probe, before = frame.probe, self._shown
        watched = probe.show == "live" and probe.measure == "grey" and not probe.scan and _is_small(frame)
        if probe.show:
            self._shown = bytes(pixels) if watched else None
        return not watched or self._shown != before

    def _is_due(self, frame: Frame) -> bool:
        """Shrinking a large frame costs more than scoring it, and no eye needs many of them a second."""
        if frame.probe.show == "live" and not _is_small(frame):
            if time.monotonic() < self._next_picture:
                return False
            self._next_picture = time.monotonic() + _LARGE_PICTURE_EVERY_S
        return True


def _is_small(frame: Frame) -> bool:
    return frame.width * frame.height <= THUMBNAIL_WIDTH * THUMBNAIL_HEIGHT


def main(bus: Client, context: ActorContext) -> None:
    Evaluator(bus, context).run()

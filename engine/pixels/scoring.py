"""Frames in, scores out, with the pictures that later frames are measured against."""

import math
from typing import TYPE_CHECKING

import numpy as np

from engine.job.reference_images import ReferenceImages
from engine.job.window_references import WindowReferences
from engine.pixels import colour, measures
from engine.pixels.layout import layout
from engine.pixels.measures import Image, Pixels
from engine.pixels.view import View
from engine.protocol.commands import Probe
from engine.protocol.events import Score
from engine.protocol.scans import Surroundings

if TYPE_CHECKING:
    from engine.pixels.scanner import Scanner

THUMBNAIL_WIDTH, THUMBNAIL_HEIGHT = 192, 128
MEASURES = {"grey": measures.grey_diff, "marks": measures.marks, "layout": layout}


class Incomparable(Exception):
    """The frame cannot be measured as asked."""


class FrameScorer:
    def __init__(self) -> None:
        self._kept: dict[str, Image] = {}
        self._looks: dict[str, list[Pixels]] = {}
        self._scanner: Scanner | None = None

    @property
    def scanner(self) -> "Scanner":
        """Only some rules pay for loading it."""
        if self._scanner is None:
            from engine.pixels.scanner import Scanner

            self._scanner = Scanner(WindowReferences())
        return self._scanner

    def learn(self, looks: ReferenceImages) -> None:
        for name, given in (("idle", looks.idle), ("busy", (looks.busy,)), ("armed", (looks.armed,))):
            decoded = (colour.from_look(look) for look in given if look)
            self._looks[name] = [rgb for rgb in decoded if rgb is not None]

    def idle_picture(self) -> tuple[int, int, bytes] | None:
        """As `thumbnail` gives it."""
        idle = self._looks.get("idle")
        return thumbnail(Image(np.dstack([idle[-1][..., ::-1], idle[-1][..., 0]]))) if idle else None

    def answer(
        self, id: int, probe: Probe, frame: Image, hovered: bool = False, around: Surroundings | None = None
    ) -> Score:
        if probe.scan:
            return Score(id, scan=self.scanner.scan(probe.scan, View(frame, probe.region), around or Surroundings()))
        frame = View(frame, probe.region).in_points()  # A stored look then holds on a display of any density.
        look = colour.to_look(colour.thinned(frame)) if probe.export else None
        return Score(id, self.score(probe, frame), look, hovered)

    def score(self, probe: Probe, frame: Image) -> tuple[float, ...]:
        values: tuple[float, ...]
        if probe.measure == "colour":
            values = tuple(self._colour(name, frame, probe) for name in probe.against)
        elif probe.measure == "motion":
            values = tuple(measures.motion(frame, self._kept.get(name), probe) for name in probe.against)
        elif probe.measure == "remains":
            before, after = (self._picture(name, frame) for name in probe.against)
            values = (measures.remains(frame, before, after, probe),)
        else:
            measure = MEASURES[probe.measure]
            values = tuple(measure(frame, self._picture(name, frame), probe) for name in probe.against)
        if probe.keep:
            self._kept[probe.keep] = frame
        return values

    def _colour(self, name: str, frame: Image, probe: Probe) -> float:
        """From the nearest look of that name, and 1 if there is none."""
        now, round_ = colour.thinned(frame), probe.region.shape == "circle"
        if name in self._kept:
            return colour.changed_share(now, colour.thinned(self._kept[name]), round_=round_)
        return min((colour.distance(now, look, round_=round_) for look in self._looks.get(name, [])), default=1.0)

    def _picture(self, name: str, frame: Image) -> Image:
        if name not in self._kept:
            raise Incomparable(f"there is no {name} picture to compare with")
        if self._kept[name].bgra.shape != frame.bgra.shape:
            raise Incomparable("the screen's scale has changed")
        return self._kept[name]


def thumbnail(image: Image, zoom: int = 1) -> tuple[int, int, bytes]:
    """Width, height and RGB bytes. A small picture keeps every pixel."""
    height, width = image.bgra.shape[:2]
    stride = math.ceil(max(width / THUMBNAIL_WIDTH, height / THUMBNAIL_HEIGHT) / zoom)
    rgb = image.bgra[::stride, ::stride, 2::-1]
    if stride > 1:
        # A second sample between the first ones keeps thin text from vanishing.
        rows, columns = (np.minimum(np.arange(0, size, stride) + stride // 2, size - 1) for size in (height, width))
        rgb = rgb // 2 + image.bgra[np.ix_(rows, columns)][..., 2::-1] // 2
    return rgb.shape[1], rgb.shape[0], rgb.tobytes()

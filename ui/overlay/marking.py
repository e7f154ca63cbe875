"""The steps of marking a target, apart from drawing them."""

from collections.abc import Callable
from enum import Enum, auto

from msgspec import structs

from engine.geometry import Point, Rect, Roi, Shape
from engine.job.target import Target

SMALLEST_DRAG_PX = 4


class Step(Enum):
    REVIEW = auto()
    INPUT = auto()
    SEND = auto()
    ROI = auto()


class Marking:
    def __init__(self, offer: Target | None, suggest: Callable[[Point], Rect]) -> None:
        self._offer, self._suggest = offer, suggest
        self.step = Step.REVIEW if offer else Step.INPUT
        self.input: Point | None = offer.input if offer else None
        self.send: Point | str | None = offer.send if offer else None
        self.roi: Roi | None = offer.roi if offer else None
        self.suggested = False
        self.closed = False
        self.result: Target | None = None
        self._shape: Shape = "rect"
        self._anchor: Point | None = None

    def press(self, at: Point) -> None:
        match self.step:
            case Step.REVIEW | Step.INPUT:
                self.step, self.input, self.send, self.roi = Step.SEND, at, None, None
            case Step.SEND:
                self.step, self.send, self.suggested = Step.ROI, at, True
                self.roi = Roi.of(self._suggest(at), self._shape)
            case Step.ROI:
                self._anchor = at

    def drag(self, to: Point) -> None:
        if self._anchor is None:
            return
        start = self._anchor
        dragged = Rect(min(start.x, to.x), min(start.y, to.y), abs(to.x - start.x), abs(to.y - start.y))
        if min(dragged.width, dragged.height) >= SMALLEST_DRAG_PX:
            self.roi, self.suggested = Roi.of(dragged, self._shape), False

    def release(self) -> None:
        self._anchor = None

    def toggle_shape(self) -> None:
        if self.step is Step.ROI:
            self._shape = "circle" if self._shape == "rect" else "rect"
            self.roi = self.roi and structs.replace(self.roi, shape=self._shape)

    def enter(self, chord: str = "enter") -> None:
        if self.step is Step.REVIEW:
            self.result, self.closed = self._offer, True
        elif self.step is Step.SEND:
            self.step, self.send, self.suggested = Step.ROI, chord, False
        elif self.step is Step.ROI and self.roi and self.input and self.send:
            self.result, self.closed = (
                Target(self.roi, self.input, self.send, paste=self._offer.paste if self._offer else None),
                True,
            )

    def back(self) -> None:
        if self.step is Step.ROI:
            self.step, self.send, self.roi, self._anchor = Step.SEND, None, None, None
        else:
            self.step, self.input, self.send, self.roi = Step.INPUT, None, None, None

    def cancel(self) -> None:
        self.closed = True

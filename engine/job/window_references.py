"""What the rule `auto` knows of a window, as a job or a trace keeps it."""

from typing import Annotated

from msgspec import Meta, Struct

from engine.geometry import Point, Rect

MOST_PIXELS = 2**23
MOST_BOXES = 6


class Cutout(Struct, frozen=True):
    width: Annotated[int, Meta(ge=1, le=2**15)]
    height: Annotated[int, Meta(ge=1, le=2**15)]
    bgr_zlib: Annotated[bytes, Meta(max_length=4 * MOST_PIXELS)]


class BoxReference(Struct, frozen=True, omit_defaults=True):
    """A chat's input box. Places are within the picture."""

    picture: Cutout
    box: Rect
    click: Point
    button: Rect | None = None
    """The control that is taken for the send button."""


class LineReference(Struct, frozen=True):
    """A terminal's input line, with nothing typed in it."""

    picture: Cutout
    prompt_width: int
    """So much of the picture stands before the text."""
    faint: int
    """Text with no more contrast than this is a placeholder, not something typed."""
    rows_below: int
    """How many rows of pixels under it have anything in them."""

    @property
    def is_last(self) -> bool:
        """Nothing is written below it."""
        return self.rows_below < 0.6 * self.picture.height


class PaneReference(Struct, frozen=True):
    """A terminal inside another program. An editor in its place has another colour or another height."""

    bgr: tuple[int, int, int]
    height: int


class WindowReferences(Struct, frozen=True, omit_defaults=True):
    marked: BoxReference | None = None
    """For finding the box only, since it may not have been ready then."""
    boxes: Annotated[tuple[BoxReference, ...], Meta(max_length=MOST_BOXES)] = ()
    """The box when it was empty and ready."""
    line: LineReference | None = None
    restless: Annotated[tuple[Rect, ...], Meta(max_length=64)] = ()
    """Places that always move, from the window's top left."""
    pane: PaneReference | None = None

"""Looking at a whole window: what the scheduler asks of the evaluator, and what it is told."""

from typing import Literal

from msgspec import Struct

from engine.geometry import Point, Rect
from engine.job.target import Kind
from engine.job.window_references import BoxReference, LineReference

Purpose = Literal["", "learn", "baseline", "compare", "margin", "old_chat", "new_chat"]
"""Give the box's or the line's look too; keep this frame as the one before a paste; or compare with that one.

Or give the margin; keep what the transcript shows; or say whether that has gone.
"""

TITLE = Rect(0, -100, 1, 1)
"""Stands for the window's title among the places that moved."""


class Scanning(Struct, frozen=True, omit_defaults=True):
    kind: Kind | None = None
    """None to ask only what moved."""
    window: int = 0
    at: Point | None = None
    """Where the box or the input line was last known to be."""
    scale: float = 1.0
    purpose: Purpose = ""
    button: Point | None = None
    """Where the user says that the send button is."""
    pane_only: bool = False
    """It is a terminal inside another program, whose other parts say nothing about it."""


class Surroundings(Struct, frozen=True, omit_defaults=True):
    """What the sampler adds to the frame."""

    hidden: tuple[Rect, ...] = ()
    """Other windows that lie over it, our own among them."""
    pointer: Point | None = None
    title: str = ""


class Scan(Struct, frozen=True, omit_defaults=True):
    moved: tuple[Rect, ...] = ()
    """Since the last scan, from the window's top left. Carets, hover effects and other windows are left out."""
    restored: tuple[Rect, ...] = ()
    """Those of them that are now as they were before the paste."""
    box: Rect | None = None
    """The input box or line, on the desktop."""
    clicks: tuple[Point, ...] = ()
    """Places in it that should give it the focus, the likeliest first."""
    ready: bool = False
    button: Rect | None = None
    button_look: int = 0
    """Equal for equal looks."""
    hovered: bool = False
    """The pointer is on the button."""
    box_look: BoxReference | None = None
    line_look: LineReference | None = None
    pane_gone: bool = False
    """The terminal was marked inside another program, and something else is in its place."""
    margin: Rect | None = None
    """A blank strip beside the transcript, where a click presses nothing."""
    chat_gone: bool = False
    button_changed: bool = False
    """Since the baseline, wherever it is now. Only a comparison says so."""

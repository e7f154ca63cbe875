"""The marks on the target window, and the places that follow from them."""

from collections.abc import Sequence
from typing import Annotated, Literal

from msgspec import Meta, Struct, field

from engine.geometry import Monitor, Point, Rect, Roi, Window, monitor_at, on_desktop
from engine.job.window_references import BoxReference, PaneReference
from engine.keys import parse_chord
from engine.phrase import BadInput, say

INPUT_BAND_PX = 150
"""Pasted text can appear this far above or below the input point."""
HOVER_REACH_PX = 32
"""A button's hover effect may be set off from this far outside the ROI."""

Kind = Literal["chat", "terminal"]
TmuxName = Annotated[str, Meta(min_length=1, max_length=500)]
_UNMARKED = Point(-100_000, -100_000)


class Identity(Struct, frozen=True, omit_defaults=True):
    """Which window was marked. Written by hand it may have only `app`, or part of `title`."""

    app: str = ""
    title: str = ""
    place: Rect | None = None
    id: Annotated[int, Meta(ge=0, le=2**62)] = 0
    pid: int = 0

    @classmethod
    def of(cls, window: Window) -> "Identity":
        return cls(window.app, window.title, window.content, window.id, window.pid)


class Target(Struct, frozen=True, omit_defaults=True):
    """Release 1's clients expect `send` always, so its default is one that is never left out."""

    roi: Roi | None = None
    """Every rule but `auto` needs one. To `auto` it says where the send button is."""
    input: Point = _UNMARKED
    send: Point | str = field(default_factory=lambda: "enter")
    """A point to click, or a key chord to press."""
    input_area: Rect | None = None
    paste: str | None = None
    """The chord that pastes, where it is not the system's usual one."""
    window: Identity | None = None
    kind: Kind | None = None
    """For `auto`, where the window does not tell."""
    box: BoxReference | None = None
    """For `auto`: how the input box looked when it was marked."""
    pane: PaneReference | None = None
    """Or the terminal, if it is inside another program."""
    tmux: TmuxName | None = None
    """A tmux pane, in place of a window and its marks."""
    tmux_socket: Annotated[str, Meta(max_length=4096)] = ""
    shell: bool = False
    """The pane's program may be a shell."""

    def __post_init__(self) -> None:
        if self.input == _UNMARKED and self.tmux is None:
            raise ValueError("It lacks input")

    @property
    def region(self) -> Roi:
        """The ROI, under a rule that needs one."""
        assert self.roi
        return self.roi

    @property
    def box_place(self) -> Rect | None:
        """Where the input box was when it was marked."""
        look = self.box
        return look.box.moved(self.input.x - look.click.x, self.input.y - look.click.y) if look else None

    @property
    def button_place(self) -> Point | None:
        """And the middle of its send button."""
        look = self.box
        if look is None or look.button is None:
            return None
        return look.button.centre.moved(self.input.x - look.click.x, self.input.y - look.click.y)

    @property
    def button_hint(self) -> Point | None:
        """Where the user says that the send button is."""
        return self.send if isinstance(self.send, Point) else self.roi.centre if self.roi else None

    @property
    def points(self) -> tuple[Point, ...]:
        return (self.input, self.send) if isinstance(self.send, Point) else (self.input,)


def check_shape(target: Target) -> None:
    """The checks that need no display."""
    if target.tmux is None and (target.tmux_socket or target.shell):
        raise BadInput(say("tmux_socket and shell are for a tmux pane. Name one with tmux under [target]."))
    if target.tmux and (target.input != _UNMARKED or target.roi or isinstance(target.send, Point)):
        raise BadInput(say("[target] has both a tmux pane and marks on the screen. Keep one of them."))
    if "\0" in f"{target.tmux}{target.tmux_socket}":
        raise BadInput(say("The name of the pane or of its socket holds a NUL."))
    if target.roi and not target.roi.area:
        raise BadInput(
            say(
                "The watched region (ROI) is empty ({roi}). Recalibrate it by marking the target again.",
                roi=str(target.roi),
            )
        )
    if target.input_area is not None and not target.input_area.area:
        raise BadInput(
            say(
                "The input area is empty ({area}). Recalibrate it by marking the target again.",
                area=str(target.input_area),
            )
        )
    for chord in (target.send, target.paste):
        if isinstance(chord, str):
            parse_chord(chord)


def check_target(target: Target, monitors: Sequence[Monitor]) -> None:
    """Raise BadInput, naming the culprit, unless every mark lies on the desktop."""
    check_shape(target)
    if target.tmux:
        return
    if target.roi and not on_desktop(target.roi, monitors):
        raise BadInput(
            say(
                "The watched region (ROI) {roi} is not on the desktop. Recalibrate it by marking the target again.",
                roi=str(target.roi),
            )
        )
    if not on_desktop(target.input.around(0), monitors):
        raise BadInput(
            say(
                "The input point {at} is not on the desktop. Recalibrate it by marking the target again.",
                at=str(target.input),
            )
        )
    if isinstance(target.send, Point) and not on_desktop(target.send.around(0), monitors):
        raise BadInput(
            say(
                "The send point {at} is not on the desktop. Recalibrate it by marking the target again.",
                at=str(target.send),
            )
        )
    if target.input_area is not None and not on_desktop(target.input_area, monitors):
        raise BadInput(
            say(
                "The input area {area} is not on the desktop. Recalibrate it by marking the target again.",
                area=str(target.input_area),
            )
        )


def input_area(target: Target, window: Rect | None, monitors: Sequence[Monitor]) -> Rect:
    """Where a paste is expected to show: a band across the target window."""
    if target.input_area is not None:
        return target.input_area
    screen = monitor_at(target.input, monitors).bounds
    within = (window and window.overlap(screen)) or screen
    return Rect(within.x, target.input.y - INPUT_BAND_PX, within.width, 2 * INPUT_BAND_PX).overlap(within) or within


def parking_point(target: Target, monitors: Sequence[Monitor]) -> Point | None:
    """Where the pointer can rest without hovering over the ROI, or None if the ROI leaves no room."""
    near = target.region.grown(HOVER_REACH_PX)
    middle = near.centre
    candidates = (
        target.input,
        Point(middle.x, near.y - 1),
        Point(near.x - 1, middle.y),
        Point(near.right, middle.y),
        Point(middle.x, near.bottom),
    )
    # Away from screen edges, where the pointer would raise a dock or a hot corner.
    return next((at for at in candidates if not near.contains(at) and on_desktop(at.around(4), monitors)), None)

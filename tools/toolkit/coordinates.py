"""The coordinates of a request: the desktop's own, or those of an image that was shrunk for a model."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine.errors import Code, Failure
from engine.geometry import Monitor, Point, Rect, enclosing, on_desktop
from engine.phrase import say


@dataclass(frozen=True)
class Coordinates:
    bounds: Rect | None = None
    """What the image shows, or None for the desktop itself."""
    scale: float = 1.0
    """Pixels of the image to one of the desktop."""

    def point(self, at: Point) -> Point:
        if self.bounds is None:
            return at
        placed = Point(self.bounds.x + int((at.x + 0.5) // self.scale), self.bounds.y + int((at.y + 0.5) // self.scale))
        if not self.bounds.contains(placed):
            raise Failure(Code.OFF_SCREEN, say("{place} is not in the image.", place=str(at)))
        return placed

    def rect(self, rect: Rect) -> Rect:
        if self.bounds is None:
            return rect
        x, y, width, height = (round(each / self.scale) for each in (rect.x, rect.y, rect.width, rect.height))
        placed = Rect(self.bounds.x + x, self.bounds.y + y, width, height)
        # Rounding may take it a pixel over the edge.
        return (self.bounds.grown(1).overlap(placed) == placed and self.bounds.overlap(placed)) or placed


def on_screen(at: Point, monitors: Sequence[Monitor]) -> Point:
    if not on_desktop(at.around(0), monitors):
        raise _off_screen(at, monitors)
    return at


def region_on_screen(region: Rect | None, monitors: Sequence[Monitor]) -> Rect:
    """None is the whole desktop. A region is clipped to that, and may span a gap between monitors."""
    whole = enclosing(monitor.bounds for monitor in monitors)
    if region and not region.area:
        raise Failure(Code.INVALID_REQUEST, say("The region is empty ({region}).", region=str(region)))
    if (clipped := whole.overlap(region or whole)) is None:
        raise _off_screen(region or whole, monitors)
    return clipped


def _off_screen(place: Point | Rect, monitors: Sequence[Monitor]) -> Failure:
    screens = ", ".join(str(monitor.bounds) for monitor in monitors)
    return Failure(Code.OFF_SCREEN, say("{place} is not on the desktop: {screens}.", place=str(place), screens=screens))

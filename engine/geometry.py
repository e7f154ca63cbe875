"""Places on the virtual desktop. Capture and input share these coordinates, and they may be negative."""

from collections.abc import Iterable, Sequence
from typing import Annotated, Literal

from msgspec import Meta, Struct

Coordinate = Annotated[int, Meta(ge=-100_000, le=100_000)]
Shape = Literal["rect", "circle"]


class Point(Struct, frozen=True):
    x: Coordinate
    y: Coordinate

    def __str__(self) -> str:
        return f"({self.x}, {self.y})"

    def moved(self, right: int, down: int) -> "Point":
        return Point(self.x + right, self.y + down)

    def around(self, reach: int) -> "Rect":
        return Rect(self.x, self.y, 1, 1).grown(reach)


class Rect(Struct, frozen=True):
    """`right` and `bottom` are the first column and row outside it."""

    x: Coordinate
    y: Coordinate
    width: Coordinate
    height: Coordinate

    def __str__(self) -> str:
        return f"{self.width}×{self.height} @ ({self.x}, {self.y})"

    @property
    def right(self) -> int:
        return self.x + self.width

    @property
    def bottom(self) -> int:
        return self.y + self.height

    @property
    def centre(self) -> Point:
        return Point(self.x + self.width // 2, self.y + self.height // 2)

    @property
    def area(self) -> int:
        return max(self.width, 0) * max(self.height, 0)

    def contains(self, point: Point) -> bool:
        return self.x <= point.x < self.right and self.y <= point.y < self.bottom

    def encloses(self, other: "Rect") -> bool:
        return self.x <= other.x and self.y <= other.y and other.right <= self.right and other.bottom <= self.bottom

    def moved(self, right: int, down: int) -> "Rect":
        return Rect(self.x + right, self.y + down, self.width, self.height)

    def grown(self, by: int) -> "Rect":
        return Rect(self.x - by, self.y - by, self.width + 2 * by, self.height + 2 * by)

    def overlap(self, other: "Rect") -> "Rect | None":
        x, y = max(self.x, other.x), max(self.y, other.y)
        shared = Rect(x, y, min(self.right, other.right) - x, min(self.bottom, other.bottom) - y)
        return shared if shared.area else None

    def without(self, other: "Rect") -> "list[Rect]":
        """What is left of this rectangle, in up to four pieces."""
        hole = self.overlap(other)
        if hole is None:
            return [self]
        pieces = (
            Rect(self.x, self.y, self.width, hole.y - self.y),
            Rect(self.x, hole.bottom, self.width, self.bottom - hole.bottom),
            Rect(self.x, hole.y, hole.x - self.x, hole.height),
            Rect(hole.right, hole.y, self.right - hole.right, hole.height),
        )
        return [piece for piece in pieces if piece.area]


class Roi(Rect, frozen=True):
    """The watched region: a rectangle, or the circle inscribed in it."""

    shape: Shape = "rect"

    @classmethod
    def of(cls, rect: Rect, shape: Shape = "rect") -> "Roi":
        return cls(rect.x, rect.y, rect.width, rect.height, shape)


class Monitor(Struct, frozen=True):
    bounds: Rect
    work_area: Rect
    """The bounds less task bars and docks."""
    scale: Annotated[float, Meta(ge=0.25, le=8)] = 1.0
    """How large the user wants things drawn there. On macOS points see to that, so it is 1."""


class Window(Struct, frozen=True):
    id: int
    pid: int
    """0 if the window does not say."""
    app: str
    title: str
    content: Rect
    frame: Rect
    """The content with its title bar and borders."""
    showing: bool = True
    class_name: str = ""
    """The window class on Windows, and the instance name of WM_CLASS on X11."""


def enclosing(rects: Iterable[Rect]) -> Rect:
    parts = list(rects)
    x, y = min(part.x for part in parts), min(part.y for part in parts)
    return Rect(x, y, max(part.right for part in parts) - x, max(part.bottom for part in parts) - y)


def on_desktop(rect: Rect, monitors: Sequence[Monitor]) -> bool:
    """Whether every pixel is on some monitor. A gap between monitors is not."""
    uncovered = [rect]
    for monitor in monitors:
        uncovered = [piece for part in uncovered for piece in part.without(monitor.bounds)]
    return not uncovered


def monitor_at(point: Point, monitors: Sequence[Monitor]) -> Monitor:
    """The monitor under the point, or else the nearest."""

    def distance(monitor: Monitor) -> int:
        box = monitor.bounds
        return max(box.x - point.x, 0, point.x - box.right + 1) + max(box.y - point.y, 0, point.y - box.bottom + 1)

    return min(monitors, key=distance)

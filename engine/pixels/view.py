"""A picture of part of the desktop. On a Retina display it has several pixels to each point."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from engine.geometry import Point, Rect
from engine.pixels.measures import Image
from engine.pixels.resize import averaged

_MARK_BGRA = (120, 30, 240, 255)


@dataclass(frozen=True)
class View:
    image: Image
    bounds: Rect

    @property
    def density(self) -> int:
        return max(self.image.bgra.shape[1] // self.bounds.width, 1)

    def part(self, rect: Rect) -> "View":
        rows, columns = self._slices(rect := rect.overlap(self.bounds) or self.bounds)
        return View(Image(self.image.bgra[rows, columns]), rect)

    def without(self, rects: Iterable[Rect]) -> "View":
        """With those places blank."""
        hidden = [part for rect in rects if (part := rect.overlap(self.bounds))]
        if not hidden:
            return self
        bgra = self.image.bgra.copy()
        for part in hidden:
            bgra[self._slices(part)] = 128
        return View(Image(bgra), self.bounds)

    def marked(self, box: Rect | None, at: Point | None) -> "View":
        """With a frame around the box, or else a cross that leaves the point itself in sight."""
        strips = box.grown(5).without(box.grown(2)) if box else []
        if at and not box:
            arms = (Rect(at.x - 16, at.y - 1, 33, 3), Rect(at.x - 1, at.y - 16, 3, 33))
            strips = [piece for arm in arms for piece in arm.without(at.around(4))]
        bgra = self.image.bgra.copy()
        for part in filter(None, (strip.overlap(self.bounds) for strip in strips)):
            bgra[self._slices(part)] = _MARK_BGRA
        return View(Image(bgra), self.bounds)

    def in_points(self) -> Image:
        """One pixel for each coordinate."""
        return self.image if self.density == 1 else self._averaged

    @cached_property
    def _averaged(self) -> Image:
        return averaged(self.image, self.density)

    def _slices(self, rect: Rect) -> tuple[slice, slice]:
        x, y, density = rect.x - self.bounds.x, rect.y - self.bounds.y, self.density
        return slice(y * density, (y + rect.height) * density), slice(x * density, (x + rect.width) * density)

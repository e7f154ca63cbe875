"""Reading a part of the screen again, by reading only what has changed."""

from collections import OrderedDict
from dataclasses import dataclass, replace

from actors.locator.ocr import Ocr
from engine.geometry import Rect, enclosing
from engine.locating.lines import Line
from engine.pixels.changes import changed_patches, merged
from engine.pixels.measures import Pixels
from engine.pixels.view import View

_MOST_PAGES = 3
_REACH_PX = 16
"""A change this near to a label may have made it part of a longer one."""
_SURROUND_PX = 24
"""The detector needs to see what is around a line."""


@dataclass(frozen=True)
class _CachedRegion:
    bgra: Pixels
    lines: list[Line]
    """In pixels of the picture."""
    patched: bool


class OcrCache:
    def __init__(self, ocr: Ocr) -> None:
        self._ocr = ocr
        self._pages: OrderedDict[Rect, _CachedRegion] = OrderedDict()

    def read(self, view: View, *, afresh: bool = False) -> list[Line]:
        """In the desktop's coordinates."""
        bgra, last = view.image.bgra, self._pages.pop(view.bounds, None)
        whole = Rect(0, 0, bgra.shape[1], bgra.shape[0])
        if last is None or last.bgra.shape != bgra.shape or (afresh and last.patched):
            lines, patched = self._within(bgra, whole, [whole], []), False
        else:
            lines = self._again(bgra, last, whole, view.density)
            patched = last.patched or lines != last.lines
        self._pages[view.bounds] = _CachedRegion(bgra, lines, patched)
        if len(self._pages) > _MOST_PAGES:
            self._pages.popitem(last=False)
        return [_placed(line, view) for line in lines]

    def _again(self, bgra: Pixels, last: _CachedRegion, whole: Rect, density: int) -> list[Line]:
        patches = changed_patches(bgra, last.bgra, _REACH_PX * density)
        stale = [line for line in last.lines if any(line.box.overlap(patch) for patch in patches)]
        lines, zones = [line for line in last.lines if line not in stale], [*patches, *(line.box for line in stale)]
        for crop in merged([zone.grown(_SURROUND_PX * density).overlap(whole) or zone for zone in zones]):
            found = self._within(bgra, crop, zones, lines)
            # A line that runs off the crop is new and longer than the change, so it was misjudged.
            if any(_is_cut(line.box, crop, whole) for line in found):
                band = enclosing([crop, Rect(0, crop.y, whole.width, 1)]).grown(_SURROUND_PX * density)
                found = self._within(bgra, band.overlap(whole) or whole, zones, lines)
            lines += found
        return lines

    def _within(self, bgra: Pixels, crop: Rect, zones: list[Rect], known: list[Line]) -> list[Line]:
        """The lines in the crop that touch a zone, and are not pieces of known ones."""
        found = self._ocr.boxes(bgra[crop.y : crop.bottom, crop.x : crop.right])
        boxes = (Rect(crop.x + box.x, crop.y + box.y, box.width, box.height) for box in found)
        fresh = (
            box
            for box in boxes
            if any(box.overlap(zone) for zone in zones) and not any(_share(box, line.box) > 0.5 for line in known)
        )
        return [line for box in fresh if (line := self._ocr.line(bgra, box))]


def _share(box: Rect, other: Rect) -> float:
    shared = box.overlap(other)
    return shared.area / min(box.area, other.area) if shared else 0.0


def _is_cut(box: Rect, crop: Rect, whole: Rect) -> bool:
    return (box.x <= crop.x and crop.x > 0) or (box.right >= crop.right and crop.right < whole.right)


def _placed(line: Line, view: View) -> Line:
    box, density, origin = line.box, view.density, view.bounds
    width, height = max(box.width // density, 1), max(box.height // density, 1)
    placed = Rect(origin.x + box.x // density, origin.y + box.y // density, width, height)
    return replace(line, box=placed, middles=tuple(middle // density for middle in line.middles))

"""Recognising a chat's input box, with no knowledge of any app.

A box is a region of one flat colour, set off by a border or by that colour. Its controls are the marks on it or just
beside it, and the one furthest to the bottom right is taken for the send button. Sizes are at a scale of 100%.
"""

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from engine.geometry import Point, Rect, enclosing
from engine.job.window_references import BoxReference
from engine.pixels import cutouts
from engine.pixels.cutouts import bounds, components, crop, grey
from engine.pixels.measures import Pixels

_FLAT_STEP, _INK_STEP = 2, 10
_NARROWEST_PX, _LOWEST_PX = 100, 20
_MOST_TRIED_BELOW = 4
_TALLEST_PX, _TALLEST_SHARE = 260, 0.3
"""An empty region that is taller than both is a page or an editor."""
_TALL_PX = 140
"""And one that is taller than this is a pane, such as a terminal, unless it has a button in its lower half."""
_BESIDE_PX, _BELOW_PX, _GAP_PX, _CORNER_PX = 140, 60, 40, 120
_SMALLEST_CONTROL_PX, _WIDEST_BUTTON_PX, _TALLEST_BUTTON_PX = 8, 160, 80
_MOST_LANDMARKS = 8
_ENOUGH = 2.5


@dataclass(frozen=True)
class Region:
    rect: Rect
    mask: Pixels
    """Its own pixels, within the rectangle."""
    fill: tuple[int, ...]


@dataclass(frozen=True)
class Found:
    box: Rect
    clicks: tuple[Point, ...]
    button: Rect | None
    button_look: int
    ready: bool


class KnownBox:
    def __init__(self, look: BoxReference, picture: Pixels, scale: float, *, ready: bool) -> None:
        self.look, self.picture, self.ready = look, picture, ready
        region = next((each for each in flat_regions(picture, scale) if each.rect == look.box), None)
        self.fill = region.fill if region else ()
        inside = [each for each in _controls(picture, region, scale) if not each.without(look.box)] if region else []
        others = [each for each in inside if not (look.button and each.overlap(look.button))]
        self.landmarks = sorted(others, key=lambda each: -each.bottom)[:_MOST_LANDMARKS]


def flat_regions(image: Pixels, scale: float, within: Rect | None = None) -> Iterator[Region]:
    """Those large enough for a box, the smallest first."""
    area = (within and within.overlap(bounds(image))) or bounds(image)
    labels, parts = components((_steps(crop(image, area)) <= _FLAT_STEP).view(np.uint8), connectivity=4)
    for label, (rect, count) in sorted(enumerate(parts, 1), key=lambda each: each[1][0].area):
        if rect.width >= _NARROWEST_PX * scale and rect.height >= _LOWEST_PX * scale and count >= 0.25 * rect.area:
            mask, placed = crop(labels, rect) == label, rect.moved(area.x, area.y)
            sample = crop(image, placed)[::3, ::7, :3][mask[::3, ::7]]
            yield Region(placed, mask.view(np.uint8), tuple(np.median(sample, axis=0).tolist()) if len(sample) else ())


def box_at(image: Pixels, at: Point, scale: float, button_at: Point | None = None) -> Found | None:
    """The box that the user pointed at, or None if that is no place for a message."""
    region = next((each for each in flat_regions(image, scale) if each.rect.contains(at)), None)
    if region is None or region.rect.height > max(_TALLEST_PX * scale, _TALLEST_SHARE * len(image)):
        return None
    box, controls = region.rect, _controls(image, region, scale)
    if button_at:
        there = (each for each in controls if each.contains(button_at) and _is_button_sized(each, scale))
        button = next(there, button_at.around(round(12 * scale)).overlap(bounds(image)))
    else:
        button = _send_button(controls, box, scale)
        if box.height > _TALL_PX * scale and not (button and button.centre.y >= box.centre.y - 2):
            return None
    return Found(box, _clicks(box, [at], controls, scale), button, _fingerprint(image, button), ready=False)


def box_at_or_below(image: Pixels, at: Point, scale: float) -> Found | None:
    """With fixed marks nothing has followed the box, which may have dropped from the middle of a new chat."""
    below = [each.rect for each in flat_regions(image, scale) if each.rect.x < at.x < each.rect.right]
    points = [Point(at.x, each.centre.y) for each in sorted(below, key=lambda each: -each.y) if each.y > at.y]
    lower = (box_at(image, each, scale) for each in points[:_MOST_TRIED_BELOW])
    there = box_at(image, at, scale)
    return there if there and there.button else next((each for each in lower if each and each.button), there)


def look_of(image: Pixels, found: Found, scale: float) -> BoxReference:
    around = enclosing([found.box, found.button or found.box]).grown(round(8 * scale))
    area = around.overlap(bounds(image)) or found.box
    box, button = (each and each.moved(-area.x, -area.y) for each in (found.box, found.button))
    assert box
    return BoxReference(cutouts.pack(crop(image, area)), box, found.clicks[0].moved(-area.x, -area.y), button)


def find_box(image: Pixels, known: Sequence[KnownBox], scale: float, last: Rect | None) -> Found | None:
    """Wherever it is now, and however it has grown. `last` is where it was last found."""
    if not known:
        return None
    nearby = flat_regions(image, scale, last.grown(8)) if last else iter(())
    for regions in ([each for each in nearby if each.rect == last], flat_regions(image, scale)):
        rated = [(_likeness(image, region, each, scale, last), region, each) for region in regions for each in known]
        likeness, region, nearest = max(rated, key=lambda each: (each[0], each[1].rect.y), default=(0, None, None))
        if region and nearest and likeness >= _ENOUGH:
            return _described(image, region, nearest, known, scale)
    return None


def _likeness(image: Pixels, region: Region, known: KnownBox, scale: float, last: Rect | None) -> float:
    """No one sign but the button is enough: a message's bubble may have the box's colour, and a pane its width."""
    box, was = region.rect, known.look.box
    stayed = last and abs(box.x - last.x) <= 12 * scale and _is_same_or_grown(box, last, scale)
    if box.height > max(_TALLEST_PX * scale, (0.9 if stayed else 0.6) * len(image)):
        return 0.0
    same_fill = len(region.fill) == len(known.fill) > 0 and np.abs(np.subtract(region.fill, known.fill)).max() <= 4
    same_width, same_height = abs(box.width - was.width) <= 24 * scale, abs(box.height - was.height) <= 4 * scale
    corner = Rect(was.x, was.bottom, 0, 0).grown(round(6 * scale)).moved(round(4 * scale), -round(4 * scale))
    same_corner = cutouts.find(
        crop(known.picture, corner), image, corner.moved(box.x - was.x, box.bottom - was.bottom).grown(1)
    )
    landmarks = [_is_there(image, box, known, each, round(6 * scale)) for each in known.landmarks]
    has_button = _has_button(image, box, known, scale)
    if (known.look.button or landmarks) and not (has_button or any(landmarks) or stayed):
        return 0.0
    return (
        2.5 * has_button
        + 2 * sum(landmarks) / max(len(landmarks), 1)
        + (bool(same_fill) + same_width + 0.5 * (same_height + bool(same_corner)) + bool(stayed))
    )


def _is_same_or_grown(box: Rect, last: Rect, scale: float) -> bool:
    """One in the middle of the page grows both ways."""
    around = box.y < last.y and box.bottom > last.bottom and abs(box.width - last.width) <= 24 * scale
    return box.y == last.y or box.bottom == last.bottom or around


def _has_button(image: Pixels, box: Rect, known: KnownBox, scale: float) -> bool:
    button = known.look.button
    return button is not None and _is_there(image, box, known, button, round(16 * scale))


def _is_there(image: Pixels, box: Rect, known: KnownBox, control: Rect, slack: int) -> bool:
    """At any height, and as far from the nearer side as it was."""
    was = known.look.box
    x = box.x + control.x - was.x if control.centre.x < was.centre.x else box.right + control.x - was.right
    above, below = max(was.y - control.y, 0), max(control.bottom - was.bottom, 0)
    column = Rect(x, box.y - above, control.width, box.height + above + below).grown(slack)
    return cutouts.find(crop(known.picture, control), image, column) is not None


def _described(image: Pixels, region: Region, nearest: KnownBox, known: Sequence[KnownBox], scale: float) -> Found:
    box, look, controls = region.rect, nearest.look, _controls(image, region, scale)
    x = box.x + (look.click.x - look.box.x) * box.width // max(look.box.width, 1)
    from_top, from_bottom = look.click.y - look.box.y, look.box.bottom - look.click.y
    heights = [box.y + from_top, box.bottom - from_bottom] if box.height >= look.box.height - 4 else []
    clicks = _clicks(box, [Point(x, y) for y in heights], controls, scale)
    button = look.button and _button_now(look.button, look.box, box, controls, scale)
    ready = any(each.ready and (not each.look.button or _has_button(image, box, each, scale)) for each in known)
    return Found(box, clicks, button, _fingerprint(image, button), ready)


def _button_now(button: Rect, was: Rect, box: Rect, controls: Sequence[Rect], scale: float) -> Rect | None:
    """The control in its column that is nearest to its old place, whatever it looks like now."""
    expected = button.moved(box.right - was.right, box.bottom - was.bottom).centre
    reach = max(button.width // 2, 16 * scale)
    near = [each for each in controls if abs(each.centre.x - expected.x) <= reach and _is_button_sized(each, scale)]
    return min(near, key=lambda each: abs(each.centre.y - expected.y), default=None)


def _clicks(box: Rect, wanted: Sequence[Point], controls: Sequence[Rect], scale: float) -> tuple[Point, ...]:
    """Each is moved along its row until it is clear of every control. The first line of text is the last resort."""
    first_line = Point(box.centre.x, box.y + min(box.height // 2, round(22 * scale)))
    step, clicks = round(8 * scale), []
    for at in (*wanted, first_line):
        row = sorted(range(box.x + box.width // 5, box.right - box.width // 4, step), key=lambda x: abs(x - at.x))
        places = (Point(x, at.y) for x in (at.x, *row))
        clear = (each for each in places if not any(control.grown(step // 2).contains(each) for control in controls))
        clicks.append(next(clear, at))
    return tuple(dict.fromkeys(each for each in clicks if box.contains(each)))


def _controls(image: Pixels, region: Region, scale: float) -> list[Rect]:
    """The marks on the box, to its right and below it. Text counts too, a few words at a time."""
    box = region.rect
    zone = Rect(box.x, box.y, box.width + round(_BESIDE_PX * scale), box.height + round(_BELOW_PX * scale)).grown(4)
    zone = zone.overlap(bounds(image)) or box
    ink = (_steps(crop(image, zone)) >= _INK_STEP).view(np.uint8)
    outline = max(cv2.findContours(region.mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0], key=len)
    border = cv2.convexHull(outline) + np.array([box.x - zone.x, box.y - zone.y], np.int32)
    cv2.polylines(ink, [border], isClosed=True, color=(0,), thickness=2 * round(3 * scale) + 1)
    for line in ((1, round(_WIDEST_BUTTON_PX * scale)), (round(_TALLEST_BUTTON_PX * scale), 1)):
        ink[cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones(line, np.uint8), borderValue=(0,)) > 0] = 0
    joined: Pixels = np.asarray(cv2.dilate(ink, np.ones((3, 3), np.uint8), iterations=max(round(scale), 1)))
    least = (_SMALLEST_CONTROL_PX + 4) * scale
    marks = (rect for rect, _ in components(joined)[1] if min(rect.width, rect.height) >= least)
    # What is left of a rounded corner or of its shadow lies just outside the border.
    apart = (each for each in marks if not -8 * scale <= cv2.pointPolygonTest(border, _pair(each.centre), True) <= 3)
    return [each.moved(zone.x, zone.y) for each in apart]


def _pair(at: Point) -> tuple[int, int]:
    return at.x, at.y


def _send_button(controls: Sequence[Rect], box: Rect, scale: float) -> Rect | None:
    corner = [
        each for each in controls if _is_button_sized(each, scale) and each.right >= box.right - _CORNER_PX * scale
    ]
    level = [each for each in corner if each.centre.y < box.bottom and each.x <= box.right + _GAP_PX * scale]
    below = [each for each in corner if each.centre.x < box.right]
    return max(level or below, key=lambda each: each.right + each.bottom, default=None)


def _is_button_sized(control: Rect, scale: float) -> bool:
    fits = control.width <= _WIDEST_BUTTON_PX * scale and control.height <= _TALLEST_BUTTON_PX * scale
    return fits and control.height <= 2 * control.width  # Not a scroll bar


def _fingerprint(image: Pixels, place: Rect | None) -> int:
    return zlib.crc32((crop(image, place)[..., :3] >> 4).tobytes()) + 2 if place else 1


def _steps(image: Pixels) -> Pixels:
    """How much each pixel's surroundings vary."""
    return np.asarray(cv2.morphologyEx(grey(image), cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)))

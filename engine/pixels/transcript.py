"""Where the end of a transcript is in a window, and what colour its text has. It loads OpenCV."""

import cv2
import numpy as np

from engine.geometry import Point, Rect
from engine.pixels import input_box, input_line
from engine.pixels.changes import eventful
from engine.pixels.cutouts import bounds, components, crop
from engine.pixels.measures import Pixels

_BESIDE_BOX_PX = 60
_TAIL_PX = 520
"""Not counting what is empty."""
_UNKNOWN_REACH_PX = 480
_MARGIN_PX, _AVATAR_PX, _LETTER_GAP_PX = 20, 40, 4
_INK_STEP = 24


def column_of(image: Pixels, at: Point, box: Rect | None, scale: float, *, terminal: bool) -> Rect:
    """The part of the window that is in line with the input, and so without a side bar."""
    if terminal:
        return input_line.pane_at(image, at, scale)
    box = box or box_at(image, at, scale)
    across = box.grown(round(_BESIDE_BOX_PX * scale)) if box else at.around(round(_UNKNOWN_REACH_PX * scale))
    return Rect(across.x, 0, across.width, len(image)).overlap(bounds(image)) or bounds(image)


def box_at(image: Pixels, at: Point, scale: float) -> Rect | None:
    found = input_box.box_at(image, at, scale, None)
    return found.box if found else None


def is_blank_above(image: Pixels, box: Rect, top: int, scale: float) -> bool:
    """Between the prompt, whose text ends at `top`, and the box. An avatar and icons may be there."""
    margin = round(_MARGIN_PX * scale)
    between = Rect(box.x, top + margin, box.width, box.y - top - 2 * margin).overlap(bounds(image))
    if between is None:
        return False
    part = crop(image, between)
    ink = np.abs(part[..., 1].astype(np.int16) - page_colour(part)[1]) > _INK_STEP
    # The letters of a word run together, and icons do not.
    words = cv2.dilate(ink.astype(np.uint8), np.ones((1, round(_LETTER_GAP_PX * scale)), np.uint8))
    return all(max(each.width, each.height) <= _AVATAR_PX * scale for each, _ in components(np.asarray(words))[1])


def tail_of(image: Pixels, column: Rect, scale: float) -> Rect:
    rows, _ = eventful(np.ascontiguousarray(crop(image, column)), round(12 * scale))
    top = column.y + int(rows[-min(round(_TAIL_PX * scale), len(rows))])
    return Rect(column.x, top, column.width, column.bottom - top)


def dialog_in(now: Pixels, before: Pixels, scale: float) -> Rect | None:
    """The box in the middle of a page that has been dimmed."""
    if now.shape != before.shape:
        return None
    darker = before[::8, ::8, 1].astype(np.int16) - now[::8, ::8, 1] >= 3
    if darker.mean() < 0.5:
        return None
    whole = bounds(now)
    middle = Rect(whole.centre.x - 20, whole.height // 3, 40, whole.height // 3)
    regions = (each.rect for each in input_box.flat_regions(now, scale))
    boxes = [each for each in regions if each.overlap(middle) and each.area < 0.6 * whole.area and each.height > 60]
    lit = [each for each in boxes if np.median(crop(now, each)[::4, ::4, 1]) >= np.median(now[::8, ::8, 1]) + 3]
    return max(lit or boxes, key=lambda each: each.area, default=None)


def is_alarming(image: Pixels, label: Rect, page: Pixels) -> bool:
    """Red or amber, in its ink or its paper. `page` is the colour of the page around it."""
    pixels = crop(image, label)[..., :3].reshape(-1, 3).astype(np.int16)
    paper = np.median(pixels, axis=0)
    contrast = np.abs(pixels - paper).sum(axis=1)
    # The mean of all the ink, since smoothed letters have coloured edges.
    blue, green, red = pixels[contrast >= max(contrast.max() // 2, 1)].mean(axis=0) if contrast.any() else paper
    tint = paper[2] - paper[0] - (int(page[2]) - int(page[0]))
    return bool((red - blue >= 60 and red >= green) or (tint >= 10 and paper[2] >= paper[1]))


def page_colour(image: Pixels) -> Pixels:
    colour: Pixels = np.median(image[::8, ::8, :3].reshape(-1, 3), axis=0).astype(np.uint8)
    return colour


def changed_pixels(now: Pixels, then: Pixels) -> int:
    """About how many. A caret has under a hundred."""
    if now.shape != then.shape:
        return now[..., 0].size
    return 2 * int(np.count_nonzero(now[::2].view("<u4") != then[::2].view("<u4")))

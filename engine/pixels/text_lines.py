"""Finding lines of text by their upright strokes. It takes a hundredth of the time of a text detector.

That is enough for a transcript, whose text is level, small and on a flat ground.
"""

import cv2
import numpy as np

from engine.geometry import Rect
from engine.pixels.changes import runs
from engine.pixels.cutouts import bounds, components, crop, grey
from engine.pixels.measures import Pixels

_INK_STEP = 24
_BORDER_PX, _BUTTON_SIDE_PX = 44, 19
"""An edge this tall is no letter's. The lower one holds for a thin edge that stands by itself."""
_SPACE_PX = 16
_LOWEST_PX, _USUAL_PX, _TWO_LINES_PX = 6, 18, 27
_MARGIN_PX = 3


def lines_in(image: Pixels, scale: float) -> list[Rect]:
    """Of each label, with a margin."""
    strokes = _strokes(image, scale)
    space = np.ones((1, round(_SPACE_PX * scale) | 1), np.uint8)
    _, parts = components(np.asarray(cv2.morphologyEx(strokes, cv2.MORPH_CLOSE, space)), connectivity=4)
    lines = (line for part, _ in parts for line in _split(strokes, part, scale))
    found = (_with_margin(line, scale) for line in lines if min(line.width, line.height) >= _LOWEST_PX * scale)
    return [line for each in found if (line := each.overlap(bounds(image)))]


def _strokes(image: Pixels, scale: float) -> Pixels:
    levels = grey(image)
    edges: Pixels = np.zeros_like(levels)
    edges[:, 1:] = cv2.absdiff(levels[:, 1:], levels[:, :-1]) >= _INK_STEP
    edges[cv2.morphologyEx(edges, cv2.MORPH_OPEN, np.ones((round(_BORDER_PX * scale) | 1, 1), np.uint8)) > 0] = 0
    labels, parts = components(np.asarray(cv2.dilate(edges, np.ones((1, 3), np.uint8))))
    is_side = [False, *(rect.height >= max(_BUTTON_SIDE_PX * scale, 2 * rect.width) for rect, _ in parts)]
    edges[np.array(is_side)[labels]] = 0
    return edges


def _split(strokes: Pixels, part: Rect, scale: float) -> list[Rect]:
    """In a terminal, a letter may touch one of the next line."""
    if part.height < _TWO_LINES_PX * scale:
        return [part]
    ink = crop(strokes, part).sum(axis=1)
    return [Rect(part.x, part.y + top, part.width, bottom - top) for top, bottom in runs(ink > ink.max() / 12, 0)]


def _with_margin(line: Rect, scale: float) -> Rect:
    margin = round(_MARGIN_PX * scale)
    above = max(margin, (round(_USUAL_PX * scale) - line.height) // 2)
    return Rect(line.x - margin, line.y - above, line.width + 2 * margin, line.height + 2 * above)

"""Which places in a window have moved between two frames, at full resolution."""

from collections.abc import Sequence

import cv2
import numpy as np

from engine.geometry import Point, Rect, enclosing
from engine.pixels.cutouts import components, crop, grey
from engine.pixels.measures import Pixels, extent, is_cursor

_VISIBLE_STEP = 8
_TILE_PX = 16
_MOST_PLACES = 12
_HOVER_REACH_PX, _TALLEST_HOVER_PX = 24, 160


def moved(now: Pixels, then: Pixels, hidden: Sequence[Rect]) -> list[Rect]:
    """Changes that lie close together count as one place. A blinking cursor does not count."""
    area = extent(now.view("<u4")[..., 0] != then.view("<u4")[..., 0])
    if area is None:
        return []
    changed = (_difference(now, then, area) >= _VISIBLE_STEP).view(np.uint8)
    for rect in hidden:
        crop(changed, rect.moved(-area.x, -area.y))[:] = 0
    tile = np.ones((_TILE_PX, _TILE_PX), np.uint8)
    tiles = cv2.dilate(changed, tile, anchor=(0, 0))[::_TILE_PX, ::_TILE_PX]
    places = []
    # Wider than tall, so that the words of a line stay together.
    for rough, _ in components(np.asarray(cv2.dilate(tiles, np.ones((1, 3), np.uint8))))[1]:
        around = Rect(*(_TILE_PX * each for each in (rough.x, rough.y, rough.width, rough.height)))
        part = crop(changed, around).view(np.bool_)
        if (exact := extent(part)) and not is_cursor(part):
            places.append(exact.moved(area.x + around.x, area.y + around.y))
    places.sort(key=lambda place: -place.area)
    return places if len(places) <= _MOST_PLACES else [enclosing(places)]


def is_same(now: Pixels, then: Pixels, place: Rect, step: int = _VISIBLE_STEP) -> bool:
    return now.shape == then.shape and cv2.norm(crop(now, place), crop(then, place), cv2.NORM_INF) < step


def is_hover(place: Rect, pointers: Sequence[Point]) -> bool:
    """Whether a pointer that went from one point to the other explains it."""
    near = place.grown(_HOVER_REACH_PX)
    return len(set(pointers)) > 1 and place.height <= _TALLEST_HOVER_PX and any(map(near.contains, pointers))


def _difference(now: Pixels, then: Pixels, area: Rect) -> Pixels:
    return grey(np.asarray(cv2.absdiff(crop(now, area), crop(then, area))))

"""Finding the button under the send point, to suggest it as the ROI."""

import numpy as np

from engine.geometry import Point, Rect
from engine.pixels.measures import VISIBLE_STEP, Image, Mask, extent

REACH_PX = 90
FALLBACK_PX = 18
_SMALLEST_PX = 10
_PADDING_PX = 2


def suggest_roi(screen: Image, at: Point) -> Rect:
    """The blob around `at` that stands out from its surroundings, or else a small square. In the image's pixels."""
    height, width = screen.bgra.shape[:2]
    whole = Rect(0, 0, width, height)
    near = at.around(REACH_PX).overlap(whole) or whole
    patch = screen.bgra[near.y : near.bottom, near.x : near.right, :3].astype(np.int16)
    seed = Point(at.x - near.x, at.y - near.y)
    found = [box for colour in _common_colours(patch) if (box := _blob(np.abs(patch - colour).max(axis=2), seed))]
    if not found:
        return at.around(FALLBACK_PX).overlap(whole) or whole
    box = max(found, key=lambda candidate: candidate.area)
    return Rect(near.x + box.x, near.y + box.y, box.width, box.height).grown(_PADDING_PX).overlap(whole) or whole


def _common_colours(patch: np.ndarray) -> np.ndarray:
    """Candidates for the colour behind the button."""
    colours, counts = np.unique(patch[::3, ::3].reshape(-1, 3), axis=0, return_counts=True)
    commonest: np.ndarray = colours[np.argsort(-counts)[:3]]
    return commonest


def _blob(distance: np.ndarray, seed: Point) -> Rect | None:
    foreground = distance >= VISIBLE_STEP
    reached = np.zeros_like(foreground)
    reached[max(seed.y - 5, 0) : seed.y + 6, max(seed.x - 5, 0) : seed.x + 6] = True
    reached &= foreground
    while not np.array_equal(wider := _dilate(reached) & foreground, reached):
        reached = wider
    box = extent(reached)
    inside = Rect(0, 0, distance.shape[1], distance.shape[0]).grown(-1)
    # A blob that runs out of the patch is a panel or a border, not a button.
    return box if box and not box.without(inside) and min(box.width, box.height) >= _SMALLEST_PX else None


def _dilate(mask: Mask) -> Mask:
    wider = mask.copy()
    wider[1:] |= mask[:-1]
    wider[:-1] |= mask[1:]
    wider[:, 1:] |= mask[:, :-1]
    wider[:, :-1] |= mask[:, 1:]
    return wider

"""Finding a rectangle that we have painted in one loud colour.

A Mac's captures are in its display's profile, where #FF00FF may read as (232, 51, 246). So the colour is known only by
which of its channels are high, and by being the same all over.
"""

import numpy as np

from engine.geometry import Rect
from engine.pixels.measures import extent
from engine.pixels.view import View

_LEAST_CONTRAST = 80
_SHADES_TRIED = 5
_LEAST_FILLED = 0.95
"""Or it is partly covered, or something else."""
_SMALLEST_SIDE = 12


def find_marker(view: View, rgb: tuple[int, int, int]) -> Rect | None:
    pixels, high = view.image.bgra[:: view.density, :: view.density], np.array(rgb[::-1]) > 127
    bgr = pixels[..., :3]
    loud = bgr[..., high].min(axis=2).astype(np.int16) - bgr[..., ~high].max(axis=2) > _LEAST_CONTRAST
    packed = bgr @ np.array([1, 2**8, 2**16], np.uint32)
    shades, counts = np.unique(packed[loud], return_counts=True)
    for place in np.argsort(-counts)[:_SHADES_TRIED]:
        box = extent(packed == shades[place])
        if box and min(box.width, box.height) >= _SMALLEST_SIDE and counts[place] >= _LEAST_FILLED * box.area:
            return box.moved(view.bounds.x, view.bounds.y)
    return None

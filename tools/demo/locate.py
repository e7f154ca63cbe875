"""Finding the practice chat on the screen.

The page paints its box and its button in two loud colours for a moment. Seeing them proves that the
window is in sight, and works at any scale and with any window decoration.
"""

import numpy as np

from engine.geometry import Point, Rect, Roi
from engine.job.target import Target
from engine.pixels.measures import Image, extent

_BOX_BGR, _BUTTON_BGR = (254, 1, 253), (2, 254, 1)


def find_target(screen: Image, bounds: Rect) -> Target | None:
    box, button = _find(screen, bounds, _BOX_BGR), _find(screen, bounds, _BUTTON_BGR)
    if box is None or button is None:
        return None
    return Target(Roi.of(button.grown(2)), Point(box.x + box.width // 3, box.centre.y), button.centre)


def _find(screen: Image, bounds: Rect, colour: tuple[int, int, int]) -> Rect | None:
    mask = (screen.bgra[..., :3] == np.array(colour, np.uint8)).all(axis=2)
    found = extent(mask)
    if found is None or np.count_nonzero(mask) < 0.95 * found.area:  # Partly covered, or not the marker
        return None
    scale = mask.shape[1] // bounds.width
    return Rect(bounds.x + found.x // scale, bounds.y + found.y // scale, found.width // scale, found.height // scale)

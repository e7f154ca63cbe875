"""Seeing one-line text fields, in an app that has no accessibility tree."""

import cv2
import numpy as np

from engine.geometry import Rect
from engine.pixels.cutouts import components, grey
from engine.pixels.measures import Pixels

_EDGE_STEP = 3


def fields_in(image: Pixels, line_px: int) -> list[Rect]:
    """Long, flat and enclosed, and either empty or with text from the left. A button's text is in its middle."""
    steps = cv2.morphologyEx(grey(image), cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8))
    labels, parts = components((steps < _EDGE_STEP).astype(np.uint8), 4)
    found = []
    for label, (box, count) in enumerate(parts, 1):
        is_enclosed = box.x > 0 and box.right < image.shape[1]
        if is_enclosed and 0.8 * line_px <= box.height <= 3 * line_px and box.width >= 3 * box.height:
            inner = labels[box.y + box.height // 4 : box.bottom - box.height // 4, box.x + 2 : box.right - 2]
            inked = np.flatnonzero((inner != label).any(axis=0))
            if count >= box.area / 2 and not (inked.size and box.height < inked[0] < box.width - 2 * box.height):
                found.append(box)
    return found

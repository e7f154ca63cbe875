"""Finding each place where a small picture, such as an icon, is on the screen."""

import cv2
import numpy as np

from engine.geometry import Rect
from engine.pixels.measures import Pixels

_LEAST_LIKENESS = 0.93
_MOST_MEAN_DIFFERENCE = 18
"""A hover's highlight stays within this. Another colour of the same shape does not."""
_MOST_FOUND = 30


def decode(data: bytes) -> Pixels | None:
    """As BGRA."""
    image = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_UNCHANGED) if data else None
    if image is None:
        return None
    image = (image / 257).astype(np.uint8) if image.dtype == np.uint16 else image
    return np.asarray(cv2.cvtColor(image, cv2.COLOR_GRAY2BGRA if image.ndim == 2 else cv2.COLOR_BGR2BGRA))


def is_plain(picture: Pixels) -> bool:
    opaque = picture[picture[..., 3] > 200][:, :3]
    return len(opaque) < 9 or float(opaque.std(axis=0).max()) < 3


def find_all(picture: Pixels, screen: Pixels) -> list[tuple[Rect, float]]:
    """Each with its likeness. The picture's transparent parts do not count."""
    height, width = picture.shape[:2]
    if height > screen.shape[0] or width > screen.shape[1]:
        return []
    opaque, area, patch = picture[..., 3] > 200, screen[..., :3].copy(), picture[..., :3].copy()
    mask = None if opaque.all() else opaque.astype(np.uint8)
    scores = np.nan_to_num(cv2.matchTemplate(area, patch, cv2.TM_CCOEFF_NORMED, mask=mask), posinf=0, neginf=0)
    found = []
    for _ in range(_MOST_FOUND):
        _, likeness, _, (x, y) = cv2.minMaxLoc(scores)
        if likeness < _LEAST_LIKENESS:
            break
        difference = cv2.absdiff(area[y : y + height, x : x + width], patch)[opaque]
        if difference.mean() <= _MOST_MEAN_DIFFERENCE:
            found.append((Rect(x, y, width, height), round(min(likeness, 1.0), 3)))
        scores[max(y - height // 2, 0) : y + height // 2 + 1, max(x - width // 2, 0) : x + width // 2 + 1] = 0
    best = max((likeness for _, likeness in found), default=0)
    return [each for each in found if each[1] >= best - 0.02]  # Icons of one family differ by little.

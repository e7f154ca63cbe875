"""Rubbing out the line under a menu's access key, which makes an F read as an E."""

import numpy as np

from engine.pixels.changes import runs
from engine.pixels.measures import Pixels

_VISIBLE_STEP = 60
_THICKEST_SHARE = 0.14


def without_underline(bgr: Pixels) -> Pixels | None:
    """Of one line of Latin text. None if it has none."""
    page = np.median(bgr.reshape(-1, 3), axis=0)
    ink = np.abs(bgr - page).max(axis=2) >= _VISIBLE_STEP
    counts = ink.sum(axis=1)
    if not (rows := runs(counts > 0, 0)):
        return None
    top, bottom = max(rows, key=lambda each: counts[slice(*each)].sum())
    baseline = top + int(np.flatnonzero(counts[top:bottom] >= 0.45 * np.median(counts[top:bottom]))[-1])
    height, cleaned = baseline - top + 1, None
    for y in range(top + round(0.7 * height), min(baseline + height // 2 + 1, len(ink))):
        for left, right in runs(ink[y], 0):
            thickness = max(round(_THICKEST_SHARE * height), 1)
            # The foot of an E or an L is joined to its stem.
            stands_apart = not ink[y - 1, left:right].any() and ink[y + thickness + 1 :, left:right].sum() <= height
            # An underscore has nothing above it, and an equals sign only its other bar.
            is_under_letter = ink[top:y, left:right].any(axis=1).sum() >= 0.5 * height
            if right - left >= 0.4 * height and y >= baseline and stands_apart and is_under_letter:
                cleaned = bgr.copy() if cleaned is None else cleaned
                cleaned[y : y + thickness + 1, max(left - 1, 0) : right + 1] = page
    return cleaned

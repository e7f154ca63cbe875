"""The blank strip beside a transcript. Within the column even a blank place may be a button as wide as its row."""

import itertools

import numpy as np

from engine.geometry import Rect
from engine.pixels.measures import Pixels

_OUTSIDE_PX, _INSIDE_PX = 40, 12
"""How far from the input box's left edge it may be."""
_LEVELS = 4
_NARROWEST_PX, _SHORTEST_PX = 5, 60
_NEARLY = 0.9


def margin_beside(image: Pixels, box: Rect, hidden: list[Rect], scale: float) -> Rect | None:
    """One pixel wide, in the middle of the strip."""
    left, right = max(box.x - round(_OUTSIDE_PX * scale), 0), box.x + round(_INSIDE_PX * scale)
    strip = image[: max(box.y, 0), left:right, :3].astype(np.int16)
    if not strip.size:
        return None
    page = np.median(strip[:, -2 * round(_INSIDE_PX * scale) :].reshape(-1, 3), axis=0)
    blank = np.abs(strip - page).max(axis=2) <= _LEVELS
    # Beyond an upright line there is another pane, or a side bar.
    lines = np.flatnonzero(blank[len(blank) // 2 :, : box.x - left + 2].mean(axis=0) < 0.1)
    blank[:, : lines[-1] + 1 if len(lines) else 0] = False
    for cover in filter(None, (each.overlap(Rect(left, 0, right - left, box.y)) for each in hidden)):
        blank[cover.y : cover.bottom, cover.x - left : cover.right - left] = False
    runs = [_longest_run(column) for column in blank.T]
    longest = max(map(len, runs))
    band = _longest_run(np.array([len(each) >= _NEARLY * longest for each in runs]))
    if longest < _SHORTEST_PX * scale or len(band) < _NARROWEST_PX * scale:
        return None
    run = runs[middle := band[len(band) // 2]]
    return Rect(left + middle, run.start, 1, len(run))


def _longest_run(flags: np.ndarray) -> range:
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False)).tolist()
    return max(itertools.starmap(range, zip(edges[::2], edges[1::2], strict=True)), key=len, default=range(0))

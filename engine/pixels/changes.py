"""Which parts of a picture have changed or are empty, and where a line of text has wide gaps."""

from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike, NDArray

from engine.geometry import Rect, enclosing
from engine.pixels.measures import Mask, Pixels

WIDE_GAP = 0.6
"""As a share of the text's height. A space is about half of that."""
_MOST_PATCHES = 12


def changed_patches(now: Pixels, then: Pixels, margin: int) -> list[Rect]:
    """Rectangles that hold every changed pixel with a margin around it, and do not overlap."""
    height, width = now.shape[:2]
    changed = now.view("<u4")[..., 0] != then.view("<u4")[..., 0]
    patches = []
    for top, bottom in runs(changed.any(axis=1), 2 * margin):
        for left, right in runs(changed[top:bottom].any(axis=0), 2 * margin):
            rows = np.flatnonzero(changed[top:bottom, left:right].any(axis=1))
            patch = Rect(left, top + int(rows[0]), right - left, int(rows[-1] - rows[0]) + 1)
            patches.append(patch.grown(margin).overlap(Rect(0, 0, width, height)) or patch)
    return patches if len(patches) <= _MOST_PATCHES else [enclosing(patches)]


def merged(rects: list[Rect]) -> list[Rect]:
    """With those that overlap replaced by the rectangle around them."""
    apart: list[Rect] = []
    for rect in rects:
        while touching := [each for each in apart if each.overlap(rect)]:
            apart, rect = [each for each in apart if each not in touching], enclosing([rect, *touching])
        apart.append(rect)
    return apart


def eventful(bgra: Pixels, margin: int) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The rows and the columns that are within `margin` of one that differs from its neighbour."""
    colours = bgra.view("<u4")[..., 0]

    def near(differs: ArrayLike) -> NDArray[np.intp]:
        changes = np.r_[True, differs].astype(np.int32)
        return np.flatnonzero(np.convolve(changes, np.ones(2 * margin + 1, np.int32))[margin : margin + len(changes)])

    return near((colours[1:] != colours[:-1]).any(axis=1)), near((colours[:, 1:] != colours[:, :-1]).any(axis=0))


def labels_in(grey: Pixels) -> list[Rect]:
    """The labels in the picture of one line. A text detector runs neighbouring ones together."""
    height, width = grey.shape
    # Ink is where the brightness changes down a column. Borders and backgrounds do not.
    edges: Mask = np.abs(np.diff(grey.astype(np.int16), axis=0)) >= 24
    edges[edges.mean(axis=1) > 0.9] = False
    rows = runs(edges.any(axis=1), 2)
    if not rows:
        return [Rect(0, 0, width, height)]
    tallest = max(bottom - top for top, bottom in rows)
    spans = runs(edges.any(axis=0), max(round(WIDE_GAP * max(tallest, 0.6 * height)), 4))
    cuts = [0, *((left[1] + right[0]) // 2 for left, right in pairwise(spans)), width]
    pad = max(height // 4, 2)
    return [
        Rect(x := max(left - pad, cuts[place]), 0, min(right + pad, cuts[place + 1]) - x, height)
        for place, (left, right) in enumerate(spans)
    ]


def runs(filled: ArrayLike, gap: int) -> list[tuple[int, int]]:
    """The stretches that are set, bridging up to `gap` unset places."""
    places = np.flatnonzero(filled)
    if not places.size:
        return []
    breaks = np.flatnonzero(np.diff(places) > gap + 1)
    starts, ends = places[np.r_[0, breaks + 1]], places[np.r_[breaks, -1]] + 1
    return list(zip(starts.tolist(), ends.tolist(), strict=True))

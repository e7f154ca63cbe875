"""How far a picture's layout is from another's. Text comes and goes, so only long edges and the background count."""

import numpy as np

from engine.pixels.measures import Image, Mask, Pixels, clear
from engine.protocol.commands import Probe

_EDGE_STEP = 6
_SHORTEST_PX = 40
_SLACK_PX = 2
_FEWEST_PX = 100
_TONE_STEP = 32


def layout(now: Image, then: Image, probe: Probe) -> float:
    """The share of the long edges that have gone, or of the area that has another tone, whichever is more."""
    density = max(now.grey.shape[1] // probe.region.width, 1)
    counted = np.ones(now.grey.shape, bool)
    for rect in probe.ignore:
        clear(counted, rect, probe.region)
    before, after, counted = (each[::density, ::density] for each in (then.grey, now.grey, counted))
    total = lost = 0
    for a, b, within in ((before, after, counted), (before.T, after.T, counted.T)):
        edges = _long_edges(a) & within[1:]
        total, lost = total + int(edges.sum()), lost + int((edges & ~_thickened(_long_edges(b))).sum())
    toned = np.abs(before.astype(np.int16) - after)[counted] >= _TONE_STEP
    return max(lost / total if total >= _FEWEST_PX else 0.0, float(toned.mean()) if toned.size else 0.0)


def _long_edges(grey: Pixels) -> Mask:
    """The steps between rows that go on, unbroken and the same way, for a good length."""
    steps, length = np.diff(grey.astype(np.int16), axis=0), _SHORTEST_PX
    edges: Mask = np.zeros(steps.shape, bool)
    for marked in (steps >= _EDGE_STEP, steps <= -_EDGE_STEP) if steps.shape[1] >= length else ():
        starts = _window_sums(marked, length) == length
        edges |= _window_sums(np.pad(starts, ((0, 0), (length - 1, length - 1))), length) > 0
    return edges


def _window_sums(mask: Mask, length: int) -> np.ndarray:
    sums = np.pad(np.cumsum(mask, axis=1, dtype=np.int32), ((0, 0), (1, 0)))
    return np.asarray(sums[:, length:] - sums[:, :-length])


def _thickened(edges: Mask) -> Mask:
    thick = edges.copy()
    for by in range(1, _SLACK_PX + 1):
        thick[by:] |= edges[:-by]
        thick[:-by] |= edges[by:]
    return thick

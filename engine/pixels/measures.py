"""How one picture differs from another. Pictures are height × width × 4 bytes, blue first."""

from collections.abc import Iterator
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from engine.geometry import Rect
from engine.protocol.commands import Probe

Pixels = NDArray[np.uint8]
Mask = NDArray[np.bool_]
Words = NDArray[np.uint32]

VISIBLE_STEP = 12
"""The smallest change in grey that counts as a mark."""
_TALLEST_CARET = 80
_BLOCK_PX = 2**16


class Image:
    def __init__(self, bgra: Pixels) -> None:
        self.bgra = bgra

    @classmethod
    def from_bytes(cls, data: bytes | memoryview, width: int, height: int) -> "Image":
        return cls(np.frombuffer(data, np.uint8).reshape(height, width, 4))

    @cached_property
    def grey(self) -> Pixels:
        grey = np.empty(self.bgra.shape[:2], np.uint8)
        for rows, scratch in _blocks(self.bgra):
            grey[rows] = _luma(_packed(self.bgra[rows]), scratch)
        return grey


def grey_diff(now: Image, then: Image, probe: Probe) -> float:
    """The mean absolute difference in grey, from 0 to 1."""
    if probe.region.shape == "circle":
        distance = _distance(now.grey, then.grey)[circle(*now.grey.shape)]
        return int(distance.sum(dtype=np.uint64)) / (255 * distance.size)
    total = 0
    for rows, scratch in _blocks(now.bgra):
        ours, theirs = _packed(now.bgra[rows]), _packed(then.bgra[rows])
        if ours[0, 0] != theirs[0, 0] or not np.array_equal(ours, theirs):
            total += int(_distance(_luma(ours, scratch).astype(np.uint8), then.grey[rows]).sum(dtype=np.uint32))
    return total / (255 * then.bgra[..., 0].size)


def _blocks(bgra: Pixels) -> Iterator[tuple[slice, Words]]:
    """Rows that stay in the processor's cache for all the passes over them, with room for those passes.

    The room is used again, because fresh memory for each block can cost twice what the sums do.
    """
    height, width = bgra.shape[:2]
    step = max(_BLOCK_PX // width, 1)
    scratch = np.empty((2, min(step, height), width), np.uint32)
    return ((slice(top, top + step), scratch[:, : height - top]) for top in range(0, height, step))


def _packed(bgra: Pixels) -> Words:
    return np.ascontiguousarray(bgra).view(np.dtype("<u4"))[..., 0]


def _luma(packed: Words, scratch: Words) -> Words:
    """BT.601, with the weights in 256ths. Whole pixels as integers are five times faster than a dot product."""
    # One multiplication weighs blue and red and adds them in the upper half of the word.
    total: Words = np.bitwise_and(packed, 0x00FF00FF, out=scratch[0])
    green = np.bitwise_and(packed, 0xFF00, out=scratch[1])
    total *= np.uint32(29 << 16 | 77)
    green *= np.uint32(150 << 8)
    total += green
    total += np.uint32(128 << 16)
    total >>= 24
    return total


def marks(now: Image, then: Image, probe: Probe) -> float:
    """How many pixels have changed, or 0 if a blinking caret explains them all."""
    changed = _changed(now, then, probe)
    count = int(np.count_nonzero(changed))
    return 0.0 if count == 0 or is_caret(changed, count) else float(count)


def motion(now: Image, then: Image | None, probe: Probe) -> float:
    """The share of pixels that have changed, however few, or 0 if a blinking cursor explains them."""
    if then is None or then.bgra.shape != now.bgra.shape:
        return 1.0
    if (area := extent(_packed(now.bgra) != _packed(then.bgra))) is None:
        return 0.0
    part = slice(area.y, area.bottom), slice(area.x, area.right)
    changed = _distance(now.bgra[part][..., :3], then.bgra[part][..., :3]).max(axis=2) >= VISIBLE_STEP
    if probe.region.shape == "circle":
        changed &= circle(*now.bgra.shape[:2])[part]
    return 0.0 if is_cursor(changed) else int(np.count_nonzero(changed)) / now.bgra[..., 0].size


def remains(now: Image, before: Image, after: Image, probe: Probe) -> float:
    """The share of what a paste drew that is still there. With nothing to go by, all of it."""
    drawn = _changed(after, before, probe)
    # The caret comes and goes by itself, and beside one letter it would decide the matter.
    if (text := drawn & ~_upright_runs(drawn)).any():
        drawn = text
    return float(np.mean(_distance(now.grey, after.grey)[drawn] < VISIBLE_STEP)) if drawn.any() else 1.0


@lru_cache(maxsize=4)
def circle(height: int, width: int) -> Mask:
    """The pixels whose centres lie in the inscribed circle."""
    rows, columns = np.ogrid[:height, :width]
    inside: Mask = (2 * columns + 1 - width) ** 2 + (2 * rows + 1 - height) ** 2 <= min(width, height) ** 2
    return inside


def extent(mask: Mask) -> Rect | None:
    """The smallest rectangle around the set pixels."""
    rows, columns = np.flatnonzero(mask.any(axis=1)), np.flatnonzero(mask.any(axis=0))
    if not rows.size:
        return None
    return Rect(int(columns[0]), int(rows[0]), int(columns[-1] - columns[0]) + 1, int(rows[-1] - rows[0]) + 1)


def _distance(a: Pixels, b: Pixels) -> Pixels:
    distance: Pixels = np.maximum(a, b) - np.minimum(a, b)
    return distance


def _changed(now: Image, then: Image, probe: Probe) -> Mask:
    changed: Mask = _distance(now.grey, then.grey) >= VISIBLE_STEP
    for rect in probe.ignore:
        clear(changed, rect, probe.region)
    return changed


def _upright_runs(mask: Mask, length: int = 14) -> Mask:
    starts, runs = mask.copy(), np.zeros_like(mask)
    for step in range(1, length):
        starts[:-step] &= mask[step:]
    starts[1 - length :] = False
    for step in range(min(length, len(mask))):
        runs[step:] |= starts[: len(mask) - step]
    return runs


def clear(mask: Mask, rect: Rect, region: Rect) -> None:
    if part := rect.overlap(region):
        scale = mask.shape[1] // region.width
        x, y = (part.x - region.x) * scale, (part.y - region.y) * scale
        mask[y : y + part.height * scale, x : x + part.width * scale] = False


def is_caret(changed: Mask, count: int, shortest: int = 8) -> bool:
    """One upright bar, or a terminal's solid block. Even a lone "l" is neither, as the caret moves past it."""
    box = extent(changed)
    if box is None or not shortest <= box.height <= _TALLEST_CARET:
        return False
    return box.width <= max(2, box.height // 12) or (box.width <= 0.7 * box.height and count >= 0.95 * box.area)


def is_cursor(changed: Mask) -> bool:
    """A caret, or a terminal's underline, or its block over a letter. A spinner's few dots are none of these."""
    box = extent(changed)
    if box is None or box.height > _TALLEST_CARET:
        return False
    filled = int(np.count_nonzero(changed)) / box.area
    if box.height >= 10:
        return box.width <= box.height / 6 or (box.width <= 0.7 * box.height and filled >= 0.85)
    return box.height <= 2 and 7 <= box.width <= 24 and filled >= 0.85

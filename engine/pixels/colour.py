"""Looks: pictures of the ROI that are compared in colour, and small enough to store."""

import math
import zlib

import numpy as np

from engine.job.reference_images import MOST_PIXELS, ReferenceImage
from engine.pixels.measures import Image, Pixels, circle, is_caret

VISIBLE_STEP = 20
"""In any one channel."""
FEWEST_PIXELS = 10
"""Fewer changed pixels than this are noise. Not a share, which a large ROI would dilute."""
MOST_SHIFT_PX = 8


def thinned(image: Image) -> Pixels:
    """As RGB, with every pixel unless that would be too many."""
    height, width = image.bgra.shape[:2]
    stride = math.ceil(math.sqrt(width * height / MOST_PIXELS))
    while math.ceil(height / stride) * math.ceil(width / stride) > MOST_PIXELS:
        stride += 1
    return image.bgra[::stride, ::stride, 2::-1]


def to_look(rgb: Pixels) -> ReferenceImage:
    return ReferenceImage(rgb.shape[1], rgb.shape[0], zlib.compress(rgb.tobytes()))


def from_look(look: ReferenceImage) -> Pixels | None:
    """None if it is damaged."""
    try:
        data = zlib.decompressobj().decompress(look.rgb_zlib, 3 * MOST_PIXELS + 1)
        return np.frombuffer(data, np.uint8).reshape(look.height, look.width, 3)
    except (zlib.error, ValueError):
        return None


def changed_share(now: Pixels, then: Pixels, *, round_: bool = False) -> float:
    """The share of pixels whose colour differs, or 0 if noise or a blinking caret explains them."""
    if now.shape != then.shape:
        return 1.0
    changed = (np.maximum(now, then) - np.minimum(now, then)).max(axis=2) >= VISIBLE_STEP
    if round_:
        changed &= circle(*changed.shape)
    count = int(np.count_nonzero(changed))
    if count < min(FEWEST_PIXELS, changed.size / 2) or is_caret(changed, count, shortest=4):
        return 0.0
    return count / int(changed.size)


def distance(now: Pixels, look: Pixels, *, round_: bool = False) -> float:
    """As `changed_share`, but 0 if it is the look shifted by a few pixels, as when a scroll bar appears."""
    share = changed_share(now, look, round_=round_)
    if not share or now.shape != look.shape:
        return share
    down, right = (_shift(now.mean(axis=axes), look.mean(axis=axes)) for axes in ((1, 2), (0, 2)))
    ours, theirs = _overlap(now.shape, down, right), _overlap(now.shape, -down, -right)
    # A difference that lies only in the margin that the shift leaves out is a real one.
    shifted = not changed_share(now[ours], look[theirs]) and changed_share(now[theirs], look[theirs])
    return 0.0 if shifted else share


def _shift(now: np.ndarray, then: np.ndarray) -> int:
    """The one under which two profiles agree best."""
    reach, length = min(MOST_SHIFT_PX, len(now) // 5), len(now)

    def misfit(by: int) -> float:
        return float(np.abs(now[max(by, 0) : length + min(by, 0)] - then[max(-by, 0) : length - max(by, 0)]).mean())

    return min(sorted(range(-reach, reach + 1), key=abs), key=misfit)


def _overlap(shape: tuple[int, ...], down: int, right: int) -> tuple[slice, slice]:
    return slice(max(down, 0), shape[0] + min(down, 0)), slice(max(right, 0), shape[1] + min(right, 0))

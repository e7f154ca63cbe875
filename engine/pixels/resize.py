"""Making a picture smaller, with its text still legible."""

import math

import numpy as np

from engine.pixels.measures import Image

_KEPT_BITS = 0xF8
"""Fewer shades pack better."""


def shrunk(image: Image, most_px: int) -> Image:
    """By a whole factor, to at most so many pixels on its longer side."""
    factor = min(math.ceil(max(image.bgra.shape[:2]) / most_px), *image.bgra.shape[:2])
    kept = np.bitwise_and(averaged(image, factor).bgra, _KEPT_BITS)
    return Image(kept | kept >> 5)


def averaged(image: Image, factor: int) -> Image:
    """Each square of so many pixels a side becomes one."""
    height, width = (size // factor for size in image.bgra.shape[:2])
    total = np.zeros((height, width, 4), np.uint16)
    for down in range(factor):
        for across in range(factor):
            total += image.bgra[down : height * factor : factor, across : width * factor : factor]
    return Image((total // factor**2).astype(np.uint8))

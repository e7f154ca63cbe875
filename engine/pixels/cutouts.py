"""Small pictures: storing them, and finding one again in a larger one."""

import zlib

import cv2
import numpy as np

from engine.geometry import Point, Rect
from engine.job.window_references import MOST_PIXELS, Cutout
from engine.pixels.measures import Pixels

_SLACK, _SLACK_SHARE = 6, 0.22
"""A match may be off by so many levels, plus this share of its own contrast: a shift of part of a pixel does that."""


def bounds(image: Pixels) -> Rect:
    return Rect(0, 0, image.shape[1], image.shape[0])


def crop(image: Pixels, rect: Rect) -> Pixels:
    """What lies outside the image is left off."""
    return image[max(rect.y, 0) : max(rect.bottom, 0), max(rect.x, 0) : max(rect.right, 0)]


def grey(image: Pixels) -> Pixels:
    return np.asarray(cv2.cvtColor(image, cv2.COLOR_BGRA2GRAY if image.shape[2] == 4 else cv2.COLOR_BGR2GRAY))


def pack(image: Pixels) -> Cutout:
    return Cutout(image.shape[1], image.shape[0], zlib.compress(image[..., :3].tobytes()))


def unpack(cutout: Cutout) -> Pixels | None:
    """None if it is damaged."""
    try:
        data = zlib.decompressobj().decompress(cutout.bgr_zlib, 3 * MOST_PIXELS + 1)
        return np.frombuffer(data, np.uint8).reshape(cutout.height, cutout.width, 3)
    except (zlib.error, ValueError):
        return None


def find(patch: Pixels, image: Pixels, within: Rect) -> Point | None:
    """The top left of the best match, if it is a true one."""
    within = within.overlap(bounds(image)) or Rect(0, 0, 0, 0)
    height, width = patch.shape[:2]
    if min(height, width) < 3 or within.height < height or within.width < width:
        return None
    area, patch = (np.ascontiguousarray(each[..., :3]) for each in (crop(image, within), patch))
    x, y = cv2.minMaxLoc(cv2.matchTemplate(area, patch, cv2.TM_SQDIFF))[2]
    ours, theirs = (cv2.GaussianBlur(each, (0, 0), 1) for each in (patch, area[y : y + height, x : x + width].copy()))
    contrast = int(np.ptp(ours.reshape(-1, 3), axis=0).max())
    alike = cv2.absdiff(ours, theirs).max() <= _SLACK + _SLACK_SHARE * contrast
    return Point(within.x + x, within.y + y) if alike else None


def components(mask: Pixels, connectivity: int = 8) -> tuple[np.ndarray, list[tuple[Rect, int]]]:
    """A label for each pixel, and from label 1 on, each part's bounds and number of pixels."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(mask, connectivity=connectivity)
    return labels, [(Rect(x, y, width, height), count) for x, y, width, height, count in stats[1:].tolist()]

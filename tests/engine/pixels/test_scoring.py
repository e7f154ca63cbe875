"""Frames in, scores and thumbnails out."""

import numpy as np
import pytest

from engine.geometry import Roi
from engine.job.reference_images import ReferenceImage, ReferenceImages
from engine.pixels.measures import Image
from engine.pixels.scoring import FrameScorer, Incomparable, thumbnail
from engine.protocol.commands import Probe


def picture(width, height, *boxes, ground=255):
    """Boxes are (x, y, width, height), black unless a colour follows."""
    pixels = np.full((height, width, 4), ground, np.uint8)
    for x, y, w, h, *ink in boxes:
        pixels[y : y + h, x : x + w, :3] = ink or 0
    return Image(pixels)


def test_the_judge_measures_before_it_keeps_and_refuses_what_it_cannot_compare():
    judge, roi = FrameScorer(), Roi(0, 0, 4, 4)
    with pytest.raises(Incomparable):
        judge.score(Probe(roi, against=("a",)), picture(4, 4))
    judge.score(Probe(roi, keep="a"), picture(4, 4))
    again = Probe(roi, against=("a",), keep="a")
    assert [judge.score(again, picture(4, 4, ground=0)) for _ in range(2)] == [(1.0,), (0.0,)]
    with pytest.raises(Incomparable):
        judge.score(again, picture(8, 8))


def test_a_thumbnail_is_rgb_and_bounded():
    assert thumbnail(picture(2, 1, (0, 0, 1, 1, 1, 2, 3))) == (2, 1, bytes([3, 2, 1, 255, 255, 255]))
    width, height, rgb = thumbnail(picture(1921, 1081))
    assert width <= 192 and height <= 128 and len(rgb) == width * height * 3


def painted(*boxes, colour=(0, 0, 0)):
    pixels = np.full((100, 400, 4), 255, np.uint8)
    for x, y, width, height in boxes:
        pixels[y : y + height, x : x + width, :3] = colour
    return Image(pixels)


def test_a_damaged_look_in_a_job_matches_nothing():
    judge = FrameScorer()
    judge.learn(ReferenceImages(region := Roi(0, 0, 400, 100), (ReferenceImage(400, 100, b"junk"),)))
    assert judge.score(Probe(region, "colour", ("idle",)), painted()) == (1.0,)

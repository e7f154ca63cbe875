"""How one picture differs from another."""

import numpy as np
import pytest
from pytest import approx

from engine.geometry import Rect, Roi
from engine.job.reference_images import ReferenceImages
from engine.pixels import colour
from engine.pixels.measures import Image, circle, grey_diff, marks, motion
from engine.pixels.scoring import FrameScorer
from engine.protocol.commands import Probe


def picture(width, height, *boxes, ground=255):
    """Boxes are (x, y, width, height), black unless a colour follows."""
    pixels = np.full((height, width, 4), ground, np.uint8)
    for x, y, w, h, *ink in boxes:
        pixels[y : y + h, x : x + w, :3] = ink or 0
    return Image(pixels)


def test_diff_is_the_mean_absolute_difference_of_bt601_grey():
    a, b = np.random.default_rng(1).integers(0, 256, (2, 30, 40, 4), dtype=np.uint8)
    grey = [np.rint(each[..., :3] @ [0.114, 0.587, 0.299]) for each in (a, b)]
    assert np.abs(Image(a).grey - grey[0]).max() <= 1
    assert grey_diff(Image(a), Image(b), Probe(Roi(0, 0, 40, 30))) == approx(
        np.abs(grey[0] - grey[1]).mean() / 255, abs=1e-3
    )


def test_black_against_white_is_one():
    assert grey_diff(picture(9, 9, ground=0), picture(9, 9), Probe(Roi(0, 0, 9, 9))) == 1.0


def test_a_circle_counts_only_the_pixels_inside_it():
    probe, blank = Probe(Roi(0, 0, 60, 40, "circle")), picture(60, 40)
    assert grey_diff(picture(60, 40, (0, 0, 10, 40), (10, 0, 4, 4)), blank, probe) == 0
    assert grey_diff(picture(60, 40, (10, 0, 40, 40)), blank, probe) == 1
    assert grey_diff(picture(60, 40, (0, 0, 30, 40)), blank, probe) == 0.5
    assert circle(40, 60).sum() == approx(np.pi * 20**2, rel=0.01)


@pytest.mark.parametrize(
    ("boxes", "is_text"),
    [
        pytest.param([(20, 10, 1, 18)], False, id="caret"),
        pytest.param([(20, 10, 3, 40)], False, id="caret at 200%"),
        pytest.param([(20, 10, 8, 17)], False, id="block caret"),
        pytest.param([(21, 14, 1, 11), (24, 10, 1, 18)], True, id="the letter l, and the caret after it"),
        pytest.param([(21, 24, 2, 2)], True, id="a full stop"),
    ],
)
def test_a_blinking_caret_is_no_mark_but_one_letter_is(boxes, is_text):
    assert bool(marks(picture(80, 60, *boxes), picture(80, 60), Probe(Roi(0, 0, 80, 60)))) is is_text


def test_marks_under_our_own_panel_are_ignored():
    probe = Probe(Roi(-100, 50, 80, 60), ignore=(Rect(-60, 70, 500, 500),))
    assert marks(picture(80, 60, (40, 20, 30, 30)), picture(80, 60), probe) == 0
    assert marks(picture(80, 60, (35, 20, 30, 3)), picture(80, 60), probe) == 15


def painted(*boxes, colour=(0, 0, 0)):
    pixels = np.full((100, 400, 4), 255, np.uint8)
    for x, y, width, height in boxes:
        pixels[y : y + height, x : x + width, :3] = colour
    return Image(pixels)


def test_colour_tells_apart_what_grey_cannot_and_ignores_a_caret():
    button, region = (300, 20, 44, 44), Roi(0, 0, 400, 100)
    blue, red = painted(button, colour=(0xEF, 0x8D, 0x5B)), painted(button, colour=(0x4C, 0x6B, 0xD9))
    judge = FrameScorer()
    judge.learn(ReferenceImages(region, (judge.answer(1, Probe(region, keep="blue", export=True), blue).look,)))
    assert judge.score(Probe(region, against=("blue",)), red) == (0.0,)
    assert judge.score(Probe(region, "colour", ("idle", "busy")), red) == (44 * 44 / 40_000, 1.0)
    blue.bgra[30:50, 10, :3] = 0
    assert judge.score(Probe(region, "colour", ("idle",)), blue) == (0.0,)


@pytest.mark.parametrize("caret", [(), ((10, 10, 1, 20),), ((16, 10, 1, 20),)])
def test_one_letter_is_known_to_remain_or_to_have_gone_whatever_the_caret_does(caret):
    judge, region, dot = FrameScorer(), Roi(0, 0, 400, 100), (12, 25, 2, 2)
    judge.score(Probe(region, keep="before"), painted((10, 10, 1, 20)))
    judge.score(Probe(region, keep="after"), painted(dot, (16, 10, 1, 20)))
    probe = Probe(region, "remains", ("before", "after"))
    assert (judge.score(probe, painted(dot, *caret)), judge.score(probe, painted(*caret))) == ((1.0,), (0.0,))


def test_a_look_survives_a_small_shift_but_not_a_change_at_its_edge():
    look = np.full((48, 48, 3), 255, np.uint8)
    look[10:38, 10:38], look[20:28, 22:26] = 40, 255
    stop, edged = look.copy(), look.copy()
    stop[18:30, 18:30], edged[20:26, :5] = 255, 0
    assert colour.distance(np.roll(look, (2, -5), (0, 1)), look) == 0
    assert colour.distance(np.roll(stop, -5, 1), look) > 0 and colour.distance(edged, look) > 0


def test_motion_sees_one_dot_of_a_spinner_in_a_large_roi_and_no_cursor():
    still, probe = np.zeros((900, 1400, 4), np.uint8), Probe(Roi(0, 0, 1400, 900))
    dot, cursor = still.copy(), still.copy()
    dot[501:503, 701:703], cursor[500:518, 700:709] = 200, 200
    assert motion(Image(dot), Image(still), probe) > 0 == motion(Image(cursor), Image(still), probe)

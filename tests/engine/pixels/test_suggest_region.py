"""Suggesting the send button as the watched region."""

import numpy as np
import pytest

from engine.geometry import Point, Rect
from engine.pixels.measures import Image
from engine.pixels.suggest_region import suggest_roi


def picture(width, height, *boxes, ground=255):
    """Boxes are (x, y, width, height), black unless a colour follows."""
    pixels = np.full((height, width, 4), ground, np.uint8)
    for x, y, w, h, *ink in boxes:
        pixels[y : y + h, x : x + w, :3] = ink or 0
    return Image(pixels)


@pytest.mark.parametrize("at", [Point(203, 103), Point(220, 120)], ids=["on the button", "on its icon"])
def test_the_button_under_the_send_point_is_suggested(at):
    screen = picture(400, 300, (0, 150, 400, 1), (200, 100, 40, 40, 200, 90, 20), (216, 116, 8, 8, 255, 255, 255))
    assert suggest_roi(screen, at) == Rect(198, 98, 44, 44)


def test_with_no_button_a_small_square_on_the_screen_is_suggested():
    assert suggest_roi(picture(400, 300), Point(395, 100)) == Rect(377, 82, 23, 37)

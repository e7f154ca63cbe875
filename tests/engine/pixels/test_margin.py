import numpy as np

from engine.geometry import Rect
from engine.pixels.margin import margin_beside

BOX = Rect(200, 500, 400, 60)


def chat():
    image = np.full((600, 800, 4), 250, np.uint8)
    image[20:480:20, 204:600] = 30
    return image


def test_the_margin_is_beside_the_text_and_below_a_header():
    image = chat()
    image[:40] = 120
    margin = margin_beside(image, BOX, [], 1.0)
    assert 160 < margin.x < 204 and (margin.y, margin.bottom) == (40, 500)


def test_it_is_never_in_a_side_bar():
    image = chat()
    image[:, 190] = 200
    assert 190 < margin_beside(image, BOX, [], 1.0).x < 204


def test_it_is_never_under_a_window_of_ours():
    assert margin_beside(chat(), BOX, [Rect(0, 0, 300, 300)], 1.0).y == 300


def test_rows_that_fill_the_width_leave_none():
    image = chat()
    image[::30] = 30
    assert margin_beside(image, BOX, [], 1.0) is None

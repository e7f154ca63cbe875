"""Finding the lines of a transcript, in drawn pictures."""

import cv2
import numpy as np
import pytest

from engine.geometry import Point
from engine.pixels.text_lines import lines_in


@pytest.mark.parametrize(("paper", "ink"), [(250, 30), (30, 200)], ids=["light", "dark"])
@pytest.mark.parametrize("scale", [1, 2])
def test_each_line_and_button_is_one_label_and_borders_are_none(paper, ink, scale):
    image = np.full((200 * scale, 500 * scale, 4), paper, np.uint8)
    texts = {(20, 30): "Something went wrong, sorry", (20, 50): "Try again", (32, 110): "Close", (112, 110): "Retry"}
    for (x, y), text in texts.items():
        cv2.putText(image, text, (x * scale, y * scale), cv2.FONT_HERSHEY_SIMPLEX, 0.5 * scale, (ink,) * 3, scale)
    for corners in ((8, 5, 480, 150), (20, 92, 88, 118), (100, 92, 168, 118)):
        left, top, right, bottom = (each * scale for each in corners)
        cv2.rectangle(image, (left, top), (right, bottom), (ink,) * 3, scale)
    found = lines_in(image, scale)
    holders = [[each for each in found if each.contains(Point((x + 20) * scale, (y - 4) * scale))] for x, y in texts]
    assert len(found) == len({each for (each,) in holders}) == len(texts)
    assert holders[0][0].width > 170 * scale and all(each.height < 26 * scale for each in found)

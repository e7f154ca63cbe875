import numpy as np
import pytest

from engine.pixels.underline import without_underline

F = ["####", "#...", "###.", "#...", "#...", "#...", "#..."]
L = [*["#..."] * 6, "####"]
BAR, GAP = ["####"], ["...."]


def drawn(*letters):
    rows = [".".join((letter + GAP * 9)[row] for letter in letters) for row in range(10)]
    ink = np.pad(np.array([[each == "#" for each in row] for row in rows]), 4)
    return np.dstack([np.where(ink, 0, 240).astype(np.uint8)] * 3)


def test_the_line_under_an_access_key_goes():
    assert np.array_equal(without_underline(drawn(F + GAP + BAR, L, L)), drawn(F, L, L))


@pytest.mark.parametrize("first", [F[:-1] + BAR, GAP * 8 + BAR, GAP * 4 + BAR + GAP + BAR], ids=["E", "_", "="])
def test_a_character_keeps_its_own_bar(first):
    assert without_underline(drawn(first, L, F)) is None

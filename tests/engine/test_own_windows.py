from hypothesis import given
from hypothesis import strategies as st

from engine.geometry import Rect
from engine.own_windows import place

AREA = Rect(-1920, 30, 1920, 1050)


def test_the_panel_goes_to_the_bottom_right_with_a_margin():
    spot = place(400, 500, AREA, [Rect(-1900, 50, 40, 40)])
    assert (spot.frame.right, spot.frame.bottom, spot.slid) == (-12, 1068, False)


def test_it_slides_along_an_edge_just_far_enough():
    upwards = place(400, 500, AREA, [Rect(-80, 1000, 40, 40)])
    assert (upwards.frame.right, upwards.frame.bottom, upwards.slid) == (-12, 988, True)
    leftwards = place(400, 500, AREA, [Rect(-80, 600, 40, 40)])
    assert (leftwards.frame.right, leftwards.frame.bottom) == (-92, 1068)


def test_it_says_when_no_place_is_clear():
    assert not place(400, 500, AREA, [AREA]).clear


@given(
    st.lists(st.builds(Rect, st.integers(-1920, -200), st.integers(30, 900), *[st.integers(1, 200)] * 2), max_size=3)
)
def test_three_small_marks_are_always_cleared_within_the_work_area(marks):
    spot = place(400, 400, AREA, marks)
    assert spot.clear and not spot.frame.without(AREA) and not any(spot.frame.overlap(mark) for mark in marks)

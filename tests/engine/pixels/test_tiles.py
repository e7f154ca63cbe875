"""Sending a picture as a scroll and tiles."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from engine.pixels import tiles


@given(st.integers(0, 999), st.integers(-40, 40), st.integers(0, 80))
def test_a_scroll_and_its_tiles_make_the_new_picture(seed, by, specks):
    chance = np.random.default_rng(seed)
    then = chance.integers(0, 256, (150, 203, 4), dtype=np.uint8)
    now = then.copy()
    now[10:140, 30:180] = np.roll(then[10:140, 30:180], by, axis=0)
    now[chance.integers(0, 150, specks), chance.integers(0, 203, specks)] = 7
    (scroll, patches), shown = tiles.update(now, then), then.copy()
    if scroll:
        to = scroll.to
        shown[to.y : to.bottom, to.x : to.right] = then[to.y + scroll.by : to.bottom + scroll.by, to.x : to.right]
    for each in patches:
        shown[each.y : each.bottom, each.x : each.right] = now[each.y : each.bottom, each.x : each.right]
    assert np.array_equal(shown, now) and (specks or bool(scroll) == bool(by))

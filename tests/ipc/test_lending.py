import sys

import pytest

from engine.geometry import Rect
from ipc import lending
from ipc.messages import Envelope, Shot
from ipc.pictures import made_from

pytestmark = pytest.mark.skipif(sys.platform == "darwin", reason="pixels stay on the bus there")


def test_a_loan_holds_until_its_slot_is_used_again_and_small_ones_are_not_made():
    lender, frames = lending.Lender(2), [bytes([n]) * (2**16 + 100 * n) for n in range(5)]
    assert lender.lend(b"small") is None
    first, second = (lender.lend(each) for each in frames[3:])
    assert [lending.take(first), lending.take(second)] == frames[3:]
    lending.peek(first)
    assert lending.take(lender.lend(frames[0])) == frames[0]
    with pytest.raises(lending.Lost):
        lending.confirm(first)


def test_slots_grow_however_often():
    lender = lending.Lender(2)
    for n in range(1, 9):
        assert lending.take(lender.lend(frame := bytes([n]) * (n * 2**16))) == frame


def test_what_is_made_from_pixels_that_changed_meanwhile_is_not_used():
    lender, pixels = lending.Lender(1), bytes([7]) * 2**16
    envelope = Envelope(1, 0.0, "sampler", Shot(1, Rect(0, 0, 128, 128), 128, 128, loan=lender.lend(pixels)))
    assert made_from(envelope, lambda view: view.image.bgra.tobytes()) == pixels
    with pytest.raises(lending.Lost):
        made_from(envelope, lambda _: lender.lend(bytes(2**16)))

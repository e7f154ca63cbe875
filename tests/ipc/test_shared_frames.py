import sys

import pytest

from engine.geometry import Rect
from ipc import shared_frames
from ipc.messages.pixels import made_from
from ipc.messages.system import Envelope, Shot

pytestmark = pytest.mark.skipif(sys.platform == "darwin", reason="pixels stay on the bus there")


def test_a_loan_holds_until_its_slot_is_used_again_and_small_ones_are_not_made():
    lender, frames = shared_frames.FrameWriter(2), [bytes([n]) * (2**16 + 100 * n) for n in range(5)]
    assert lender.put_frame(b"small") is None
    first, second = (lender.put_frame(each) for each in frames[3:])
    assert [shared_frames.take(first), shared_frames.take(second)] == frames[3:]
    shared_frames.peek(first)
    assert shared_frames.take(lender.put_frame(frames[0])) == frames[0]
    with pytest.raises(shared_frames.FrameLost):
        shared_frames.confirm(first)


def test_slots_grow_however_often():
    lender = shared_frames.FrameWriter(2)
    for n in range(1, 9):
        assert shared_frames.take(lender.put_frame(frame := bytes([n]) * (n * 2**16))) == frame


def test_what_is_made_from_pixels_that_changed_meanwhile_is_not_used():
    lender, pixels = shared_frames.FrameWriter(1), bytes([7]) * 2**16
    envelope = Envelope(1, 0.0, "sampler", Shot(1, Rect(0, 0, 128, 128), 128, 128, loan=lender.put_frame(pixels)))
    assert made_from(envelope, lambda view: view.image.bgra.tobytes()) == pixels
    with pytest.raises(shared_frames.FrameLost):
        made_from(envelope, lambda _: lender.put_frame(bytes(2**16)))

"""What a completed queue does to an earlier Stop."""

import pytest

from ipc.stop_latch import StopLatch


@pytest.mark.parametrize(
    ("stops_for_queue", "closed"), [([True], False), ([False], True), ([False, True], True), ([True, False], True)]
)
def test_it_opens_the_latch_only_if_no_stop_was_meant_for_an_agent(stops_for_queue, closed):
    latch = StopLatch(":0")
    for for_queue in stops_for_queue:
        latch.close(for_queue=for_queue)
    assert latch.closed
    latch.queue_completed()
    assert latch.closed == closed

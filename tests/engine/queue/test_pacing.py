import pytest

from engine.job.model import Timing
from engine.protocol import events
from engine.protocol.commands import State, WaitEnded
from tests.support.batch_chat import BatchChat


def test_the_first_message_waits_for_its_time_and_says_until_when():
    chat = BatchChat().begin("a", at=5000.0).wait(100)
    assert (chat.state, chat.status.resumes_at, chat.steps()) == (State.COUNTDOWN, 5000, [])
    assert chat.rest().when("paste") == [pytest.approx(5005, abs=5)]


def test_the_gap_runs_from_the_end_of_a_reply_and_not_after_the_last():
    chat = BatchChat().begin("a", "b", timing=Timing(gap_s=90)).rest()
    first, last = chat.when(lambda each: isinstance(each, WaitEnded))
    assert chat.when("paste")[1] - first == pytest.approx(95, abs=5) and chat.now == last


@pytest.mark.parametrize("stops", [False, True])
def test_no_hour_has_more_than_its_messages(stops):
    chat = BatchChat().begin(*"abcde", timing=Timing(per_hour=2))
    if stops:
        chat.until(lambda: chat.status.resumes_at).stop_and_continue()
    sent = chat.rest().when("send")
    assert [later - earlier for earlier, later in zip(sent, sent[2:], strict=False)] == [
        pytest.approx(3615, abs=15)
    ] * 3


def test_skip_ends_the_wait_and_not_the_message():
    chat = BatchChat().begin("a", at=5000.0).wait(100).send(events.Skip()).rest()
    assert chat.received == ["a"] and chat.now < 200


def test_the_time_passes_during_a_pause_but_nothing_goes():
    chat = BatchChat().begin("a", at=500.0).wait(100).send(events.Pause()).wait(1000)
    assert not chat.received and chat.send(events.Resume()).rest().received == ["a"] and chat.now < 1200

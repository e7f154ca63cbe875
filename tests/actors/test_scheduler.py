"""The scheduler's process, beyond the state machine that it runs."""

import pytest

from actors.scheduler import Scheduler
from engine.protocol.commands import Finished
from engine.protocol.events import Done, Refused, Stop
from ipc.messages.system import Envelope
from tests.support.scheduler_world import World
from tests.support.waiting import eventually


class StoppedInSend:
    def __init__(self):
        self.world, self.sent = World().start("one").until("send"), []
        self.scheduler = Scheduler(self, None)
        for envelope in self.world.tape:
            if envelope.sender != "scheduler":
                self.scheduler.on_message(envelope)
        self.tell(Stop())

    def send(self, message):
        self.sent.append(message)

    def tell(self, message):
        self.scheduler.on_message(Envelope(self.world.seq + 1, self.world.now, "ui", message))

    @property
    def finished(self):
        return Finished("stopped") in self.sent


@pytest.mark.parametrize("answer", [Done, Refused])
def test_a_stopped_run_ends_only_once_its_send_is_answered(answer):
    run = StoppedInSend()
    assert not run.finished
    run.tell(answer(run.world.unanswered[0].id))
    assert run.finished


def test_it_ends_without_an_answer_that_never_comes():
    run = StoppedInSend()
    eventually(lambda: run.scheduler.on_tick() and run.finished)

"""Skip, Send again, and Resume after a timeout."""

import pytest

from engine.protocol import events
from engine.protocol.commands import State
from tests.support.scheduler_world import World, job


def test_the_timeout_pauses_and_resume_grants_it_anew():
    world = World().start(timeout_s=30).until(State.PAUSED)
    assert world.now - world.when("send")[0] == pytest.approx(30, abs=1)
    assert world.send(events.Resume()).wait(25).state is State.WAITING_HOLD and world.wait(7).state is State.PAUSED


def test_skip_leaves_the_users_own_pause_in_place():
    world = World().send(events.Start(job("a", "b", "c"))).until(State.WAITING_HOLD).send(events.Pause())
    assert (world.send(events.Skip()).wait(9).state, world.status.index) == (State.PAUSED, 2)


@pytest.mark.parametrize("control", [events.Skip(), events.SendAgain()])
def test_neither_skip_nor_send_again_can_cut_into_a_send(control):
    world = World().start("a").until("paste").send(control)
    assert world.finish().outcome == "completed" and world.steps() == ["copy", "focus", "paste", "send", "park"]

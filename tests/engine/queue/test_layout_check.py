"""The job's `drift` check, in the scheduler."""

from msgspec import structs

from engine.protocol import events
from engine.protocol.commands import Gesture, State
from tests.support.scheduler_world import World, job


class Drifting(World):
    off = 0.0

    def measure(self, probe, name):
        return self.off if probe.measure == "layout" else super().measure(probe, name)


def test_a_passing_change_is_let_go_and_a_lasting_one_holds_back_the_next_message():
    world = Drifting().send(events.Start(structs.replace(job("one", "two"), drift=True))).until(State.WAITING_HOLD)
    world.off = 1.0
    world.until(lambda: world.machine.queue.delivery.drift.strikes == 2).off = 0.0
    assert world.wait(5).state is State.WAITING_HOLD
    world.diff = 1.0
    world.until(lambda: world.status.index == 2).off = 1.0
    assert world.wait(60).status.paused_by == "rule" and {each.index for each in world.of(Gesture)} == {1}
    assert world.send(events.Recheck()).wait(60).status.paused_by == "rule"
    world.send(events.Resume()).until("paste")

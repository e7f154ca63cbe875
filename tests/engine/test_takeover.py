"""Automation and a person never act at once."""

from collections import deque

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import takeover
from engine.protocol import events
from engine.protocol.commands import Gesture, State
from engine.takeover import Acknowledged, Ended, HandBack, Paused, TakeOver
from tests.support.scheduler_world import World


class Bus:
    """The hub's order, the fence, and an input actor that takes its messages when it pleases."""

    def __init__(self):
        self.state, self.seq, self.fence, self.epoch = takeover.State(), 1, 0, 1
        self.inbox, self.epochs, self.acts = deque(), {}, []

    def stamp(self):
        self.seq += 1
        return self.seq

    def on_message(self, event):
        self.state, effect = takeover.step(self.state, event)
        if self.state.controls.holder == "person":
            self.epochs[self.state.controls.client] = self.state.controls.epoch
        if effect == "pause":
            self.pause(ours=True)
        if effect == "recheck":
            self.resume()

    def pause(self, *, ours=False):
        self.fence = self.stamp()
        self.inbox.append(("pause", self.seq))
        self.on_message(Paused(self.seq, ours))

    def stop(self):
        self.fence = self.stamp()
        self.inbox.append(("pause", self.seq))
        self.on_message(Ended())

    def resume(self):
        if self.state.automation_may_start:
            self.epoch = self.stamp()

    def gesture(self):
        self.inbox.append(("automation", self.epoch))

    def tap(self, client):
        if self.state.admits_person(epoch := self.epochs.get(client, 0)):
            self.inbox.append((client, epoch))

    def work(self):
        if self.inbox:
            who, number = self.inbox.popleft()
            if who == "pause":
                self.on_message(Acknowledged(number, self.stamp()))
            elif number > self.fence:
                controls = self.state.controls
                assert (controls.holder, controls.client) == (
                    ("automation", 0) if who == "automation" else ("person", who)
                )
                self.acts.append(who)


MOVES = [Bus.gesture, Bus.resume, Bus.pause, Bus.stop, *[Bus.work] * 5]
for each in (1, 2):
    MOVES += [lambda bus, c=each: bus.on_message(TakeOver(c)), lambda bus, c=each: bus.tap(c)]
    MOVES += [lambda bus, c=each, r=resume: bus.on_message(HandBack(c, r)) for resume in (True, False)]


@settings(max_examples=5 * settings.default.max_examples)
@given(st.lists(st.sampled_from(MOVES), min_size=30, max_size=150))
def test_only_the_holder_ever_acts(moves):
    bus = Bus()
    for move in moves:
        move(bus)
    bus.pause()
    while bus.inbox:
        bus.work()
    assert bus.state.automation_may_start


@pytest.mark.parametrize(("resume", "acts"), [(True, [1, "automation"]), (False, [1])])
def test_each_acts_in_turn_and_only_a_hand_back_resumes(resume, acts):
    bus = Bus()
    bus.gesture()  # It is still on its way.
    for move in (
        lambda: bus.on_message(TakeOver(1)),
        lambda: bus.tap(1),
        lambda: bus.on_message(HandBack(1, resume)),
        bus.gesture,
    ):
        move()
        while bus.inbox:
            bus.work()
    assert bus.acts == acts


def test_a_hand_back_makes_no_gesture_until_the_guard_has_seen_the_window():
    world = World().start("one", "two").until(State.WAITING_HOLD).send(events.Pause(takeover=True))
    sight, made, world.diff = world.sight, len(world.of(Gesture)), 1.0
    world.sight = type(sight)((None,), None)
    assert world.send(events.Recheck()).wait(30).status.paused_by == "guard" and len(world.of(Gesture)) == made
    world.sight = sight
    assert world.finish().outcome == "completed"


def test_a_hand_back_lifts_no_other_pause_and_sends_nothing_that_the_person_may_have_changed():
    def handed_back(world):
        made = len(world.of(Gesture))
        world.send(events.Pause(takeover=True)).send(events.Recheck()).wait(30)
        assert len(world.of(Gesture)) == made
        return world.status.paused_by, str(world.status.reason)

    assert handed_back(World().start("one").until(State.WAITING_HOLD).send(events.Pause())) == ("user", "None")
    assert "waited for over" in handed_back(World().start("one", timeout_s=5).until(State.PAUSED))[1]
    pasted = World().start("one").until("paste")
    assert pasted.turn() and "was in the input box" in handed_back(pasted)[1]

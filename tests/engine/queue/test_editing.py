"""Editing the queue of a live run."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.protocol import events
from engine.protocol.commands import Copy, Gesture, Rejected, Revised, State
from engine.queue.editing import revision
from tests.support.scheduler_world import World, job, queue


def copied(world):
    return [g.action.text for g in world.of(Gesture) if isinstance(g.action, Copy)]


def test_messages_not_yet_sent_can_be_added_edited_and_reordered():
    world = World().start("a", "b", "c").until(State.WAITING_HOLD)
    world.send(events.Add("d")).send(revision(2, queue("bc"), queue(["c", " ", "B"])))
    assert world.status.total == 4 and world.tracker().progress.job.messages == tuple("acBd")
    world.finish()
    assert copied(world) == list("acBd")


@pytest.mark.parametrize(
    ("edit", "reason"),
    [
        (events.Revise(1, ("a",), ("x",), "t"), "already gone out"),
        (events.Revise(2, ("stale",), ("x",), "t"), "Someone else"),
        (events.Revise(9, (), ("x",), "t"), "Someone else"),
        (events.Add(" ", "t"), "no message"),
        (events.Add("\0", "t"), "NUL"),
    ],
)
def test_a_bad_edit_changes_nothing(edit, reason):
    world = World().start("a", "b").until("copy").send(edit)
    assert [(reason in str(each.reason), each.token) for each in world.of(Rejected)] == [(True, "t")]
    assert not world.of(Revised) and world.finish() and copied(world) == ["a", "b"]


def test_the_first_message_can_change_in_the_countdown_but_the_queue_cannot_be_emptied():
    world = World().start("a").send(revision(1, queue("a"), queue(""))).send(revision(1, queue("a"), queue("b")))
    assert "Use Stop" in str(world.of(Rejected)[0].reason) and world.finish() and copied(world) == ["b"]


@given(st.text("abc", max_size=6), st.text("abc", max_size=6))
def test_a_revision_turns_one_list_into_the_other(before, after):
    edit = revision(1, queue(before), queue(after))
    revised = Revised(edit.at, len(edit.old), edit.new).applied_to(job(*before, "end"))
    assert revised.messages == (*after, "end")


def test_after_pause_after_the_next_message_can_be_edited_and_the_last_sent_again():
    world = World().start("a", "b").send(events.PauseAfter())
    world.diff = 1.0
    world.until(State.PAUSED).send(revision(2, queue("b"), queue("B"))).send(events.SendAgain()).send(
        events.Resume()
    ).finish()
    assert copied(world) == ["a", "a", "B"]

"""Going on from where a run ended."""

import pytest

from engine.phrase import BadInput, say
from engine.protocol import events
from engine.protocol.commands import Copy, Finished, Gesture, State
from engine.queue.editing import revision
from tests.support.scheduler_world import World, job, queue


def copied(world):
    return [g.action.text for g in world.of(Gesture) if isinstance(g.action, Copy)]


@pytest.mark.parametrize(
    ("step", "answer", "first", "doubt"),
    [
        ("focus", None, 1, None),
        ("paste", None, 1, "pasted"),
        ("paste", events.Refused, 1, None),
        ("paste", events.Done, 1, "pasted"),
        ("send", None, 1, "sent"),
        ("send", lambda id: events.GestureFailed(id, say("half way")), 1, "sent"),
        ("send", events.Refused, 1, "pasted"),
        ("send", events.Done, 2, None),
    ],
)
def test_the_tracker_knows_what_is_in_doubt_even_from_an_answer_after_stop(step, answer, first, doubt):
    world = World().start().until(step).send(events.Stop())
    if answer:
        world.send(answer(world.unanswered[0].id))
    progress = world.tracker().progress
    assert (progress.first, progress.doubt) == (first, doubt)


@pytest.mark.parametrize(
    ("choice", "texts", "steps"),
    [
        (None, ["b", "c"], ["copy", "focus", "paste", "send"]),
        ("resend", ["b", "c"], ["copy", "focus", "paste", "send"]),
        ("skip", ["c"], ["copy", "focus", "paste", "send"]),
        ("send", ["c"], ["send", "park", "copy", "focus"]),
    ],
)
def test_a_continuation_follows_the_choice(choice, texts, steps):
    world = World().send(events.Start(job("a", "b", "c"), continuation=events.Continuation("t", 2, choice)))
    assert world.state is State.COUNTDOWN and any("cannot tell whether" in line for line in world.log())
    assert world.finish() == Finished("completed") and (copied(world), world.steps()[:4]) == (texts, steps)


def test_skipping_the_last_message_completes_the_run():
    world = World().send(events.Start(job("a"), continuation=events.Continuation("t", 1, "skip")))
    assert world.of(Finished) == [Finished("completed")] and world.tracker().progress.complete


@pytest.mark.parametrize(
    ("filed", "wanted"),
    [("aab", "aabX"), ("aabc", "aabXc"), ("acab", "aabXc"), ("aa", "aaX"), ("aaXb", "aabX")],
)
def test_an_edited_file_goes_on_without_repeating_or_dropping(filed, wanted):
    world = World().start(*"aab").send(events.Add("X"))
    world.diff = 1.0
    world.until(lambda: world.status.index == 3)
    assert world.tracker().queue_for(queue(filed)) == queue(wanted)


def test_a_sent_message_that_was_reworded_is_not_guessed_at():
    with pytest.raises(BadInput, match="Message 1 has changed"):
        World().start("a", "b").until(State.WAITING_HOLD).tracker().queue_for(queue("Ab"))


def test_edits_in_the_run_and_in_the_file_both_stand_and_count_once():
    world = (
        World().start(*"abcd").send(revision(3, queue("c"), queue("C"))).send(events.Add("d")).until(State.WAITING_HOLD)
    )
    assert world.tracker().queue_for(queue("abcde")) == queue("abCdde")
    world.send(events.Stop()).send(
        events.Start(job(*"abCdde"), continuation=events.Continuation("t", 2, None, tuple("abcde")))
    )
    assert world.send(revision(6, queue("e"), queue("E"))).tracker().queue_for(queue("abcde")) == queue("abCddE")


def test_the_other_cells_of_a_row_may_change_or_be_new_since_release_1():
    filed = tuple(each.changed(row=(f"note on {each.text}",)) for each in queue("abc"))
    assert World().start(*"abc").until(State.WAITING_HOLD).tracker().queue_for(filed) == filed


def test_with_only_the_file_edited_its_order_stands():
    assert World().start(*"abc").until(State.WAITING_HOLD).tracker().queue_for(queue("cxab")) == queue("acxb")

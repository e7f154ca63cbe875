"""What became of each message."""

import pytest

from engine.protocol.commands import Interrupted, Retried, Revised, SendDoubted, Troubles
from engine.protocol.events import Continuation, Refused, Start
from engine.queue.outcomes import MessageOutcome, listed
from tests.support.scripted_runs import Script

LIMIT = Interrupted(1, "limit", "Too many requests", again=True)


@pytest.mark.parametrize(
    ("play", "outcome"),
    [
        (lambda run: run, MessageOutcome("unsent")),
        (lambda run: run.press_send(), MessageOutcome("doubtful")),
        (lambda run: run.press_send().tell(Refused(run.tape[-1].message.id)), MessageOutcome("unsent")),
        (lambda run: run.send(), MessageOutcome("sent", True, 1)),
        (lambda run: run.send().passed(), MessageOutcome("answered", True, 1)),
        (lambda run: run.passed(skipped=True), MessageOutcome("skipped")),
        (lambda run: run.send().passed(skipped=True), MessageOutcome("skipped", False, 1)),
        (lambda run: run.send().passed(skipped=True, arrived=True), MessageOutcome("skipped", True, 1)),
        (lambda run: run.send().tell(SendDoubted(1)).passed(), MessageOutcome("doubtful", False, 1)),
        (lambda run: run.send().tell(SendDoubted(1)).passed(skipped=True), MessageOutcome("skipped", False, 1)),
        (
            lambda run: run.send().tell(SendDoubted(1), SendDoubted(1, True)).passed(),
            MessageOutcome("answered", True, 1),
        ),
        (lambda run: run.send().send().tell(SendDoubted(1)), MessageOutcome("doubtful", True, 2)),
        (lambda run: run.send().tell(LIMIT).passed(skipped=True), MessageOutcome("failed", True, 1, LIMIT.text)),
        (lambda run: run.send().tell(LIMIT, Retried(1, "resend")), MessageOutcome("failed", True, 1, LIMIT.text)),
        (lambda run: run.send().tell(LIMIT, Retried(1, "resend")).send().passed(), MessageOutcome("answered", True, 2)),
        (lambda run: run.send().tell(LIMIT, Retried(1, "button")).passed(), MessageOutcome("answered", True, 1)),
        (lambda run: run.send().tell(Interrupted(1, "approval")).passed(), MessageOutcome("answered", True, 1)),
        (lambda run: run.send().passed().tell(Interrupted(1, "alike")), MessageOutcome("doubtful", True, 1)),
        (lambda run: run.passed(skipped=True).tell(Revised(1, 1, ("new",))), MessageOutcome("unsent")),
        (
            lambda run: run.press_send().tell(Start(run.job, continuation=Continuation("t", 1, "skip"))),
            MessageOutcome("skipped", True),
        ),
    ],
)
def test_a_messages_outcome(play, outcome):
    assert play(Script("one", "two")).outcomes.of(1) == outcome


def test_troubles_are_listed_by_kind_and_a_good_run_has_none():
    run = Script(*"abcd").send().passed()
    assert run.outcomes.troubles is None
    run.passed(skipped=True).send().tell(Interrupted(3, "error")).passed().press_send()
    assert (run.outcomes.troubles, run.outcomes.arrived) == (Troubles((2,), (3,), (4,)), 2)
    assert [str(each)[-11:] for each in listed(Troubles(tuple(range(1, 900))))] == ["#11, #12..."]

"""What became of each message, and that the terminal, JSON and notifications say so."""

import io
import json
import sys
import time

import pytest

from actors import desktop
from actors.herald import Herald
from engine.job import Job
from engine.phrase import Phrase
from engine.queue.commands import Doubted, Finished, Interrupted, Retried, Revised, Started, State, Status, Troubles
from engine.queue.events import Continuation, Refused, Start
from engine.queue.outcomes import MessageOutcome, listed
from ipc.board import Board
from tests.support.stories import Script
from ui.terminal.events import JsonEvents
from ui.terminal.progress import Progress
from ui.words import Words

LIMIT = Interrupted(1, "limit", "Too many requests", again=True)
TROUBLED = Finished("completed", troubles=Troubles(skipped=(2, 5), failed=(3,)))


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
        (lambda run: run.send().tell(Doubted(1)).passed(), MessageOutcome("doubtful", False, 1)),
        (lambda run: run.send().tell(Doubted(1)).passed(skipped=True), MessageOutcome("skipped", False, 1)),
        (lambda run: run.send().tell(Doubted(1), Doubted(1, True)).passed(), MessageOutcome("answered", True, 1)),
        (lambda run: run.send().send().tell(Doubted(1)), MessageOutcome("doubtful", True, 2)),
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


def test_a_headline_is_never_a_bare_completed_after_trouble():
    assert Words("en").ending(Finished("completed")) == "Completed"
    assert Words("en").ending(TROUBLED) == "Finished: 1 failed, 2 skipped"
    assert Words("en").ending(TROUBLED, brief=True) == "Finished: 3 to check"
    assert Words("zh").ending(Finished("stopped", troubles=Troubles(doubtful=(1,)))) == "已停止：1 条存疑"


def test_the_terminal_and_the_last_json_event_name_the_messages():
    Progress(Board(), text := io.StringIO()).show(TROUBLED)
    assert text.getvalue() == "Finished: 1 failed, 2 skipped\nFailed: #3\nSkipped: #2, #5\n"
    JsonEvents(lines := io.StringIO()).show(TROUBLED)
    assert json.loads(lines.getvalue()) == {
        "event": "done",
        "outcome": "completed",
        "skipped": [2, 5],
        "failed": [3],
        "doubtful": [],
    }


class Session:
    """The system's notifications."""

    def __init__(self):
        self.shown = []

    def notify(self, title, text):
        self.shown.append((title, text))
        return True

    def keep_awake(self, wanted):
        pass

    def close(self):
        pass


@pytest.fixture
def announced(monkeypatch, tmp_path):
    """Gives the notifications and the `on_event` events that some messages lead to."""

    def announced(*messages):
        session, board, events = Session(), Board("r"), tmp_path / "events"
        monkeypatch.setattr(desktop.current(), "session", lambda: session)
        hook = (sys.executable, "-c", "import sys; open(sys.argv[1], 'a').write(sys.stdin.read())", str(events))
        herald = Herald(board, Words("en").of)
        for message in (Started(Job(("one",), on_event=hook)), *messages):
            board.apply(message)
            herald.hear(message)
        herald.close(lambda: time.sleep(0.01))
        return session.shown, [json.loads(line) for line in events.read_text().splitlines()]

    return announced


def held(kind, resumes_at=None):
    reason = Phrase(f"It is {kind}.")
    return Status(State.PAUSED, 1, 1, paused_by="rule", reason=reason, interruption=kind, resumes_at=resumes_at)


def test_the_last_notification_names_the_messages(announced):
    shown, (done,) = announced(Status(State.IDLE, 5, 5), TROUBLED)
    assert shown == [("holdcue has finished: 1 failed, 2 skipped", "Message 5 of 5\nFailed: #3\nSkipped: #2, #5")]
    assert (done["skipped"], done["failed"]) == ([2, 5], [3])


def test_only_an_error_that_goes_on_by_itself_is_kept_off_the_desktop(announced):
    later = time.time() + 3 * 86_400
    shown, events = announced(held("error", later), held("error"), held("limit", later), held("approval"))
    assert shown == [
        ("holdcue has paused", "It is error."),
        (
            "holdcue has met a usage limit",
            time.strftime("It is limit.\nIt goes on at %Y-%m-%d %H:%M.", time.localtime(later)),
        ),
        ("The chat is waiting for you", "It is approval."),
    ]
    assert [(each["paused_by"], "resumes_at" in each) for each in events] == [
        ("error", True),
        ("error", False),
        ("limit", True),
        ("approval", False),
    ]

"""What the desktop and `on_event` are told."""

import json
import sys
import time

import pytest

from actors import desktop
from actors.supervisor.notifications import Notifier
from engine.job.model import Job
from engine.phrase import Phrase, say
from engine.protocol.commands import Finished, ReplyRead, Started, State, Status, Troubles
from ipc.run_state import RunState
from ui.i18n import Translator

TROUBLED = Finished("completed", troubles=Troubles(skipped=(2, 5), failed=(3,)))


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

    def announced(*messages, **settings):
        session, run_state, events = Session(), RunState("r"), tmp_path / "events"
        monkeypatch.setattr(desktop.current(), "open_session", lambda: session)
        hook = (sys.executable, "-c", "import sys; open(sys.argv[1], 'a').write(sys.stdin.read())", str(events))
        notifier = Notifier(run_state, Translator("en").of)
        for message in (Started(Job(("my prompt",), on_event=hook, **settings)), *messages):
            run_state.apply(message)
            notifier.on_message(message)
        notifier.close(lambda: time.sleep(0.01))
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


@pytest.mark.parametrize(
    ("notify_text", "body"),
    [(False, 'It says "…".\nMessage 1 of 1'), (True, 'It says "my prompt is bad".\nMessage 1 of 1\nmy prompt')],
)
def test_a_service_gets_no_text_unless_that_is_asked_for_and_never_a_reply(announced, inbox, notify_text, body):
    paused = Status(State.PAUSED, 1, 1, paused_by="rule", reason=say('It says "{text}".', text="my prompt is bad"))
    announced(paused, ReplyRead(1, "a reply"), TROUBLED, notify=(inbox.url,), notify_text=notify_text)
    first, last = inbox.received
    assert (first["title"], first["message"].replace("\r", "")) == ("holdcue has paused", body)
    assert (last["type"], "Skipped: #2, #5" in last["message"]) == ("warning", True)

"""Telling someone when a run ends or needs them: a desktop notification, and the job's `notify` and `on_event`.

It is a thread of the supervisor, so it can speak of any actor's death and holds nothing up.
"""

import json
import queue
import subprocess
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass

from actors import desktop
from engine.files.text import reason_of
from engine.job.model import Job
from engine.loop.messages import LoopStatus
from engine.phrase import Phrase, say
from engine.protocol.base import BusMessage
from engine.protocol.commands import Finished, ReplyRead, Status
from engine.queue.outcomes import counted, listed
from ipc.json_fields import reply_json, troubles_json, why_paused
from ipc.logging import log, logger
from ipc.notify import sender
from ipc.run_state import RunState
from ipc.time_format import moment

COMMAND_LIMIT_S = 30.0
REPEAT_AFTER_S = 60.0
"""A window that keeps coming and going is announced once in this time."""
_REPEAT_WAIT_AFTER_S = 1800.0
"""And a loop that keeps waiting for its model, once in this."""
_NO_JOB = Job()
_MOST_WAITING = 100
_PROMPT_CHARS = 300
_KINDS: dict[str, sender.Kind] = {"completed": "success", "stopped": "info", "failed": "failure", "paused": "warning"}


@dataclass(frozen=True)
class _Notification:
    title: Phrase | None
    """None if the desktop is not to show it."""
    lines: tuple[Phrase, ...]
    event: dict[str, object]
    job: Job
    prompt: str


class Notifier:
    def __init__(self, run_state: RunState, wording: Callable[[Phrase], str], job: Job | None = _NO_JOB) -> None:
        """`job` is for a run that has none of its own. With None, nobody is told of anything."""
        self._run_state, self._wording, self._job = run_state, wording, job
        self._waiting: queue.SimpleQueue[_Notification | None] = queue.SimpleQueue()
        self._thread: threading.Thread | None = None
        self._reason: Phrase | None = None
        self._timed = False
        """The present pause ends by itself."""
        self._told: tuple[Phrase | None, float] = (None, 0.0)

    def on_message(self, message: BusMessage) -> None:
        match message:
            case LoopStatus(outcome=None, reason=reason) if reason != self._reason:
                self._reason, (last, at) = reason, self._told
                kind = Phrase(message.cause)
                if reason and not (
                    message.resumes_at and last == kind and time.monotonic() - at < _REPEAT_WAIT_AFTER_S
                ):
                    self._told = (kind, time.monotonic())
                    self._tell_of_pause(message, reason)
            case Status(reason=reason) if (reason, bool(message.resumes_at)) != (self._reason, self._timed):
                self._reason, self._timed, (last, at) = reason, bool(message.resumes_at), self._told
                repeated = message.paused_by == "guard" and reason == last and time.monotonic() - at < REPEAT_AFTER_S
                if reason and not repeated and self._waiting.qsize() < _MOST_WAITING:
                    self._told = (reason, time.monotonic())
                    self._tell_of_pause(message, reason)
            case ReplyRead() if (started := self._run_state.started) and started.job.on_event:
                self._tell(None, None, **reply_json(message))
            case Finished(outcome, reason) | LoopStatus(outcome=outcome, reason=reason) if outcome:
                title = {
                    "completed": say("holdcue has finished"),
                    "stopped": say("holdcue was stopped"),
                    "failed": say("holdcue has failed"),
                }[outcome]
                troubles = message.troubles if isinstance(message, Finished) else None
                if troubles:
                    counts = self._wording(say(", ")).join(map(self._wording, counted(troubles)))
                    title = say("{outcome}: {counts}", outcome=self._wording(title), counts=counts)
                self._tell(title, reason, *listed(troubles), event="done", outcome=outcome, **troubles_json(troubles))

    def close(self, meanwhile: Callable[[], None]) -> None:
        """Returns once all has been told, or one command's time is up."""
        self._waiting.put(None)
        deadline = time.monotonic() + COMMAND_LIMIT_S + 2
        while self._thread and self._thread.is_alive() and time.monotonic() < deadline:
            meanwhile()

    def _tell_of_pause(self, status: Status | LoopStatus, reason: Phrase) -> None:
        until = [say("It goes on at {time}.", time=moment(when)) for when in [status.resumes_at] if when]
        self._tell(_pause_title(status), reason, *until, event="paused", **why_paused(status))

    def _tell(self, title: Phrase | None, reason: Phrase | None, *more: Phrase, **details: object) -> None:
        if self._job is None:
            return
        run_state, status = self._run_state, self._run_state.status
        event = details | {"run": run_state.run, "index": details.get("index", status.index), "total": status.total}
        event |= {"reason": str(reason)} if reason else {}
        text = reason or say("Message {index} of {total}", index=status.index, total=status.total)
        if loop := run_state.loop:
            text, event = (
                reason or say("Cycle {cycle}", cycle=loop.cycle),
                event | {"index": loop.cycle, "total": loop.last_cycle},
            )
        job = run_state.started.job if run_state.started else self._job
        prompt = "".join(run_state.messages[status.index - 1 : status.index]) if job.notify_text else ""
        self._waiting.put(_Notification(title, (text, *more), event, job, prompt[:_PROMPT_CHARS]))
        if self._thread is None:
            self._thread = threading.Thread(target=self._work, daemon=True)
            self._thread.start()

    def _work(self) -> None:
        session = desktop.current().open_session()
        while notification := self._waiting.get():
            text = "\n".join(map(self._wording, notification.lines))
            if notification.title and not session.notify(self._wording(notification.title), text):
                logger.debug("This desktop took no notification")
            # Side by side, so that a slow one costs the other nothing.
            pushing = threading.Thread(target=self._push, args=(notification,), daemon=True)
            pushing.start()
            if notification.job.on_event:
                _run(notification.job.on_event, notification.event)
            pushing.join()
        session.close()

    def _push(self, notification: _Notification) -> None:
        job, event = notification.job, notification.event
        if not job.notify or event["event"] == "reply":
            return
        where = say("Message {index} of {total}", index=str(event["index"]), total=str(event["total"]))
        where = say("Cycle {cycle}", cycle=str(event["index"])) if self._run_state.loop else where
        said = [each if job.notify_text else each.without_text() for each in notification.lines]
        lines = dict.fromkeys((*map(self._wording, (*said, where)), notification.prompt))
        title = self._wording(notification.title or say("holdcue has met an error, and will try again"))
        kind = _KINDS[str(event.get("outcome", "paused"))] if notification.title else "info"
        if kind == "success" and event.keys() & {"skipped", "failed", "doubtful"}:
            kind = "warning"
        for trouble in filter(
            None, sender.send(job.notify, sender.Notification(title, "\n".join(lines).strip(), kind))
        ):
            log(trouble, "warning")


def _pause_title(status: Status | LoopStatus) -> Phrase | None:
    match status.cause:
        case "error" if status.resumes_at:  # Nobody need be disturbed for it.
            return None
        case "limit":
            return say("holdcue has met a usage limit")
        case "approval":
            return say("The chat is waiting for you")
    return say("holdcue has paused")


def _run(command: tuple[str, ...], event: dict[str, object]) -> None:
    line, quiet = f"{json.dumps(event)}\n".encode(), subprocess.DEVNULL
    try:
        subprocess.run(command, input=line, stdout=quiet, stderr=quiet, timeout=COMMAND_LIMIT_S, check=True)
    except subprocess.CalledProcessError as error:
        log(say("on_event failed: {reason}.", reason=f"exit code {error.returncode}"), "warning")
    except subprocess.TimeoutExpired:
        log(say("on_event failed: {reason}.", reason=f"it was ended after {COMMAND_LIMIT_S:g} s"), "warning")
    except (OSError, ValueError) as error:
        log(say("on_event failed: {reason}.", reason=f"{command[0]}: {reason_of(error)}"), "warning")

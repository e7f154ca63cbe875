"""One turn of a loop at the user's own agent: a queue of one prompt, whose reply is read.

The queue's trace says how far the turn has got, so one that is taken up again is continued and never sent twice.
"""

import os
import re
import sys
import textwrap
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

import msgspec
from msgspec import structs

from actors.agent.turn_process import serve
from actors.agent.worker.repository import Repository, local_git
from engine.files import jobs
from engine.job.model import Job
from engine.locating.matching import letters
from engine.phrase import BadInput, Problem, say
from engine.protocol.commands import Finished, Rejected, ReplyRead, State, Status
from engine.protocol.events import Choice, Resume, Start
from engine.queue.progress import ProgressTracker
from ipc import discovery
from ipc.bus.client import Client
from ipc.bus.ui_client import UiClient
from ipc.job_checks import check_job
from ipc.messages.system import Quit
from ipc.trace import store
from tools.exit_codes import Exit
from tools.run.job import processes_for, unfinished
from tools.run.launch import launch
from tools.run.progress import await_ready

Emit = Callable[..., None]
_FENCED = "\n\nPut the whole of it in one code block."
"""Or an app would draw the form as headings and lists, and its text could not be read back."""
_CLOSING = "(This is the end of prompt {}.)"


def job_for(file: Path, prompt: str = "-") -> Job:
    """Only the file's target and its settings count. Raises BadInput."""
    job = jobs.load(file, prompt=prompt).job
    if job.target is None or not job.rule.checks_chat:
        reason = say('A loop needs a job with a [target], and rule = "auto" under [hold].')
        raise BadInput(reason).about(file)
    job = structs.replace(job, keep_replies=True, replies_file="", start_at="", columns=(), drift=False)
    check_job(job, about=file)
    return job


def take_turn(task: dict[str, Any], emit: Emit) -> None:
    turn, file = task["turn"], Path(task["job"])
    origin = store.origin_of(Path(task["project"]), task["name"])
    os.environ[discovery.FOR_A_LOOP] = "1"
    try:
        if not ((found := store.run_of(origin, "")) and found[1].progress.begun):
            start: Start | None = Start(job_for(file, _prompt(task, emit)), origin=origin, raises_window=True)
        else:
            start = _continued(file, origin, *found)
        if start and _deliver(start, task, emit) is Exit.STOPPED:
            return emit("faltered", last=True, turn=turn, cause="stopped", detail="")
        found = store.run_of(origin, "")
    except Problem as problem:
        return emit("faltered", last=True, turn=turn, cause="lasting", detail=str(problem))
    if not (found and found[1].progress.complete):
        return emit("faltered", last=True, turn=turn, cause="dead", detail="The queue on its target broke off.")
    if (text := reply_of(found[1].replies.get(1), task["name"])) is not None:
        return emit("replied", last=True, turn=turn, text=text)
    report = "Its reply could not be read, so go by the diff and the check." * (task["role"] == "executor")
    return emit("replied", last=True, turn=turn, text=report, unread=True)


def reply_of(read: ReplyRead | None, name: str) -> str | None:
    """None unless it surely answers this turn. A partial reading may hold earlier turns, and so an old verdict."""
    if read is None or read.reading == "unread":
        return None
    *before, text = re.split(r"\W*".join(letters(_CLOSING.format(name))) + r"[.)]*", read.text, flags=re.IGNORECASE)
    if not before:
        return text if read.reading == "whole" else None
    return textwrap.dedent(re.sub(r"\A\s*[•●⏺✦] ", "  ", text).strip("\n"))


def _prompt(task: dict[str, Any], emit: Emit) -> str:
    """A command's output or a diff may hold anything."""
    evidence = Repository(local_git(task["project"]), task["secrets"]).evidence(task, emit)
    text = f"{task['system']}\n\n{evidence}{task['text']}{_FENCED}" if task["system"] else task["text"]
    return re.sub(r"[\0-\x08\x0b-\x1f\x7f]", "", f"{text}\n\n{_CLOSING.format(task['name'])}")


def _continued(file: Path, origin: str, trace: Path, tracker: ProgressTracker) -> Start | None:
    """None if nothing is left to do. In doubt, it is never sent again: a lost prompt only costs a cycle."""
    if tracker.progress.complete:
        return None
    job = job_for(file, tracker.progress.job.messages[0])
    offer = unfinished(job, trace, tracker, file)
    assert offer.progress
    choice: Choice = "send" if offer.progress.doubt == "pasted" else "skip"
    continuation = offer.progress.continuation(offer.trace, choice, job)
    return Start(offer.progress.job, None, origin, continuation, raises_window=True)


def _deliver(start: Start, task: dict[str, Any], emit: Emit) -> Exit:
    turn = task["turn"]

    def drive(bus: UiClient) -> None:
        await_ready(bus)
        threading.Thread(target=_obey, args=(bus.run_state.run,), daemon=True).start()
        bus.send(start)
        emit("requested", turn=turn)
        told: dict[str, object] = {}
        for envelope in bus.follow(patient=True):
            match envelope.message:
                case Rejected(reason=reason, token="") if not bus.run_state.started:
                    raise BadInput(reason)
                case Status() as status if (held := _held(status)) != told:
                    emit("target_held", turn=turn, **(told := held))
                case Finished():
                    return

    return launch(task["hotkey"], None, drive, starts=True, processes=processes_for([start.job]), notified=None)


def _held(status: Status) -> dict[str, object]:
    if status.state is not State.PAUSED:
        return {}
    reason = msgspec.to_builtins(status.reason or say("Paused by the user."))
    return {"reason": reason, "cause": status.cause or "user", "resumes_at": status.resumes_at}


def _obey(run: str) -> None:
    """Each line from the loop is a Resume."""
    with Client(discovery.find_run(run)) as bus:
        while os.read(sys.stdin.fileno(), 4096):
            bus.send(Resume())
        bus.send(Quit())


if __name__ == "__main__":
    serve(take_turn)

"""`holdcue run`: starting a job, or going on from where its last run got to."""

import sys
from dataclasses import dataclass
from pathlib import Path

from msgspec import structs

from actors.supervisor.recorder import TraceOptions
from engine.files.jobs import is_job_file
from engine.job.model import Job
from engine.phrase import BadInput, say
from engine.protocol.commands import Finished, Troubles
from engine.protocol.events import Choice, Continuation, Start
from engine.queue.outcomes import listed
from ipc.messages.system import Unfinished
from ipc.trace import store
from ipc.trace.writer import check_replaceable
from tools.exit_codes import Exit, tell
from tools.run.launch import launch
from tools.run.progress import follow
from ui.panel.options import PanelOptions
from ui.terminal.events import JsonEvents


@dataclass(frozen=True)
class RunOptions:
    file: Path
    panel: bool
    json: bool
    go_on: bool
    doubt: Choice | None
    hotkey: str
    traces: TraceOptions


def run_job(job: Job, asked: RunOptions) -> Exit:
    if job.target is None and not asked.panel:
        raise BadInput(say("It has no [target]. Add one, or leave out --no-panel to mark it.")).about(asked.file)
    if asked.traces.copy:
        check_replaceable(asked.traces.copy)
    origin = store.origin_of(asked.file)
    start: Start | None = Start(job, origin=origin) if job.target else None
    offer, troubles = _unfinished(job, origin, asked.file) if asked.go_on else (None, None)
    if not asked.go_on:
        _mention_earlier_run(origin)
    if offer and (progress := offer.progress):
        if progress.complete:
            tell("The last run of this job reached its end, so there is nothing to continue.")
            for trouble in listed(troubles):
                tell(trouble)
            if asked.json:
                JsonEvents(sys.stdout).show(Finished("completed", troubles=troubles))
            return Exit.DONE
        undecided = progress.question is not None and asked.doubt is None
        if undecided and not asked.panel:
            advice = say(
                "{doubt} Look at the chat, then add --doubt skip (it went out), --doubt send (it is in the box) "
                "or --doubt resend (neither).",
                doubt=str(progress.question),
            )
            raise BadInput(advice)
        continuation = Continuation(offer.trace, progress.first, asked.doubt if progress.doubt else None, job.messages)
        start = Start(progress.job, None, origin, continuation) if start and not undecided else None
    options = PanelOptions(
        job,
        start is not None,
        origin=origin,
        offer=None if start else offer,
        prompts_only=not offer and not is_job_file(asked.file),
    )
    return launch(
        asked.hotkey,
        options if asked.panel else None,
        lambda bus: follow(bus, start, json=asked.json, stay=asked.panel),
        asked.traces,
        starts=start is not None,
    )


def _mention_earlier_run(origin: str) -> None:
    if found := store.latest_unfinished(origin):
        first = found[1].progress.first
        tell(f"note: Its last run stopped at message {first}. This one starts from 1; --continue would not.")


def _unfinished(job: Job, origin: str, file: Path) -> tuple[Unfinished, Troubles | None]:
    """Where the job's last run got to, under the job as its file now has it."""
    try:
        found = store.run_of(origin, store.content_of(job))
        if found is None:
            raise BadInput(say("No earlier run of it was found. Leave out --continue to start from the beginning."))
        path, tracker = found
        messages = tracker.queue_for(job.messages)
    except BadInput as problem:
        raise problem.about(file) from None
    earlier = tracker.progress.job
    target = job.target or earlier.target
    unchanged = bool(target and tracker.first_marks and target.points == tracker.first_marks.points)
    if target and earlier.target and target.points == earlier.target.points:
        target = structs.replace(target, window=earlier.target.window or target.window)
    elif unchanged:  # The user has marked it again since, and the file does not know.
        target = earlier.target
    # A prompt file has no settings of its own, so those made in the panel hold.
    job = structs.replace(job if job.target else earlier, messages=messages, target=target)
    job = structs.replace(
        job, looks=earlier.looks or job.looks, window_looks=earlier.window_looks if unchanged else None
    )
    progress = structs.replace(tracker.progress, job=job)
    return Unfinished(path.stem, progress, tracker.outcomes.arrived), tracker.outcomes.troubles

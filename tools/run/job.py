"""`holdcue run`: starting jobs, or going on from where their last run got to."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from msgspec import structs

from actors.process_table import FOR_PANES, HOTKEY, ProcessSet
from actors.supervisor.recorder import TraceOptions
from engine.files.jobs import is_job_file
from engine.job.model import Job
from engine.phrase import BadInput, say
from engine.protocol.commands import Finished
from engine.protocol.events import Choice, Start
from engine.queue.outcomes import listed
from engine.queue.progress import ProgressTracker
from ipc.bus.routes import Role
from ipc.discovery import pane_place
from ipc.job_checks import check_job
from ipc.messages.system import Unfinished
from ipc.trace import store
from ipc.trace.writer import check_replaceable
from tools.exit_codes import Exit, tell
from tools.run.launch import has_desktop, launch
from tools.run.progress import PlannedJob, follow
from ui.panel.options import PanelOptions
from ui.terminal.events import JsonEvents


@dataclass(frozen=True)
class RunOptions:
    panel: bool
    json: bool
    go_on: bool
    doubt: Choice | None
    hotkey: str
    traces: TraceOptions
    pane: str = ""
    """The tmux pane that the command line names, with its socket."""


def run_jobs(jobs: Sequence[tuple[Path, Job]], asked: RunOptions) -> Exit:
    """All are checked before the first starts."""
    several, processes = len(jobs) > 1, processes_for([job for _, job in jobs])
    asked = replace(asked, panel=asked.panel and (processes is None or processes.has(Role.HOTKEY)))
    if asked.traces.copy:
        check_replaceable(asked.traces.copy)
    for file, job in jobs:
        if job.target is None and (several or not asked.panel):
            raise BadInput(say("It has no [target]. Add one, or run it alone with the panel to mark it.")).about(file)
    first, offer = _where_to_continue(jobs, asked) if asked.go_on else (0, None)
    if first == len(jobs):
        return Exit.DONE
    (file, job), planned = jobs[first], []
    for number, (later_file, later) in enumerate(jobs[first:], first + 1):
        start = _start_of(
            later_file, later, offer if number == first + 1 else None, asked, may_ask=asked.panel and not several
        )
        if start:
            planned.append(PlannedJob(structs.replace(start, raises_window=several), number, len(jobs), later_file))
    options = PanelOptions(
        job,
        bool(planned),
        origin=store.origin_of(file, asked.pane),
        offer=None if planned else offer,
        prompts_only=not offer and not is_job_file(file) and not job.pane,
        for_panes=processes is not None,
    )
    return launch(
        asked.hotkey,
        options if asked.panel else None,
        lambda bus: follow(bus, *planned, json=asked.json, stay=asked.panel),
        asked.traces,
        starts=bool(planned),
        processes=processes,
    )


def processes_for(jobs: Sequence[Job]) -> ProcessSet | None:
    """None if they need the display. Raises BadInput for a pane that cannot be had."""
    if not any(job.pane for job in jobs):
        return None
    from actors.tmux import server

    places = [pane_place(server.find_pane(job.target)) for job in jobs if job.target and job.pane]
    return ProcessSet(places[0], (*FOR_PANES, *[HOTKEY] * has_desktop())) if len(places) == len(jobs) else None


def _start_of(file: Path, job: Job, offer: Unfinished | None, asked: RunOptions, *, may_ask: bool) -> Start | None:
    """None if the panel has to ask something first."""
    origin = store.origin_of(file, asked.pane)
    if not (offer and (progress := offer.progress)):
        check_job(job, about=file)
        _mention_earlier_run(origin)
        return Start(job, origin=origin) if job.target else None
    check_job(progress.job, progress.first, about=file)
    undecided = progress.question is not None and asked.doubt is None
    if undecided and not may_ask:
        advice = say(
            "{doubt} Look at the chat, then add --doubt skip (it went out), --doubt send (it is in the box) "
            "or --doubt resend (neither).",
            doubt=str(progress.question),
        )
        raise BadInput(advice)
    continuation = progress.continuation(offer.trace, asked.doubt, job)
    return Start(progress.job, None, origin, continuation) if job.target and not undecided else None


def _where_to_continue(jobs: Sequence[tuple[Path, Job]], asked: RunOptions) -> tuple[int, Unfinished | None]:
    """The place of the first job that has not reached its end. A run from before that of the job above is stale."""
    ended, troubles = 0.0, []
    for place, (file, job) in enumerate(jobs):
        found = store.run_of(store.origin_of(file, asked.pane), store.content_of(job))
        if place and (found is None or found[0].stat().st_mtime < ended):
            return place, None
        if found is None:
            advice = say("No earlier run of it was found. Leave out --continue to start from the beginning.")
            raise BadInput(advice).about(file)
        offer, ended = unfinished(job, *found, file), found[0].stat().st_mtime
        if offer.progress and not offer.progress.complete:
            return place, offer
        troubles.append(found[1].outcomes.troubles)
    tell("The last run of this job reached its end, so there is nothing to continue.")
    for each in troubles:
        for trouble in listed(each):
            tell(trouble)
        if asked.json:
            JsonEvents(sys.stdout).show(Finished("completed", troubles=each))
    return len(jobs), None


def _mention_earlier_run(origin: str) -> None:
    if found := store.latest_unfinished(origin):
        first = found[1].progress.first
        tell(f"note: Its last run stopped at message {first}. This one starts from 1; --continue would not.")


def unfinished(job: Job, path: Path, tracker: ProgressTracker, file: Path) -> Unfinished:
    """Where the job's last run got to, under the job as its file now has it."""
    try:
        queue = tracker.queue_for(job.queue)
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
    job = structs.replace(job if job.target else earlier, target=target).with_queue(queue)
    job = structs.replace(
        job, looks=earlier.looks or job.looks, window_looks=earlier.window_looks if unchanged else None
    )
    progress = structs.replace(tracker.progress, job=job)
    return Unfinished(path.stem, progress, tracker.outcomes.arrived)

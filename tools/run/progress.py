"""The drivers that a launching command gives its supervisor: what it shows in its own terminal."""

import sys
from collections import deque
from dataclasses import dataclass
from pathlib import Path

from engine.phrase import BadInput
from engine.protocol.commands import Finished, Rejected, Started
from engine.protocol.events import Start, Stop
from ipc.bus.ui_client import UiClient
from ipc.messages.system import Quit
from ui.terminal.events import JsonEvents
from ui.terminal.progress import Progress


@dataclass(frozen=True)
class PlannedJob:
    start: Start
    number: int = 1
    total: int = 1
    file: Path = Path()


def await_ready(bus: UiClient) -> None:
    if bus.run_state.ready is None:
        bus.until(lambda _: bus.run_state.ready, patient=True)


def follow(bus: UiClient, *jobs: PlannedJob, json: bool, stay: bool) -> None:
    """Start each job when the last has completed, and show what happens to them or to a loop.

    With `stay`, go on after the end.
    """
    events, waiting = JsonEvents(sys.stdout) if json else None, deque(jobs)
    if waiting and bus.run_state.ready is None:
        bus.until(lambda _: bus.run_state.ready or bus.run_state.finished, patient=True)
    if waiting and bus.run_state.finished and events:  # It was called off.
        events.show(bus.run_state.finished)
    with Progress(bus.run_state, sys.stderr, "Ctrl-C stops.") as progress:

        def start_next() -> bool:
            job = waiting.popleft()
            bus.send(job.start)
            if job.total > 1:
                progress.print(f"Job {job.number} of {job.total}: {job.file}")
                if events:
                    events.show_job(job.number, job.total, job.file)
            return True

        is_starting = bool(waiting) and bus.run_state.finished is None and start_next()
        progress.show(bus.run_state.snapshot())  # What was logged while it started
        for envelope in bus.follow(patient=True):
            progress.show(message := envelope.message)
            if events:
                events.show(message)
            match message:
                case Rejected(reason=reason, token="") if is_starting:
                    raise BadInput(reason)
                case Started():
                    is_starting = False
                case Finished("completed") if waiting:
                    is_starting = start_next()
                case Finished() | Stop():
                    is_starting = False
                    waiting.clear()
            if (ended := bus.run_state.loop or bus.run_state.finished) and ended.outcome and not (stay or is_starting):
                stay = True
                bus.send(Quit())  # And go on showing the log, which may yet say that on_event failed.


def stand_by(bus: UiClient) -> None:
    """Say nothing. The panel is the whole interface."""
    for _ in bus.follow(patient=True):
        pass

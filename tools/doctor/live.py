"""`doctor --live`: a real run, through the real actors, into a window of our own on each monitor."""

import os
import tempfile
from collections.abc import Callable, Iterator

import numpy as np

from actors import desktop
from engine.diagnostics import Finding
from engine.geometry import Monitor, Point, Rect
from engine.job.model import Hold, Job, Timing
from engine.job.target import Identity, Target
from engine.phrase import Phrase, Problem, say
from engine.pixels.measures import extent
from engine.protocol.commands import Finished, Rejected, State, Status
from engine.protocol.events import Start, Stop
from ipc import discovery
from ipc.bus.ui_client import UiClient, new_id
from ipc.messages.pixels import view_of
from ipc.messages.system import Screenshot, Shot
from tools.doctor import practice_window
from tools.doctor.practice_client import PracticeWindow
from tools.run import progress
from tools.run.launch import launch

MESSAGE = "holdcue 自检\nline two"
_OPEN_LIMIT_S = 30.0
_CAPTURE_TRIES = 10
_COLOUR_SLACK = 60
"""A display's colour profile changes what a capture reads."""


def prove(hotkey: str, report: Callable[[Finding], None]) -> None:
    proved: list[Monitor] = []

    def drive(bus: UiClient) -> None:
        progress.await_ready(bus)
        assert bus.run_state.screens
        for number, monitor in enumerate(bus.run_state.screens.monitors, 1):
            for finding in _try_monitor(bus, monitor, number):
                report(finding)
            if bus.run_state.finished and bus.run_state.finished.outcome == "stopped":
                return
        proved.extend(bus.run_state.screens.monitors)

    # The real folder's lock keeps us off a live run's mouse, and a scratch folder keeps these runs out of the traces.
    try:
        with discovery.claim_display(desktop.current().display_name()), tempfile.TemporaryDirectory() as scratch:
            os.environ["HOLDCUE_HOME"] = scratch
            launch(hotkey, None, drive)
    except Problem as problem:
        report(Finding("live", "failed", problem.phrase))
    else:
        if not proved:
            report(Finding("live", "failed", say("It did not get through every monitor.")))


def _try_monitor(bus: UiClient, monitor: Monitor, number: int) -> Iterator[Finding]:
    middle = monitor.work_area.centre
    with PracticeWindow(Point(middle.x - practice_window.WIDTH // 2, middle.y - practice_window.HEIGHT // 2)) as window:
        if not window.wait(lambda: window.shown, _OPEN_LIMIT_S):
            yield Finding(f"window {number}", "failed", say("The test window did not open. See the gl check."))
            return
        marker = window.at(practice_window.MARKER)
        seen = next((marker for _ in range(_CAPTURE_TRIES) if _find_marker(bus, window) == marker), None)
        if seen is None:
            found = _find_marker(bus, window) or "nowhere"
            reason = say(
                "The marker at {place} was seen at {found}. Check the permissions, and that nothing covers it.",
                place=str(marker),
                found=str(found),
            )
            yield Finding(f"capture {number}", "failed", reason)
            return  # Nothing is clicked unless the window was seen.
        yield Finding(f"capture {number}", "ok", say("The marker was seen at {place}", place=str(marker)))
        # Not the same spot in each window. A new one may open under the pointer, and GLFW drops a repeated position.
        box = window.at(practice_window.BOX)
        at = Point(box.centre.x + number, box.centre.y)
        target = Target(None, at, marker.centre, window=Identity(title="holdcue doctor"))
        hold = Hold("auto", hold_s=0.4, timeout_s=20)
        trouble = _run(bus, Job((MESSAGE,), target, Timing(0, 0.1), hold, interruptions=False))  # It has no transcript.
        aimed, landed = (
            " and ".join(map(str, points)) or "nothing" for points in (target.points, dict.fromkeys(window.clicks))
        )
        clicks = say("Clicks aimed at {aimed} landed on {landed}", aimed=aimed, landed=landed)
        yield Finding(f"clicks {number}", "ok" if aimed == landed else "failed", clicks)
        if window.text.replace("\r\n", "\n") == MESSAGE:
            yield Finding(f"paste {number}", "ok", say("Two lines with Chinese arrived unchanged"))
        else:
            yield Finding(f"paste {number}", "failed", say("The paste arrived as {text}", text=repr(window.text[:60])))
        if trouble:
            yield Finding(f"run {number}", "failed", trouble)


def _find_marker(bus: UiClient, window: PracticeWindow) -> Rect | None:
    bus.send(Screenshot(new_id()))
    view = view_of(bus.until(lambda message: isinstance(message, Shot))).part(window.place)
    near, part = view.bounds, view.in_points().bgra[..., 2::-1].astype(np.int16)
    box = extent(np.abs(part - practice_window.MARKER_RGB).max(axis=2) < _COLOUR_SLACK)
    if box is None:
        bus.wait(0.1)  # It may still be fading in.
        return None
    return Rect(near.x + box.x, near.y + box.y, box.width, box.height)


def _run(bus: UiClient, job: Job) -> Phrase | None:
    """Returns why it did not complete."""
    bus.send(Start(job))
    trouble = None
    for envelope in bus.follow():
        match envelope.message:
            case Status(state=State.PAUSED, reason=reason):
                trouble = reason
                bus.send(Stop())
            case Rejected(_, reason):
                return reason
            case Finished(outcome, reason):
                return trouble or reason or (None if outcome == "completed" else say("It was stopped."))
    return say("holdcue has closed.")

"""`doctor --live`: real runs, through the real actors, into windows of our own."""

import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterator

from actors import desktop
from engine.diagnostics import Finding
from engine.geometry import Monitor, Point, Rect
from engine.job.model import Hold, Job, Timing
from engine.job.target import Identity, Target
from engine.phrase import BadInput, Phrase, Problem, say
from engine.pixels.marker import find_marker
from engine.protocol.commands import Finished, Rejected, State, Status
from engine.protocol.events import Start, Stop
from ipc import discovery
from ipc.bus.routes import Role
from ipc.bus.ui_client import UiClient
from ipc.messages.system import Log
from tools.demo.browser import find_browser, open_page
from tools.demo.chat import PracticeChat
from tools.demo.locate import wait_for_chat
from tools.doctor import practice_window
from tools.doctor.practice_client import PracticeWindow
from tools.run import progress
from tools.run.launch import launch
from tools.run.screenshot import take_screenshot

MESSAGE = "holdcue 自检\nline two"
PROMPTS = ("Is this the first prompt?\n这是第一条吗？", "And is this the second one?")
_OPEN_LIMIT_S = 30.0
_PRESS_LIMIT_S = 10
_CAPTURE_TRIES = 10


def prove(hotkey: str, report: Callable[[Finding], None], *, asks_for_press: bool) -> list[Log]:
    """Returns the runs' log."""
    log: list[Log] = []
    got_through = False

    def drive(bus: UiClient) -> None:
        nonlocal got_through
        try:
            progress.await_ready(bus)
            assert bus.run_state.screens
            monitors = enumerate(bus.run_state.screens.monitors, 1)
            trials = [*(_try_monitor(bus, monitor, number) for number, monitor in monitors), _try_chat(bus)]
            for trial in (*trials, *[_try_hotkey(bus)] * asks_for_press):
                for finding in trial:
                    report(finding)
                if bus.run_state.finished and bus.run_state.finished.outcome == "stopped":
                    return
            got_through = True
        finally:
            log.extend(bus.run_state.log)

    # The real folder's lock keeps us off a live run's mouse, and a scratch folder keeps these runs out of the traces.
    home = os.environ.get("HOLDCUE_HOME", "")
    try:
        with discovery.claim_display(desktop.current().display_name()), tempfile.TemporaryDirectory() as scratch:
            os.environ["HOLDCUE_HOME"] = scratch
            launch(hotkey, None, drive)
    except Problem as problem:
        report(Finding("live", "failed", problem.phrase))
    else:
        if not got_through:
            report(Finding("live", "failed", say("It was stopped before the last check.")))
    finally:
        os.environ["HOLDCUE_HOME"] = home
    return log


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
    view = take_screenshot(bus)
    if (found := find_marker(view.part(window.place), practice_window.MARKER_RGB) if view else None) is None:
        bus.wait(0.1)  # It may still be fading in.
    return found


def _try_chat(bus: UiClient) -> Iterator[Finding]:
    """The main job as a user runs it: a real browser, one point, and the replies read."""
    try:
        browser = find_browser(os.environ.get("HOLDCUE_BROWSER"))
    except BadInput:
        yield Finding("chat", "warning", say("Not tried, as it needs Chrome, Edge or Chromium."))
        return
    with PracticeChat() as chat, open_page(browser, chat.url()):
        target = Target(input=wait_for_chat(bus, chat).input)
        trouble = _run(bus, Job(PROMPTS, target, Timing(0.5), Hold("auto", hold_s=1, timeout_s=30), keep_replies=True))
    if not trouble and tuple(chat.received) != PROMPTS:
        trouble = say("The page received {count} prompts, and not those that were queued.", count=len(chat.received))
    if trouble:
        yield Finding("chat", "failed", trouble)
        return
    yield Finding("chat", "ok", say("Two prompts were read back and sent once each, and their replies were awaited"))
    readings = [each.reading for each in bus.run_state.replies]
    if readings == ["whole"] * len(PROMPTS):
        yield Finding("replies", "ok", say("Both were copied whole"))
    else:
        yield Finding("replies", "warning", say("They were not copied whole: {found}.", found=", ".join(readings)))


def _try_hotkey(bus: UiClient) -> Iterator[Finding]:
    assert bus.run_state.ready
    keys, deadline = bus.run_state.ready.stop_keys, time.monotonic() + _PRESS_LIMIT_S
    print(f"\nNow press {keys} within {_PRESS_LIMIT_S} s, to test the stop hotkey.\n", file=sys.stderr, flush=True)
    while (left := deadline - time.monotonic()) > 0:
        envelope = bus.receive(left)
        if envelope and isinstance(envelope.message, Stop) and envelope.sender == Role.HOTKEY:
            yield Finding("hotkey", "ok", say("{keys} was heard", keys=keys))
            return
    advice = say("{keys} was not heard. If you pressed it, choose other keys with --hotkey.", keys=keys)
    yield Finding("hotkey", "warning", advice)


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

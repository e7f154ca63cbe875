"""The scheduler: a state and an event in, a state and commands out.

Its rules:

- Time is data. `step` is told when the event happened, and `wake_at` says when it next needs a Tick.
- At most one gesture, one request to the sampler and one reading are unanswered.
- A gesture is asked for again only after Refused, so nothing happens twice.
- Done counts even while paused, since the gesture has happened. A frame that arrives then does not.
- An answer whose id is not the awaited one is late, and is dropped.
- Only a pause made by the guard lifts itself.
"""

import math
from dataclasses import dataclass, field, replace

from engine.geometry import Monitor, on_desktop
from engine.message import BusMessage, Outcome
from engine.phrase import BadInput, Phrase, say
from engine.queue import drift, editing, events, guarding, lookout, starting, steering
from engine.queue.announcing import announce
from engine.queue.calibration import Calibration
from engine.queue.commands import Capture, Finished, Gesture, Recommendation, State, Status
from engine.queue.kinds import Act, Locate, Watch
from engine.queue.rules import at_needed_stage, stage_of
from engine.queue.run import Run, Stage
from engine.queue.sending import regain_focus
from engine.queue.turn import Turn

CAPTURE_RETRIES = 3
CAPTURE_TIMEOUT_S = 3.0
RETRY_AFTER_S = 0.2


@dataclass(frozen=True)
class Request:
    """What the sampler has been asked and has not answered."""

    id: int
    deadline: float
    for_calibration: bool = False
    for_drift: bool = False


@dataclass(frozen=True)
class Machine:
    monitors: tuple[Monitor, ...] = ()
    run: Run | None = None
    calibration: Calibration | None = None
    request: Request | None = None
    failures: int = 0
    """Captures that have failed in a row."""
    status: Status = field(default_factory=Status)
    """As last announced."""


def step(machine: Machine, event: BusMessage, seq: int, now: float) -> tuple[Machine, list[BusMessage]]:
    if isinstance(event, events.Screens):
        machine = replace(machine, monitors=event.monitors)
    turn = Turn(seq, now, machine.monitors)
    machine = _advance(_announce(_move_on(_react(machine, event, turn), turn), turn), turn)
    if machine.run and machine.run.job.rules:
        machine = replace(machine, run=lookout.read(machine.run, turn))
    return machine, turn.commands


def wake_at(machine: Machine) -> float | None:
    """When the machine next has something to do, if no event comes first."""
    due, reading = _due(machine), lookout.wake_at(machine.run) if machine.run else math.inf
    return due if reading == math.inf else min(reading, math.inf if due is None else due)


def _due(machine: Machine) -> float | None:
    if machine.request:
        return machine.request.deadline
    times = [machine.calibration.due] if machine.calibration else []
    if (run := machine.run) and not run.gesture and (run.halt is None or run.halt.by == "guard"):
        times.append(run.halt.next_look if run.halt else run.due + run.paused_for)
    return min(times, default=None)


def _react(machine: Machine, event: BusMessage, turn: Turn) -> Machine:
    run, request = machine.run, machine.request
    match event:
        case events.Start():
            return _start(machine, event, turn)
        case events.Calibrate():
            return _calibrate(machine, event, turn)
        case events.Add() | events.Revise():
            return replace(machine, run=editing.edit(run, event, turn))
        case events.Stop():
            return _finish(machine, "stopped", None, turn)
        case events.Abort(reason):
            return _finish(machine, "failed", reason, turn)
        case events.PauseAfter() if run:
            return replace(machine, run=steering.steer(run, event, turn))
        case events.Pause() | events.Resume() | events.Recheck() | events.Skip() | events.SendAgain() if run:
            if (steered := steering.steer(run, event, turn)) is not run:
                return replace(machine, run=steered, calibration=None, request=None)
        case events.Skip() | events.SendAgain():
            turn.reject(say("Nothing is running."), event.token)
        case events.Screens() if run and (changed := guarding.screens_changed(run, turn)):
            return replace(machine, run=guarding.hold(run, changed, turn.now), calibration=None, request=None)
        case events.SetThreshold(threshold) if run:
            return replace(machine, run=replace(run, job=run.job.with_hold(threshold=threshold)))
        case events.Done(id) | events.Refused(id) | events.GestureFailed(id) if (
            run and run.gesture and run.gesture[0] == id
        ):
            return _gesture_answered(machine, run, event, turn)
        case events.CaptureFailed(id, reason) if request and request.id == id:
            return _capture_failed(machine, request, reason, turn)
        case events.Obstructed(id, reason) if run and request and request.id == id:
            return replace(machine, run=guarding.hold(run, reason, turn.now), calibration=None, request=None)
        case events.Score(id) | events.Scene(id) if request and request.id == id:
            return _sampler_answered(replace(machine, request=None, failures=0), request, event, turn)
        case events.Tick() if request and turn.now >= request.deadline:
            return _capture_failed(machine, request, "the sampler did not answer", turn)
        case _ if run and run.lookout.asked:
            return _locator_answered(machine, run, run.lookout.asked[0], event, turn)
    return machine


def _locator_answered(machine: Machine, run: Run, awaited: int, event: BusMessage, turn: Turn) -> Machine:
    match event:
        case events.Reading(id) if id == awaited:
            after = lookout.heard(run, event, turn)
            # A sample still on its way belongs to the wait that a firing has just ended.
            fired = after.stage is not run.stage or after.halt != run.halt or after.waiting_since != run.waiting_since
            return replace(machine, run=after, calibration=None, request=None) if fired else replace(machine, run=after)
        case events.Obstructed(id, reason) if id == awaited:
            return replace(machine, run=guarding.hold(run, reason, turn.now), calibration=None, request=None)
        case events.Failed(id, _, reason) if id in (0, awaited):
            pass
        case events.Tick() if turn.now >= lookout.wake_at(run):
            reason = say("The locator did not answer.")
        case _:
            return machine
    if run.lookout.failures >= CAPTURE_RETRIES:
        return _finish(machine, "failed", reason, turn)
    turn.note(reason, "warning")
    return replace(machine, run=lookout.failed(run, turn))


def _start(machine: Machine, start: events.Start, turn: Turn) -> Machine:
    try:
        if machine.run:
            raise BadInput(say("A run is already under way. Stop it first."))
        return Machine(machine.monitors, starting.begin(start, turn), status=machine.status)
    except BadInput as problem:
        turn.reject(problem.phrase)
        return machine


def _calibrate(machine: Machine, asked: events.Calibrate, turn: Turn) -> Machine:
    roi = machine.run.target.roi if machine.run else asked.roi
    if machine.calibration or machine.status.state not in (State.IDLE, State.WAITING_HOLD):
        turn.reject(say("Calibrate works when idle, or once the cool-down has ended."))
    elif roi is None or not roi.area or not on_desktop(roi, machine.monitors):
        turn.reject(say("Mark the target first."))
    else:
        return replace(machine, calibration=Calibration(roi, asked.frames, due=turn.now))
    return machine


def _finish(machine: Machine, outcome: Outcome, reason: Phrase | None, turn: Turn) -> Machine:
    if reason:
        turn.note(reason, "error")
    ended = _announce(Machine(machine.monitors, status=machine.status), turn)
    if machine.run:
        turn.emit(Finished(outcome, reason))
    return ended


def _gesture_answered(machine: Machine, run: Run, answer: BusMessage, turn: Turn) -> Machine:
    stage = stage_of(run)
    assert isinstance(stage, Act) and run.gesture
    epoch, run = run.gesture[1], replace(run, gesture=None)
    match answer:
        case events.GestureFailed(_, reason):
            return _finish(machine, "failed", reason, turn)
        case events.Refused():
            run = guarding.refused(run, answer, turn)
        case events.Done():
            run = stage.done(replace(run, focus_epoch=epoch) if stage.step == "focus" else run, turn)
    return replace(machine, run=run)


def _sampler_answered(machine: Machine, request: Request, answer: BusMessage, turn: Turn) -> Machine:
    run = machine.run
    match answer, stage_of(run) if run else None:
        case events.Score(_, values), _ if request.for_calibration and machine.calibration:
            result = machine.calibration.scored(values, turn)
            if isinstance(result, Recommendation):
                turn.emit(result)
                return replace(machine, calibration=None, run=run and replace(run, recommended=result.threshold))
            return replace(machine, calibration=result)
        case events.Score() as score, _ if request.for_drift and run:
            run = drift.scored(run, score, turn)
        case events.Scene() as scene, _ if run and run.halt:
            run = guarding.recheck(run, scene, turn)
        case events.Score() as score, Watch() as watch if run:
            run = steering.timed(lookout.vet(watch.scored(run, score, turn), turn), turn)
        case events.Scene() as scene, Locate() as locate if run:
            run = locate.found(run, scene, turn)
    return replace(machine, run=run)


def _move_on(machine: Machine, turn: Turn) -> Machine:
    """Bring the run to a stage that has something to do, or to its end."""
    run = machine.run
    if run is None or run.gesture:
        return machine
    if run.stage is Stage.PASSED:
        if machine.calibration:
            turn.note(say("Calibration was dropped, because the wait ended."), "warning")
        machine, run = replace(machine, calibration=None), steering.next_message(run, turn)
    if run.index > len(run.job.messages):
        return _finish(machine, "completed", None, turn)
    return replace(machine, run=at_needed_stage(run if run.paused else regain_focus(run, turn.now)))


def _capture_failed(machine: Machine, request: Request, reason: str, turn: Turn) -> Machine:
    failures = machine.failures + 1
    if failures > CAPTURE_RETRIES:
        gave_up = say("The screen could not be captured in {tries} tries: {reason}.", tries=failures, reason=reason)
        return _finish(machine, "failed", gave_up, turn)
    turn.note(say("A capture failed and will be tried again: {reason}", reason=reason), "warning")
    machine = replace(machine, request=None, failures=failures)
    if request.for_calibration and machine.calibration:
        return replace(machine, calibration=replace(machine.calibration, due=turn.now + RETRY_AFTER_S))
    run = machine.run
    return replace(machine, run=run.go(run.stage, turn.now, after=RETRY_AFTER_S)) if run and not run.paused else machine


def _advance(machine: Machine, turn: Turn) -> Machine:
    """Ask for whatever is due."""
    due = _due(machine)
    if machine.request or due is None or due > turn.now:
        return machine
    deadline = turn.now + CAPTURE_TIMEOUT_S
    if machine.calibration and machine.calibration.due == due:
        turn.emit(Capture(turn.seq, machine.calibration.probe))
        return replace(machine, request=Request(turn.seq, deadline, for_calibration=True))
    run = machine.run
    assert run
    guarded = run.guarded is not None
    if not run.paused and (probe := drift.probe(run, turn)):
        turn.emit(Capture(turn.seq, probe, guarded))
        return replace(machine, request=Request(turn.seq, deadline, for_drift=True))
    match None if run.paused else stage_of(run):
        case Act() as act:
            step = "rule" if run.interjection and act.step in ("paste", "send") else act.step
            turn.emit(Gesture(turn.seq, run.epoch, run.index, step, act.action(run, turn), guarded))
            return replace(machine, run=replace(run, gesture=(turn.seq, run.epoch)))
        case Watch() as watch:
            turn.emit(Capture(turn.seq, watch.probe(run, turn), guarded))
        case _:
            turn.emit(guarding.survey(run, turn))
    return replace(machine, request=Request(turn.seq, deadline))


def _announce(machine: Machine, turn: Turn) -> Machine:
    return replace(machine, status=announce(machine.status, machine.run, machine.calibration is not None, turn))

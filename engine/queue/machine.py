"""The scheduler: an event in, commands out. It drives the run's coroutine, which `delivery.py` has.

Its rules:

- Time is data. `step` is told when the event happened, and `wake_at` says when it next needs a Tick.
- At most one gesture, one request to the sampler and one reading are unanswered.
- A gesture is asked for again only after Refused, so nothing happens twice.
- Done counts even while paused, since the gesture has happened. A frame that arrives then does not.
- An answer whose id is not the awaited one is late, and is dropped.
- Time in which no event came, long after one was due, was not watched and does not count.
- Only a pause made by the guard lifts itself. An alarm only shows as a pause, and ends with its cause.
"""

import math
from dataclasses import dataclass, field, replace

from msgspec import structs

from engine.geometry import Monitor, on_desktop
from engine.phrase import BadInput, Phrase, say
from engine.protocol import events
from engine.protocol.base import BusMessage, Outcome
from engine.protocol.commands import Capture, Finished, Recommendation, State, Status
from engine.protocol.panes import PaneInfo, PaneQuery
from engine.queue import editing
from engine.queue.calibration import Calibration
from engine.queue.message_queue import MessageQueue
from engine.queue.requests import Act, FindText, Locate, LookAtPane, Measure, ReadTail, Sleep
from engine.queue.run import Run
from engine.queue.status import announce
from engine.queue.step_context import StepContext

CAPTURE_RETRIES = 3
CAPTURE_TIMEOUT_S = 3.0
PANE_TIMEOUT_S = 10.0
"""More, since the tmux actor may be starting, or attaching again."""
READ_TIMEOUT_S = 30.0
RETRY_AFTER_S = 0.2
LATE_S = 1.5


@dataclass(frozen=True)
class SamplerRequest:
    id: int
    deadline: float
    for_calibration: bool = False
    for_reading: bool = False


@dataclass
class Machine:
    monitors: tuple[Monitor, ...] = ()
    queue: MessageQueue | None = None
    calibration: Calibration | None = None
    request: SamplerRequest | None = None
    failures: int = 0
    """Captures that have failed in a row."""
    status: Status = field(default_factory=Status)
    """As last announced."""

    @property
    def run(self) -> Run | None:
        return self.queue.run if self.queue else None

    def drop_requests(self) -> None:
        self.calibration = self.request = None


def step(machine: Machine, event: BusMessage, seq: int, now: float) -> tuple[Machine, list[BusMessage]]:
    """The machine is changed in place."""
    if isinstance(event, events.Screens):
        machine.monitors = event.monitors
    context = StepContext(seq, now, machine.monitors)
    if machine.run:
        _leave_out_missed_time(machine, machine.run, now)
        machine.run.context = context
    _react(machine, event, context)
    _catch_up(machine, context)
    machine.status = announce(machine.status, machine.queue, machine.calibration is not None, context)
    _ask(machine, context)
    if machine.queue:
        machine.queue.delivery.screen_rules.read()
    return machine, context.commands


def wake_at(machine: Machine) -> float | None:
    """When the machine next has something to do, if no event comes first."""
    due = min(_due(machine), machine.queue.delivery.screen_rules.wake_at() if machine.queue else math.inf)
    return None if due == math.inf else due


def _leave_out_missed_time(machine: Machine, run: Run, now: float) -> None:
    if (
        not run.pause_state
        and run.job.rule.checks_chat
        and (late := now - max(_due(machine), run.context.now)) > LATE_S
    ):
        run.missed(now - run.context.now if machine.request else late)
        machine.drop_requests()


def _due(machine: Machine) -> float:
    if machine.request:
        return machine.request.deadline
    due = machine.calibration.due if machine.calibration else math.inf
    if (run := machine.run) and not run.gesture:
        return min(due, run.pause_state.next_look if run.pause_state else run.wall_time(run.due))
    return due


def _react(machine: Machine, event: BusMessage, context: StepContext) -> None:
    request = machine.request
    match event:
        case events.Start():
            _start(machine, event, context)
        case events.Calibrate():
            _calibrate(machine, event, context)
        case events.Stop():
            _finish(machine, "stopped", None, context)
        case events.Abort(reason):
            _finish(machine, "failed", reason, context)
        case events.CaptureFailed(id, reason) if request and request.id == id:
            _capture_failed(machine, request, reason, context)
        case events.Obstructed(id, reason) if request and request.for_calibration and request.id == id:
            _capture_failed(machine, request, str(reason).rstrip("."), context)
        case events.Reading(id, tail=tail) if request and request.for_reading and request.id == id and machine.run:
            machine.request, machine.failures = None, 0
            machine.run.answer(event if isinstance(machine.run.awaited, FindText) else tail)
        case events.Failed(reason=reason) if request and request.for_reading and event.answers(request.id):
            _reading_failed(machine, reason, context)
        case events.Tick() if request and request.for_reading and context.now >= request.deadline:
            _reading_failed(machine, say("The process that reads text did not answer."), context)
        case events.Score(id) | events.WindowInfo(id) | PaneInfo(id) if request and request.for_reading:
            pass
        case events.Score(id) | events.WindowInfo(id) | PaneInfo(id) if request and request.id == id:
            machine.request, machine.failures = None, 0
            _sampler_answered(machine, request, event, context)
        case events.Tick() if request and context.now >= request.deadline:
            _capture_failed(machine, request, "the capture process did not answer", context)
        case _ if machine.queue:
            _react_in_run(machine, machine.queue, event, context)
        case events.Add() | events.Revise():
            context.reject(say("Nothing is running, so there is no queue to change."), event.token)
        case events.Skip() | events.SendAgain():
            context.reject(say("Nothing is running."), event.token)


def _react_in_run(machine: Machine, queue: MessageQueue, event: BusMessage, context: StepContext) -> None:
    run, reading = queue.run, queue.delivery.screen_rules.asked
    awaited = (machine.request and machine.request.id, reading and reading[0])
    match event:
        case events.Add() | events.Revise():
            try:
                editing.edit(run, event, queue.editable)
            except BadInput as problem:
                context.reject(problem.phrase, event.token)
        case events.PauseAfter(on):
            queue.pause_after = on
        case (
            events.Pause() | events.Resume() | events.Recheck() | events.Skip() | events.SendAgain() | events.Retarget()
        ):
            if queue.steer(event):
                machine.drop_requests()
        case events.Screens() if changed := queue.guard.screens_changed():
            queue.guard.hold(changed)
            machine.drop_requests()
        case events.SetThreshold(threshold):
            run.job = run.job.with_hold(threshold=threshold)
        case events.Done(id) | events.Refused(id) | events.GestureFailed(id) if run.gesture and run.gesture[0] == id:
            _gesture_answered(machine, queue, event, context)
        case events.Obstructed(id, reason) if id in awaited:
            queue.guard.obstructed(reason)
            machine.drop_requests()
        case _ if reading:
            _locator_answered(machine, queue, reading[0], event, context)


def _locator_answered(
    machine: Machine, queue: MessageQueue, awaited: int, event: BusMessage, context: StepContext
) -> None:
    screen_rules = queue.delivery.screen_rules
    match event:
        case events.Reading(id) if id == awaited:
            if screen_rules.on_message(event):  # A sample still on its way belongs to the wait that this has ended.
                machine.drop_requests()
            return
        case events.Failed(reason=reason) if event.answers(awaited):
            pass
        case events.Tick() if context.now >= screen_rules.wake_at():
            reason = say("The process that reads text did not answer.")
        case _:
            return
    if screen_rules.failures >= CAPTURE_RETRIES:
        _finish(machine, "failed", reason, context)
    else:
        context.note(reason, "warning")
        screen_rules.failed()


def _reading_failed(machine: Machine, reason: Phrase, context: StepContext) -> None:
    """To go on unread might drain the queue into an error, or answer an approval."""
    assert machine.run
    machine.request, machine.failures = None, machine.failures + 1
    context.note(reason, "warning")
    machine.run.due = machine.run.clock + RETRY_AFTER_S
    if machine.failures > CAPTURE_RETRIES:
        machine.failures = 0
        machine.run.pause(
            say(
                "The window's text cannot be read: {reason} Resume tries again. "
                "To run without, put interruptions = false in the job.",
                reason=str(reason),
            )
        )


def _start(machine: Machine, start: events.Start, context: StepContext) -> None:
    try:
        if machine.queue:
            raise BadInput(say("A run is already under way. Stop it first."))
        machine.queue, machine.failures = MessageQueue(start, context), 0
        machine.drop_requests()
    except BadInput as problem:
        context.reject(problem.phrase)


def _calibrate(machine: Machine, asked: events.Calibrate, context: StepContext) -> None:
    roi = machine.run.marks.roi if machine.run else asked.roi
    if machine.calibration or machine.status.state not in (State.IDLE, State.WAITING_HOLD):
        context.reject(say("Calibrate works when idle, or once the cool-down has ended."))
    elif roi is None or not roi.area or not on_desktop(roi, machine.monitors):
        context.reject(say("Mark the target first."))
    else:
        machine.calibration = Calibration(roi, asked.frames, due=context.now)


def _finish(machine: Machine, outcome: Outcome, reason: Phrase | None, context: StepContext) -> None:
    if reason:
        context.note(reason, "error")
    run, machine.queue, machine.failures = machine.run, None, 0
    machine.drop_requests()
    machine.status = announce(machine.status, None, False, context)
    if run:
        run.close()
        context.emit(Finished(outcome, reason))


def _gesture_answered(machine: Machine, queue: MessageQueue, answer: BusMessage, context: StepContext) -> None:
    run = queue.run
    assert isinstance(run.awaited, Act) and run.gesture
    epoch, run.gesture = run.gesture[1], None
    match answer:
        case events.GestureFailed(_, reason):
            _finish(machine, "failed", reason, context)
        case events.Refused(unfocused=True) if run.awaited.step == "raise":  # The guard says what is in the way.
            run.answer(events.Done(answer.id))
        case events.Refused(person=person) if person:
            queue.person.is_in_the_way(run.awaited.step, typing=person == "typing")
        case events.Refused():
            queue.guard.refused(answer)
        case events.Done():
            queue.person.has_made_way()
            if run.awaited.step == "focus":
                run.focus_epoch = epoch
            elif run.awaited.step in ("paste", "send", "rule"):
                queue.guard.refocused = False
            run.answer(answer)


def _sampler_answered(machine: Machine, request: SamplerRequest, answer: BusMessage, context: StepContext) -> None:
    queue = machine.queue
    match answer:
        case events.Score(_, values) if request.for_calibration and machine.calibration:
            result = machine.calibration.scored(values, context)
            machine.calibration = result if isinstance(result, Calibration) else None
            if isinstance(result, Recommendation):
                context.emit(result)
                if queue:
                    queue.run.recommended = result.threshold
        case _ if queue is None or request.for_calibration:
            pass
        case events.WindowInfo() | PaneInfo() if queue and queue.run.pause_state:
            if queue.guard.recheck(answer):
                queue.resume()
        case _ if queue and isinstance(answer, events.Score) == isinstance(queue.run.awaited, Measure):
            queue.run.answer(answer)


def _catch_up(machine: Machine, context: StepContext) -> None:
    if (queue := machine.queue) is None:
        return
    if queue.catch_up() and machine.calibration:
        context.note(say("Calibration was dropped, because the wait ended."), "warning")
        machine.calibration = None
    if queue.completed:
        _finish(machine, "completed", None, context)


def _capture_failed(machine: Machine, request: SamplerRequest, reason: str, context: StepContext) -> None:
    machine.request, machine.failures = None, machine.failures + 1
    if machine.failures > CAPTURE_RETRIES:
        tries = machine.failures
        gave_up = say("The screen could not be captured in {tries} tries: {reason}.", tries=tries, reason=reason)
        return _finish(machine, "failed", gave_up, context)
    context.note(say("A capture failed and will be tried again: {reason}", reason=reason), "warning")
    if request.for_calibration and machine.calibration:
        machine.calibration = replace(machine.calibration, due=context.now + RETRY_AFTER_S)
    elif (run := machine.run) and not run.pause_state:
        run.due = run.clock + RETRY_AFTER_S
    return None


def _ask(machine: Machine, context: StepContext) -> None:
    """Ask for whatever is due."""
    if machine.request or (due := _due(machine)) > context.now:
        return
    request = SamplerRequest(context.seq, context.now + CAPTURE_TIMEOUT_S)
    if machine.calibration and machine.calibration.due == due:
        context.emit(Capture(context.seq, machine.calibration.probe))
        machine.request = replace(request, for_calibration=True)
        return
    assert machine.queue
    run, guard = machine.queue.run, machine.queue.guard
    match None if run.pause_state else run.awaited:
        case Act(gesture_step, action):
            guarded = guard.adopted is not None
            context.emit(guard.gesture_type(context.seq, run.epoch, run.index, gesture_step, action, guarded))
            run.gesture = (context.seq, run.epoch)
        case Measure(probe):
            # A request may have waited through a pause in which the window moved.
            probe = guard.followed(probe)
            context.emit(Capture(context.seq, probe, guard.adopted is not None))
            machine.request = request
        case ReadTail() | FindText() as asked:
            texts = (asked.text,) if isinstance(asked, FindText) else ()
            query = structs.replace(asked.query, at=guard.input) if isinstance(asked, ReadTail) else None
            window = guard.window.id if guard.window else 0
            guarded = guard.adopted is not None
            context.emit(guard.read_type(context.seq, guard.area, texts, window, guarded=guarded, tail=query))
            machine.request = SamplerRequest(context.seq, context.now + READ_TIMEOUT_S, for_reading=True)
        case awaited if not isinstance(awaited, Sleep):
            survey = (
                structs.replace(awaited.query, id=context.seq)
                if isinstance(awaited, LookAtPane)
                else guard.survey(context.seq, listing=isinstance(awaited, Locate) and awaited.listing)
            )
            context.emit(survey)
            slack = survey.within_s + PANE_TIMEOUT_S if isinstance(survey, PaneQuery) else 0.0
            machine.request = replace(request, deadline=request.deadline + slack)

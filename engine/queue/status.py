"""The status that UIs see."""

from msgspec import structs

from engine.phrase import say
from engine.protocol.commands import State, Status
from engine.queue.message_queue import MessageQueue
from engine.queue.run import PauseState
from engine.queue.step_context import StepContext


def announce(before: Status, queue: MessageQueue | None, calibrating: bool, context: StepContext) -> Status:
    """Emit the status if it has changed."""
    ended = Status(State.IDLE, before.index, before.total, threshold=before.threshold)
    status = structs.replace(_status(queue) if queue else ended, calibrating=calibrating)
    if status != before:
        context.emit(status)
    if status.state != before.state:
        context.note(say("State: {state}", state=status.state.value))
    if status.reason and status.reason != before.reason:
        context.note(status.reason, "warning")
    return status


def _status(queue: MessageQueue) -> Status:
    run, watch = queue.run, queue.delivery.wait_loop.watch
    pause_state, state = run.pause_state, run.state
    if watching := pause_state is None or pause_state.silent:
        alarm = run.interruption_pause.reason if run.interruption_pause else run.alarm
        pause_state = PauseState(0, "rule", alarm) if alarm else None
    interruption_pause = run.interruption_pause if watching else None
    left = 0.0 if queue.countdown_ends is None else queue.countdown_ends - run.clock
    if pause_state:
        state, left = (
            (State.PAUSED, left)
            if pause_state.lifts_at is None
            else (State.COUNTDOWN, pause_state.lifts_at - run.context.now)
        )
    return Status(
        state=state,
        index=run.index,
        total=len(run.job.messages),
        countdown_s=round(max(left, 0.0), 1),
        hold_hits=watch.hits if watch else 0,
        threshold=run.threshold,
        threshold_source="typed" if run.job.hold.threshold else "calibrated" if run.recommended else "default",
        editable=queue.editable,
        paused_by=pause_state.by if pause_state and state is State.PAUSED else None,
        reason=pause_state.reason if pause_state and state is State.PAUSED else None,
        alarm=watching and pause_state is not None,
        interruption=interruption_pause.kind if interruption_pause else None,
        resumes_at=interruption_pause.until
        if interruption_pause
        else None
        if pause_state
        else queue.delivery.pacing.until,
        pause_after=queue.pause_after,
        window=queue.guard.title,
        box=queue.guard.box,
        area=queue.guard.area if queue.guard.follows and queue.guard.window else None,
        terminal=queue.guard.kind == "terminal",
    )

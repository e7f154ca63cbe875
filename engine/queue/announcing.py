"""The status that UIs see."""

from msgspec import structs

from engine.phrase import say
from engine.queue.commands import State, Status
from engine.queue.message_queue import MessageQueue
from engine.queue.run import Halt
from engine.queue.turn import Turn


def announce(before: Status, queue: MessageQueue | None, calibrating: bool, turn: Turn) -> Status:
    """Emit the status if it has changed."""
    ended = Status(State.IDLE, before.index, before.total, threshold=before.threshold)
    status = structs.replace(_status(queue) if queue else ended, calibrating=calibrating)
    if status != before:
        turn.emit(status)
    if status.state != before.state:
        turn.note(say("State: {state}", state=status.state.value))
    if status.reason and status.reason != before.reason:
        turn.note(status.reason, "warning")
    return status


def _status(queue: MessageQueue) -> Status:
    run, watch = queue.run, queue.delivery.waiter.watch
    halt, state = run.halt, run.state
    if watching := halt is None or halt.silent:
        alarm = run.holdup.reason if run.holdup else run.alarm
        halt = Halt(0, "rule", alarm) if alarm else None
    holdup = run.holdup if watching else None
    left = 0.0 if queue.countdown_ends is None else queue.countdown_ends - run.clock
    if halt:
        state, left = (State.PAUSED, left) if halt.lifts_at is None else (State.COUNTDOWN, halt.lifts_at - run.turn.now)
    return Status(
        state=state,
        index=run.index,
        total=len(run.job.messages),
        countdown_s=round(max(left, 0.0), 1),
        hold_hits=watch.hits if watch else 0,
        threshold=run.threshold,
        threshold_source="typed" if run.job.hold.threshold else "calibrated" if run.recommended else "default",
        editable=queue.editable,
        paused_by=halt.by if halt and state is State.PAUSED else None,
        reason=halt.reason if halt and state is State.PAUSED else None,
        alarm=watching and halt is not None,
        interruption=holdup.kind if holdup else None,
        resumes_at=holdup.until if holdup else None,
        pause_after=queue.pause_after,
        window=queue.guard.window.title if queue.guard.window else "",
        box=queue.guard.box,
        area=queue.guard.area if queue.guard.follows and queue.guard.window else None,
        terminal=queue.guard.kind == "terminal",
    )

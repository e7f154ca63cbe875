"""The tools with which an agent feeds a queue, and hears how it goes. They need no display."""

from engine.errors import Code, Failure
from engine.phrase import BadInput, Problem, say
from engine.queue.reply_rows import reply_rows
from engine.toolkit.parsing import parse
from engine.toolkit.requests import QueueAddRequest, QueueRepliesRequest, QueueRequest
from ipc import discovery
from ipc.trace import store
from ipc.trace.reader import Trace
from tools.run import control
from tools.run.live_commands import status_fields

_MOST_CHARS = 100_000
"""Of the replies in one answer."""


def call(tool: str, document: object) -> dict[str, object]:
    try:
        if tool == "queue_replies":
            return _replies(parse(document, QueueRepliesRequest))
        request = parse(document, QueueAddRequest if tool == "queue_add" else QueueRequest)
        with control.joined(request.run or _only_queue()) as bus:
            if isinstance(request, QueueAddRequest):
                control.add(bus, request.text)
        return status_fields(bus.run_state)
    except Failure:
        raise
    except Problem as problem:
        raise Failure(
            Code.INVALID_REQUEST if isinstance(problem, BadInput) else Code.UNAVAILABLE, problem.phrase
        ) from None


def _only_queue() -> str | None:
    """The holdcue that serves the other tools is live too, and has none."""
    runs = [each.run for each in discovery.runs_in_reach()]
    queues = [run for run in runs if _has_queue(run)] if len(runs) > 1 else runs
    return queues[0] if len(queues) == 1 else None


def _has_queue(run: str) -> bool:
    with control.joined(run) as bus:
        return bus.run_state.started is not None


def _replies(request: QueueRepliesRequest) -> dict[str, object]:
    """From the trace, so also of a run that has ended."""
    if (path := store.latest_of(request.run)) is None:
        raise Problem(say("No run has been recorded yet."))
    with Trace(path) as trace:
        tracker = trace.tracker()
    rows, room = [each for each in reply_rows(tracker) if each.index > request.after], _MOST_CHARS
    given: list[dict[str, object]] = []
    for row in rows:
        if (room := room - len(row.prompt[:200] + row.reply)) < 0 and given:
            break
        reading = "partial" if len(row.reply) > _MOST_CHARS else row.reading
        texts = {"prompt": row.prompt[:200], "reply": row.reply[:_MOST_CHARS]}
        given.append({"index": row.index, **texts, "outcome": row.outcome, "reading": reading})
    return {"replies": given, "more": len(given) < len(rows), "keeps_replies": tracker.progress.job.keeps_replies}

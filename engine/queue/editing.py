"""Changing the messages that a run has not yet reached."""

from collections.abc import Sequence

from engine.job.model import sendable
from engine.phrase import BadInput, say
from engine.protocol.commands import Revised
from engine.protocol.events import Add, Revise
from engine.queue.run import Run


def revision(first: int, before: Sequence[str], after: Sequence[str], token: str = "") -> Revise:
    """The smallest edit that turns one list into the other. `first` is the number of their first message."""
    start, end, shorter = 0, 0, min(len(before), len(after))
    while start < shorter and before[start] == after[start]:
        start += 1
    while end < shorter - start and before[-1 - end] == after[-1 - end]:
        end += 1
    return Revise(
        first + start, tuple(before[start : len(before) - end]), tuple(after[start : len(after) - end]), token
    )


def edit(run: Run, asked: Add | Revise, editable: int) -> None:
    """Raises BadInput, having changed nothing."""
    revised = _checked(run.job.messages, asked, editable)
    job = revised.applied_to(run.job)
    if len(sendable(job.messages)) < run.index:
        raise BadInput(say("That would leave nothing to send. Use Stop instead."))
    run.job = job
    run.emit(revised)
    run.note(say("The queue was changed, and now has {total} messages", total=len(job.messages)))


def _checked(messages: tuple[str, ...], asked: Add | Revise, editable: int) -> Revised:
    if isinstance(asked, Add):
        if not asked.text.strip():
            raise BadInput(say("There is no message to send. Write at least one."))
        return Revised(len(messages) + 1, 0, (asked.text,), asked.token)
    if asked.at < editable:
        raise BadInput(say("Message {index} has already gone out, so nothing was changed.", index=asked.at))
    if asked.at > len(messages) + 1 or messages[asked.at - 1 : asked.at - 1 + len(asked.old)] != asked.old:
        raise BadInput(say("Someone else has changed those messages meanwhile, so nothing was changed."))
    return Revised(asked.at, len(asked.old), tuple(text for text in asked.new if text.strip()), asked.token)

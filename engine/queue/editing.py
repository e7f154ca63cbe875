"""Changing the messages that a run has not yet reached."""

from collections import defaultdict, deque
from collections.abc import Sequence

from engine.job.message import Message, paired, parted
from engine.job.model import Job, sendable
from engine.phrase import BadInput, say
from engine.protocol.commands import Revised
from engine.protocol.events import Add, Revise
from engine.queue.run import Run


def revision(first: int, before: Sequence[Message], after: Sequence[Message], token: str = "") -> Revise:
    """The smallest edit that turns one list into the other. `first` is the number of their first message."""
    start, end, shorter = 0, 0, min(len(before), len(after))
    while start < shorter and before[start] == after[start]:
        start += 1
    while end < shorter - start and before[-1 - end] == after[-1 - end]:
        end += 1
    (old, _), (new, details) = (parted(each[start : len(each) - end]) for each in (before, after))
    return Revise(first + start, old, new, token, details)


def edit(run: Run, asked: Add | Revise, editable: int) -> None:
    """Raises BadInput, having changed nothing."""
    revised = _checked(run.job, asked, editable)
    job = revised.applied_to(run.job)
    if len(sendable(job.messages)) < run.index:
        raise BadInput(say("That would leave nothing to send. Use Stop instead."))
    run.job = job
    run.emit(revised)
    run.note(say("The queue was changed, and now has {total} messages", total=len(job.messages)))


def _checked(job: Job, asked: Add | Revise, editable: int) -> Revised:
    messages = job.messages
    if isinstance(asked, Add):
        if not asked.text.strip():
            raise BadInput(say("There is no message to send. Write at least one."))
        return Revised(len(messages) + 1, 0, (asked.text,), asked.token)
    if asked.at < editable:
        raise BadInput(say("Message {index} has already gone out, so nothing was changed.", index=asked.at))
    if asked.at > len(messages) + 1 or messages[asked.at - 1 : asked.at - 1 + len(asked.old)] != asked.old:
        raise BadInput(say("Someone else has changed those messages meanwhile, so nothing was changed."))
    old = job.queue[asked.at - 1 : asked.at - 1 + len(asked.old)]
    new = _carried_over(old, asked.new) if asked.details is None else paired(asked.new, asked.details)
    return Revised.of(asked.at, len(old), (each for each in new if each.text.strip()), asked.token)


def _carried_over(old: Sequence[Message], texts: Sequence[str]) -> list[Message]:
    """For a client that knows only texts. One that is new rewords an old one, if as many have gone as have come."""
    waiting: dict[str, deque[Message]] = defaultdict(deque)
    for each in old:
        waiting[each.text].append(each)
    moved = [waiting[text].popleft() if waiting[text] else None for text in texts]
    gone = [each for same in waiting.values() for each in same]
    reworded = iter(gone if len(gone) == moved.count(None) else ())
    return [each or next(reworded, Message(text)).reworded(text) for each, text in zip(moved, texts, strict=True)]

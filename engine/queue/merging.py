"""The queue of a continued run, when its file, the run itself or both have changed it."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence

from engine.job.message import Message
from engine.phrase import BadInput, say


def merged_queue(
    original: Sequence[Message], queue: Sequence[Message], filed: Sequence[Message], gone: int
) -> tuple[Message, ...]:
    """The file had `original` and now has `filed`. The first `gone` of the run's `queue` have gone out.

    A message is the same one whatever the other cells of its row say. It gets those that the file has now.
    """
    if tuple(filed) == tuple(original):
        return tuple(queue)
    rows: dict[Message, deque[Message]] = defaultdict(deque)
    for each in filed:
        rows[_without_row(each)].append(each)
    merged = _merged(original, queue, filed, gone)
    return tuple(same.popleft() if (same := rows[_without_row(each)]) else each for each in merged)


def _merged(
    original: Sequence[Message], queue: Sequence[Message], filed: Sequence[Message], gone: int
) -> tuple[Message, ...]:
    settled, pending = queue[:gone], queue[gone:]
    dropped = _counts(original) - _counts(filed)
    gone_out = dropped - _counts(pending)
    for index, message in enumerate(settled, 1):
        if gone_out[_without_row(message)]:  # If it was only reworded, its new wording would go out as well.
            raise BadInput(
                say("Message {index} has changed in the file since it went out. Put it back to go on.", index=index)
            )
    if tuple(queue) == tuple(original):
        return (*settled, *_without(filed, _counts(settled)))
    # Both have been edited. The run's order stands, and what is new to both goes last.
    return (*settled, *_without(pending, dropped), *_without(filed, _counts(original) | _counts(queue)))


def _without_row(message: Message) -> Message:
    return message.changed(row=()) if message.details.row else message


def _counts(messages: Iterable[Message]) -> Counter[Message]:
    return Counter(map(_without_row, messages))


def _without(messages: Sequence[Message], counts: Counter[Message]) -> Iterator[Message]:
    left = counts.copy()
    for message in messages:
        left[key := _without_row(message)] -= 1
        if left[key] < 0:
            yield message

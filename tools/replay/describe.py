"""Bus messages in a line each, for people who compare them."""

import json
from collections.abc import Iterator

import msgspec

from engine.protocol.base import BusMessage
from engine.protocol.commands import Capture, Click, Copy, Finished, Gesture, Sample, Started, Status, WaitEnded
from engine.protocol.events import Score
from ui.text_format import first_line


def describe(message: BusMessage) -> str:
    match message:
        case Gesture(index=index, step=step, action=Click(at)):
            return f"{step} for message {index}: click at {at}"
        case Gesture(index=index, action=Copy(text)):
            return f'copy message {index}: "{first_line(text, 50)}"'
        case Gesture(index=index, step=step):
            return f"{step} for message {index}"
        case Capture(_, probe):
            return f"capture {probe.region}"
        case Score(_, values):
            return f"score {', '.join(f'{value:.6g}' for value in values[:8])}" if values else "frame kept"
        case Sample(index, diff, None):
            return f"sample for message {index}: diff {diff:.4f}, {message.look} for {message.held_s:g} s"
        case Sample(index, diff, threshold, hits):
            return f"sample for message {index}: diff {diff:.4f}, threshold {threshold:g}, hits {hits}"
        case WaitEnded(index):
            return f"message {index} passes"
        case Status(state, index, total):
            return f"state {state.value}, {index}/{total}"
        case Started(job, first):
            return f"start at message {first} of {len(job.messages)}"
        case Finished(outcome):
            return f"finish: {outcome}"
    fields = msgspec.to_builtins(message)
    return first_line(f"{fields.pop('type')} {json.dumps(fields, ensure_ascii=False) if fields else ''}", 90)


def differing_fields(then: object, now: object) -> Iterator[str]:
    yield from _differences(msgspec.to_builtins(then), msgspec.to_builtins(now), "")


def _differences(then: object, now: object, path: str) -> Iterator[str]:
    if isinstance(then, dict) and isinstance(now, dict):
        for key in then | now:
            yield from _differences(then.get(key), now.get(key), f"{path}.{key}".lstrip("."))
    elif then != now:
        yield f"{path} was {first_line(repr(then), 40)}, and is now {first_line(repr(now), 40)}"

"""One message of a queue: its text, and what goes with it."""

from collections.abc import Iterable, Sequence
from typing import Annotated, NamedTuple

from msgspec import Meta, Struct, structs

from engine.job import template

MOST_FILES = 20
MOST_TURNS = 10_000
USUAL_MAX = 20

Files = Annotated[tuple[Annotated[str, Meta(min_length=1, max_length=4096)], ...], Meta(max_length=MOST_FILES)]
Turns = Annotated[int, Meta(ge=1, le=MOST_TURNS)]
Until = Annotated[str, Meta(max_length=500)]


class Details(Struct, frozen=True, omit_defaults=True):
    files: Files = ()
    """Whole paths."""
    repeat: Turns = 1
    until: Until = ""
    max: Turns = USUAL_MAX
    """The turns that are left for `until`, this one included."""
    is_template: bool = False
    """The text has `{{ reply }}` in it, still to be filled in."""
    filled_from: str = ""
    """The template that the text was made from, while `until` may need it for another turn."""
    row: tuple[str, ...] = ()
    """Its cells, under the job's `columns`."""


PLAIN = Details()


class Message(NamedTuple):
    text: str
    details: Details = PLAIN

    def changed(self, **details: object) -> "Message":
        return Message(self.text, structs.replace(self.details, **details))

    def reworded(self, text: str) -> "Message":
        is_template = self.details.is_template and template.uses_reply(text)
        return Message(text, structs.replace(self.details, is_template=is_template, filled_from=""))


def from_template(text: str, details: Details = PLAIN) -> Message:
    """The text has no placeholder left but `{{ reply }}`."""
    if template.uses_reply(text):
        return Message(text, structs.replace(details, is_template=True))
    return Message(template.with_reply(text, ""), details)


def paired(texts: Sequence[str], details: Sequence[Details]) -> tuple[Message, ...]:
    """On the bus the two travel apart, and `details` is empty if no message has any."""
    return tuple(map(Message, texts, details) if len(details) == len(texts) else map(Message, texts))


def parted(messages: Iterable[Message]) -> tuple[tuple[str, ...], tuple[Details, ...]]:
    texts, details = tuple(zip(*messages, strict=True)) or ((), ())
    return texts, details if any(each != PLAIN for each in details) else ()

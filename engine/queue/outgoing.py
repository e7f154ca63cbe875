"""A text on its way into the target: one of the queue's messages, or a screen rule's."""

from dataclasses import dataclass
from enum import Enum, auto

from engine.queue.commands import Step


class Place(Enum):
    QUEUE = auto()
    """Nothing has been done with it, so it can still be edited."""
    CLIPBOARD = auto()
    BOX = auto()
    SENT = auto()


class NotPasted(Exception):
    """The paste never showed, and the user has asked for another."""


@dataclass(eq=False)
class Outgoing:
    text: str = ""
    """A message's is read from the queue at the last moment."""
    place: Place = Place.QUEUE
    from_rule: bool = False
    unseen: bool = False
    """It was pasted, and the run has paused because it does not show."""
    doubted: bool = False
    """It was sent, but seems to be in the box still."""

    arrived: bool = False
    """There has been a sign that the chat took it."""

    def step(self, own: Step) -> Step:
        """A rule's gestures say nothing about the queue's messages."""
        return "rule" if self.from_rule else own

"""A text on its way into the target: one of the queue's messages, or a screen rule's."""

from dataclasses import dataclass
from enum import Enum, auto

from engine.phrase import Phrase
from engine.protocol.commands import SendDoubted, Step
from engine.queue.run import Run


class Place(Enum):
    QUEUE = auto()
    """Nothing has been done with it, so it can still be edited."""
    CLIPBOARD = auto()
    BOX = auto()
    SENT = auto()


class NotPasted(Exception):
    """The paste never showed, and the user has asked for another."""


@dataclass(eq=False)
class OutgoingText:
    text: str = ""
    """A message's is read from the queue at the last moment."""
    place: Place = Place.QUEUE
    from_rule: bool = False
    is_command: bool = False
    """It opens a new chat. An agent may take a command only from the list that its name opens."""
    sent_at: float = 0.0
    unseen: bool = False
    """It was pasted, and the run has paused because it does not show."""
    doubted: bool = False
    """It was sent, but nothing shows that it went."""
    arrived: bool = False
    """There has been a sign that the chat took it."""

    looked_into: bool = False
    """There has been none, and the user has chosen to go on."""
    given_up: Phrase | None = None
    """Why it could not be sent."""

    def doubt(self, run: Run, doubted: bool = True) -> None:
        if self.doubted != doubted and not self.from_rule:
            run.emit(SendDoubted(run.index, settled=not doubted))
        self.doubted = doubted

    async def ask_before_sending(self, run: Run, reason: Phrase) -> None:
        self.unseen = True
        await run.ask_user(reason)
        self.unseen = False

    def step(self, own: Step) -> Step:
        """A rule's gestures say nothing about the queue's messages."""
        return "rule" if self.from_rule else own

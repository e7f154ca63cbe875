"""What the loop's machine asks of the agent actor."""

from dataclasses import dataclass
from typing import Literal

from engine.loop.messages import Kind, Recovered, Role
from engine.phrase import Phrase
from engine.protocol.base import Level


@dataclass(frozen=True)
class Order:
    """For the worker. Any but `allow` and `resume` ends the turn before it."""

    do: Literal["ask", "execute", "allow", "resume", "verify", "recall", "interrupt"]
    turn: int
    text: str = ""
    system: str = ""
    follow_up: str = ""
    """In place of the text, if the worker still has that `conversation`."""
    role: Role = "executor"
    name: str = ""
    """The same when a turn is taken up again after a wait, a pause or a kill, so that its text is not sent twice."""
    conversation: str = ""
    base: str = ""
    """The git tree from before the cycle's work."""
    calls_left: int = 0


@dataclass(frozen=True)
class Save:
    """The checkpoint, before any later command."""


@dataclass(frozen=True)
class File:
    cycle: int
    kind: Kind
    text: str


@dataclass(frozen=True)
class Note:
    phrase: Phrase
    level: Level = "info"


Command = Order | Save | File | Note | Recovered

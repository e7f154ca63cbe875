"""What the loop's machine asks of the agent actor."""

from dataclasses import dataclass
from typing import Literal

from engine.loop.messages import Kind, Recovered
from engine.phrase import Phrase
from engine.protocol.base import Level


@dataclass(frozen=True)
class Order:
    """For the worker. Any but `allow` ends the turn before it."""

    do: Literal["ask", "execute", "allow", "verify", "interrupt"]
    turn: int
    text: str = ""
    system: str = ""
    follow_up: str = ""
    """In place of the text, if the worker still has the last turn's conversation."""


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

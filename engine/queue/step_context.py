"""One turn of the state machine: the event's stamp, and the commands gathered so far."""

from dataclasses import dataclass, field

from engine.geometry import Monitor
from engine.phrase import Phrase
from engine.protocol.base import BusMessage, Level
from engine.protocol.commands import Note, Rejected


@dataclass(frozen=True)
class StepContext:
    seq: int
    """The event's sequence number. It is also the id of any request made in this turn."""
    now: float
    monitors: tuple[Monitor, ...]
    commands: list[BusMessage] = field(default_factory=list)

    def emit(self, command: BusMessage) -> None:
        self.commands.append(command)

    def note(self, phrase: Phrase, level: Level = "info") -> None:
        self.emit(Note(level, phrase))

    def reject(self, reason: Phrase, token: str = "") -> None:
        self.emit(Rejected(self.seq, reason, token))
        self.note(reason, "warning")

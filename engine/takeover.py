"""Who has the controls: automation, or one person.

Its rules:

- Every change of holder raises the fence with a Pause, and waits for the input actor to acknowledge it.
- A person's input carries the sequence number of that acknowledgement, so any later fence ends it.
- Until automation has the controls again, nothing that would give it a new epoch is let through.
- Only a hand-back resumes the run. A lost connection, a Pause or a Stop leaves it as it is.
"""

from dataclasses import dataclass, replace
from typing import Annotated, Literal

from msgspec import Meta

from engine.protocol.base import BusMessage

Holder = Literal["automation", "yielding", "person", "returning"]
Name = Annotated[str, Meta(max_length=80)]


class TakeOver(BusMessage, frozen=True, tag="take_over"):
    """From a client that has joined. Answered by Controls, or by a Failed with its id."""

    client: int
    who: Name = ""


class HandBack(BusMessage, frozen=True, tag="hand_back"):
    client: int
    resume: bool = True


class Controls(BusMessage, frozen=True, tag="controls"):
    holder: Holder = "automation"
    client: int = 0
    who: Name = ""
    epoch: int = 0
    """For the person's operations."""


@dataclass(frozen=True)
class Paused:
    """A Pause has raised the fence."""

    seq: int
    ours: bool


@dataclass(frozen=True)
class Acknowledged:
    request: int
    seq: int


@dataclass(frozen=True)
class Ended:
    """A Stop, or the death of an actor."""


Event = TakeOver | HandBack | Paused | Acknowledged | Ended
Effect = Literal["pause", "recheck", "refuse"]


@dataclass(frozen=True)
class State:
    controls: Controls = Controls()  # noqa: RUF009 (It is frozen.)
    awaited: int | None = None
    """The Pause whose acknowledgement ends a transfer."""
    resume: bool = False

    @property
    def automation_may_start(self) -> bool:
        return self.controls.holder == "automation"

    def admits_person(self, epoch: int) -> bool:
        return self.controls.holder == "person" and epoch == self.controls.epoch


def step(state: State, event: Event) -> tuple[State, Effect | None]:
    controls = state.controls
    returning = Controls("returning", controls.client, controls.who)
    match controls.holder, event:
        case "automation", TakeOver(client, who):
            return State(Controls("yielding", client, who)), "pause"
        case _, TakeOver():
            return state, "refuse"
        case "yielding" | "person", HandBack(client, resume) if client == controls.client:
            return State(returning, resume=resume), "pause"
        case "yielding" | "returning", Paused(seq, True):
            return replace(state, awaited=seq), None
        case "yielding" | "person" | "returning", Paused(seq, False):
            return State(returning, seq), None
        case "yielding", Acknowledged(request, seq) if request == state.awaited:
            return State(Controls("person", controls.client, controls.who, seq)), None
        case "returning", Acknowledged(request) if request == state.awaited:
            return State(), "recheck" if state.resume else None
        case _, Ended():
            return State(), None
    return state, None

"""The loop's bus messages."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from engine.phrase import Phrase
from engine.protocol.base import BusMessage, Outcome

Kind = Literal["request", "response", "error"]
Phase = Literal["Planning", "Executing", "Verifying", "Reflecting", "Watching"]
Cause = Literal["limit", "template", "stuck", "dead", "error", "killed"]
Role = Literal["planner", "executor", "reflector"]
MAX_CORRECTION_CHARS = 20_000


class Cycle(Struct, frozen=True):
    number: int
    goal: str
    outcome: str


class LoopStatus(BusMessage, frozen=True, tag="loop_status"):
    phase: Phase
    cycle: int
    last_cycle: int
    """The last that the budget allows."""
    goal: str
    project: str = ""
    calls: int = 0
    most_calls: int = 0
    recoveries: int = 0
    corrections: int = 0
    cost: float = 0.0
    seconds: int = 0
    paused: bool = False
    outcome: Outcome | None = None
    reason: Phrase | None = None
    repeats: tuple[Cycle, ...] = ()
    """The last cycles, while it is paused for repeating itself."""
    exhausted: bool = False
    """It failed by its own efforts running out, and not because something broke."""
    waits_for: str | None = None
    """It is paused by a model or a target, and not by a person or itself. As `paused_by` in a queue's JSON."""
    resumes_at: float | None = None
    """When it goes on by itself, in Unix time."""

    @property
    def cause(self) -> str:
        """What JSON calls `paused_by`."""
        return self.waits_for or ("rule" if self.reason else "user")

    @property
    def awaits_resume(self) -> bool:
        return self.paused and not self.waits_for

    @property
    def state(self) -> str:
        return "Idle" if self.outcome else "Paused" if self.paused else self.phase


class Correct(BusMessage, frozen=True, tag="correct"):
    """A person's word to every role, from the next turn on. The status then counts one more."""

    text: Annotated[str, Meta(pattern=r"\S", max_length=MAX_CORRECTION_CHARS)]


class Recovered(BusMessage, frozen=True, tag="recovered"):
    cycle: int
    cause: Cause
    detail: str
    latency_ms: float
    """From detecting it to the next request to the model."""


class FileWritten(BusMessage, frozen=True, tag="filed"):
    """A Template A file has been written, or taken up."""

    cycle: int
    kind: Kind
    name: str
    text: str


class Call(Struct, frozen=True):
    id: str
    tool: str
    summary: str
    result: str | None = None
    """None while it may be under way."""


class WorkerEvent(BusMessage, frozen=True):
    """From whatever does a turn, with every key struck out."""

    turn: int


class ModelRequested(WorkerEvent, frozen=True, tag="requested"):
    """The turn's first request is going to the model."""


class CostReported(WorkerEvent, frozen=True, tag="spent"):
    cost: float


class CallProposed(WorkerEvent, frozen=True, tag="proposed"):
    """One step of the executor. Nothing is run until it is allowed."""

    calls: tuple[Call, ...]


class CallObserved(WorkerEvent, frozen=True, tag="observed"):
    id: str
    result: str


class Replied(WorkerEvent, frozen=True, tag="replied"):
    text: str
    cut: bool = False
    """It ends at the model's limit of tokens."""
    unread: bool = False
    """A target's reply could not be told from the rest of what it shows."""


class Verified(WorkerEvent, frozen=True, tag="verified"):
    code: int
    output: str


class WorkerFailed(WorkerEvent, frozen=True, tag="faltered"):
    cause: Cause | Literal["lasting", "stopped"]
    """No other try would help with what is `lasting`, such as a wrong key. A person has `stopped` a target's queue."""
    detail: str


class ModelUnavailable(WorkerEvent, frozen=True, tag="unavailable"):
    """The same turn may succeed later."""

    cause: Literal["limit", "error"]
    detail: str
    at: float
    """In Unix time."""
    retry_after_s: float | None = None


class TargetHeld(WorkerEvent, frozen=True, tag="target_held"):
    """The queue that delivers this turn has paused. With no reason, it has gone on."""

    reason: Phrase | None = None
    cause: str = "user"
    resumes_at: float | None = None


class Snapshotted(WorkerEvent, frozen=True, tag="snapshotted"):
    """The project's files, as a git tree."""

    tree: str


class Recalled(WorkerEvent, frozen=True, tag="recalled"):
    """Past cycles that bear on the goal, as a list in Markdown."""

    text: str
    warning: str = ""

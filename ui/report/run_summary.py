"""What happened in a run, gathered from its trace in one pass."""

from dataclasses import dataclass, field

from engine.phrase import Phrase, say
from engine.protocol.commands import (
    Finished,
    Interrupted,
    ReplyRead,
    Retried,
    Sample,
    Started,
    State,
    Status,
    WaitEnded,
)
from engine.protocol.events import Done
from engine.queue.outcomes import Outcomes
from engine.queue.progress import Progress, ProgressTracker
from ipc.messages.system import Envelope, Picture, WindowPicture
from ipc.messages.tools import ToolAnswered, ToolCalled
from ipc.trace.reader import Trace
from ui.report.incidents import Incident, Incidents, phrase_of
from ui.report.loop import LoopSummary

_MOST_SAMPLES = 2000


@dataclass
class Delivery:
    sent: float | None = None
    """For the first time."""
    passed: float | None = None
    paused_s: float = 0.0
    history: list[tuple[float, Phrase]] = field(default_factory=list)
    """Each interruption, and each new try."""
    reply: ReplyRead | None = None
    window: bytes = b""
    """A PNG."""
    pictures: dict[str, Picture] = field(default_factory=dict)
    """Those of the ROI."""


@dataclass
class Span:
    state: State
    index: int
    began: float
    ended: float
    routine: bool


@dataclass
class Call:
    at: float
    summary: str
    ended: float | None = None
    error: str = ""


@dataclass
class RunSummary:
    name: str
    began: float = 0.0
    ended: float = 0.0
    progress: Progress = field(default_factory=Progress)
    outcomes: Outcomes = field(default_factory=Outcomes)
    resends: int = 0
    finished: Finished | None = None
    """None if the trace just stops."""
    deliveries: dict[int, Delivery] = field(default_factory=dict)
    spans: list[Span] = field(default_factory=list)
    samples: list[tuple[float, Sample]] = field(default_factory=list)
    """Thinned for a long run, keeping the highest and lowest of each stretch."""
    incidents: list[Incident] = field(default_factory=list)
    calls: dict[int, Call] = field(default_factory=dict)
    """Those of agents' tools, by id."""
    drifts: list[tuple[float, Picture, Picture]] = field(default_factory=list)
    loop: LoopSummary = field(default_factory=LoopSummary)


def read_summary(trace: Trace) -> RunSummary:
    builder = _SummaryBuilder(RunSummary(trace.path.stem))
    for entry in trace.read():
        if isinstance(entry, Envelope):
            builder.on_message(entry)
        else:
            builder.break_off()
    builder.break_off()
    summary = builder.summary
    summary.progress, summary.outcomes, summary.incidents = (
        builder.tracker.progress,
        builder.tracker.outcomes,
        builder.incidents.all,
    )
    for span in summary.spans:
        if span.state is State.PAUSED:
            summary.deliveries.setdefault(span.index, Delivery()).paused_s += span.ended - span.began
    return summary


class _SummaryBuilder:
    def __init__(self, summary: RunSummary) -> None:
        self.summary, self.tracker, self.incidents = summary, ProgressTracker(), Incidents()
        self._status = Status()
        self._reference: Picture | None = None
        self._then: Picture | None = None
        self._stretch: list[tuple[float, Sample]] = []
        self._stretch_length = 2

    def on_message(self, envelope: Envelope) -> None:
        summary, at, gesture = self.summary, envelope.time, self.tracker.unanswered
        summary.began, summary.ended = summary.began or at, max(summary.ended, at)
        if self._status.state is not State.IDLE:
            summary.spans[-1].ended = at
        self.tracker.on_message(message := envelope.message)
        self.incidents.on_message(envelope)
        summary.loop.on_message(message, at)
        match message:
            case Started(_, first):
                self._status, summary.finished = Status(index=first), None
            case Status(state, index):
                if state is not State.IDLE and _stage(message) != _stage(self._status):
                    summary.spans.append(Span(state, index, at, at, routine=not _is_held_up(message)))
                self._status = message
            case Done(id) if gesture and gesture.id == id and gesture.step == "send":
                self._sent(self._delivery(gesture.index), at)
            case Interrupted(index):
                self._delivery(index).history.append((at, phrase_of(message)))
            case Retried(index, how) if how != "resend":  # A resend counts once it has happened.
                self._delivery(index).history.append((at, _retry_phrase(message)))
            case WaitEnded(index, skipped=False):
                self._delivery(index).passed = at
            case ReplyRead(index):
                self._delivery(index).reply = message
            case WindowPicture(index, png):
                self._delivery(index).window = png
            case Picture("then"):
                self._then = message
            case Picture("now") if self._then:
                summary.drifts.append((at, self._then, message))
            case Picture(slot):
                self._reference = message if slot == "reference" else self._reference
                if self._reference:  # Under `ready` one reference serves many messages.
                    self._delivery(self._status.index).pictures["reference"] = self._reference
                self._delivery(self._status.index).pictures[slot] = message
            case ToolCalled(id, _, text):
                summary.calls[id] = Call(at, text)
            case ToolAnswered(id, _, error) if id in summary.calls:
                summary.calls[id].ended, summary.calls[id].error = at, error
            case Sample():
                self._sample(at, message)
            case Finished():
                summary.finished = message

    def break_off(self) -> None:
        self.incidents.break_off()
        self._status = Status()
        self.summary.samples += _extremes(self._stretch)
        self._stretch = []

    def _delivery(self, index: int) -> Delivery:
        return self.summary.deliveries.setdefault(index, Delivery())

    def _sent(self, delivery: Delivery, at: float) -> None:
        if delivery.sent:
            delivery.history.append((at, say("It was sent again.")))
            self.summary.resends += 1
        delivery.sent, delivery.passed, delivery.window = delivery.sent or at, None, b""
        delivery.reply = None

    def _sample(self, at: float, sample: Sample) -> None:
        self._stretch.append((at, sample))
        if len(self._stretch) == self._stretch_length:
            kept = self.summary.samples
            kept += _extremes(self._stretch)
            self._stretch = []
            if len(kept) >= _MOST_SAMPLES:
                kept[:] = [point for first in range(0, len(kept), 4) for point in _extremes(kept[first : first + 4])]
                self._stretch_length *= 2


def _is_held_up(status: Status) -> bool:
    return status.paused_by != "user" and status.reason is not None


def _stage(status: Status) -> object:
    return status.state, status.index, _is_held_up(status)


def _extremes(points: list[tuple[float, Sample]]) -> list[tuple[float, Sample]]:
    ranked = sorted(points, key=lambda point: point[1].diff)
    return sorted(ranked[:1] + ranked[1:][-1:], key=lambda point: point[0])


def _retry_phrase(retried: Retried) -> Phrase:
    if retried.how == "continue":
        return say("holdcue asked the chat to continue.")
    if retried.how == "button":
        return say("holdcue clicked the chat's own button to go on.")
    return say("The chat went on by itself.")

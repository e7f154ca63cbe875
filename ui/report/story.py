"""What happened in a run, gathered from its trace in one pass."""

from dataclasses import dataclass, field

from engine.phrase import Phrase, say
from engine.queue.commands import Finished, Interrupted, Passed, Retried, Sample, Started, State, Status
from engine.queue.events import Done
from engine.queue.ledger import Ledger, Progress
from engine.queue.outcomes import Outcomes
from ipc.asks import Answered, Called
from ipc.messages import Envelope, Picture, WindowPicture
from ipc.trace.reader import Trace
from ui.report.incidents import Incident, Incidents, phrase_of
from ui.report.loop import LoopStory

_MOST_SAMPLES = 2000


@dataclass
class Delivery:
    sent: float | None = None
    """For the first time."""
    passed: float | None = None
    paused_s: float = 0.0
    history: list[tuple[float, Phrase]] = field(default_factory=list)
    """Each interruption, and each new try."""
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
class Story:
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
    loop: LoopStory = field(default_factory=LoopStory)


def read_story(trace: Trace) -> Story:
    teller = _Teller(Story(trace.path.stem))
    for entry in trace.read():
        if isinstance(entry, Envelope):
            teller.hear(entry)
        else:
            teller.break_off()
    teller.break_off()
    story = teller.story
    story.progress, story.outcomes, story.incidents = (
        teller.ledger.progress,
        teller.ledger.outcomes,
        teller.incidents.all,
    )
    for span in story.spans:
        if span.state is State.PAUSED:
            story.deliveries.setdefault(span.index, Delivery()).paused_s += span.ended - span.began
    return story


class _Teller:
    def __init__(self, story: Story) -> None:
        self.story, self.ledger, self.incidents = story, Ledger(), Incidents()
        self._status = Status()
        self._reference: Picture | None = None
        self._then: Picture | None = None
        self._stretch: list[tuple[float, Sample]] = []
        self._stretch_length = 2

    def hear(self, envelope: Envelope) -> None:
        story, at, gesture = self.story, envelope.time, self.ledger.unanswered
        story.began, story.ended = story.began or at, max(story.ended, at)
        if self._status.state is not State.IDLE:
            story.spans[-1].ended = at
        self.ledger.hear(message := envelope.message)
        self.incidents.hear(envelope)
        story.loop.hear(message, at)
        match message:
            case Started(_, first):
                self._status, story.finished = Status(index=first), None
            case Status(state, index):
                if state is not State.IDLE and _stage(message) != _stage(self._status):
                    story.spans.append(Span(state, index, at, at, routine=not _is_held_up(message)))
                self._status = message
            case Done(id) if gesture and gesture.id == id and gesture.step == "send":
                self._sent(self._delivery(gesture.index), at)
            case Interrupted(index):
                self._delivery(index).history.append((at, phrase_of(message)))
            case Retried(index, how) if how != "resend":  # A resend counts once it has happened.
                self._delivery(index).history.append((at, _retry_phrase(message)))
            case Passed(index, skipped=False):
                self._delivery(index).passed = at
            case WindowPicture(index, png):
                self._delivery(index).window = png
            case Picture("then"):
                self._then = message
            case Picture("now") if self._then:
                story.drifts.append((at, self._then, message))
            case Picture(slot):
                self._reference = message if slot == "reference" else self._reference
                if self._reference:  # Under `ready` one reference serves many messages.
                    self._delivery(self._status.index).pictures["reference"] = self._reference
                self._delivery(self._status.index).pictures[slot] = message
            case Called(id, _, summary):
                story.calls[id] = Call(at, summary)
            case Answered(id, _, error) if id in story.calls:
                story.calls[id].ended, story.calls[id].error = at, error
            case Sample():
                self._sample(at, message)
            case Finished():
                story.finished = message

    def break_off(self) -> None:
        self.incidents.break_off()
        self._status = Status()
        self.story.samples += _extremes(self._stretch)
        self._stretch = []

    def _delivery(self, index: int) -> Delivery:
        return self.story.deliveries.setdefault(index, Delivery())

    def _sent(self, delivery: Delivery, at: float) -> None:
        if delivery.sent:
            delivery.history.append((at, say("It was sent again.")))
            self.story.resends += 1
        delivery.sent, delivery.passed, delivery.window = delivery.sent or at, None, b""

    def _sample(self, at: float, sample: Sample) -> None:
        self._stretch.append((at, sample))
        if len(self._stretch) == self._stretch_length:
            kept = self.story.samples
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

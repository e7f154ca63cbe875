"""Feeding a trace to today's scheduler and evaluator, and finding the first thing that they decide differently."""

import math
from collections import deque
from dataclasses import dataclass

from msgspec import structs

from engine.job.model import Job
from engine.pixels.measures import Image
from engine.pixels.scoring import FrameScorer, Incomparable
from engine.protocol.base import BusMessage
from engine.protocol.commands import (
    Finished,
    Note,
    Photograph,
    ReferencesLearnt,
    Rejected,
    Started,
    Status,
    WindowAdopted,
    WindowRecognised,
)
from engine.protocol.events import Score, Start, Tick
from engine.queue.machine import Machine, step
from ipc.bus.routes import ROUTES, Role
from ipc.messages.system import Envelope, Frame, Log
from ipc.trace.reader import Trace
from tools.replay.describe import describe, differing_fields

_CONTEXT = 4


@dataclass(frozen=True)
class Verdict:
    same: bool
    text: str


class _Differs(Exception):
    def __init__(self, then: BusMessage | None, now: BusMessage | str | None) -> None:
        self.then, self.now = then, now


def reached_scheduler(envelope: Envelope) -> bool:
    return Role.SCHEDULER in ROUTES[type(envelope.message)].receivers


class _Decisions:
    """Leaves out what is only wording or display, which may change without being a difference."""

    def __init__(self) -> None:
        self._status: Status | None = None

    def of(self, message: BusMessage) -> BusMessage | None:
        match message:
            case Note() | Log() | Tick() | Photograph():
                return None
            case Status(state, index, total):
                before, self._status = self._status, Status(state, index, total)
                return self._status if self._status != before else None
            case Finished(outcome):
                return Finished(outcome)
            case WindowAdopted():  # Older traces have no terms for the page check.
                return structs.replace(message, page=None)
            case Rejected():
                return structs.replace(message, reason=None)
        return message


class _Session:
    """One stretch of a trace, from a header to the end of its run."""

    def __init__(self) -> None:
        self.decisions = self.frames = 0
        self.machine = Machine()
        self.job: Job | None = None
        self._scorer = FrameScorer()
        self._then, self._now = _Decisions(), _Decisions()
        self._pending: deque[BusMessage] = deque()
        self._scores: dict[int, Score] = {}
        self._started = self._over = False

    def feed(self, envelope: Envelope) -> None:
        message = envelope.message
        if self._over:
            return
        if isinstance(message, Frame) and envelope.pixels is not None:
            self._evaluate(message, envelope.pixels)
        elif isinstance(message, ReferencesLearnt):
            self._scorer.learn(message.looks)
        elif isinstance(message, WindowRecognised):
            self._scorer.scanner.learn(message.looks)
        elif isinstance(message, Score) and (ours := self._scores.pop(message.id, None)):
            self.frames += 1
            alike = len(ours.values) == len(message.values) and all(map(math.isclose, ours.values, message.values))
            if not alike or ours.scan != message.scan:
                raise _Differs(message, ours)
        elif isinstance(message, Start):
            self.job = message.job
        if reached_scheduler(envelope):
            self._step(envelope)
        elif envelope.sender == Role.SCHEDULER:
            # What it said before Started answers something from before the trace began.
            self._started |= isinstance(message, Started)
            if self._started and (decision := self._then.of(message)):
                self._match(decision)
        # A killed scheduler never said the last things that ours has, so those are no difference.
        self._over = isinstance(message, Finished)

    def _step(self, envelope: Envelope) -> None:
        try:
            self.machine, commands = step(self.machine, envelope.message, envelope.seq, envelope.time)
        except Exception as error:
            raise _Differs(None, f"the scheduler fails with {error!r}") from None
        self._pending.extend(filter(None, map(self._now.of, commands)))

    def _match(self, then: BusMessage) -> None:
        now = self._pending.popleft() if self._pending else None
        if then != now:
            raise _Differs(then, now)
        self.decisions += 1

    def _evaluate(self, frame: Frame, pixels: bytes | memoryview) -> None:
        try:
            image = Image.from_bytes(pixels, frame.width, frame.height)
            self._scores[frame.id] = self._scorer.answer(frame.id, frame.probe, image, frame.hovered, frame.around)
        except Incomparable:
            return
        except Exception as error:
            raise _Differs(None, f"the evaluator fails with {error!r}") from None


def compare(trace: Trace) -> Verdict:
    session, decisions, frames = _Session(), 0, 0
    began: float | None = None
    revision = 1
    recent: deque[Envelope] = deque(maxlen=_CONTEXT)
    for entry in trace.read():
        if not isinstance(entry, Envelope):
            session, decisions, frames = _Session(), decisions + session.decisions, frames + session.frames
            revision = entry.rule_revision
            continue
        began = began or entry.time
        try:
            session.feed(entry)
        except _Differs as difference:
            return Verdict(False, _corrected(session.job, revision) + _explain(difference, entry, recent, began))
        if reached_scheduler(entry) and not isinstance(entry.message, Tick):
            recent.append(entry)
    decisions, frames = decisions + session.decisions, frames + session.frames
    if not decisions:
        return Verdict(True, "This trace holds no run of a queue, so there is nothing to replay. Try holdcue report.")
    scores = f" and {frames} frames' scores" if frames else ""
    return Verdict(True, f"Today's code agrees with the trace on all {decisions} decisions{scores}.")


def _corrected(job: Job | None, revision: int) -> str:
    if job is None or revision >= job.rule.revision:
        return ""
    return (
        f'The rule "{job.hold.rule}" has been corrected since this trace was recorded, so a difference is expected.\n'
        "The trace is intact: holdcue report, trace and replay --panel still show it.\n\n"
    )


def _explain(difference: _Differs, at: Envelope, recent: deque[Envelope], began: float) -> str:
    then, now = difference.then, difference.now
    lines = [f"The first difference is {at.time - began:.2f} s into the run, at number {at.seq}.", ""]
    lines += [f"  {each.time - began:8.2f} s  {each.sender:<10}  {describe(each.message)}" for each in recent]
    lines += ["", f"  The trace:     {describe(then) if then else 'went on'}"]
    lines += [f"  Today's code:  {describe(now) if isinstance(now, BusMessage) else now or 'does nothing'}"]
    if then and type(then) is type(now):
        lines += ["", *(f"  {line}" for line in differing_fields(then, now))]
    return "\n".join(lines)

"""The supervisor's recorder. It sees each message before anyone else, and holds back a gesture that is not on disk."""

import contextlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from msgspec import structs

from actors.supervisor.replies_writer import RepliesWriter
from engine.phrase import Phrase, Problem, say
from engine.protocol.base import BusMessage
from engine.protocol.commands import (
    Finished,
    Gesture,
    Photograph,
    Rejected,
    Started,
    State,
    Status,
    Troubles,
    WaitEnded,
)
from engine.protocol.events import Abort, Screens, Start
from ipc import shared_frames
from ipc.bus.routes import ROUTES, Role
from ipc.logging import log
from ipc.messages.system import Dismiss, Envelope, Frame, Hello, Log, Picture, Unfinished, WindowPicture
from ipc.trace import records, store
from ipc.trace.call_trace import CallTrace
from ipc.trace.run_trace import RunTrace

_FRAMES_UP_TO = records.MAX_FILE_BYTES // 4
"""The rest of a trace's room is for the run itself."""
_LARGEST_FRAME = records.MAX_RECORD_BYTES - 2**20


@dataclass(frozen=True)
class TraceOptions:
    copy: Path | None = None
    """Where the first run's trace goes as well."""
    frames: bool = False


class Recorder:
    def __init__(self, run: str, options: TraceOptions, post: Callable[[BusMessage], None]) -> None:
        self._run, self._options, self._post = run, options, post
        self._copy = options.copy
        self._trace: RunTrace | None = None
        self._replies: RepliesWriter | None = None
        self._calls = CallTrace(run)
        self._screens: Envelope | None = None
        self._picture: Picture | None = None
        """The latest look at the ROI, until a decision makes it worth keeping."""
        self._start: int | None = None
        """The sequence number of a Start that the scheduler has not answered."""
        self._finished = self._broken = self._frames = False
        self._pictures_due = 0

    @property
    def troubles(self) -> Troubles | None:
        return self._trace.tracker.outcomes.troubles if self._trace else None

    @property
    def awaits_picture(self) -> bool:
        return self._trace is not None and self._pictures_due > 0

    @property
    def has_run(self) -> bool:
        """From a Start until its last gesture is over."""
        return self._trace is not None

    def offer_unfinished(self) -> None:
        found = store.latest_unfinished()
        self._post(Unfinished(found[0].stem, found[1].progress, found[1].outcomes.arrived) if found else Unfinished())

    def admit(self, envelope: Envelope) -> bool:
        """Record a message. Returns whether it may go on to its receivers."""
        message = envelope.message
        match message:
            case Screens():
                self._screens = envelope
            case Dismiss(trace) if not self._trace:
                self._dismiss(trace)
            case Start() if refusal := self._open(message, envelope):
                self._post(Rejected(envelope.seq, refusal))
                return False
        if self._trace is None:
            self._calls.write(envelope)
            return not isinstance(message, Gesture)
        # A gesture that is held back must not be recorded either, or it would count as a doubt.
        if self._broken and isinstance(message, Gesture):
            return False
        written = self._record(self._trace, envelope)
        self._follow(self._trace, envelope)
        return written or not isinstance(message, Gesture)

    def close(self) -> None:
        self._close_run()
        self._calls.close()

    def _close_run(self) -> None:
        trace, self._trace = self._trace, None
        if replies := self._replies:
            self._replies = None
            replies.close()
        if trace and self._start is not None:
            trace.take_back()
        elif trace:
            trace.close()
            self._copy, progress = None, trace.tracker.progress
            if progress.begun:
                sent = trace.tracker.outcomes.arrived
                self._post(Unfinished() if progress.complete else Unfinished(trace.path.stem, progress, sent))
            store.prune()

    def _open(self, start: Start, envelope: Envelope) -> Phrase | None:
        if self._trace and self._finished and self._trace.tracker.unanswered is None:  # It waits only for a picture.
            self._close_run()
        if self._trace:
            return say("A run is already under way. Stop it first.")
        try:
            self._trace = RunTrace(start, self._run, self._copy, self._options.frames)
        except Problem as problem:
            if start.continuation:
                self.offer_unfinished()
            return problem.phrase
        self._start, self._picture, self._pictures_due = envelope.seq, None, 0
        self._finished, self._broken, self._frames = False, False, self._options.frames
        if self._screens:
            self._write(self._trace, structs.replace(self._screens, time=envelope.time))
        return None

    def _record(self, trace: RunTrace, envelope: Envelope) -> bool:
        match message := envelope.message:
            case Frame(loan=loan) if self._frames:
                with contextlib.suppress(shared_frames.FrameLost):  # Then the evaluator has lost it too.
                    envelope = structs.replace(envelope, pixels=shared_frames.take(loan)) if loan else envelope
                if trace.size > _FRAMES_UP_TO or len(envelope.pixels or b"") > _LARGEST_FRAME:
                    self._frames = False
                    log(say("The trace has no room for more frames, and goes on without them."), "warning")
                return not self._frames or self._write(trace, envelope)
            case WindowPicture() if trace.size > _FRAMES_UP_TO:
                return True
            case Picture(slot):
                self._picture = message if slot == "live" and not self._frames else None
                return self._picture is not None or self._write(trace, envelope)
            case WaitEnded() | Finished() | Status(state=State.PAUSED) if picture := self._picture:
                self._picture = None
                self._write(trace, Envelope(envelope.seq, envelope.time, Role.EVALUATOR.value, picture))
            case Log(level="debug"):
                return True
        return not ROUTES[type(message)].recorded or self._write(trace, envelope)

    def _write(self, trace: RunTrace, envelope: Envelope) -> bool:
        try:
            trace.write(envelope)
        except Problem as problem:
            if not self._broken:
                self._broken = True
                self._post(Abort(problem.phrase))
            return False
        return True

    def _follow(self, trace: RunTrace, envelope: Envelope) -> None:
        """Close the trace once the run is over and its last gesture has been answered, or never will be."""
        restarted = envelope.sender if isinstance(envelope.message, Hello) else None
        match envelope.message:
            case Started(job):
                self._start = None
                self._replies = RepliesWriter(trace, job.replies_file) if job.replies_file else None
            case WaitEnded() if self._replies:
                self._replies.update()
            case Finished():
                self._finished = True
                if self._replies:  # Whoever hears of the end may read the file at once.
                    self._replies.flush()
            case Photograph():
                self._pictures_due += 1
            case WindowPicture():
                self._pictures_due -= 1
            case Abort() | Hello() if envelope.sender not in (Role.UI, Role.LOCATOR):
                self._pictures_due = 0
            case Rejected(request) if request == self._start:
                return self._close_run()
        never_started = self._start is not None and restarted == Role.SCHEDULER
        settled = trace.tracker.unanswered is None or self._broken or restarted in (Role.INPUT, Role.TMUX)
        if never_started or (self._finished and settled and not self.awaits_picture):
            self._close_run()
        return None

    def _dismiss(self, trace: str) -> None:
        try:
            with store.lock_held(path := store.path_of(trace)):
                store.mark_finished(path)
        except (Problem, OSError):
            return
        self._post(Unfinished())

"""One run being written down: its trace, the user's copy of it, and what it shows to have been sent."""

import contextlib
import sys
from pathlib import Path

from engine.files.text import reason_of
from engine.phrase import BadInput, Problem, say
from engine.protocol.commands import Capture, Gesture, ReplyRead, Revised, Started
from engine.protocol.events import Continuation, Done, Score, Start, Tick
from engine.queue.progress import ProgressTracker
from engine.version import VERSION
from ipc.messages.system import Envelope
from ipc.trace import records, store
from ipc.trace.reader import Trace
from ipc.trace.writer import TraceWriter, check_replaceable

_MOST_PENDING_BYTES = 4096


class RunTrace:
    def __init__(self, start: Start, run: str, copy: Path | None, frames: bool) -> None:
        """A continuation goes on in its own trace. Raises a Problem if that disagrees with it, or cannot be written."""
        content, revision = store.content_of(start.job), start.job.rule.revision
        self.header = records.Header(run, VERSION, sys.platform, start.origin, content, frames, revision)
        self.path = store.path_of(start.continuation.trace) if start.continuation else store.new_path()
        self.tracker = ProgressTracker()
        self._writers: list[TraceWriter] = []
        self._begun, self._pending = False, b""
        try:
            self._lock = store.lock(self.path)
        except OSError as error:
            raise _unwritable(error) from None
        try:
            self._open(start, copy)
        except (Problem, OSError) as error:
            self.take_back()
            raise _unwritable(error) if isinstance(error, OSError) else error from None

    @property
    def size(self) -> int:
        return max((writer.size for writer in self._writers), default=0)

    def write(self, envelope: Envelope) -> None:
        """Raises a Problem if it may not be on disk."""
        message, gesture = envelope.message, self.tracker.unanswered
        # What `--continue` rests on must outlast a power cut.
        durable = (
            isinstance(message, Started | Revised | ReplyRead)
            or (isinstance(message, Gesture) and message.step in ("paste", "send"))
            or (isinstance(message, Done) and gesture is not None and gesture.step == "send")
        )
        self._pending += records.pack(envelope)
        if isinstance(message, Tick | Capture | Score) and len(self._pending) < _MOST_PENDING_BYTES:
            return  # The steps of one sample are written together with its result.
        self._flush(durable)
        self.tracker.on_message(message, envelope.time)
        if self.tracker.progress.begun and not self._begun:
            self._begun = True
            store.supersede(self.path, self.header)

    def close(self) -> None:
        with contextlib.suppress(Problem):
            self._flush(durable=False)
        for writer in self._writers:
            writer.close()
        if self.tracker.progress.begun and self.tracker.progress.complete:
            store.mark_finished(self.path)
        self._lock.release()

    def take_back(self) -> None:
        """The run never started."""
        for writer in self._writers:
            with contextlib.suppress(OSError):
                writer.take_back()
        self._lock.release()
        if not self.path.exists():
            store.mark_finished(self.path)
            self.path.with_suffix(".lock").unlink(missing_ok=True)

    def _open(self, start: Start, copy: Path | None) -> None:
        keep = self._check(start, start.continuation) if start.continuation else 0
        self._writers.append(own := TraceWriter(self.path, keep))
        store.mark_unfinished(self.path)
        if copy and copy.resolve() != self.path.resolve():
            check_replaceable(copy)
            # The copy goes first: if it fails, our own trace does not show a gesture that never left.
            self._writers.insert(0, TraceWriter(copy))
            self._writers[0].copy_from(own)
        self._put((b"" if keep else records.FIRST_LINE) + records.pack(self.header), durable=False)

    def _check(self, start: Start, continuation: Continuation) -> int:
        """Returns where the trace's last whole record ends."""
        with Trace(self.path) as trace:
            self.tracker = trace.tracker()
        progress, sent = self.tracker.progress, slice(continuation.first - 1)
        if progress.first != continuation.first or progress.job.messages[sent] != start.job.messages[sent]:
            raise BadInput(say("That run has moved on since. Look at it again before you continue."))
        if progress.question and continuation.doubt is None:
            raise BadInput(progress.question)
        return trace.offset

    def _flush(self, durable: bool) -> None:
        data, self._pending = self._pending, b""
        self._put(data, durable)

    def _put(self, data: bytes, durable: bool) -> None:
        if not self._writers or self._writers[-1].path != self.path:
            raise Problem(say("The trace is closed."))
        for writer in list(self._writers):
            try:
                writer.write(data, durable=durable and writer.path == self.path)
            except OSError as error:
                self._writers.remove(writer)
                writer.close()
                raise _unwritable(error) from None


def _unwritable(error: OSError) -> Problem:
    return Problem(say("The trace cannot be written: {reason}. Nothing is sent without it.", reason=reason_of(error)))

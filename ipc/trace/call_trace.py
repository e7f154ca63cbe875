"""The trace of what happens while no queue runs: tool calls, or a dev loop. A run has a trace of its own."""

import contextlib
import sys

from engine.files.text import reason_of
from engine.loop.messages import LoopStatus
from engine.phrase import BadInput, Problem, say
from engine.takeover import TakeOver
from engine.version import VERSION
from ipc.bus.routes import ROUTES
from ipc.logging import log
from ipc.messages.system import Envelope, Log
from ipc.messages.tools import ToolCalled
from ipc.trace import records, store
from ipc.trace.reader import Trace
from ipc.trace.writer import TraceWriter

_NEW_FILE_AFTER_BYTES = 50 * 2**20


class CallTrace:
    """It begins with a call or a loop. Nothing is continued from it, so they go on even if it cannot be written."""

    def __init__(self, run: str) -> None:
        self._run = run
        self._writer: TraceWriter | None = None
        self._complained = self._looping = False

    def write(self, envelope: Envelope) -> None:
        message = envelope.message
        if not ROUTES[type(message)].recorded or (isinstance(message, Log) and message.level == "debug"):
            return
        try:
            looping = isinstance(message, LoopStatus) and self._writer is None and not self._complained
            full = self._writer is None or (self._writer.size > _NEW_FILE_AFTER_BYTES and not self._looping)
            if looping or (isinstance(message, ToolCalled | TakeOver) and full):
                self.close()
                self._looping = looping
                self._writer = TraceWriter(store.new_path(calls_of=self._run, loop=looping))
                self._writer.write(_opening(self._run))
            if self._writer:
                self._writer.write(records.pack(envelope))
        except (OSError, Problem) as error:
            self.close()
            if not self._complained:
                self._complained = True
                log(say("The trace is not being written: {reason}.", reason=reason_of(error)), "warning")

    def close(self) -> None:
        if self._writer:
            self._writer.close()
            self._writer = None
            store.prune()


def excerpt(run: str, since: int) -> bytes:
    """A trace of what that supervisor has recorded of tool calls after a sequence number."""
    parts = [_opening(run)]
    for path in reversed([path for path in store.newest_first() if store.holds_calls_of(path, run)][:2]):
        with contextlib.suppress(BadInput), Trace(path) as trace:
            parts += (records.pack(each) for each in trace.read() if isinstance(each, Envelope) and each.seq > since)
    return b"".join(parts)


def _opening(run: str) -> bytes:
    return records.FIRST_LINE + records.pack(records.Header(run, VERSION, sys.platform))

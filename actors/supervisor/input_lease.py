"""Which tool client may use the mouse and keys, if any.

One claim at a time, none while a queue has them, and none after a Stop until a person resumes.
"""

import time
from collections.abc import Callable
from dataclasses import dataclass

from engine.errors import Code, cut_off, stopped
from engine.phrase import Phrase, say
from engine.protocol.base import BusMessage
from engine.protocol.commands import Finished, Rejected, Started
from engine.protocol.events import Abort, Failed, Pause, Resume, Start, Stop
from engine.toolkit.strokes import LONGEST_HOLD_S
from ipc.bus.routes import Role
from ipc.logging import log
from ipc.messages.system import Envelope
from ipc.messages.tools import (
    Granted,
    InvokeElement,
    Join,
    LeaseEnded,
    Leave,
    Operate,
    ReleaseLease,
    RequestLease,
    ToolAnswered,
    ToolCalled,
    ToolsStatus,
)
from ipc.stop_latch import StopLatch

_SILENCE_S = LONGEST_HOLD_S + 5
"""A claim lapses when its client has not called for this long. It may be frozen, with a key down."""


@dataclass
class _Holder:
    client: int
    epoch: int
    heard: float


class InputLease:
    def __init__(self, latch: StopLatch, post: Callable[[BusMessage], None], queue_runs: Callable[[], bool]) -> None:
        self.clients: set[int] = set()
        self.visited = False
        self.closing = False
        """No client may join any more."""
        self._latch, self._post, self._queue_runs = latch, post, queue_runs
        self._holder: _Holder | None = None
        self._queue_has_run = False
        """Since any tool was last called."""
        self._told = ToolsStatus()

    def admit(self, envelope: Envelope) -> bool:
        match envelope.message:
            case Start() if self._holder:
                self._post(Rejected(envelope.seq, say("An agent is using the mouse. Try again when it has finished.")))
                return False
            case Operate(id, epoch) | InvokeElement(id, epoch):
                if not self._holder or self._holder.epoch != epoch:
                    self._post(Failed(id, *(self._refusal() or (Code.INTERRUPTED, cut_off()))))
                    return False
                self._holder.heard = time.monotonic()
        return True

    def on_message(self, envelope: Envelope) -> None:
        match envelope.message:
            case Join(id) if self.closing:
                self._post(Failed(id, Code.INTERRUPTED, say("holdcue has closed.")))
            case Join(id):
                self.clients.add(id)
                self.visited = True
                self._post(Granted(id))
            case RequestLease() as claim:
                self._post(self._decide(claim, envelope.seq))
            case Leave(client) | ReleaseLease(client):
                if self._holder and self._holder.client == client:
                    self._free()
                self.clients -= {client} if isinstance(envelope.message, Leave) else set()
            case Stop() | Pause() | Abort():
                self._free()
                if isinstance(envelope.message, Stop) and envelope.sender != Role.SUPERVISOR:
                    self._latch.close(for_queue=self._queue_has_run)
            case Started():
                self._queue_has_run = True
            case Finished("completed"):
                self._latch.queue_completed()
            case Resume():
                self._latch.open()
            case ToolCalled(summary=summary):
                self._latch.note_use()
                self._queue_has_run = False
                log(say("Agent: {call}", call=summary))
            case ToolAnswered(error=error) if error:
                log(say("The call failed: {reason}", reason=error), "warning")
            case _:
                return
        self.on_tick()

    def on_tick(self) -> None:
        if self._holder and time.monotonic() - self._holder.heard > _SILENCE_S:
            self._free()
        if (now := ToolsStatus(len(self.clients), self._latch.closed)) != self._told:
            self._told = now
            self._post(now)

    def _decide(self, claim: RequestLease, seq: int) -> BusMessage:
        if refusal := self._refusal():
            return Failed(claim.id, *refusal)
        if claim.client not in self.clients:
            return Failed(claim.id, Code.INVALID_REQUEST, say("Only a client that has joined may claim the mouse."))
        if self._holder and self._holder.client != claim.client:
            return Failed(claim.id, Code.BUSY, say("Another agent is using the mouse."))
        self._holder = _Holder(claim.client, self._holder.epoch if self._holder else seq, time.monotonic())
        return Granted(claim.id, self._holder.epoch)

    def _refusal(self) -> tuple[Code, Phrase] | None:
        if self._queue_runs():
            return Code.BUSY, say("A queue is running, and has the mouse until it ends.")
        return (Code.STOPPED, stopped()) if self._latch.closed else None

    def _free(self) -> None:
        if self._holder:
            self._holder = None
            self._post(LeaseEnded())

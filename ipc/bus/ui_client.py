"""A UI's connection: a client, and a RunState that it keeps current."""

import secrets
import time
from collections.abc import Callable, Iterator

from engine.phrase import Phrase, Problem, say
from engine.protocol.base import BusMessage
from ipc.bus.client import Client
from ipc.messages.system import Closing, Envelope, Hello, Ping, Snapshot
from ipc.run_state import RunState

PING_AFTER_S = 1.1
"""A little over the usual second between samples, so that a waiting run needs none."""
SILENT_PINGS = 3
"""After this many unanswered pings, the supervisor is taken to be frozen or gone."""


class UiClient:
    def __init__(self, client: Client, *, pictures: bool = False, ping_after_s: float = PING_AFTER_S) -> None:
        self.run_state = RunState()
        self.current = False
        """Whether the first snapshot has come."""
        self.closing: Closing | None = None
        self._client, self._ping_after_s = client, ping_after_s
        self._unanswered = 0
        self._next_ping = time.monotonic() + self._ping_after_s
        client.send(Hello(pictures=pictures))

    @property
    def silent(self) -> bool:
        return self._unanswered > SILENT_PINGS

    def send(self, message: BusMessage) -> None:
        self._client.send(message)

    def wait(self, timeout: float) -> bool:
        return self._client.wait(timeout)

    def receive(self, timeout: float) -> Envelope | None:
        """The next message, already applied to `run_state`. Waits at most until a ping is due."""
        envelope = self._client.receive(min(timeout, self._next_ping - time.monotonic()))
        if envelope:
            self._unanswered, self._next_ping = 0, time.monotonic() + self._ping_after_s
            self.run_state.apply(envelope.message, envelope.time)
            self.current |= isinstance(envelope.message, Snapshot)
            if isinstance(envelope.message, Closing):
                self.closing = envelope.message
        elif time.monotonic() >= self._next_ping:
            self._unanswered, self._next_ping = self._unanswered + 1, time.monotonic() + self._ping_after_s
            self.send(Ping())
        return envelope

    def drain(self) -> Iterator[Envelope]:
        while envelope := self.receive(0):
            yield envelope

    def follow(self, *, patient: bool = False) -> Iterator[Envelope]:
        """Every message until the supervisor closes. Unless `patient`, its silence is a Problem."""
        while self.closing is None:
            if envelope := self.receive(self._ping_after_s):
                yield envelope
            elif self.silent and not patient:
                raise Problem(no_answer())

    def until(self, holds: Callable[[BusMessage], object], *, patient: bool = False) -> Envelope:
        for envelope in self.follow(patient=patient):
            if holds(envelope.message):
                return envelope
        raise Problem((self.closing and self.closing.reason) or say("holdcue has closed."))


def no_answer() -> Phrase:
    return say("holdcue's main process does not answer. It is frozen or gone, and nothing is being sent.")


def new_id() -> int:
    """For a request. Most answers go to every UI, and this is how ours are told from theirs."""
    return secrets.randbits(52) + 2**52

"""The hub: it validates, stamps and routes every message, and never waits for a peer."""

import contextlib
import math
import socket
import time
from collections import defaultdict, deque
from collections.abc import Callable
from dataclasses import dataclass

import zmq

from engine.phrase import Phrase, say
from engine.protocol.base import BusMessage
from engine.protocol.commands import Rejected
from engine.protocol.events import Failed
from ipc.bus import codec
from ipc.bus.auth import Authenticator
from ipc.bus.client import Credentials
from ipc.bus.fence import Fence
from ipc.bus.routes import ROUTES, Role
from ipc.messages.system import PROTOCOL, Envelope, Frame, Hello, Log, Photo, Picture, Ping, Pong, Screenshot, Shot
from ipc.messages.tools import Join, Leave, OcrRequest
from ipc.run_state import RunState

MAX_PART_BYTES = 2**30
"""Room for a screenshot of several 8K monitors."""
_BACKLOG = 500
_SLEPT_S = 2.0
_BATCH = 200
_MOST_KEPT = 32
_LINGER_MS = 300


@dataclass
class _Peer:
    role: Role
    pictures: bool
    behind: bool = False
    """A UI that stopped reading. It is sent nothing until it speaks, and then a snapshot."""
    client: int = 0
    """Its id, if it is a tool client."""


class Hub:
    def __init__(
        self,
        fence: Fence,
        run_state: RunState,
        admit: Callable[[Envelope], bool],
        observe: Callable[[Envelope], None],
        amend: Callable[[BusMessage], BusMessage] = lambda message: message,
    ) -> None:
        """Each message goes to `amend`, to `admit`, which may hold it back, to its receivers, and to `observe`."""
        self._fence, self._run_state, self._admit, self._observe = fence, run_state, admit, observe
        self._amend = amend
        self._context = zmq.Context()
        self._router = self._context.socket(zmq.ROUTER)
        self._router.router_mandatory = True
        self._router.sndhwm = _BACKLOG
        self._router.maxmsgsize = MAX_PART_BYTES
        self._auth = Authenticator(self._context, self._router)
        self._endpoint = f"tcp://127.0.0.1:{self._router.bind_to_random_port('tcp://127.0.0.1')}"
        self._wake_reader, self._wake_writer = socket.socketpair()
        self._wake_writer.setblocking(False)
        self._poller = zmq.Poller()
        for source in (self._router, self._auth.socket, self._wake_reader.fileno()):
            self._poller.register(source, zmq.POLLIN)
        self._peers: dict[bytes, _Peer] = {}
        self._screenshots: deque[tuple[int, bytes]] = deque(maxlen=_BACKLOG)
        self.started_on_use: set[Role] = set()
        """Their first requests come before they do, and are kept for them."""
        self._kept: dict[Role, deque[tuple[bytes, memoryview | None]]] = defaultdict(lambda: deque(maxlen=_MOST_KEPT))
        self._posted: deque[BusMessage] = deque()
        self._seq = 0
        self._clock_offset = time.time() - time.monotonic()

    def credentials(self, role: Role) -> Credentials:
        return self._auth.credentials(role, self._endpoint)

    def post(self, message: BusMessage) -> None:
        """Publish as the supervisor, ahead of what peers have queued. Safe in any thread or signal handler."""
        self._posted.append(message)
        self.wake()

    @property
    def wake_handle(self) -> int:
        """For `signal.set_wakeup_fd`. On Windows a signal does not interrupt a wait."""
        return self._wake_writer.fileno()

    def wake(self) -> None:
        with contextlib.suppress(OSError):  # Full, so already awake; or closed.
            self._wake_writer.send(b"\0")

    def serve(self, timeout: float) -> None:
        """Handle what arrives, waiting at most so many seconds for the first of it."""
        ready = dict(self._poller.poll(math.ceil(timeout * 1000)))
        if self._wake_reader.fileno() in ready:
            self._wake_reader.recv(4096)
        if self._auth.socket in ready:
            self._auth.answer()
        for _ in range(_BATCH):
            self.flush()
            try:
                address, body, *rest = self._router.recv_multipart(zmq.DONTWAIT, copy=False)
            except zmq.Again:
                return
            self._receive(address.bytes, Role(str(body.get("User-Id"))), body.bytes, rest[0].buffer if rest else None)

    def flush(self) -> None:
        """Publish what has been posted."""
        while self._posted:
            self._publish(Role.SUPERVISOR, self._posted.popleft())

    def ping_clients(self) -> None:
        """Notice tool clients that have vanished. Only sending to a peer shows that."""
        for address in [address for address, peer in self._peers.items() if peer.client]:
            self._send(
                address, codec.encode_envelope(Envelope(self._seq, self._now(), "supervisor", self._run_state.tools))
            )

    def drop_requests(self, role: Role) -> None:
        """Its process is gone, and will answer nothing."""
        self._peers = {address: peer for address, peer in self._peers.items() if peer.role is not role}
        self._kept.pop(role, None)
        if role in ROUTES[Screenshot].receivers:
            self._screenshots.clear()

    def close(self) -> None:
        self._context.destroy(_LINGER_MS)
        self._wake_reader.close()
        self._wake_writer.close()

    def _receive(self, address: bytes, role: Role, body: bytes, pixels: memoryview | None) -> None:
        try:
            message = codec.decode_message(body)
        except codec.Malformed as error:
            return self._refuse(address, say("The message was not understood: {reason}.", reason=str(error)))
        if role not in ROUTES[type(message)].senders:
            return self._refuse(address, say("The role {role} may not send that message.", role=role.value))
        if isinstance(message, Hello):
            if message.protocol != PROTOCOL:
                return self._refuse(address, say("This holdcue speaks protocol {protocol}.", protocol=PROTOCOL))
            self._peers[address] = _Peer(role, message.pictures, behind=role is Role.UI)
            for request in self._kept.pop(role, ()):
                self._send(address, *request)
        peer = self._peers.get(address)
        if peer and peer.behind:
            peer.behind = False
            self._reply(address, self._run_state.snapshot(peer.pictures))
        if isinstance(message, Ping):
            return self._reply(address, Pong())
        if isinstance(message, Screenshot):
            self._screenshots.append((message.id, address))
        if isinstance(message, Join) and peer:
            peer.client = message.id
        return self._publish(role, message, pixels if isinstance(message, Frame | Shot | OcrRequest | Photo) else None)

    def _publish(self, sender: Role, message: BusMessage, pixels: memoryview | None = None) -> None:
        self._seq += 1
        route, message = ROUTES[type(message)], self._amend(message)
        if route.fences:
            self._fence.raise_to(self._seq)
        envelope = Envelope(self._seq, self._now(), sender.value, message, pixels)
        if not self._admit(envelope):
            return
        if not (isinstance(message, Log) and message.level == "debug"):
            self._run_state.apply(message, envelope.time)
            body = codec.encode_envelope(envelope)
            for address in (audience := self._audience(sender, message)):
                self._send(address, body, pixels)
            if not audience and route.receivers <= self.started_on_use:
                for role in route.receivers:
                    self._kept[role].append((body, pixels))
        self._observe(envelope)

    def _audience(self, sender: Role, message: BusMessage) -> list[bytes]:
        # Two UIs may pick the same id, but the sampler answers in order.
        answered = message.id if isinstance(message, Shot | Failed) and sender is Role.SAMPLER else None
        if asked := next((each for each in self._screenshots if each[0] == answered), None):
            self._screenshots.remove(asked)
            return [asked[1]]
        receivers, picture = ROUTES[type(message)].receivers, isinstance(message, Picture)
        return [
            address
            for address, peer in self._peers.items()
            if peer.role in receivers and not peer.behind and (peer.pictures or not picture)
        ]

    def _refuse(self, address: bytes, reason: Phrase) -> None:
        self._reply(address, Rejected(0, reason))

    def _reply(self, address: bytes, message: BusMessage) -> None:
        """Answer one peer. This takes no place in the order, so it carries the latest sequence number."""
        self._send(address, codec.encode_envelope(Envelope(self._seq, self._now(), Role.SUPERVISOR.value, message)))

    def _send(self, address: bytes, body: bytes, pixels: memoryview | None = None) -> None:
        try:
            parts: list[bytes | memoryview] = [address, body] if pixels is None else [address, body, pixels]
            self._router.send_multipart(parts, zmq.DONTWAIT, copy=pixels is None)
        except zmq.Again:
            # An actor this far behind is hung, and the supervisor ends the run for that.
            if (peer := self._peers.get(address)) and peer.role is Role.UI:
                peer.behind = True
        except zmq.ZMQError as error:
            if error.errno != zmq.EHOSTUNREACH:
                raise
            if (peer := self._peers.pop(address, None)) and peer.client:
                self.post(Leave(peer.client))

    def _now(self) -> float:
        """It leaps when the machine has slept, as the monotonic clock may not."""
        steady = time.monotonic()
        if (offset := time.time() - steady) > self._clock_offset + _SLEPT_S:
            self._clock_offset = offset
        return steady + self._clock_offset

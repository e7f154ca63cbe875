"""A peer's end of the bus."""

import math
from collections.abc import Iterator
from types import TracebackType
from typing import Self

import zmq
from msgspec import Struct

from engine.protocol.base import BusMessage
from ipc.bus import codec
from ipc.messages.system import Envelope

_LINGER_MS = 300


class Credentials(Struct, frozen=True):
    """What admits one role to one hub. The keys are Z85 text."""

    endpoint: str
    server_key: str
    public_key: str
    secret_key: str

    def __repr__(self) -> str:
        return f"Credentials({self.endpoint})"  # Keys stay out of logs and tracebacks.


class Client:
    """Use it from one thread. Neither sending nor closing can be held up by a frozen hub."""

    def __init__(self, credentials: Credentials, *, backlog: int = 200) -> None:
        """`backlog` is how many unread messages to hold before the hub must drop us, or 0 for no limit."""
        self._credentials, self._context = credentials, zmq.Context()
        self._socket = self._context.socket(zmq.DEALER)
        self._socket.curve_serverkey = credentials.server_key.encode()
        self._socket.curve_publickey = credentials.public_key.encode()
        self._socket.curve_secretkey = credentials.secret_key.encode()
        self._socket.sndhwm = 0
        self._socket.rcvhwm = backlog
        self._socket.connect(credentials.endpoint)
        self._readable = [(self._socket, int(zmq.POLLIN))]

    def twin(self) -> "Client":
        """For another thread to send with."""
        return Client(self._credentials)

    def send(self, message: BusMessage, pixels: bytes | bytearray | memoryview | None = None) -> None:
        if pixels is None:
            self._socket.send(codec.encode(message))
        else:
            self._socket.send_multipart([codec.encode(message), pixels], copy=False)

    def wait(self, timeout: float) -> bool:
        """Whether a message can be read within so many seconds."""
        return bool(zmq.zmq_poll(self._readable, max(math.ceil(timeout * 1000), 0)))

    def receive(self, timeout: float) -> Envelope | None:
        if not self.wait(timeout):
            return None
        body, *rest = self._socket.recv_multipart(copy=False)
        return codec.decode_envelope(body.bytes, rest[0].buffer if rest else None)

    def drain(self) -> Iterator[Envelope]:
        while envelope := self.receive(0):
            yield envelope

    def close(self) -> None:
        self._socket.close(_LINGER_MS)
        self._context.term()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, error: BaseException | None, _: TracebackType | None) -> None:
        self.close()

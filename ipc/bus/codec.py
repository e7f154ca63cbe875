"""Messages to msgpack bytes and back. Input is parsed here, once."""

from typing import Any

import msgpack
import msgspec

from engine.protocol.base import BusMessage
from ipc.bus.routes import ROUTES
from ipc.messages.system import Envelope, UnixTime

MAX_BODY_BYTES = 160 * 2**20
"""Room for the largest queue, and for a replacement of it."""
_MAX_ITEMS = 200_000
_TYPES = {kind.__struct_config__.tag: kind for kind in ROUTES}


class Malformed(Exception):
    """These bytes are not a message."""


class _Stamped(msgspec.Struct):
    seq: int
    time: UnixTime
    sender: str
    message: dict[str, Any]
    pixels: bytes | None = None


def encode(value: object) -> bytes:
    return msgpack.packb(msgspec.to_builtins(value, builtin_types=(bytes,)))


def encode_envelope(envelope: Envelope, *, with_pixels: bool = False) -> bytes:
    """On the bus, pixels travel as a second part. In a trace they are inside."""
    stamped = {"seq": envelope.seq, "time": envelope.time, "sender": envelope.sender, "message": envelope.message}
    return encode(stamped | {"pixels": bytes(envelope.pixels)} if with_pixels and envelope.pixels else stamped)


def decode_message(data: bytes) -> BusMessage:
    return _typed(unpack(data))


def decode_envelope(data: bytes, pixels: bytes | memoryview | None = None) -> Envelope:
    stamped = convert(unpack(data), _Stamped)
    return Envelope(stamped.seq, stamped.time, stamped.sender, _typed(stamped.message), pixels or stamped.pixels)


def unpack(data: bytes) -> object:
    if len(data) > MAX_BODY_BYTES:
        raise Malformed(f"it is over {MAX_BODY_BYTES >> 20} MB")
    try:
        return msgpack.unpackb(data, max_array_len=min(len(data), _MAX_ITEMS), max_map_len=100, max_ext_len=0)
    except (ValueError, TypeError, OverflowError, msgpack.UnpackException) as error:
        raise Malformed(f"it is not msgpack ({error or type(error).__name__})") from None


def convert(value: object, kind: type[Any]) -> Any:
    try:
        return msgspec.convert(value, kind, builtin_types=(bytes,))
    except (msgspec.ValidationError, OverflowError) as error:
        raise Malformed(str(error)[:200]) from None


def _typed(body: object) -> BusMessage:
    name = body.get("type") if isinstance(body, dict) else None
    if not isinstance(name, str):
        raise Malformed("it is not a map with a type")
    if name not in _TYPES:
        raise Malformed(f"the type {name[:40]!r} is unknown")
    message: BusMessage = convert(body, _TYPES[name])
    return message

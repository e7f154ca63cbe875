"""A trace's bytes: a signature, then records that each check their own length and content."""

import struct
import zlib
from enum import IntFlag

from msgspec import Struct

from engine.queue.progress import MILESTONES
from ipc.bus import codec
from ipc.messages.system import Envelope

SIGNATURE = b"holdcue trace "
VERSION = 1
FIRST_LINE = SIGNATURE + b"%d\n" % VERSION
MAX_FILE_BYTES = 4 * 2**30
MAX_RECORD_BYTES = codec.MAX_BODY_BYTES

LEAD = struct.Struct("<IBI")
"""The body's length, the flags, and the body's CRC-32. Their own CRC-32 follows."""
HEAD_BYTES = LEAD.size + 4
_COMPRESS_FROM = 2048


class Flag(IntFlag):
    HEADER = 1
    COMPRESSED = 2
    MILESTONE = 4
    """A ProgressTracker needs it. Continuing a long run skips the rest unparsed."""


class Header(Struct, frozen=True):
    """Opens a trace, and each continuation in it. Sequence numbers start afresh after one."""

    run: str
    holdcue: str
    platform: str
    origin: str = ""
    """A digest of the job file's path."""
    content: str = ""
    """A digest of the job's messages and marks."""
    frames: bool = False
    rule_revision: int = 1


def pack(entry: Header | Envelope) -> bytes:
    if isinstance(entry, Header):
        flags, body = Flag.HEADER, codec.encode(entry)
    else:
        flags = Flag.MILESTONE if isinstance(entry.message, MILESTONES) else Flag(0)
        body = codec.encode_envelope(entry, with_pixels=True)
    if len(body) >= _COMPRESS_FROM:
        flags, body = flags | Flag.COMPRESSED, zlib.compress(body, 1)
    lead = LEAD.pack(len(body), flags, zlib.crc32(body))
    return lead + checksum(lead) + body


def checksum(lead: bytes) -> bytes:
    return zlib.crc32(lead).to_bytes(4, "little")

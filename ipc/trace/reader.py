"""Reading a trace, one record at a time."""

import os
import stat
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Self

from engine.files.text import unreadable
from engine.phrase import BadInput, Phrase, say
from engine.queue.progress import ProgressTracker
from ipc.bus import codec
from ipc.messages.system import Envelope
from ipc.trace import records
from ipc.trace.records import Flag, Header

_HEADER, _COMPRESSED, _NEEDED = int(Flag.HEADER), int(Flag.COMPRESSED), int(Flag.HEADER | Flag.MILESTONE)


class Trace:
    """Whatever is wrong with the file is a BadInput, except that it may end in mid-record."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.cut = False
        """Whether reading has met a half-written last record."""
        try:
            found = path.stat()
            if not stat.S_ISREG(found.st_mode):
                raise self._refusal(say("This is not a holdcue trace."))
            if found.st_size > records.MAX_FILE_BYTES:
                limit = records.MAX_FILE_BYTES >> 20
                raise self._refusal(say("The file is over the limit of {limit} MB.", limit=limit))
            self._file = path.open("rb")
        except (OSError, ValueError) as error:
            raise self._refusal(unreadable(error)) from None
        try:
            self.version = self._read_version()
            self.start = self.offset = self._file.tell()
            """`offset` is the end of the last whole record read."""
            header = next(self.read(), None)
            if not isinstance(header, Header):
                raise self._refusal(say("The trace ends before its header does, so it holds nothing."))
            self.header = header
        except BadInput:
            self.close()
            raise

    def read(self, offset: int | None = None, *, milestones: bool = False) -> Iterator[Header | Envelope]:
        """From the start, or from an earlier `offset`. A new call ends the use of the last one."""
        self.offset = self._file.seek(offset or self.start)
        while record := self._next_record():
            flags, body = record
            entry = self._decode(flags, body) if flags & _NEEDED or not milestones else None
            self.offset += records.HEAD_BYTES + len(body)
            if entry:
                yield entry

    def tracker(self) -> ProgressTracker:
        tracker = ProgressTracker()
        for entry in self.read(milestones=True):
            if isinstance(entry, Envelope):
                tracker.on_message(entry.message, entry.time)
        return tracker

    def close(self) -> None:
        self._file.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _read_version(self) -> int:
        line = self._file.readline(len(records.SIGNATURE) + 10)
        number = line.removeprefix(records.SIGNATURE).removesuffix(b"\n")
        if not (line.startswith(records.SIGNATURE) and number.isdigit() and int(number)):
            raise self._refusal(say("This is not a holdcue trace."))
        if int(number) > records.VERSION:
            newer = say("It is in format {version}, from a newer holdcue. Upgrade to open it.", version=int(number))
            raise self._refusal(newer)
        return int(number)

    def _next_record(self) -> tuple[int, bytes] | None:
        head = self._file.read(records.HEAD_BYTES)
        if len(head) < records.HEAD_BYTES:
            self.cut = bool(head)
            return None
        lead = head[: records.LEAD.size]
        if head[records.LEAD.size :] != records.checksum(lead):
            self._expect_only_zeros(head)
            return None
        length, flags, crc = records.LEAD.unpack(lead)
        if length > records.MAX_RECORD_BYTES:
            raise self._damaged(f"a record is over {records.MAX_RECORD_BYTES >> 20} MB")
        body = self._file.read(length)
        if len(body) < length:
            self.cut = True
            return None
        if zlib.crc32(body) != crc:
            self._expect_only_zeros(body)
            return None
        return flags, body

    def _expect_only_zeros(self, spoilt: bytes) -> None:
        """A power cut can leave a file its new length, with zeros where the last writes should be."""
        rest = (spoilt[-2:] + self._file.read(1))[-2:]  # One zero alone may be the record's own.
        while rest:
            if rest.strip(b"\0"):
                raise self._damaged("a checksum is wrong")
            rest = self._file.read(2**20)
        self.cut = True

    def _decode(self, flags: int, body: bytes) -> Header | Envelope:
        try:
            if flags & _COMPRESSED:
                body = zlib.decompressobj().decompress(body, records.MAX_RECORD_BYTES + 1)
            entry: Header | Envelope = (
                codec.convert(codec.unpack(body), Header) if flags & _HEADER else codec.decode_envelope(body)
            )
        except (codec.Malformed, zlib.error) as error:
            raise self._damaged(str(error)) from None
        return entry

    def _damaged(self, reason: str) -> BadInput:
        return self._refusal(say("The trace is damaged at byte {offset}: {reason}.", offset=self.offset, reason=reason))

    def _refusal(self, phrase: Phrase) -> BadInput:
        return BadInput(phrase).about(os.fspath(self.path))

"""Another program's log, from a moment on."""

import codecs
import os
import stat
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

_CHUNK_BYTES = 2**20
_LONGEST_LINE_BYTES = 2**16
_MOST_A_LOOK_MB = 64
_SIGN_BYTES = 256
_TAIL_BYTES = 2**15
_WIDE = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


class Log:
    """It may be missing at first, and may be rotated or emptied on the way."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.count = 0
        """Of the whole lines that have come."""
        self._offset, self._sign, self._inode = 0, b"", 0
        """Where the new lines begin, and what tells that it is still the same file."""
        try:
            with _opened(path) as file:
                self._move(file, file.seek(0, os.SEEK_END))
        except OSError:
            pass

    def new_lines(self, *, ended_only: bool = False) -> Iterator[str]:
        """Each comes once, but a last one that is not ended yet comes every time. Raises OSError."""
        with _opened(self.path) as file:
            codec, same = _WIDE.get(file.read(2), ""), os.fstat(file.fileno()).st_ino == self._inode
            file.seek(self._offset - len(self._sign))
            if not (same and file.read(len(self._sign)) == self._sign):
                self._move(file, 0)
            for _ in range(_MOST_A_LOOK_MB):
                data = file.read(_CHUNK_BYTES)
                *whole, rest = _split(data, codec)
                self.count += len(whole)
                self._move(file, self._offset + len(data) - len(rest) * (len(rest) < _LONGEST_LINE_BYTES))
                yield from (_decoded(line, codec) for line in (whole if ended_only else (*whole, rest)) if line)
                if len(data) < _CHUNK_BYTES:
                    return

    def _move(self, file: BinaryIO, offset: int) -> None:
        start = file.seek(max(offset - _SIGN_BYTES, 0))
        self._offset, self._sign, self._inode = offset, file.read(offset - start), os.fstat(file.fileno()).st_ino


def tail(path: Path) -> str:
    """Raises OSError."""
    with _opened(path) as file:
        codec = _WIDE.get(file.read(2), "")
        start = file.seek(max(file.seek(0, os.SEEK_END) - _TAIL_BYTES, 0) & ~1)
        lines = _split(file.read(_TAIL_BYTES + 1), codec)
    return "\n".join(_decoded(line, codec) for line in lines[bool(start) and len(lines) > 1 :])


def _opened(path: Path) -> BinaryIO:
    if not stat.S_ISREG(path.stat().st_mode):  # A pipe would never answer.
        raise OSError("It is not a file")
    return path.open("rb")


def _split(data: bytes, codec: str) -> list[bytes]:
    if not codec:
        return data.split(b"\n")
    text = data[: len(data) & ~1].decode(codec, "surrogatepass")
    *whole, rest = (line.encode(codec, "surrogatepass") for line in text.split("\n"))
    return [*whole, rest + data[len(data) & ~1 :]]


def _decoded(line: bytes, codec: str) -> str:
    """Line by line, since several programs may write to one log."""
    for name in (codec,) if codec else ("utf-8", "gb18030"):
        try:
            return line.decode(name).strip("\ufeff\r")
        except UnicodeError:
            continue
    return line.decode(codec or "utf-8", "replace").strip("\ufeff\r")

"""Writing a trace. Nothing is buffered, so a killed process loses nothing that it has written."""

import errno
import os
import shutil
import stat
import sys
from pathlib import Path

from engine.files.text import unreadable
from engine.phrase import BadInput, say
from ipc.paths import owner_only
from ipc.trace import records


class TraceWriter:
    def __init__(self, path: Path, keep: int = 0) -> None:
        """Keep that many bytes of the file, and write after them."""
        self.path, self.size, self.kept = path, keep, keep
        self._file = open(path, "ab", buffering=0, opener=owner_only)  # noqa: SIM115
        self._regular = stat.S_ISREG(os.fstat(self._file.fileno()).st_mode)
        if self._regular:
            self._file.truncate(keep)
            if sys.platform != "win32":
                os.fchmod(self._file.fileno(), 0o600)

    def write(self, data: bytes, *, durable: bool = False) -> None:
        """After an OSError the file may end in mid-record, so write no more."""
        if self.size + len(data) > records.MAX_FILE_BYTES:
            raise OSError(errno.EFBIG, f"it has reached its limit of {records.MAX_FILE_BYTES >> 30} GB")
        rest = memoryview(data)
        while rest:
            rest = rest[self._file.write(rest) :]
        self.size += len(data)
        if durable:
            os.fsync(self._file.fileno())

    def copy_from(self, other: "TraceWriter") -> None:
        with other.path.open("rb") as source:
            shutil.copyfileobj(source, self._file)
        self.size = other.size

    def take_back(self) -> None:
        """Leave the file as it was found."""
        if self._regular:
            self._file.truncate(self.kept)
        self.close()
        if self._regular and not self.kept:
            self.path.unlink()

    def close(self) -> None:
        self._file.close()


def check_replaceable(path: Path) -> None:
    """Raise BadInput unless a trace can be put there without destroying anything but an older one."""
    try:
        if path.is_char_device():
            return
        if not path.exists():
            if not path.parent.is_dir():
                raise BadInput(say("Its folder does not exist.")).about(path)
            return
        if path.is_file():
            with path.open("rb") as file:
                if file.read(len(records.SIGNATURE)) in (b"", records.SIGNATURE):
                    return
    except OSError as error:
        raise BadInput(unreadable(error)).about(path) from None
    raise BadInput(say("This is not a trace, so it will not be overwritten. Choose another name.")).about(path)

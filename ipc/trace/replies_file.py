"""Keeping a job's `replies_file` level with its trace. It is written whole each time, so nothing can be doubled.

It replaces only what it wrote itself, which it knows by the digests in `NAME.replies` beside the trace.
Any other file, or one that a spreadsheet keeps open, stays as it is, and the replies get a numbered name beside it.
"""

import contextlib
import hashlib
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from engine.files.replies import ReplyRow, render
from ipc.paths import owner_only, write_whole

_MOST_NAMES = 1000


class RepliesFile:
    def __init__(self, wanted: Path, trace: Path | None) -> None:
        self.wanted, self._digests = wanted, trace and trace.with_suffix(".replies")
        self._ours: set[str] = set()
        if self._digests and self._digests.exists():
            self._ours = set(self._digests.read_text("ascii", "replace").split())
        self._last: Path | None = None

    def write(self, rows: Sequence[ReplyRow], columns: Sequence[str]) -> Path:
        """Returns where they are. Raises OSError."""
        data, refusal = render(rows, columns, self.wanted.suffix), None
        for path in self._names():
            if not self._is_free(path, data):
                continue
            self._remember(_digest(path, data))
            try:
                write_whole(path, data)
            except PermissionError as error:
                if not path.exists():
                    raise
                refusal = error
                continue
            if (last := self._last) and last != path and self._is_free(last, data):
                with contextlib.suppress(OSError):
                    last.unlink()
            self._last = path
            return path
        raise refusal or FileExistsError(0, "every name is taken")

    def _names(self) -> Iterator[Path]:
        yield self.wanted
        yield from (self.wanted.with_stem(f"{self.wanted.stem}-{number}") for number in range(2, _MOST_NAMES))

    def _is_free(self, path: Path, data: bytes) -> bool:
        """Whether nothing would be lost if it held this."""
        try:
            if not os.path.lexists(path):
                return True
            if path.is_symlink() or not path.is_file() or path.stat().st_size > 2 * len(data) + 2**24:
                return False
            return data.startswith(there := path.read_bytes()) or _digest(path, there) in self._ours
        except OSError:
            return False

    def _remember(self, digest: str) -> None:
        if self._digests:
            with open(self._digests, "a", encoding="ascii", opener=owner_only) as file:
                file.write(f"{digest}\n")
        self._ours.add(digest)


def _digest(path: Path, data: bytes) -> str:
    return hashlib.sha256(os.fsencode(path) + data).hexdigest()[:20]

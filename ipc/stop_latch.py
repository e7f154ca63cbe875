"""After a Stop, tools are refused input on that display until a person resumes.

It is a file, because a one-shot command's supervisor does not last until the next command.
"""

import contextlib
import time

from ipc.discovery import place_of

_RECENT_S = 600.0
_FOR_QUEUE = b"queue"


class StopLatch:
    def __init__(self, display: str) -> None:
        self._stopped, self._used = (place_of(display).with_suffix(each) for each in (".stopped", ".used"))
        self._unwritten = False

    @property
    def closed(self) -> bool:
        return self._unwritten or self._stopped.exists()

    def close(self, *, for_queue: bool = False) -> None:
        """A Stop that was only `for_queue` holds until a queue has run to its end."""
        for_queue = for_queue and (not self.closed or self._is_for_queue)
        try:
            self._stopped.touch(0o600)
            self._stopped.write_bytes(_FOR_QUEUE if for_queue else b"")
        except OSError:  # On a full disk it still holds for as long as this process does.
            self._unwritten = True

    def queue_completed(self) -> None:
        if self._is_for_queue:
            self.open()

    @property
    def _is_for_queue(self) -> bool:
        with contextlib.suppress(OSError):
            return self._stopped.read_bytes() == _FOR_QUEUE
        return False

    def open(self) -> None:
        self._unwritten = False
        with contextlib.suppress(OSError):
            self._stopped.unlink()

    @property
    def lately_used(self) -> bool:
        """An agent may be between two commands, with no supervisor to hear a Stop."""
        with contextlib.suppress(OSError):
            return time.time() - self._used.stat().st_mtime < _RECENT_S
        return False

    def note_use(self) -> None:
        with contextlib.suppress(OSError):
            self._used.touch(0o600)

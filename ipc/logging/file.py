"""The one rotating log, as JSON Lines."""

import contextlib
import json
from datetime import UTC, datetime
from logging.handlers import RotatingFileHandler
from pathlib import Path

from ipc.messages.system import Log
from ipc.paths import folder

MAX_BYTES = 5 * 2**20
OLD_FILES = 3


def log_path() -> Path:
    return folder("logs") / "holdcue.log"


class LogFile(RotatingFileHandler):
    """Only the rotation is the library's. A record for each line would cost more than routing its message."""

    def __init__(self, run: str) -> None:
        super().__init__(log_path(), maxBytes=MAX_BYTES, backupCount=OLD_FILES, encoding="utf-8", delay=True)
        self._run = run

    def write(self, entry: Log) -> None:
        line = {
            "time": datetime.now(UTC).isoformat(timespec="milliseconds"),
            "level": entry.level,
            "run": self._run,
            "actor": entry.actor,
            "event": str(entry.phrase),
            "values": entry.phrase.values,
        }
        # A log that cannot be written is no reason to end a run. UIs still get every line.
        with contextlib.suppress(OSError, ValueError):
            if self.stream and self.stream.tell() >= MAX_BYTES:
                self.doRollover()
            self.stream = self.stream or self._open()
            print(json.dumps(line, ensure_ascii=False), file=self.stream, flush=True)

    def close(self) -> None:
        try:
            super().close()
        except OSError:
            self.stream = None

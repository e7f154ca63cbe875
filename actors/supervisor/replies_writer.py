"""Writing a run's `replies_file` as the run goes. It has a thread, so that a slow disk does not hold up the hub."""

from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from engine.files.replies import ReplyRow
from engine.phrase import say
from engine.queue.reply_rows import reply_rows
from ipc.logging import log
from ipc.paths import unwritable
from ipc.trace.replies_file import RepliesFile
from ipc.trace.run_trace import RunTrace


class RepliesWriter:
    def __init__(self, trace: RunTrace, wanted: str) -> None:
        self._tracker, self._file = trace.tracker, RepliesFile(Path(wanted), trace.path)
        self._thread = ThreadPoolExecutor(1)
        self._waiting: Future[None] | None = None
        self._rows: list[ReplyRow] = []
        self._told: object = None

    def update(self) -> None:
        if (rows := reply_rows(self._tracker)) != self._rows:
            if self._waiting:
                self._waiting.cancel()
            self._rows = rows
            self._waiting = self._thread.submit(self._write, rows, self._tracker.progress.job.columns)

    def flush(self) -> None:
        self.update()
        if self._waiting:
            self._waiting.result()

    def close(self) -> None:
        self.update()
        self._thread.shutdown()

    def _write(self, rows: list[ReplyRow], columns: tuple[str, ...]) -> None:
        wanted = self._file.wanted
        try:
            path = self._file.write(rows, columns)
        except OSError as error:
            problem = str(unwritable(wanted, error))
            news, is_usual = say("{reason} holdcue replies still has them all.", reason=problem), False
        else:
            news, is_usual = say("Replies go to {path}", path=str(path)), path == wanted
            if not is_usual:
                news = say(
                    "{name} has other content, or is open. Replies go to {path}", name=wanted.name, path=str(path)
                )
        if news != self._told:
            self._told = news
            log(news, "info" if is_usual else "warning")

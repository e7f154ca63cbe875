"""What the panel remembers: the draft, saved as it is typed, and the language."""

import contextlib
import itertools
import threading
import time
from pathlib import Path

import filelock
import msgspec

from engine.files import jobs
from engine.files.text import reason_of
from engine.job.model import Hold, Job
from engine.phrase import Phrase, say
from ipc.paths import folder, write_whole
from ui.i18n import Language

VERSION = 1
EARLIER_DRAFTS = 20


class Draft(msgspec.Struct, frozen=True):
    version: int = VERSION
    job: Job = Job(hold=Hold("auto"), keep_replies=True)
    """Its messages include the blank ones. Its target is the last marks, to be offered and never assumed."""
    language: Language | None = None
    """None follows the system."""
    queue: tuple[str, ...] = ()
    """Edits to a live run's queue that were not yet saved to it."""


class _Versioned(msgspec.Struct):
    version: int


class Drafts:
    """Each open panel has a file to itself, so that two cannot overwrite each other's text."""

    def __init__(self) -> None:
        self.trouble: Phrase | None = None
        self._folder = folder("drafts")
        self._path, self._lock, self.opened = self._claim()
        self._pending: Draft | None = None
        self._writing = threading.Lock()
        self._wanted = threading.Event()
        threading.Thread(target=self._write_behind, daemon=True).start()
        if kept := self.set_aside(Job(self.opened.queue)):
            self.trouble = say("Unsaved edits to the last run's queue are kept in {path}", path=str(kept))
            self.save(msgspec.structs.replace(self.opened, queue=()))

    def save(self, draft: Draft) -> None:
        """Returns at once, since flushing a file can take longer than a frame."""
        self._pending = draft
        self._wanted.set()

    def set_aside(self, job: Job) -> Path | None:
        """Keep text that is about to be replaced, as a job file."""
        if not any(message.strip() for message in job.messages):
            return None
        try:
            write_whole(path := self._folder / f"earlier-{_stamp()}.toml", jobs.dumps(job).encode())
            for old in sorted(self._folder.glob("earlier-*.toml"))[:-EARLIER_DRAFTS]:
                old.unlink()
        except OSError as error:
            self.trouble = _not_saved(error)
            return None
        return path

    def close(self) -> None:
        self._flush()
        with self._writing:  # The thread must not write again once another panel may have the file.
            self._pending = None
        self._lock.release()

    def _claim(self) -> tuple[Path, filelock.BaseFileLock, Draft]:
        for number in itertools.count(1):
            path = self._folder / f"draft-{number}.json"
            lock = filelock.FileLock(path.with_suffix(".lock"), mode=0o600)
            with contextlib.suppress(filelock.Timeout):
                lock.acquire(blocking=False)
                if draft := self._read(path):
                    return path, lock, draft
                lock.release()
        raise AssertionError

    def _read(self, path: Path) -> Draft | None:
        """None if the file is not ours to overwrite."""
        try:
            data = path.read_bytes()
            if msgspec.json.decode(data, type=_Versioned).version > VERSION:
                self.trouble = say("A draft from a newer holdcue was left untouched: {path}", path=str(path))
                return None
            return msgspec.json.decode(data, type=Draft)
        except FileNotFoundError:
            return Draft()
        except (OSError, ValueError, RecursionError, msgspec.DecodeError):
            kept = path.replace(path.with_name(f"unreadable-{_stamp()}.json"))
            self.trouble = say("The last draft could not be read. It is kept as {path}", path=str(kept))
            return Draft()

    def _write_behind(self) -> None:
        while self._wanted.wait():
            self._wanted.clear()
            self._flush()

    def _flush(self) -> None:
        with self._writing:
            if draft := self._pending:
                try:
                    write_whole(self._path, msgspec.json.encode(draft))
                except OSError as error:
                    self.trouble = _not_saved(error)


def _not_saved(error: OSError) -> Phrase:
    return say("The draft could not be saved: {reason}.", reason=reason_of(error))


def _stamp() -> str:
    return f"{time.strftime('%Y%m%d-%H%M%S')}-{time.time_ns() // 1_000_000 % 1000:03}"

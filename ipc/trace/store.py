"""The folder of traces: naming them, finding the one to continue, and pruning.

Beside `NAME.trace`, an empty `NAME.unfinished` says that it still has messages to send, and
`NAME.lock` is held while it is being written.
"""

import contextlib
import hashlib
import os
import re
import secrets
import time
from collections.abc import Iterator
from pathlib import Path

import filelock

from engine.job.model import Job
from engine.phrase import BadInput, say
from engine.queue.progress import ProgressTracker
from ipc.bus import codec
from ipc.paths import folder, owner_only, sync_folder
from ipc.trace.reader import Trace
from ipc.trace.records import Header

LIMIT_MB = 500
MOST_CALL_TRACES = 200
"""Each one-shot command leaves one."""
_CALLS, _LOOP = "-tools", "-loop"


def new_path(calls_of: str = "", *, loop: bool = False) -> Path:
    """With the id of a supervisor, it is for that one's tool calls or its loop."""
    ending = f"-{calls_of}{_LOOP if loop else _CALLS}" if calls_of else ""
    return folder("traces") / f"{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(2)}{ending}.trace"


def holds_calls_of(path: Path, run: str) -> bool:
    return path.stem.endswith((f"-{run}{_CALLS}", f"-{run}{_LOOP}"))


def path_of(name: str) -> Path:
    if not re.fullmatch(r"[\w-]{1,80}", name):
        raise BadInput(say("This is not a holdcue trace.")).about(name[:80])
    return folder("traces") / f"{name}.trace"


def origin_of(job_file: Path, pane: str = "") -> str:
    """One file may be run on several panes that the command line names, and each has its own progress."""
    return _digest(os.fsencode(os.path.normcase(job_file.resolve()) + f"\0{pane}" * bool(pane)))


def content_of(job: Job) -> str:
    where = job.target and ((job.pane, job.target.tmux_socket) if job.pane else job.target.points)
    return _digest(codec.encode((job.messages, where)))


def newest_first() -> list[Path]:
    dated = []
    for path in folder("traces").glob("*.trace"):
        with contextlib.suppress(OSError):
            dated.append((path.stat().st_mtime_ns, path))
    return [path for _, path in sorted(dated, reverse=True)]


def lock(path: Path) -> filelock.BaseFileLock:
    held = filelock.FileLock(path.with_suffix(".lock"), mode=0o600)
    try:
        held.acquire(0.1)
    except filelock.Timeout:
        raise BadInput(say("That run is still going, in another holdcue.")) from None
    return held


def mark_unfinished(path: Path) -> None:
    os.close(owner_only(str(_marker(path)), os.O_CREAT | os.O_WRONLY))
    sync_folder(path.parent)


def mark_finished(path: Path) -> None:
    with contextlib.suppress(OSError):
        _marker(path).unlink()


def supersede(path: Path, header: Header) -> None:
    """The job has begun again, so its other runs are no longer waiting to be continued."""
    for other, theirs in _headers(unfinished_only=True):
        if other != path and theirs.origin == header.origin and (header.origin or theirs.content == header.content):
            mark_finished(other)


def latest_unfinished(origin: str | None = None) -> tuple[Path, ProgressTracker] | None:
    """Of any job, or of the one from that file."""
    for path in (path for path, header in _headers(unfinished_only=True) if origin in (None, header.origin)):
        with contextlib.suppress(BadInput), lock_held(path), Trace(path) as trace:
            if (tracker := trace.tracker()).progress.begun and not tracker.progress.complete:
                return path, tracker
    return None


def latest_of(run: str | None) -> Path | None:
    """The newest trace of a queue, of any run unless one is named."""
    return next((path for path, header in _headers() if run in (None, header.run)), None)


def run_of(origin: str, content: str) -> tuple[Path, ProgressTracker] | None:
    """The run of a job to go on from. One that was started again and never typed does not hide an earlier one."""
    headers = list(_headers())
    paths = [path for path, header in headers if header.origin == origin]
    paths = paths or [path for path, header in headers if header.content == content]  # The file has moved.
    found = []
    for path in [path for path in paths if _marker(path).exists()] or paths[:1]:
        with lock_held(path), Trace(path) as trace:
            tracker = trace.tracker()
        if tracker.progress.begun:
            return path, tracker
        found.append((path, tracker))
    return found[0] if found else None


@contextlib.contextmanager
def lock_held(path: Path) -> Iterator[None]:
    held = lock(path)
    try:
        yield
    finally:
        held.release()


def prune() -> None:
    """Delete the oldest finished traces, until the finished ones fit the limit. The newest always stays."""
    room, calls = limit_bytes(), 0
    for number, path in enumerate(path for path in newest_first() if not _marker(path).exists()):
        with contextlib.suppress(OSError):
            room -= path.stat().st_size
            calls += (of_calls := path.stem.endswith(_CALLS))
            if (room < 0 and number) or (of_calls and calls > MOST_CALL_TRACES):
                path.unlink()
                path.with_suffix(".replies").unlink(missing_ok=True)
                path.with_suffix(".lock").unlink()


def limit_bytes() -> int:
    given = os.environ.get("HOLDCUE_TRACES_MB") or str(LIMIT_MB)
    if not re.fullmatch(r"[0-9]{1,9}", given):
        raise BadInput(say("HOLDCUE_TRACES_MB must be a whole number of megabytes."))
    return int(given) << 20


def _headers(*, unfinished_only: bool = False) -> Iterator[tuple[Path, Header]]:
    for path in newest_first():
        if _marker(path).exists() or not (unfinished_only or path.stem.endswith((_CALLS, _LOOP))):
            try:
                with Trace(path) as trace:
                    header = trace.header
            except BadInput:
                continue
            yield path, header


def _marker(path: Path) -> Path:
    return path.with_suffix(".unfinished")


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]

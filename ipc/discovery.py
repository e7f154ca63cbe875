"""Connection files, through which a UI finds a live run.

A supervisor holds a lock for its display for as long as it lives. The system drops the lock however
the supervisor dies, so a connection file whose lock is free is stale.
"""

import os
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import filelock
import msgspec

from engine.phrase import BadInput, Problem, say
from engine.protocol.panes import Pane
from ipc import pending_launches
from ipc.bus.client import Credentials
from ipc.paths import folder, write_whole

VERSION = 1
DESKTOP = pending_launches.DESKTOP
LOOP = "loop "
"""A dev loop that leaves the display alone holds this and its folder's name in the display's place."""
TMUX = "tmux "
"""And a queue on a tmux pane holds this and the pane's id."""
FOR_A_LOOP = "HOLDCUE_FOR_A_LOOP"
"""Set for the queue that delivers one turn of a dev loop."""
_PROBE_S = 0.3
"""Long enough to outlast another process that holds the lock only to test it."""


class Connection(Credentials, frozen=True):
    run: str
    pid: int
    display: str
    version: int = VERSION
    desktop: str = ""
    """The name of the private desktop that it is on."""
    for_a_loop: bool = False


class DisplayTaken(BadInput):
    pass


def place_of(display: str) -> Path:
    return folder("runs") / f"{re.sub(r'[^A-Za-z0-9]+', '-', f'display-{display}')}.json"


def pane_place(pane: Pane) -> str:
    return f"{TMUX}{pane.id} {zlib.crc32(os.fsencode(os.path.realpath(pane.socket))):08x}"


@contextmanager
def claim_display(display: str) -> Iterator[Path]:
    """Hold the display, and give the place for its connection file. One mouse serves one run."""
    lock = _lock(path := place_of(display))
    try:
        lock.acquire(_PROBE_S)
    except filelock.Timeout:
        if display.startswith(TMUX) and (first := _read(path)):
            raise DisplayTaken(say("Another queue has that pane: run {run}.", run=first.run)) from None
        if display.startswith(TMUX):
            raise DisplayTaken(say("Another queue has that pane. `holdcue status` lists the runs.")) from None
        if first := _read(path):
            raise DisplayTaken(
                say(
                    "Run {run} (process {pid}) already has this display. Use it through `holdcue attach`, or close it.",
                    run=first.run,
                    pid=first.pid,
                )
            ) from None
        raise DisplayTaken(say("Another holdcue is just starting on this display.")) from None
    try:
        path.unlink(missing_ok=True)
        yield path
    finally:
        path.unlink(missing_ok=True)
        lock.release()


def announce(path: Path, credentials: Credentials, run: str, display: str) -> None:
    connection = Connection(
        **msgspec.structs.asdict(credentials),
        run=run,
        pid=os.getpid(),
        display=display,
        desktop=os.environ.get(DESKTOP, ""),
        for_a_loop=FOR_A_LOOP in os.environ,
    )
    write_whole(path, msgspec.json.encode(connection))


def is_claimed(display: str) -> bool:
    """Its supervisor may still be starting, or already ending."""
    try:
        with _lock(place_of(display)).acquire(blocking=False):
            return False
    except filelock.Timeout:
        return True


def live_runs() -> list[Connection]:
    """Every run whose supervisor is alive. Stale files are cleared on the way."""
    found = []
    for path in sorted(folder("runs").glob("*.json")):
        try:
            with _lock(path).acquire(blocking=False):
                path.unlink(missing_ok=True)
        except filelock.Timeout:
            if connection := _read(path):
                found.append(connection)
    return found


def run_on(display: str, desktop: str | None) -> Connection | None:
    """A private desktop may have the number of one that has ended, so its name counts too, if one is given."""
    return next((each for each in live_runs() if each.display == display and desktop in (None, each.desktop)), None)


def runs_in_reach() -> list[Connection]:
    """On a private desktop, only its own."""
    return [each for each in live_runs() if os.environ.get(DESKTOP, each.desktop) == each.desktop]


def own_runs() -> list[Connection]:
    """Those that a command means when it names none. A loop speaks for the queue of its turn."""
    return [each for each in runs_in_reach() if not each.for_a_loop]


def find_run(run: str | None) -> Connection:
    live = runs_in_reach() if run else own_runs()
    chosen = [connection for connection in live if run in (None, connection.run)]
    if len(chosen) == 1:
        return chosen[0]
    if not live and pending_launches.pending():
        raise Problem(say("holdcue is still starting. Try again in a moment, or call it off with `holdcue stop`."))
    if not live:
        raise Problem(say("holdcue is not running."))
    runs = ", ".join(f"{each.run} ({described(each)})" for each in live)
    if chosen:
        raise BadInput(say("Several runs are live. Pick one with --run: {runs}.", runs=runs))
    raise BadInput(say("There is no run {run}. These are live: {runs}.", run=str(run), runs=runs))


def described(run: Connection) -> str:
    return (
        run.display
        if run.display.startswith((LOOP, TMUX))
        else f"desktop {run.desktop}"
        if run.desktop
        else f"display {run.display}"
    )


def _lock(path: Path) -> filelock.BaseFileLock:
    return filelock.FileLock(path.with_suffix(".lock"), mode=0o600)


def _read(path: Path) -> Connection | None:
    try:
        return msgspec.json.decode(path.read_bytes(), type=Connection)
    except (OSError, msgspec.DecodeError):
        return None

"""Launches that cannot hear a Stop yet, because their bus is not up.

A command that will start a run by itself first leaves a file, and `holdcue stop` renames that to call the run off.
The supervisor takes the file away only after writing its connection file, and `stop` looks for connection files only
after renaming. So one of the two always reaches it.
"""

import atexit
import contextlib
import os
from pathlib import Path

from ipc.paths import folder, replace

DESKTOP = "HOLDCUE_DESKTOP"
_STARTING, _CALLED_OFF = ".starting", ".called-off"


def declare(desktop: str | None) -> None:
    """`desktop` is the private one that it is meant for."""
    mine = _mine()
    with contextlib.suppress(OSError):  # A full disk is reported when the connection file is written.
        _forget(mine)
        mine.write_text(desktop or os.environ.get(DESKTOP, ""), encoding="utf-8", errors="replace")
    atexit.register(_forget, mine)


def withdraw() -> None:
    """From now on a Stop comes over the bus."""
    with contextlib.suppress(OSError):
        _mine().unlink()


def is_cancelled() -> bool:
    return _mine().with_suffix(_CALLED_OFF).exists()


def pending() -> list[Path]:
    """On a private desktop, only its own. The files of dead processes are cleared on the way."""
    found = []
    for path in [each for suffix in (_STARTING, _CALLED_OFF) for each in folder("runs").glob(f"*{suffix}")]:
        import psutil  # Only now, as it would slow every Stop.

        with contextlib.suppress(OSError, ValueError):
            if not psutil.pid_exists(int(path.stem)):
                path.unlink()
            elif path.suffix == _STARTING and os.environ.get(DESKTOP) in (None, path.read_text(encoding="utf-8")):
                found.append(path)
    return found


def cancel() -> set[int]:
    """Returns the ids of the processes that will now start nothing."""
    reached = set()
    for path in pending():
        with contextlib.suppress(OSError):  # It has just been withdrawn.
            replace(path, path.with_suffix(_CALLED_OFF))
            reached.add(int(path.stem))
    return reached


def _mine() -> Path:
    return folder("runs") / f"{os.getpid()}{_STARTING}"


def _forget(path: Path) -> None:
    for suffix in (_STARTING, _CALLED_OFF):
        with contextlib.suppress(OSError):
            path.with_suffix(suffix).unlink()

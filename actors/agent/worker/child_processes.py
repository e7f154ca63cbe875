"""Ending all that the agent has started."""

import contextlib
import os

import psutil

MARK = "HOLDCUE_WORKER"
"""Its value is in the environment of all that one worker starts, even of what has left its parents behind."""
_ROUNDS = 5


def end_child_processes(pid: int | None, mark: str) -> None:
    """Parents first, or a shell would go on to its next command."""
    for _ in range(_ROUNDS):
        found = []
        with contextlib.suppress(psutil.Error, OSError):
            found = psutil.Process(pid).children(recursive=True) if pid else []
        found += (each for each in psutil.process_iter() if each.pid not in (pid, os.getpid()) and _bears(each, mark))
        if not [each for each in found if _kill(each)]:
            return


def end_own_child_processes() -> None:
    end_child_processes(os.getpid(), os.environ[MARK])


def _bears(process: psutil.Process, mark: str) -> bool:
    try:
        return process.environ().get(MARK) == mark
    except (psutil.Error, OSError):
        return False


def _kill(process: psutil.Process) -> bool:
    """Returns whether it was still running."""
    with contextlib.suppress(psutil.Error, OSError):
        if process.status() != psutil.STATUS_ZOMBIE:
            process.kill()
            return True
    return False

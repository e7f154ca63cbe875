"""Ending all that the agent has started."""

import contextlib
import os

import psutil

MARK = "HOLDCUE_WORKER"
"""Its value is in the environment of all that one worker starts, even of what has left its parents behind."""
_ROUNDS = 5


def end_child_processes(pid: int | None, mark: str, *, started_after: float = 0.0) -> None:
    """Parents first, or a shell would go on to its next command."""
    for _ in range(_ROUNDS):
        found = []
        with contextlib.suppress(psutil.Error, OSError):
            found = psutil.Process(pid).children(recursive=True) if pid else []
        others = (each for each in psutil.process_iter() if each.pid not in (pid, os.getpid()))
        found += (each for each in others if _bears(each, mark, started_after))
        if not [each for each in found if _kill(each)]:
            return


def end_own_child_processes() -> None:
    """On Windows a venv's launcher and its console have the mark too, and the worker would end with them."""
    end_child_processes(os.getpid(), os.environ[MARK], started_after=psutil.Process().create_time())


def _bears(process: psutil.Process, mark: str, started_after: float) -> bool:
    try:
        return process.create_time() > started_after and process.environ().get(MARK) == mark
    except (psutil.Error, OSError):
        return False


def _kill(process: psutil.Process) -> bool:
    """Returns whether it was still running."""
    with contextlib.suppress(psutil.Error, OSError):
        if process.status() != psutil.STATUS_ZOMBIE:
            process.kill()
            return True
    return False

"""The worker's own Python environment. OpenHands cannot share ours, since it needs another version of `mcp`."""

import hashlib
import os
import subprocess
import sys
from collections.abc import Callable
from importlib import resources
from pathlib import Path

import filelock

from engine import extras
from engine.phrase import Problem, say
from ipc.paths import folder, replace

_PYTHONS = ">=3.12,<3.14"


def worker_python(show: Callable[[str], None]) -> Path:
    """It is built if it is not there, with each line of the progress shown."""
    pins = resources.files("actors.agent.worker").joinpath("requirements.txt").read_bytes().replace(b"\r", b"")
    home = Path(given).expanduser().absolute() if (given := os.environ.get("HOLDCUE_WORKERS")) else folder("workers")
    place = home / f"openhands-{hashlib.sha256(pins).hexdigest()[:10]}"
    python, whole = place / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python"), place / "pins.txt"
    if not (whole.exists() and python.exists()):
        extras.require("loop")
        home.mkdir(parents=True, exist_ok=True)
        with filelock.FileLock(place.with_suffix(".lock")):
            if not (whole.exists() and python.exists()):  # Unless another has just built it
                show(f"Building OpenHands' environment in {place}. This is done once, and takes about 500 MB.")
                wanted = os.environ.get("HOLDCUE_WORKER_PYTHON") or _PYTHONS
                _uv(show, home, "venv", "--clear", "--no-project", "--python", wanted, str(place))
                (draft := place / "pins.draft").write_bytes(pins)
                _uv(show, home, "pip", "sync", "--compile-bytecode", "--python", str(python), str(draft))
                replace(draft, whole)
    return python


def _uv(show: Callable[[str], None], cwd: Path, *arguments: str) -> None:
    from uv import find_uv_bin

    command, said = [find_uv_bin(), *arguments], []
    with subprocess.Popen(command, cwd=cwd, stderr=subprocess.PIPE, encoding="utf-8", errors="replace") as process:
        for line in process.stderr or ():
            said.append(line.strip())
            if not line.startswith((" + ", "Activate")):
                show(line.rstrip())
    if process.returncode:
        reason = next((line for line in said if line.startswith(("error", "×"))), "uv failed")
        raise Problem(
            say(
                "The environment could not be built: {reason}. It needs the package index, and a Python 3.12 or 3.13 "
                "that uv can find or download, or that HOLDCUE_WORKER_PYTHON names.",
                reason=reason,
            )
        )

"""Starting a third party's program with nothing of the developer's in reach, and ending all of it."""

import os
import socket
from collections.abc import Callable
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from engine.geometry import Point, Rect
from tests.support.vscode import listening
from tests.support.waiting import eventually
from tools.child_program import running

START_LIMIT_S = 120
INHERITED = ("DISPLAY", "XAUTHORITY", "XDG_SESSION_TYPE")


@dataclass(frozen=True)
class App:
    """A new chat, open and ready."""

    input: Point
    """Where a user would click to type."""
    version: str
    box: Callable[[], Rect] | None = None
    """Where the input element is now. A terminal has none."""


@contextmanager
def launched(command, folder, env=None, cwd=None):
    """Its output goes to a log in the folder. Gives the process."""
    home = folder / "home"
    home.mkdir(parents=True, exist_ok=True)
    mark = {"HOLDCUE_FIELD_MARK": f"{folder}:{command[0]}"}
    clean = {
        "HOME": str(home),
        "PATH": "/usr/local/bin:/usr/bin:/bin",
        "SHELL": "/bin/bash",
        "LANG": "C.UTF-8",
        "DBUS_SESSION_BUS_ADDRESS": f"unix:path={folder}/no-bus",
        "NO_AT_BRIDGE": "1",
        "DO_NOT_TRACK": "1",
        **{name: os.environ[name] for name in INHERITED},
    }
    started = []
    try:
        with (
            _log(folder, command).open("ab") as log,
            running([*map(str, command)], env=clean | (env or {}) | mark, cwd=cwd or home, output=log) as process,
        ):
            try:
                yield process
            finally:
                with suppress(psutil.Error):
                    started = psutil.Process(process.pid).children(recursive=True)
    finally:
        for each in [*started, *_marked(mark)]:  # A terminal's children and an agent's daemon leave the group.
            with suppress(psutil.Error):
                each.kill()


@contextmanager
def serving(command, port, folder, env=None):
    """Gives the server's address, once it listens."""
    with launched(command, folder, env) as process:

        def output():
            return f"{command[0]} after:\n{_log(folder, command).read_text(errors='replace')[-3000:]}"

        eventually(lambda: listening(port) or process.poll() is not None, output, START_LIMIT_S)
        assert process.poll() is None, f"the early end of {output()}"
        yield f"http://127.0.0.1:{port}"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def _log(folder, command):
    return folder / f"{Path(command[0]).name}.log"


def _marked(mark):
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if mark.items() <= process.environ().items():
                yield process

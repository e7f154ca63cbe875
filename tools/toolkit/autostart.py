"""Finding this display's supervisor, or starting one for the tools.

It is a process of its own, so that other clients that have joined it do not lose it when its starter ends.
"""

import os
import subprocess
import sys
import threading
import time
from typing import Protocol

from actors import desktop
from engine.errors import Code, Failure
from engine.phrase import Phrase, Problem, say
from ipc import discovery
from ipc.discovery import Connection

_START_LIMIT_S = 60.0
_LOOK_EVERY_S = 0.02
_LOST_THE_RACE = 4


class SupervisorFinder(Protocol):
    """What finds a tool client's supervisor."""

    def find(self) -> Connection: ...


class Autostart:
    def __init__(self, hotkey: str, run: str | None) -> None:
        self._hotkey, self._run = hotkey, run
        self._finding = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None

    def find(self) -> Connection:
        with self._finding:
            return self._find()

    def _find(self) -> Connection:
        if self._run:
            return discovery.find_run(self._run)
        display, deadline = desktop.current().display_name(), time.monotonic() + _START_LIMIT_S
        while time.monotonic() < deadline:
            if found := discovery.run_on(display, os.environ.get(discovery.DESKTOP)):
                return found
            if self._process and self._process.poll() is not None:
                self._reap(self._process)
            if self._process is None and not discovery.is_claimed(display):
                self._process = self._start()
            time.sleep(_LOOK_EVERY_S)
        raise Failure(Code.UNAVAILABLE, say("holdcue did not start. The log has the details."))

    @property
    def started_one(self) -> bool:
        return self._process is not None

    def wait_for_exit(self) -> None:
        """Wait for our supervisor, which is ending."""
        if self._process:
            self._process.communicate()
            self._process = None

    def _start(self) -> "subprocess.Popen[bytes]":
        # -P, or a folder called tools or engine where the user stands would be taken for ours.
        command = [sys.executable, "-P", "-c", f"import {__name__} as hosting; hosting.host()", self._hotkey]
        quiet, apart = subprocess.DEVNULL, getattr(subprocess, "CREATE_NO_WINDOW", 0)
        return subprocess.Popen(
            command, stdin=quiet, stdout=subprocess.PIPE, stderr=quiet, start_new_session=True, creationflags=apart
        )

    def _reap(self, process: "subprocess.Popen[bytes]") -> None:
        said, self._process = process.communicate()[0].decode(errors="replace").strip(), None
        if process.returncode not in (0, _LOST_THE_RACE):
            died = say("The {name} process died (exit code {code}).", name="supervisor", code=process.returncode)
            raise Failure(Code.UNAVAILABLE, Phrase("{said}", {"said": said}) if said else died)


def host() -> None:
    """What that process runs."""
    from tools.run import launch, progress

    try:
        launch.launch(sys.argv[1], None, progress.stand_by, for_tools=True)
    except discovery.DisplayTaken:
        sys.exit(_LOST_THE_RACE)
    except Problem as problem:
        sys.stdout.buffer.write(str(problem).encode())
        sys.exit(1)

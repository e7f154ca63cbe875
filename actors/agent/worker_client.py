"""Our end of the worker: starting it, giving it orders, and putting its events on the bus."""

import contextlib
import dataclasses
import json
import os
import queue
import secrets
import subprocess
import sys
import threading
import time
from collections import deque
from pathlib import Path
from typing import Any

import msgspec

import actors
from actors.agent.redaction import Redactor, providers_keys
from actors.agent.worker.child_processes import MARK, end_child_processes
from actors.agent.worker_events import message_of
from engine.loop.commands import Order
from engine.loop.messages import WorkerFailed
from engine.loop.settings import Settings
from ipc.bus.client import Client

SILENT_S = 60.0
_INTERRUPT_S = 2.0
# Only `actors` is put on its path. The folder around that holds packages for another Python.
_START = (
    "import sys; sys.path.append(sys.argv[1]); import actors; sys.path.pop(); "
    "import actors.agent.worker.main as m; m.main()"
)
_QUIET = {
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",
    "LITELLM_MODE": "PRODUCTION",
    "ANONYMIZED_TELEMETRY": "false",
    "OPENHANDS_SUPPRESS_BANNER": "1",
    "FASTMCP_CHECK_FOR_UPDATES": "off",
}
_REPORTING = ("LMNR_", "OTEL_")
_FOR_THE_DESKTOP = ("DISPLAY", "XAUTHORITY", "DBUS_SESSION_BUS_ADDRESS", "HOLDCUE_HOME", "XDG_STATE_HOME", "PYTHONPATH")


class WorkerClient:
    def __init__(self, python: Path, project: Path, settings: Settings, bus: Client) -> None:
        """`bus` is for its reader's thread alone."""
        self.turn = 0
        self._redact, self._bus = Redactor(os.environ, settings).redact, bus
        self._up, self._interrupted, self._dismissed = threading.Event(), threading.Event(), False
        self._ended, self._heard = False, time.monotonic()
        self._said: deque[bytes] = deque(maxlen=5)
        self._orders: queue.SimpleQueue[object] = queue.SimpleQueue()
        env = {name: value for name, value in os.environ.items() if not name.startswith(_REPORTING)} | _QUIET
        env[MARK] = self._mark = secrets.token_hex(8)
        pipe, root = subprocess.PIPE, str(Path(actors.__file__).parents[1])
        self._process = subprocess.Popen(
            [str(python), "-I", "-X", "utf8", "-c", _START, root],
            stdin=pipe,
            stdout=pipe,
            stderr=pipe,
            cwd=python.parent,  # Not the project, whose .env OpenHands would read
            env=env,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        self.pid = self._process.pid
        self._orders.put(_setup(project, settings))
        self._threads = [threading.Thread(target=each, daemon=True) for each in (self._read, self._write, self._drain)]
        for thread in self._threads:
            thread.start()

    @property
    def alive(self) -> bool:
        return not (self._dismissed or self._ended)

    def give(self, order: Order) -> None:
        self.turn = order.turn
        self._orders.put(dataclasses.asdict(order))

    def interrupt(self, order: Order) -> None:
        """Returns once nothing of the turn is running. A worker that does not say so is ended."""
        self._interrupted.clear()
        self.give(order)
        if not (self._up.is_set() and self._interrupted.wait(_INTERRUPT_S)):
            self.close()

    def end_if_hung(self, last_looked: float) -> None:
        """Going by the look before this one, so that waking from sleep finds nobody hung."""
        if last_looked - self._heard > SILENT_S:
            self._kill()

    def close(self) -> None:
        self._dismissed = True
        self._kill()
        self._threads[0].join(_INTERRUPT_S)

    def _kill(self) -> None:
        end_child_processes(self.pid if self._process.poll() is None else None, self._mark)
        self._process.kill()

    def _write(self) -> None:
        """In a thread, as a worker that is still starting lets the pipe fill."""
        assert self._process.stdin
        with contextlib.suppress(OSError), self._process.stdin as pipe:
            while order := self._orders.get():
                pipe.write(json.dumps(order, default=str).encode() + b"\n")
                pipe.flush()

    def _drain(self) -> None:
        assert self._process.stderr
        with self._process.stderr as pipe:
            self._said.extend(line for line in pipe if line.strip())

    def _read(self) -> None:
        assert self._process.stdout
        with self._bus, self._process.stdout as pipe:
            for line in pipe:
                self._heard = time.monotonic()
                if line.endswith(b"\n"):
                    self._on_message(json.loads(line))
            code = self._process.wait()
            end_child_processes(None, self._mark)
            self._ended = True
            self._orders.put(None)
            self._interrupted.set()
            if not self._dismissed:
                self._threads[2].join(0.2 * (code > 0))
                last = self._said[-1].decode(errors="replace").strip() if self._said and code > 0 else ""
                detail = self._redact(f"The worker died (exit code {code}). {last}".strip())[:600]
                self._bus.send(WorkerFailed(self.turn, "dead" if self._up.is_set() or code < 0 else "error", detail))

    def _on_message(self, event: dict[str, Any]) -> None:
        if flag := {"up": self._up, "interrupted": self._interrupted}.get(event["type"]):
            flag.set()
        elif event["type"] != "heartbeat":
            self._bus.send(message_of(event, self._redact))


def _setup(project: Path, settings: Settings) -> dict[str, object]:
    server = {
        "command": sys.executable,
        "args": ["-P", "-m", "tools", "mcp"],
        "env": {name: os.environ[name] for name in _FOR_THE_DESKTOP if name in os.environ},
    }
    return msgspec.structs.asdict(settings) | {
        "folder": settings.server_folder if settings.server else str(project),
        "hidden": providers_keys(os.environ, settings),
        "needs_model": settings.needs_model,
        "secrets": Redactor(os.environ, settings).pattern.pattern,
        "mcp": {"holdcue": server} if settings.desktop_tools else {},
    }

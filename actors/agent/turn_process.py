"""A process of holdcue's own that does one turn: a target's queue, or a search of the memory.

It reads its task from the first line of its input, writes the worker's events, and ends when its input does.
"""

import contextlib
import json
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable
from typing import Any

from actors.agent.worker_events import message_of
from engine.loop.messages import WorkerEvent
from ipc.bus.client import Client

_END_S = 2.0


class TurnProcess:
    def __init__(
        self,
        module: str,
        task: dict[str, Any],
        bus: Client,
        redact: Callable[[Any], Any],
        if_dead: Callable[[str], WorkerEvent],
    ) -> None:
        """`bus` is for its thread alone. `if_dead` gives the event for a process that ends with none."""
        self._bus, self._redact, self._if_dead, self._dismissed = bus, redact, if_dead, False
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-X", "utf8", "-m", module],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._errors,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        self._told = threading.Event()
        threading.Thread(target=self._run, args=(task,), daemon=True).start()

    def tell(self, line: str) -> None:
        if self._told.is_set():
            self._write(line)

    def close(self) -> None:
        """Returns once it has ended."""
        self._dismissed = True
        assert self._process.stdin
        with contextlib.suppress(OSError, subprocess.TimeoutExpired):
            if self._told.is_set():
                self._process.stdin.close()
                self._process.wait(_END_S)
        self._process.kill()

    def _write(self, line: str) -> None:
        assert self._process.stdin
        with contextlib.suppress(OSError, ValueError):
            self._process.stdin.write(f"{line}\n".encode())
            self._process.stdin.flush()

    def _run(self, task: dict[str, Any]) -> None:
        """The last event waits for the process's end, so that the next turn finds the target free."""
        assert self._process.stdout
        self._write(json.dumps(task))
        self._told.set()
        last = None
        with self._bus, self._errors, self._process.stdout as pipe:
            for event in (json.loads(line) for line in pipe if line.endswith(b"\n")):
                is_last, message = event.pop("last", False), message_of(event, self._redact)
                if is_last:
                    last = message
                else:
                    self._bus.send(message)
            code = self._process.wait()
            self._errors.seek(0)
            said = self._errors.read().decode(errors="replace").strip().rpartition("\n")[2] * (code > 0)
            if not self._dismissed:
                self._bus.send(last or self._if_dead(self._redact(f"It died (exit code {code}). {said}".strip())[:600]))


def serve(work: Callable[[dict[str, Any], Callable[..., None]], None]) -> None:
    """What that process runs. The turn's result is emitted with `last=True`."""
    out, sys.stdout = sys.stdout, sys.stderr

    def emit(type: str, **fields: object) -> None:
        with contextlib.suppress(OSError):
            print(json.dumps({"type": type, **fields}), file=out, flush=True)

    work(json.loads(sys.stdin.readline()), emit)

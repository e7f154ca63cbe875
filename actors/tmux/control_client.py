"""A tmux client in control mode. It runs commands, and hears all that one pane's program writes."""

import contextlib
import os
import re
import select
import subprocess
import time
from collections.abc import Callable

from actors.tmux import server
from engine.phrase import BadInput
from engine.protocol.panes import Pane

_LIMIT_S = 2.5
_READ_BYTES = 2**18
_SPECIAL = re.compile(rb"[^A-Za-z0-9 ,.\x80-\xff]")

Command = tuple[str, ...]


class Lost(Exception):
    """The server has gone, has detached us or does not answer."""


class CommandFailed(Exception):
    pass


class ControlClient:
    def __init__(self, pane: Pane, session: str, on_output: Callable[[bytes], None]) -> None:
        """Attaching to the session, not the pane, and with -E, leaves its current window and environment alone."""
        self.session = session
        self._prefix, self._on_output = f"%output {pane.id} ".encode(), on_output
        self._process = subprocess.Popen(
            [*server.command(pane.socket), "-C", "attach-session", "-E", "-t", session],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        assert self._process.stdin and self._process.stdout
        self._input, self._output = self._process.stdin, self._process.stdout.fileno()
        self._rest = b""
        self._stamp: bytes | None = None
        """That of the answer which is being read. The pane's own text may have lines that look like its end."""
        self._lines: list[bytes] = []
        self._answers: list[tuple[bool, str]] = []

    def run(self, *commands: Command) -> list[str]:
        """What each has printed."""
        try:
            self._input.write(b"".join(b" ".join(map(_quoted, each)) + b"\n" for each in commands))
            self._input.flush()
        except OSError:
            raise Lost from None
        deadline = time.monotonic() + _LIMIT_S
        while len(self._answers) < len(commands):
            if not self.read(max(deadline - time.monotonic(), 0)):
                raise Lost
        answers, self._answers = self._answers, []
        if failures := [text for is_good, text in answers if not is_good]:
            raise CommandFailed(failures[0])
        return [text for _, text in answers]

    def read(self, timeout: float = 0.0) -> int:
        """Returns how many bytes there were."""
        if not select.select([self._output], [], [], timeout)[0]:
            return 0
        if not (data := os.read(self._output, _READ_BYTES)):
            raise Lost
        *lines, self._rest = (self._rest + data).split(b"\n")
        written = []
        for line in lines:
            if self._stamp is not None:
                self._read_answer(line, self._stamp)
            elif line.startswith(self._prefix):
                written.append(line[len(self._prefix) :])
            elif line.startswith(b"%begin "):
                self._stamp, self._lines = line.removeprefix(b"%begin "), []
            elif line.startswith(b"%exit"):
                raise Lost
        if written:
            self._on_output(b"".join(written))
        return len(data)

    def close(self) -> None:
        with contextlib.suppress(OSError):
            self._input.close()
        self._process.kill()
        self._process.wait()
        assert self._process.stdout
        self._process.stdout.close()

    def _read_answer(self, line: bytes, stamp: bytes) -> None:
        if line not in (b"%end " + stamp, b"%error " + stamp):
            self._lines.append(line)
            return
        self._stamp = None
        if stamp.endswith(b" 1"):  # The others answer the attach, and the user's hooks.
            self._answers.append((line.startswith(b"%end"), b"\n".join(self._lines).decode(errors="replace")))


def attach(pane: Pane, on_output: Callable[[bytes], None]) -> ControlClient:
    """Raises Lost. It asks first, since attaching would start a server where there is none."""
    try:
        return ControlClient(pane, server.session_of(pane), on_output)
    except BadInput:
        raise Lost from None


def _quoted(argument: str) -> bytes:
    """For tmux's own parser, which would expand `$` and `~`."""
    return b'"%s"' % _SPECIAL.sub(lambda found: b"\\%03o" % found[0][0], argument.encode())

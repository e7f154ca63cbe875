"""Which program reads a pane's input. tmux names only the leader of its group, which may be a wrapper script."""

import contextlib
import os
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import Literal

import psutil

_SHELL = re.compile(r"-?((ba|da|a|z|k|mk|ok|c|tc|fi|xon|pw|ya|o|elvi|rba)?sh|nu|busybox|login)([-.\d]*|\.exe)")
_INTERPRETER = re.compile(r"python[\d.]*|node|mainthread|bun|deno|ruby|perl", re.IGNORECASE)
_AT_ONCE_S = 3.0

Standing = Literal["front", "behind", "gone"]
"""`behind` another program, which it may have started. One that is suspended or has become another is `gone`."""


@dataclass(frozen=True)
class Program:
    process: psutil.Process
    name: str
    is_shell: bool
    identity: tuple[str, str]

    def standing(self) -> Standing:
        """A program may rename itself, and an update may move its file. With `exec`, both change."""
        try:
            status = self.process.status() if self.process.is_running() else psutil.STATUS_DEAD
            name = self.process.name()
            is_same = name == self.identity[0] or _file_of(self.process.pid) == self.identity[1] != ""
            if not is_same or status in (psutil.STATUS_DEAD, psutil.STATUS_ZOMBIE, psutil.STATUS_STOPPED):
                return "gone"
            own, front = _groups(self.process.pid)
        except (psutil.Error, OSError):
            return "gone"
        return "front" if own == front else "behind"


def in_front(pane_pid: int) -> Program | None:
    """The oldest of the foreground group that is no shell, or else a shell."""
    found = []
    with contextlib.suppress(psutil.Error, OSError):
        root, front = psutil.Process(pane_pid), _groups(pane_pid)[1]
        for process in (root, *root.children(recursive=True)):
            with contextlib.suppress(psutil.Error, OSError):
                if _groups(process.pid)[0] == front and process.status() != psutil.STATUS_ZOMBIE:
                    found.append(_program(process))
    programs = [each for each in found if not _SHELL.fullmatch(each.identity[0])]
    program = next(iter(programs or found[-1:]), None)
    inner = _relayed(program.process) if program and programs else None
    return (inner and in_front(inner)) or program


def _relayed(process: psutil.Process) -> int | None:
    """What `script`, `sudo` or the like has at once started on a terminal of its own, which our input reaches."""
    with contextlib.suppress(psutil.Error, OSError):
        for child in process.children():
            is_at_once = child.create_time() - process.create_time() < _AT_ONCE_S
            if is_at_once and sys.platform != "win32" and os.getsid(child.pid) == child.pid:
                return child.pid if _groups(child.pid)[1] > 0 else None
    return None


def is_us(program: Program) -> bool:
    return _groups(program.process.pid)[0] == _groups(os.getpid())[0]


def _program(process: psutil.Process) -> Program:
    name, arguments = process.name(), []
    with contextlib.suppress(psutil.AccessDenied):
        arguments = process.cmdline()[1:]
    script = next((each for each in arguments[:1] if each and not each.startswith("-")), None)
    is_shell = bool(_SHELL.fullmatch(name))
    label = PurePath(script).stem if script and (is_shell or _INTERPRETER.fullmatch(name)) else name
    return Program(process, label, is_shell and not script, (name, _file_of(process.pid)))


def _file_of(pid: int) -> str:
    try:
        return psutil.Process(pid).exe()  # A new object, as psutil keeps the first answer.
    except psutil.AccessDenied:
        return ""


def _groups(pid: int) -> tuple[int, int]:
    """Its process group, and the one that has its terminal."""
    if sys.platform == "linux":
        fields = Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()
        return int(fields[2]), int(fields[5])
    return groups_by_ps(pid)


def groups_by_ps(pid: int) -> tuple[int, int]:
    fields = subprocess.run(["ps", "-o", "pgid=", "-o", "tpgid=", "-p", str(pid)], capture_output=True).stdout.split()
    if not fields:
        raise ProcessLookupError(pid)
    return int(fields[0]), int(fields[1])

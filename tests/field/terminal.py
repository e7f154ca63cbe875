"""A coding agent in a maximised terminal or a tmux pane, with a small git project."""

import re
import shlex
import shutil
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import psutil
import pytest

from engine.geometry import Point, Rect
from tests.field.launching import START_LIMIT_S, App, launched, write
from tests.field.model import FILE
from tests.support import screen
from tests.support.waiting import eventually

_ESCAPE = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]")
_CLICK_RIGHT_OF_CURSOR = 200
_DRAW_S = 0.15


def project(folder):
    path = folder / "project"
    write(path / FILE, "Nothing has changed yet.\n")
    write(path / ".gitignore", ".aider*\n")
    write(folder / "home/.gitconfig", "[user]\nname = Test\nemail = test@example.com\n")
    env = {"PATH": "/usr/bin:/bin", "HOME": str(folder / "home")}
    for arguments in (["init", "--initial-branch=main"], ["add", "."], ["commit", "--message=Start"]):
        subprocess.run(["git", *arguments], check=True, capture_output=True, cwd=path, env=env)
    return path


def terminal_agent(command, ready, version, folder, dark, env, xterm=False, tmux=None):
    """The agent is ready once its output, less escape sequences, matches the pattern `ready`."""
    if tmux:
        return _in_pane(tmux, command, ready, version, folder, env)
    return _in_window(command, ready, version, folder, dark, env, xterm)


@contextmanager
def _in_pane(tmux, command, ready, version, folder, env):
    """Started from a shell, as people do. Gives the Pane."""
    pane = tmux.shell(cwd=project(folder), env={"HOME": folder / "home", **env})
    pane.version = version
    pane.keys(f". {write(folder / 'start', f'clear; {shlex.join(map(str, command))}')}", "Enter")
    pane.shows(ready, START_LIMIT_S)
    yield pane


@contextmanager
def _in_window(command, ready, version, folder, dark, env, xterm):
    output = write(folder / "output.txt", "")
    recorded = ["script", "--quiet", "--flush", "--command", f"exec {shlex.join(map(str, command))}", output]
    window = (_xterm if xterm else _xfce4_terminal)(folder, *(("white", "black") if dark else ("black", "white")))
    if not shutil.which(window[0]):
        pytest.fail(f"{window[0]} is not installed: run scripts/setup --tests")

    def shown():
        return _ESCAPE.sub("", output.read_text(errors="replace").partition("\n")[2])

    with launched([*window, *recorded], folder, env, project(folder)) as process:
        eventually(lambda: re.search(ready, shown()), lambda: f"{ready!r} in:\n{shown()[-3000:]}", START_LIMIT_S)
        relay = next(each for each in psutil.Process(process.pid).children() if each.name() == "script")
        cursor = eventually(lambda: (first := _cursor(relay)) == _cursor(relay) and first, "the terminal's cursor")
        yield App(Point(cursor.x + _CLICK_RIGHT_OF_CURSOR, cursor.centre.y), version)


def _xfce4_terminal(folder, ink, paper):
    settings = ["MiscShowUnsafePasteDialog=FALSE", "MiscCursorBlinks=TRUE"]
    settings += [f"ColorForeground={ink}", f"ColorBackground={paper}"]
    write(folder / "home/.config/xfce4/terminal/terminalrc", "\n".join(["[Configuration]", *settings, ""]))
    return ["xfce4-terminal", "--disable-server", "--maximize", "--execute"]


def _xterm(_, ink, paper):
    """Shift+Insert pastes. Stock xterm has no key that pastes the clipboard."""
    looks = ["-maximized", "-bc", "-fa", "DejaVu Sans Mono", "-fs", "11", "-fg", ink, "-bg", paper]
    return ["xterm", *looks, "-xrm", "XTerm*selectToClipboard: true", "-e"]


def _cursor(relay):
    """What changes on the screen as the cursor is hidden and shown, while the agent's output is held back."""
    pictures = []
    relay.suspend()
    try:
        with Path(f"/proc/{relay.pid}/fd/1").open("wb", buffering=0) as tty:
            for sequence in (b"\x1b[?25l", b"\x1b[?25h"):
                tty.write(sequence)
                time.sleep(_DRAW_S)
                pictures.append(screen.grab()[0].bgra[..., :3])
    finally:
        relay.resume()
    rows, columns = np.nonzero((pictures[0] != pictures[1]).any(axis=2))
    if not len(rows):
        return None
    changed = Rect(int(columns.min()), int(rows.min()), int(np.ptp(columns)) + 1, int(np.ptp(rows)) + 1)
    return changed if max(changed.width, changed.height) < 50 else None

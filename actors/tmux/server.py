"""Listing and finding panes, each with one run of tmux."""

import shutil
import subprocess
import sys

from actors.tmux import programs
from engine.job.target import Target
from engine.phrase import BadInput, say
from engine.protocol.panes import Pane

_LIMIT_S = 4.0
_FIELDS = "socket_path pid pane_id pane_pid pane_dead session_name window_index pane_index pane_current_path"
_FORMAT = "\t".join(f"#{{{name}}}" for name in _FIELDS.split())


def command(socket: str) -> list[str]:
    """`socket` is a path as for -S, a name as for -L, or empty for the server that tmux would use."""
    if not (program := shutil.which("tmux")) or sys.platform == "win32":
        raise BadInput(
            say(
                "tmux was not found. Install it, as with `sudo apt install tmux` or `brew install tmux`. "
                "On Windows, run both tmux and holdcue in WSL."
            )
        )
    return [program, "-u", *(["-S" if "/" in socket else "-L", socket] if socket else [])]


def list_panes(socket: str) -> tuple[Pane, ...]:
    lines = _run(socket, "list-panes", "-a", "-F", _FORMAT).stdout.splitlines()
    found = (_pane(line, socket) for line in lines if line.count("\t") == _FORMAT.count("\t"))
    return tuple(pane for pane, program in found if not (program and programs.is_us(program)))


def find_pane(target: Target) -> Pane:
    """Raises BadInput, with the fix, unless a queue can start there."""
    name, socket = target.tmux or "", target.tmux_socket
    # Unlike display-message, capture-pane fails for a pane that is not there.
    done = _run(socket, "capture-pane", "-p", "-E", "0", "-t", name, ";", "display-message", "-p", "-t", name, _FORMAT)
    if done.returncode:
        names = ", ".join(f"{each.name} ({each.program})" for each in list_panes(socket))
        raise BadInput(say('tmux has no pane "{name}". Choose one of these: {names}.', name=name, names=names))
    pane, program = _pane(done.stdout.splitlines()[-1], socket)
    if program is None:
        raise BadInput(say("No program is running in the pane {name}. Start the agent there first.", name=pane.name))
    if programs.is_us(program):
        raise BadInput(say("holdcue itself is running in the pane {name}. Name the agent's pane.", name=pane.name))
    if pane.is_shell and not target.shell:
        raise BadInput(
            say(
                "The pane {name} is at a shell ({program}), which would run each prompt as a command. "
                "Start the agent there first, or put shell = true under [target].",
                name=pane.name,
                program=pane.program,
            )
        )
    return pane


def session_of(pane: Pane) -> str:
    """Raises BadInput if the pane has gone."""
    shown = _run(pane.socket, "display-message", "-p", "-t", pane.id, "#{pid} #{pane_id} #{session_id}").stdout.split()
    if shown[:2] != [str(pane.server), pane.id]:
        raise BadInput(say("The pane {name} has gone. Stop, and go on in another with --continue.", name=pane.name))
    return shown[2]


def _run(socket: str, *arguments: str) -> "subprocess.CompletedProcess[str]":
    try:
        done = subprocess.run(
            [*command(socket), *arguments],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=_LIMIT_S,
        )
    except subprocess.TimeoutExpired:
        raise BadInput(say("The tmux server does not answer.")) from None
    if done.returncode and "can't find" not in done.stderr:
        raise BadInput(
            say(
                "No tmux server was reached ({reason}). Start the agent inside tmux, as after `tmux new -s work`. "
                "For another server, give --tmux-socket or tmux_socket.",
                reason=done.stderr.strip()[:300],
            )
        )
    return done


def _pane(line: str, socket: str) -> tuple[Pane, programs.Program | None]:
    path, server, id, pid, dead, session, window, index, folder = line.split("\t", _FORMAT.count("\t"))
    program = None if dead == "1" else programs.in_front(int(pid))
    label, is_shell = (program.name, program.is_shell) if program else ("-", False)
    name = f"{session}:{window}.{index}"
    return Pane(socket if "/" in socket else path, int(server), id, name, label, is_shell, folder), program

"""Starting and ending a private desktop. A process of its own keeps each, so that it outlasts the command."""

import contextlib
import os
import select
import shutil
import signal
import subprocess
import sys
import threading
import time

import filelock
import msgspec

from engine.files.command_line import expanded
from engine.phrase import BadInput, Phrase, Problem, say
from ipc.paths import owner_only, write_whole
from tools.child_program import running, tied
from tools.desktops import records
from tools.desktops.limits import Limits, confined
from tools.desktops.records import Record
from tools.desktops.session import private_session, window_title
from tools.desktops.users_desktop import UsersDesktop
from tools.signals import on_signals

_START_LIMIT_S = 60.0
_END_LIMIT_S = 30.0
_LOOK_EVERY_S = 0.25


class DesktopOptions(msgspec.Struct, frozen=True):
    name: str
    width: int
    height: int
    command: tuple[str, ...]
    limits: Limits
    window: bool = False


def start(wanted: DesktopOptions) -> Record:
    records.place_of(wanted.name)
    if wanted.command and not shutil.which(expanded(wanted.command[0])):
        raise BadInput(say("There is no program {name}.", name=wanted.command[0]))
    command = [sys.executable, "-P", "-c", f"import {__name__} as own; own.serve()"]
    pipe = subprocess.PIPE
    process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, start_new_session=True)
    assert process.stdin and process.stdout
    with process.stdin, process.stdout:
        process.stdin.write(msgspec.json.encode(wanted) + b"\n")
        process.stdin.flush()
        said = process.stdout.readline() if select.select([process.stdout], [], [], _START_LIMIT_S)[0] else b""
    if said != b"\n":
        process.terminate()
        raise (
            BadInput(msgspec.json.decode(said, type=Phrase))
            if said
            else Problem(say("{name} did not start.", name=wanted.name))
        )
    return records.find(wanted.name)


def end(record: Record) -> None:
    os.kill(record.pid, signal.SIGTERM)
    deadline = time.monotonic() + _END_LIMIT_S
    while records.is_alive(record.name):
        if time.monotonic() > deadline:
            raise Problem(say("Its process {pid} does not end.", pid=record.pid))
        time.sleep(0.02)


def serve() -> None:
    """What that process runs. It says an empty line when all is up, or else what went wrong."""
    wanted, over = msgspec.json.decode(sys.stdin.readline(), type=DesktopOptions), threading.Event()
    try:
        with on_signals(over.set), records.lock_of(wanted.name).acquire(0.3):
            _serve(wanted, over)
    except filelock.Timeout:
        print(msgspec.json.encode(say("The desktop {name} is already up.", name=wanted.name)).decode())
    except Problem as problem:
        print(msgspec.json.encode(problem.phrase).decode())


def _serve(wanted: DesktopOptions, over: threading.Event) -> None:
    (folder := records.place_of(wanted.name)).mkdir(exist_ok=True)
    file, users, app = folder.with_suffix(".json"), dict(os.environ), None
    with contextlib.ExitStack() as stack:
        stack.callback(file.unlink, missing_ok=True)
        records.remove_leftovers(wanted.name)
        stack.callback(_clean_up_if_killed(wanted.name).kill)
        prefix, limits, groups = stack.enter_context(confined(wanted.name, wanted.limits))
        outside = UsersDesktop() if wanted.window else None
        session = private_session(wanted.name, folder, wanted.width, wanted.height, window=wanted.window)
        records.apply((display := stack.enter_context(session)).env)
        if outside:
            outside.share_scale()
            if input_method := outside.input_method():
                stack.enter_context(running(tied(input_method)))
        if wanted.command:
            # systemd-run needs the user's own bus, so the app is given the desktop's only after it.
            env = os.environ | {
                key: users[key] for key in ("XDG_RUNTIME_DIR", "DBUS_SESSION_BUS_ADDRESS") if key in users
            }
            command = [*prefix, "env", *(f"{k}={v}" for k, v in display.env.items()), *map(expanded, wanted.command)]
            output = stack.enter_context(open(folder / "app.log", "wb", opener=owner_only))
            app = stack.enter_context(running(tied(command), env=env, output=output))
            with contextlib.suppress(subprocess.TimeoutExpired):
                app.wait(_LOOK_EVERY_S)
        record = Record(
            wanted.name, os.getpid(), f"{wanted.width}x{wanted.height}", wanted.command, limits, display.env
        )
        record = msgspec.structs.replace(record, app_exit=app.returncode if app else None, groups=groups)
        write_whole(file, msgspec.json.encode(record), durable=False)
        print(flush=True)
        while not over.wait(_LOOK_EVERY_S) and display.server.poll() is None:
            if outside:
                outside.share_clipboard(window_title(wanted.name))
            if app and app.poll() != record.app_exit:
                record = msgspec.structs.replace(record, app_exit=app.returncode)
                write_whole(file, msgspec.json.encode(record), durable=False)


def _clean_up_if_killed(name: str) -> subprocess.Popen[bytes]:
    """A shell waits for this process's end of a pipe to close."""
    script = f"import {__name__} as own; own.clean_up({name!r})"
    return subprocess.Popen(
        ["sh", "-c", 'read _; exec "$@"', "sh", sys.executable, "-P", "-c", script],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        start_new_session=True,
    )


def clean_up(name: str) -> None:
    with contextlib.suppress(filelock.Timeout), records.lock_of(name).acquire(1):
        records.remove_leftovers(name)

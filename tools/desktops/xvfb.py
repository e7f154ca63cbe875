"""A private X display with a window manager: unseen, or in a window on the user's own desktop."""

import os
import secrets
import shutil
import socket
import struct
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from engine.phrase import BadInput, Problem, say
from tools.child_program import running, tied

FOLDER_PREFIX = "holdcue-display-"
_START_LIMIT_S = 20.0
_PACKAGES = {"Xephyr": "xserver-xephyr"}


@dataclass(frozen=True)
class VirtualDisplay:
    env: dict[str, str]
    """What a program needs in its environment to use it."""
    server: subprocess.Popen[bytes]


@contextmanager
def virtual_display(width: int, height: int, window_title: str = "") -> Iterator[VirtualDisplay]:
    """With a title it has a window. Xephyr keeps its own pixels and pointer, so that window may be covered."""
    program = "Xephyr" if window_title else "Xvfb"
    require(program, "openbox")
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix=FOLDER_PREFIX)))
        authority, cookie = folder / "authority", secrets.token_bytes(16)
        _write_authority(authority, "", cookie)
        reader, writer = os.pipe()
        # Xephyr would take Ctrl+Shift, the start of the stop hotkey, as its key to hold the user's mouse captive.
        # Its size is fixed, so that marks hold. A tiling compositor floats such a window.
        own = ["-title", window_title, "-no-host-grab", "-screen"] if window_title else ["-screen", "0"]
        options = [*own, f"{width}x{height}x24", "-nolisten", "tcp", "-noreset", "-auth", str(authority)]
        server = stack.enter_context(running(tied([program, "-displayfd", str(writer), *options]), pass_fds=[writer]))
        os.close(writer)
        with os.fdopen(reader) as pipe:
            number = pipe.readline().strip()
        if not number:
            raise Problem(say("{name} did not start.", name=program))
        _write_authority(authority, number, cookie)
        env = {"DISPLAY": f":{number}", "XAUTHORITY": str(authority), "XDG_SESSION_TYPE": "x11"}
        started = folder / "started"
        stack.enter_context(running(["openbox", "--startup", f"touch '{started}'"], env=os.environ | env))
        deadline = time.monotonic() + _START_LIMIT_S
        while not started.exists():
            if time.monotonic() > deadline:
                raise Problem(say("{name} did not start.", name="openbox"))
            time.sleep(0.02)
        yield VirtualDisplay(env, server)


def require(*programs: str) -> None:
    if missing := [each for each in programs if not shutil.which(each)]:
        name = ", ".join(missing)
        fix = "sudo apt install " + " ".join(_PACKAGES.get(each, each.lower()) for each in missing)
        raise BadInput(
            say("A virtual display needs {name}, which is missing. Install it, as with: {fix}", name=name, fix=fix)
        )


def _write_authority(path: Path, number: str, cookie: bytes) -> None:
    """One Xauthority entry for this host, so that other users of the machine cannot watch or type."""
    family_local = 256
    fields = (socket.gethostname().encode(), number.encode(), b"MIT-MAGIC-COOKIE-1", cookie)
    path.write_bytes(struct.pack(">H", family_local) + b"".join(struct.pack(">H", len(f)) + f for f in fields))

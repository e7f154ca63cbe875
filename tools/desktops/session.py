"""What makes a desktop private: a display, a session bus and an accessibility bus of its own."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

from actors.desktop.x11.session import USERS_BUS
from engine.locating.elements import ACCESSIBILITY_ON
from engine.phrase import Problem, say
from ipc.discovery import DESKTOP
from ipc.stop_latch import StopLatch
from tools.child_program import running, tied
from tools.desktops.records import IN_WINDOW, applied, need_linux
from tools.desktops.xvfb import VirtualDisplay, require, virtual_display


def window_title(name: str) -> str:
    return f"holdcue desktop ({name})"


@contextlib.contextmanager
def private_session(
    name: str, folder: Path, width: int, height: int, *, window: bool = False
) -> Iterator[VirtualDisplay]:
    need_linux()
    require("dbus-daemon")
    with virtual_display(width, height, window_title(name) * window) as display:
        StopLatch(display.env["DISPLAY"]).open()  # A Stop may be left from another desktop of that number.
        runtime = Path(display.env["XAUTHORITY"]).parent
        env = display.env | {DESKTOP: name, f"{DESKTOP}_DIR": str(folder), "XDG_RUNTIME_DIR": str(runtime)}
        env |= {"DBUS_SESSION_BUS_ADDRESS": f"unix:path={runtime}/bus", **ACCESSIBILITY_ON}
        if window:
            env |= {IN_WINDOW: "1", USERS_BUS: os.environ.get("DBUS_SESSION_BUS_ADDRESS", "")}
        reader, writer = os.pipe()
        # It starts the accessibility bus when that is first asked for.
        command = [
            "dbus-daemon",
            "--session",
            f"--address={env['DBUS_SESSION_BUS_ADDRESS']}",
            f"--print-address={writer}",
        ]
        with running(tied(command), env=applied(env), pass_fds=[writer]):
            os.close(writer)
            with os.fdopen(reader) as pipe:
                if not pipe.readline():
                    raise Problem(say("{name} did not start.", name="dbus-daemon"))
            yield VirtualDisplay(env, display.server)

"""An accessibility bus, and a GTK dialog to find on it."""

import json
import os
import subprocess
from contextlib import contextmanager
from pathlib import Path

from tests.support.waiting import eventually
from tools.child_program import running

GTK_APP = ["/usr/bin/python3", str(Path(__file__).with_name("gtk_app.py"))]
"""The system's Python, which is the one that has GTK."""
CHROMIUM_FLAG = "--force-renderer-accessibility"
_CONFIG = """<busconfig><type>session</type><listen>unix:path={0}/bus</listen><policy context="default">
<allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>"""


@contextmanager
def accessibility_bus(folder, patch):
    """A session bus of our own, with the real AT-SPI launcher and registry on it."""
    (folder / "bus.conf").write_text(_CONFIG.format(folder))
    patch.setenv("DBUS_SESSION_BUS_ADDRESS", f"unix:path={folder}/bus")
    for name, value in {
        "ACCESSIBILITY_ENABLED": "1",
        "XDG_RUNTIME_DIR": str(folder),
        "GSETTINGS_BACKEND": "memory",
    }.items():
        patch.setenv(name, value)
    question = ["--session", "--print-reply", "--dest=org.a11y.Bus", "/org/a11y/bus", "org.a11y.Bus.GetAddress"]
    with running(["dbus-daemon", f"--config-file={folder}/bus.conf"]):
        eventually((folder / "bus").exists)
        with running(["/usr/libexec/at-spi-bus-launcher", "--launch-immediately"]):
            eventually(lambda: subprocess.run(["dbus-send", *question], capture_output=True).returncode == 0)
            yield


class GtkApp:
    def __init__(self, folder):
        self.log = folder / "gtk.log"
        self.command = [*GTK_APP, str(self.log)]

    @property
    def events(self):
        return [json.loads(line) for line in self.log.read_text().splitlines()] if self.log.exists() else []

    def gets(self, *event):
        eventually(lambda: list(event) in self.events, lambda: f"{event} in {self.events}")

    @contextmanager
    def shown(self, *arguments, **env):
        with running([*self.command, *arguments], env=os.environ | env) as process:
            self.gets("shown")
            yield process

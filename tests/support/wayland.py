"""A real Wayland compositor with no screen: sway, with its Xwayland."""

import getpass
import json
import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

from tests.support.waiting import eventually
from tools.child_program import running, tied

_GIVEN = ("DISPLAY", "WAYLAND_DISPLAY", "SWAYSOCK")


class Compositor:
    def __init__(self, env):
        self.env = env
        """That of a program in the user's session."""

    def order(self, *words):
        return json.loads(subprocess.check_output(["swaymsg", "--raw", *map(str, words)], env=self.env))

    def window(self, title):
        nodes = [self.order("-t", "get_tree")]
        for node in nodes:
            nodes += node["nodes"] + node["floating_nodes"]
        return next((node for node in nodes if title in (node["name"] or "")), None)


@contextmanager
def compositor(width=1600, height=1000):
    with tempfile.TemporaryDirectory() as folder:
        config, given = Path(folder, "config"), Path(folder, "env")
        config.write_text(
            f"output * mode {width}x{height}\nxwayland force\n"
            f"exec xhost +si:localuser:{getpass.getuser()} && "
            f"printenv {' '.join(_GIVEN)} > {given}.new && mv {given}.new {given}\n"
        )
        env = {name: value for name, value in os.environ.items() if name not in (*_GIVEN, "XAUTHORITY")}
        env |= {"XDG_RUNTIME_DIR": folder, "XDG_SESSION_TYPE": "wayland", "HOME": folder}
        headless = {"WLR_BACKENDS": "headless", "WLR_RENDERER": "pixman", "WLR_LIBINPUT_NO_DEVICES": "1"}
        command = tied(["sway", "--unsupported-gpu", "--config", str(config)])
        if os.geteuid() == 0:  # sway wants an ordinary user.
            shutil.chown(folder, "nobody")
            command = ["setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups", *command]
        with running(command, env=env | headless):
            eventually(given.exists, "sway to start")
            yield Compositor(env | dict(zip(_GIVEN, given.read_text().split(), strict=True)))

"""VS Code: code-server on loopback, in Chromium."""

import json
import os
import socket
from contextlib import contextmanager

from tests.support.programs import installed
from tests.support.waiting import eventually
from tools.child_program import running
from tools.demo.browser import find_browser, open_page


def listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def allowing_clipboard(url, profile):
    """A browser profile whose user has clicked Allow, as VS Code asks at the first paste."""
    (profile / "Default").mkdir(parents=True)
    allowed = {"profile": {"content_settings": {"exceptions": {"clipboard": {f"{url},*": {"setting": 1}}}}}}
    (profile / "Default" / "Preferences").write_text(json.dumps(allowed))
    return profile


@contextmanager
def vs_code(tmp_path, *flags):
    """Gives the folder that it has open. A terminal fills the editor area."""
    program = installed("code-server", "code-server/bin/code-server")
    folder, data = tmp_path / "project", tmp_path / "data"
    for path in (folder, data / "User"):
        path.mkdir(parents=True)
    (data / "bashrc").write_text(f"PS1='$ '; touch '{data}/prompted'")
    settings = {
        "workbench.startupEditor": "terminal",
        "workbench.secondarySideBar.defaultVisibility": "hidden",
        "chat.disableAIFeatures": True,
        "window.menuBarVisibility": "classic",
        "telemetry.telemetryLevel": "off",
        "terminal.integrated.profiles.linux": {"plain": {"path": "bash", "args": ["--rcfile", f"{data}/bashrc"]}},
        "terminal.integrated.defaultProfile.linux": "plain",
    }
    (data / "User" / "settings.json").write_text(json.dumps(settings))
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = ["--auth=none", "--disable-telemetry", "--disable-update-check", "--disable-workspace-trust"]
    places = [f"--bind-addr=127.0.0.1:{port}", f"--user-data-dir={data}", f"--config={data}/config.yaml"]
    env = os.environ | {"EXTENSIONS_GALLERY": "{}", "HOME": str(data)}
    with running([program, *options, *places, str(folder)], env=env):
        eventually(lambda: listening(port), "code-server", 60)
        url = f"http://127.0.0.1:{port}"
        with open_page(
            find_browser(), url, None, f"--user-data-dir={allowing_clipboard(url, tmp_path / 'profile')}", *flags
        ):
            eventually((data / "prompted").exists, "the terminal", 90)
            yield folder

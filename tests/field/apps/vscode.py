"""VS Code's Chat view, in code-server, with an extension that stands in for Copilot."""

import json
import shutil
from contextlib import contextmanager
from pathlib import Path

from tests.field import versions
from tests.field.browser import web_chat
from tests.field.launching import START_LIMIT_S, free_port, serving, write
from tests.field.terminal import project
from tests.support.programs import installed
from tests.support.waiting import eventually

INPUT = ".interactive-input-part .interactive-input-editor"


@contextmanager
def vscode(model, folder, dark=False, earlier=()):
    program, port = installed("code-server", "code-server/bin/code-server"), free_port()
    data, extensions, ready = folder / "data", folder / "extensions", folder / "ready"
    settings = {
        "chat.disableAIFeatures": False,
        "workbench.startupEditor": "none",
        "workbench.colorTheme": "Dark Modern" if dark else "Light Modern",
        "telemetry.telemetryLevel": "off",
    }
    write(data / "User/settings.json", json.dumps(settings))
    shutil.copytree(Path(__file__).with_name("vscode_extension"), extensions / "holdcue.scripted-1.0.0")
    options = ["--auth=none", "--disable-telemetry", "--disable-update-check", "--disable-workspace-trust"]
    options += [f"--bind-addr=127.0.0.1:{port}", f"--user-data-dir={data}", f"--extensions-dir={extensions}"]
    command = [program, *options, "--enable-proposed-api=holdcue.scripted", project(folder)]
    env = {"EXTENSIONS_GALLERY": "{}", "MODEL_URL": model.url, "READY_FILE": str(ready)}
    env["EARLIER"] = str(write(folder / "earlier.json", json.dumps(earlier)))
    env["PATH"] = f"{Path(program).parent}:/usr/bin:/bin"  # Its own node. An older one cannot run extensions.

    def await_extension(_):
        eventually(ready.exists, "the extension", START_LIMIT_S)

    with (
        serving(command, port, folder, env) as url,
        web_chat(url, INPUT, versions.from_conda("code-server", "code-server"), folder, dark, await_extension) as app,
    ):
        yield app

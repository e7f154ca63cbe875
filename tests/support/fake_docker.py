"""Stands for `docker`. Usage: fake_docker.py FOLDER AGENT_SERVER COMMAND... FOLDER/testbed stands for the image."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
from pathlib import Path

folder, server, verb, *arguments = sys.argv[1:]
record = Path(folder, "container.json")
match verb:
    case "build":
        shutil.copy(Path(arguments[-1], "Dockerfile"), folder)
    case "run":
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        env = {name: os.environ[name] for name in ("PATH", arguments[arguments.index("--env") + 1])}
        env |= {"HOME": folder, "TMUX_TMPDIR": folder, "LITELLM_LOCAL_MODEL_COST_MAP": "True"}
        env |= {"OH_ENABLE_VSCODE": "false", "OH_PRELOAD_TOOLS": "false"}
        log = Path(folder, "server.log").open("wb")  # noqa: SIM115
        command = [server, "--host", "127.0.0.1", "--port", str(port)]
        process = subprocess.Popen(command, cwd=folder, env=env, stdout=log, stderr=log, start_new_session=True)
        record.write_text(json.dumps({"pid": process.pid, "port": port}))
    case "port":
        print(f"127.0.0.1:{json.loads(record.read_text())['port']}")
    case "exec":
        sys.exit(subprocess.call(arguments[1:], cwd=Path(folder, "testbed")))
    case "rm":
        os.killpg(json.loads(record.read_text())["pid"], signal.SIGTERM)
        record.unlink()

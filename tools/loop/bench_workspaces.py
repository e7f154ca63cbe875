"""Where the loop works on an instance: a bare checkout, or the instance's own image with an agent server in it."""

import contextlib
import functools
import hashlib
import os
import re
import secrets
import shutil
import subprocess
import tempfile
import time
import urllib.request
from collections.abc import Iterator
from dataclasses import dataclass, field
from importlib import resources
from pathlib import Path

from engine.files.text import reason_of
from engine.phrase import BadInput, Problem, say
from tools.exit_codes import tell
from tools.loop.bench_patch import Git

_PORT = 8000
_START_LIMIT_S = 180.0
_GIT = ("git", "-c", "core.autocrlf=false")
# The server has a Python of its own. The agent's commands get the instance's, which is the conda environment testbed.
_DOCKERFILE = """FROM {image}
COPY --from=ghcr.io/astral-sh/uv:0.9 /uv /opt/agent/uv
COPY pins.txt /opt/agent/pins.txt
RUN cd /opt/agent && ./uv venv --python 3.12 env && \\
    ./uv pip install --python env --constraints pins.txt openhands-agent-server=={version} openhands-tools
ENV PATH=/opt/miniconda3/envs/testbed/bin:$PATH LITELLM_LOCAL_MODEL_COST_MAP=True ANONYMIZED_TELEMETRY=false \\
    OH_ENABLE_VSCODE=false OH_PRELOAD_TOOLS=false
ENTRYPOINT ["sh", "-c", "cd /opt/agent && exec env/bin/agent-server --host 0.0.0.0 --port {port}"]
"""


@dataclass(frozen=True)
class Workspace:
    git: Git
    options: tuple[str, ...] = ()
    env: dict[str, str] = field(default_factory=dict)
    """These two are for `holdcue loop`."""


@contextlib.contextmanager
def checkout(project: Path, origin: str, commit: str) -> Iterator[Workspace]:
    """One commit alone, so that the fix cannot be read from the history."""
    git = functools.partial(_run, *_GIT, "-C", str(project))
    git("init", "--quiet")
    git("fetch", "--quiet", "--depth=1", "--no-write-fetch-head", origin, commit)
    git("checkout", "--quiet", commit)
    yield Workspace(git)


def require_docker() -> None:
    try:
        _run("docker", "version")
    except Problem as problem:
        raise BadInput(problem.phrase) from None


@contextlib.contextmanager
def container(image: str) -> Iterator[Workspace]:
    """The image's working directory is the repository. Its server needs a key, and listens on loopback."""
    name, key = f"holdcue-bench-{secrets.token_hex(4)}", secrets.token_hex(16)
    options = ("--detach", "--name", name, "--publish", f"127.0.0.1::{_PORT}", "--env", "SESSION_API_KEY")
    try:
        _run("docker", "run", *options, _with_server(image), SESSION_API_KEY=key)
        url = f"http://{_run('docker', 'port', name, str(_PORT)).decode().split()[0]}"
        _await_server(url)
        git = functools.partial(_run, "docker", "exec", name, *_GIT)
        folder = git("rev-parse", "--show-toplevel").decode().strip()
        yield Workspace(git, (f"--server={url}", f"--server-folder={folder}"), {"OPENHANDS_SERVER_KEY": key})
    finally:
        with contextlib.suppress(Problem):
            _run("docker", "rm", "--force", name)


def _with_server(image: str) -> str:
    pins = resources.files("actors.agent.worker").joinpath("requirements.txt").read_text(encoding="utf-8")
    version = re.findall(r"(?m)^openhands-sdk==(\S+)", pins)[0]
    tag = f"holdcue-bench:{hashlib.sha256((image + pins).encode()).hexdigest()[:16]}"
    tell(f"Adding an agent server to {image}.")
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "pins.txt").write_text(pins, encoding="utf-8")
        Path(folder, "Dockerfile").write_text(_DOCKERFILE.format(image=image, version=version, port=_PORT), "utf-8")
        _run("docker", "build", "--quiet", "--tag", tag, folder)
    return tag


def _await_server(url: str) -> None:
    direct, deadline = urllib.request.build_opener(urllib.request.ProxyHandler({})), time.monotonic() + _START_LIMIT_S
    while time.monotonic() < deadline:
        with contextlib.suppress(OSError), direct.open(f"{url}/alive", timeout=5):
            return
        time.sleep(0.2)
    raise Problem(say("{name} did not start.", name="The agent server"))


def _run(program: str, *arguments: str, **env: str) -> bytes:
    command, env = [shutil.which(program) or program, *arguments], os.environ | env | {"GIT_TERMINAL_PROMPT": "0"}
    try:
        return subprocess.run(command, env=env, stdin=subprocess.DEVNULL, capture_output=True, check=True).stdout
    except subprocess.CalledProcessError as error:
        reason = error.stderr.decode(errors="replace").strip()[-600:]
        raise Problem(say("{name} failed: {reason}", name=program, reason=reason)) from None
    except OSError as error:
        raise BadInput(say("{name} failed: {reason}", name=program, reason=reason_of(error))) from None

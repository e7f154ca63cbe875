"""Running the loop's `verify`."""

import asyncio
import os
import subprocess
import tempfile
from collections.abc import Callable
from typing import Any

from actors.agent.worker.child_processes import end_own_child_processes


async def verify(setup: dict[str, Any], server: Any, emit: Callable[..., None], order: dict[str, Any]) -> None:
    """`server` is the agent server's workspace, if there is one."""
    limit, folder = setup["verify_timeout_s"], setup["folder"]
    if server:
        done = await asyncio.to_thread(server.execute_command, order["text"], folder, limit)
        code, output = None if done.timeout_occurred else done.exit_code, f"{done.stdout}{done.stderr}"
    else:
        code, output = await asyncio.to_thread(_run, order["text"], folder, limit, setup["hidden"])
    late = f"\nIt was ended after {limit:g} s." * (code is None)
    emit("verified", turn=order["turn"], code=-1 if code is None else code, output=output + late)


def _run(command: str, folder: str, limit: float, hidden: list[str]) -> tuple[int | None, str]:
    """Into a file, since a pipe would stay open for as long as a server that it has started."""
    env = {name: value for name, value in os.environ.items() if name not in hidden}
    with tempfile.TemporaryFile() as output:
        try:
            code = subprocess.run(
                command, shell=True, cwd=folder, env=env, stdout=output, stderr=output, timeout=limit
            ).returncode
        except subprocess.TimeoutExpired:
            code = None
            end_own_child_processes()
        output.seek(max(output.seek(0, os.SEEK_END) - 2**16, 0))
        return code, output.read(2**16).decode(errors="replace")

"""The worker's orders. One turn runs at a time, and a new order ends it."""

import asyncio
import contextlib
import functools
import json
import os
import threading
import time
from collections.abc import Callable
from typing import Any

from actors.agent.worker.check import verify
from actors.agent.worker.child_processes import end_own_child_processes

Emit = Callable[..., None]
_PULSE_S = 1.0


def main() -> None:
    out, lock = os.fdopen(os.dup(1), "w", encoding="ascii"), threading.Lock()
    orders = os.fdopen(os.dup(0), "rb")
    os.dup2(2, 1)  # Libraries print,
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)  # and commands must not eat our orders.

    def emit(type: str, **fields: object) -> None:
        with lock, contextlib.suppress(OSError):
            print(json.dumps({"type": type, **fields}), file=out, flush=True)

    def heartbeat() -> None:
        while True:
            emit("heartbeat")
            time.sleep(_PULSE_S)

    def listen() -> None:
        for line in orders:
            loop.call_soon_threadsafe(inbox.put_nowait, json.loads(line))
        end_own_child_processes()  # Whoever gave the orders has gone.
        os._exit(0)

    setup, loop, inbox = json.loads(orders.readline()), asyncio.new_event_loop(), asyncio.Queue[dict[str, Any]]()
    for target in (heartbeat, listen):
        threading.Thread(target=target, daemon=True).start()
    loop.run_until_complete(_serve(setup, inbox, emit))


async def _serve(setup: dict[str, Any], inbox: asyncio.Queue[dict[str, Any]], emit: Emit) -> None:
    """If targets play every role, it only runs the check, and OpenHands need not be there."""
    takers: dict[str, Any] = {"verify": functools.partial(verify, setup, None, emit)}
    executor, turn = None, None
    if setup["needs_model"]:
        from actors.agent.worker import failures

        executor = _add_roles(setup, takers, emit)

    async def take(order: dict[str, Any]) -> None:
        try:
            await takers[order["do"]](order)
        except Exception as error:
            if executor:
                failures.report_error(emit, order["turn"], error)
            else:
                emit("faltered", turn=order["turn"], cause="error", detail=f"{type(error).__name__}: {error}")

    emit("up")
    while True:
        order = await inbox.get()
        if order["do"] == "allow" and executor:
            executor.allow(order)
            continue
        if order["do"] == "interrupt":
            end_own_child_processes()
            if executor:
                await executor.interrupt()
        if turn and turn.cancel():
            await asyncio.wait([turn])
        if order["do"] == "interrupt":
            emit("interrupted")
        else:
            turn = asyncio.create_task(take(order))


def _add_roles(setup: dict[str, Any], takers: dict[str, Any], emit: Emit) -> Any:
    """Returns the executor."""
    from openhands.sdk.workspace import RemoteWorkspace

    from actors.agent.worker.executor import Executor
    from actors.agent.worker.models import Models
    from actors.agent.worker.planning import Planner
    from actors.agent.worker.repository import Repository, local_git, remote_git

    key, folder, models = os.environ.pop("OPENHANDS_SERVER_KEY", None), setup["folder"], Models(setup)
    server = (
        RemoteWorkspace(host=setup["server"].rstrip("/"), api_key=key, working_dir=folder) if setup["server"] else None
    )
    repository = Repository(remote_git(server, folder) if server else local_git(folder), setup["secrets"])
    executor = Executor(setup, models, server, repository, emit)
    takers["ask"], takers["execute"] = Planner(models, repository, emit).ask, executor.execute
    takers["verify"] = functools.partial(verify, setup, server, emit)
    return executor

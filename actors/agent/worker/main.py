"""The worker's orders. One turn runs at a time, and a new order ends it."""

import asyncio
import contextlib
import json
import os
import threading
import time
from collections.abc import Callable
from typing import Any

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
    from actors.agent.worker.executor import Executor
    from actors.agent.worker.models import Models

    models = Models(setup, emit)
    executor = Executor(setup, models, emit)
    turn: asyncio.Task[None] | None = None

    async def take(order: dict[str, Any]) -> None:
        try:
            await {"ask": models.ask, "execute": executor.execute, "verify": executor.verify}[order["do"]](order)
        except Exception as error:
            emit("faltered", turn=order["turn"], cause="error", detail=f"{type(error).__name__}: {error}")

    emit("up")
    while True:
        order = await inbox.get()
        if order["do"] == "allow":
            executor.allowed.set()
            continue
        if order["do"] == "interrupt":
            await executor.interrupt()
        if turn and turn.cancel():
            await asyncio.wait([turn])
        if order["do"] == "interrupt":
            emit("interrupted")
        else:
            turn = asyncio.create_task(take(order))

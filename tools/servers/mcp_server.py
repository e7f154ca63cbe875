"""`holdcue mcp`: the tools over MCP on standard input and output.

It uses the SDK's low-level server, because the high-level one drops unknown arguments silently.
"""

import base64
import contextlib
import json
import math
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import anyio
import anyio.lowlevel
import anyio.to_thread
import mcp.types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from engine.errors import Code
from engine.geometry import Rect
from engine.version import VERSION
from tools.servers import mcp_schemas
from tools.servers.mcp_clients import Habits
from tools.servers.mcp_images import fitted
from tools.servers.session import ACTING, Answer, Session, picture_in
from tools.toolkit.autostart import Autostart
from tools.toolkit.client import ToolClient
from tools.toolkit.coordinates import Coordinates

_PROGRESS_EVERY_S = 10.0
_Context = ServerRequestContext[Any]


class _ClientPool:
    """Calls come at the same time. Those that act must take turns at one client, which has whatever is held down."""

    def __init__(self, autostart: Autostart) -> None:
        self._autostart = autostart
        self._acting = ToolClient(autostart)
        self._all, self._idle = [self._acting], list[ToolClient]()

    @contextlib.contextmanager
    def take(self, cancelled: threading.Event, *, acts: bool) -> Iterator[ToolClient]:
        client = self._acting if acts else self._spare()
        client.cancelled = cancelled
        try:
            yield client
        finally:
            self._idle += [] if acts else [client]

    def close(self) -> None:
        for client in self._all:
            client.close()

    def _spare(self) -> ToolClient:
        with contextlib.suppress(IndexError):
            return self._idle.pop()
        self._all.append(client := ToolClient(self._autostart))
        return client


def serve(autostart: Autostart, given: Habits) -> None:
    session, clients, turn = Session(), _ClientPool(autostart), anyio.Lock()

    def habits_in(context: _Context) -> Habits:
        return given.of_client(told.client_info.name if (told := context.session.client_params) else "")

    async def list_tools(context: _Context, _: object) -> mcp.types.ListToolsResult:
        return mcp.types.ListToolsResult(tools=mcp_schemas.listed(structured=not habits_in(context).drops_images))

    async def call_tool(context: _Context, call: mcp.types.CallToolRequestParams) -> mcp.types.CallToolResult:
        habits = habits_in(context)
        deadline = time.monotonic() + (habits.call_limit_s or math.inf)

        def work(cancelled: threading.Event) -> mcp.types.CallToolResult:
            with clients.take(cancelled, acts=call.name in ACTING) as client:
                answer = session.call(client, call.name, call.arguments or {})
            if time.monotonic() >= deadline and answer.get("error", {}).get("code") == Code.INTERRUPTED:
                answer["error"] |= _out_of_time(call.name, habits)
            return _result(answer, session, habits)

        # This lock is given in the order of asking. Threads would race for one, and keys could overtake their click.
        async with turn if call.name in ACTING else contextlib.nullcontext():
            return await _cancellably(work, context, deadline)

    async def run() -> None:
        server = Server(
            "holdcue",
            version=VERSION,
            instructions=mcp_schemas.INSTRUCTIONS,
            on_list_tools=list_tools,
            on_call_tool=call_tool,
        )
        server.middleware.clear()  # It holds the SDK's OpenTelemetry spans.
        async with stdio_server() as (reader, writer):
            await server.run(reader, writer, server.create_initialization_options())

    with contextlib.closing(clients):
        anyio.run(run)


async def _cancellably(
    work: Callable[[threading.Event], mcp.types.CallToolResult], context: _Context, deadline: float
) -> mcp.types.CallToolResult:
    """A thread cannot be cancelled, so it is told, and waited for. Some clients wait on if told of progress."""
    cancelled, began = threading.Event(), time.monotonic()

    async def relay() -> None:
        try:
            while (left := deadline - time.monotonic()) > 0:
                await anyio.sleep(min(left, _PROGRESS_EVERY_S))
                await context.session.report_progress(round(time.monotonic() - began, 3))
        finally:
            cancelled.set()

    async with anyio.create_task_group() as group:
        group.start_soon(relay)
        result = await anyio.to_thread.run_sync(work, cancelled)
        group.cancel_scope.cancel()
    await anyio.lowlevel.checkpoint()
    return result


def _out_of_time(tool: str, habits: Habits) -> Answer:
    advice = "Look at the screen to see how far it got." if tool in ACTING else "Call again to go on waiting."
    message = f"It was ended after {habits.call_limit_s:g} s, as this client gives up on longer calls. {advice}"
    return {"code": (Code.INTERRUPTED if tool in ACTING else Code.TIMEOUT).value, "message": message}


def _result(answer: Answer, session: Session, habits: Habits) -> mcp.types.CallToolResult:
    content: list[mcp.types.ContentBlock] = []
    if picture := picture_in(answer):
        data, kind, width, height = fitted(Path(picture["path"]).read_bytes(), picture["width"], picture["height"])
        session.image = Coordinates(Rect(**picture["bounds"]), scale := width / picture["width"])
        picture |= {"scale": round(scale, 6), "image": {"width": width, "height": height}}
        content.append(mcp.types.ImageContent(data=base64.b64encode(data).decode(), mime_type=kind))
    text = mcp.types.TextContent(text=json.dumps(answer, ensure_ascii=False))
    structured = None if habits.drops_images else answer
    return mcp.types.CallToolResult(content=[text, *content], structured_content=structured, is_error=not answer["ok"])

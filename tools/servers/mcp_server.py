"""`holdcue mcp`: the tools over MCP on standard input and output.

It uses the SDK's low-level server, because the high-level one drops unknown arguments silently.
"""

import base64
import contextlib
import io
import json
import math
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import anyio
import anyio.lowlevel
import anyio.to_thread
import mcp.types
import msgspec
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
from PIL import Image

from engine.contract.model import ActRequest, ControlsRequest
from engine.geometry import Rect
from engine.toolkit.requests import OperateRequest, ScreenshotRequest, WaitRequest
from engine.version import VERSION
from tools.servers.session import ACTING, Answer, Session, picture_in
from tools.toolkit.autostart import Autostart
from tools.toolkit.client import ToolClient
from tools.toolkit.coordinates import Coordinates

LONGEST_SIDE_PX = 1568
MOST_PIXELS = 1_150_000
"""Above these a model's own service shrinks an image, and then the model's coordinates are neither ours nor its."""

_INSTRUCTIONS = (
    "These tools see and work the user's real desktop. Take a screenshot, operate, then wait for the result. "
    "Prefer text targets to points. If a call answers STOPPED, a person has stopped you: tell them, and do not retry."
)
_TOOLS: dict[str, tuple[type[msgspec.Struct], str]] = {
    "screenshot": (
        ScreenshotRequest,
        "Capture the desktop, a monitor or a region. The image may be shrunk by `scale`, and a region does not start "
        'at 0, 0. So to use a point that you see in it, pass "space": "image".',
    ),
    "operate": (
        OperateRequest,
        "Click, drag, scroll, press keys or paste text. A target is a label (read by OCR, English or Chinese), a "
        "button's accessible name, or a point. If several labels match, nothing is clicked and you get the candidates. "
        "To type, use paste_text. Answers are in desktop coordinates.",
    ),
    "wait": (
        WaitRequest,
        "Wait until a region changes, until it is still (settle), until a text is there or gone, or for a time. "
        "Use a small region: change is the mean over all of it.",
    ),
    "contract_controls": (
        ControlsRequest,
        "List the windows, controls and assertions that a UI contract's file names. Use their ids in contract_act.",
    ),
    "contract_act": (
        ActRequest,
        "Do one step on a control of a UI contract: click, double_click, type, hotkey, scroll or read. It raises the "
        "window, finds the control, acts, and waits for `assert` to hold. An action needs `assert` or `read`.",
    ),
}
# One envelope for success and failure, since some clients check an error against it too.
_ERROR = {"type": "object", "properties": {"code": {"type": "string"}, "message": {"type": "string"}}}
_ENVELOPE = {"type": "object", "properties": {"ok": {"type": "boolean"}, "error": _ERROR}, "required": ["ok"]}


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


def serve(autostart: Autostart) -> None:
    session, clients, turn = Session(), _ClientPool(autostart), anyio.Lock()

    async def list_tools(*_: object) -> mcp.types.ListToolsResult:
        return mcp.types.ListToolsResult(tools=[_described(name, *rest) for name, rest in _TOOLS.items()])

    async def call_tool(_: object, call: mcp.types.CallToolRequestParams) -> mcp.types.CallToolResult:
        def work(cancelled: threading.Event) -> mcp.types.CallToolResult:
            with clients.take(cancelled, acts=call.name in ACTING) as client:
                return _result(session.call(client, call.name, call.arguments or {}), session)

        # This lock is given in the order of asking. Threads would race for one, and keys could overtake their click.
        async with turn if call.name in ACTING else contextlib.nullcontext():
            return await _cancellably(work)

    async def run() -> None:
        server = Server(
            "holdcue", version=VERSION, instructions=_INSTRUCTIONS, on_list_tools=list_tools, on_call_tool=call_tool
        )
        server.middleware.clear()  # It holds the SDK's OpenTelemetry spans.
        async with stdio_server() as (reader, writer):
            await server.run(reader, writer, server.create_initialization_options())

    with contextlib.closing(clients):
        anyio.run(run)


async def _cancellably(work: Callable[[threading.Event], mcp.types.CallToolResult]) -> mcp.types.CallToolResult:
    """A thread cannot be cancelled, so it is told, and waited for."""
    cancelled = threading.Event()

    async def relay() -> None:
        try:
            await anyio.sleep_forever()
        finally:
            cancelled.set()

    async with anyio.create_task_group() as group:
        group.start_soon(relay)
        result = await anyio.to_thread.run_sync(work, cancelled)
        group.cancel_scope.cancel()
    await anyio.lowlevel.checkpoint()
    return result


def _described(name: str, request: type[msgspec.Struct], description: str) -> mcp.types.Tool:
    hints = mcp.types.ToolAnnotations(
        read_only_hint=name in ("wait", "contract_controls"), destructive_hint=name in ACTING
    )
    schema = msgspec.json.schema(request)
    return mcp.types.Tool(
        name=name,
        description=description,
        input_schema=_flat(schema, schema["$defs"]),
        output_schema=_ENVELOPE,
        annotations=hints,
    )


def _flat(schema: Any, definitions: dict[str, Any]) -> Any:
    """With no references and no nulls, which several clients cannot pass on to their models."""
    if not isinstance(schema, dict):
        return [_flat(each, definitions) for each in schema] if isinstance(schema, list) else schema
    schema = {key: value for key, value in schema.items() if key not in ("$defs", "title") and value is not None}
    if "anyOf" in schema and len(options := [each for each in schema.pop("anyOf") if each != {"type": "null"}]):
        schema = (options[0] if len(options) == 1 else {"anyOf": options}) | schema
    if "$ref" in schema:
        return _flat(definitions[schema.pop("$ref").rpartition("/")[2]] | schema, definitions)
    if "enum" in schema:
        schema |= {"type": "string", "enum": [each for each in schema["enum"] if each is not None]}
    flat = {key: _flat(value, definitions) for key, value in schema.items()}
    return flat | {"additionalProperties": False} if flat.get("type") == "object" else flat


def _result(answer: Answer, session: Session) -> mcp.types.CallToolResult:
    content: list[mcp.types.ContentBlock] = []
    if picture := picture_in(answer):
        data, width, height = _fitted(Path(picture["path"]).read_bytes(), picture["width"], picture["height"])
        session.image = Coordinates(Rect(**picture["bounds"]), scale := width / picture["width"])
        picture |= {"scale": round(scale, 6), "image": {"width": width, "height": height}}
        content.append(mcp.types.ImageContent(data=base64.b64encode(data).decode(), mime_type="image/png"))
    text = mcp.types.TextContent(text=json.dumps(answer, ensure_ascii=False))
    return mcp.types.CallToolResult(content=[text, *content], structured_content=answer, is_error=not answer["ok"])


def _fitted(png: bytes, width: int, height: int) -> tuple[bytes, int, int]:
    scale = min(LONGEST_SIDE_PX / max(width, height), math.sqrt(MOST_PIXELS / (width * height)))
    if scale >= 1:
        return png, width, height
    size = (across := max(int(width * scale), 1), max(int(height * across / width), 1))
    Image.open(io.BytesIO(png)).resize(size, Image.Resampling.LANCZOS).save(
        shrunk := io.BytesIO(), "PNG", compress_level=3
    )
    return shrunk.getvalue(), *size

"""The tools as MCP lists them, in the part of JSON Schema that every model's service takes."""

from typing import Any

import mcp.types
import msgspec

from engine.contract.model import ActRequest, ControlsRequest
from engine.toolkit import requests
from tools.servers.session import ACTING, IN_A_BATCH

INSTRUCTIONS = (
    "These tools see and work the user's real desktop. Look with read or screenshot, operate, then wait for the "
    "result. Prefer refs and text targets to points. If a call answers STOPPED, a person has stopped you: tell them, "
    "and do not retry."
)
_TOOLS: dict[str, tuple[type[msgspec.Struct], str]] = {
    "screenshot": (
        requests.ScreenshotRequest,
        "Capture the desktop, a monitor, a window or a region. The image may be shrunk by `scale`, and may not start "
        'at 0, 0. So to use a point that you see in it, pass "space": "image".',
    ),
    "operate": (
        requests.OperateRequest,
        "Click, hover (move), drag, scroll, press keys, type or paste. A target is a ref from read, a label (by OCR, "
        "English or Chinese), a button's or menu item's name, a picture, or a point. For type and paste_text, a "
        "field's caption leads to the field. If several match, nothing is clicked and you get the candidates. "
        "In type, a line break is Enter and a tab is Tab. Answers are in desktop coordinates.",
    ),
    "wait": (
        requests.WaitRequest,
        "Wait until a region or a window changes, until it is still (settle), until a text is there or gone, or for a "
        "time. Use a small region: change is the mean over all of it.",
    ),
    "read": (
        requests.ReadRequest,
        "Give a window's text and its elements, with their values and states. operate takes each ref as a target.",
    ),
    "windows": (requests.WindowsRequest, "List the open windows, the topmost first."),
    "batch": (
        requests.BatchRequest,
        "Do several steps in order, and stop at the first that fails. A step is a request of operate, wait, read, "
        "screenshot or windows, with that name under `tool`. Only the last image comes back.",
    ),
    "contract_controls": (
        ControlsRequest,
        "List the windows, controls and assertions that a UI contract's file names. Use their ids in contract_act.",
    ),
    "contract_act": (
        ActRequest,
        "Do one step on a control of a UI contract: click, double_click, right_click, hover, type, hotkey, scroll or "
        "read. It raises the window, finds the control, acts, and waits for `assert` to hold. An action needs "
        "`assert` or `read`.",
    ),
    "queue_add": (requests.QueueAddRequest, "Add a prompt to the end of the queue that holdcue is sending to a chat."),
    "queue_status": (requests.QueueRequest, "Say how far that queue has got, and why it has paused if it has."),
    "queue_replies": (
        requests.QueueRepliesRequest,
        "Give the replies that the latest queue has kept, also after its end.",
    ),
}
_READ_ONLY = ("wait", "read", "windows", "contract_controls", "queue_status", "queue_replies")
_LEFT_OUT = ("$defs", "title", "additionalProperties", "kind")
# One envelope for success and failure, since some clients check an error against it too.
_ERROR = {"type": "object", "properties": {"code": {"type": "string"}, "message": {"type": "string"}}}
_ENVELOPE = {"type": "object", "properties": {"ok": {"type": "boolean"}, "error": _ERROR}, "required": ["ok"]}


def listed(*, structured: bool) -> list[mcp.types.Tool]:
    return [
        mcp.types.Tool(
            name=name,
            description=description,
            input_schema=_batch_schema() if name == "batch" else _schema(request),
            output_schema=_ENVELOPE if structured else None,
            annotations=mcp.types.ToolAnnotations(read_only_hint=name in _READ_ONLY, destructive_hint=name in ACTING),
        )
        for name, (request, description) in _TOOLS.items()
    ]


def _schema(request: type[msgspec.Struct]) -> dict[str, Any]:
    schema = msgspec.json.schema(request)
    return dict(_flat(schema, schema["$defs"]))


def _batch_schema() -> dict[str, Any]:
    """Some models write only the keys that are declared."""
    keys = {key: each for name in reversed(IN_A_BATCH) for key, each in _schema(_TOOLS[name][0])["properties"].items()}
    keys |= {"mode": {"type": "string"}, "tool": {"type": "string", "enum": list(IN_A_BATCH)}}
    schema = _schema(requests.BatchRequest)
    schema["properties"]["steps"]["items"] = {"type": "object", "properties": keys, "required": ["tool"]}
    return schema


def _flat(schema: Any, definitions: dict[str, Any]) -> Any:
    """With no references, nulls or exclusive bounds. Gemini refuses every request whose tools have one."""
    if not isinstance(schema, dict):
        return [_flat(each, definitions) for each in schema] if isinstance(schema, list) else schema
    schema = {key: value for key, value in schema.items() if key not in _LEFT_OUT and value is not None}
    if "anyOf" in schema and len(options := [each for each in schema.pop("anyOf") if each != {"type": "null"}]):
        schema = (options[0] if len(options) == 1 else {"anyOf": options}) | schema
    if "$ref" in schema:
        return _flat(definitions[schema.pop("$ref").rpartition("/")[2]] | schema, definitions)
    if "enum" in schema:
        schema |= {"type": "string", "enum": [each for each in schema["enum"] if each is not None]}
    if "exclusiveMinimum" in schema:
        schema["minimum"] = schema.pop("exclusiveMinimum")
    properties = {name: _flat(each, definitions) for name, each in schema.pop("properties", {}).items()}
    return {key: _flat(each, definitions) for key, each in schema.items()} | (
        {"properties": properties} if properties else {}
    )

"""The commands that give an agent eyes and hands."""

from typing import Annotated

import typer

from engine import extras
from engine.keys import DEFAULT_HOTKEY
from tools.cli.options import Desktop, Hotkey, RunId


def _tools() -> list[str]:
    from tools.servers.session import TOOLS

    return list(TOOLS)


def tool(
    name: Annotated[
        str,
        typer.Argument(
            metavar="TOOL",
            autocompletion=_tools,
            help="Such as screenshot, read, operate, wait or windows; or - for a request on each input line.",
        ),
    ],
    request: Annotated[str | None, typer.Argument(metavar="[JSON]", help="The request, or - to read it.")] = None,
    run: RunId = None,
    desktop: Desktop = None,
    hotkey: Hotkey = DEFAULT_HOTKEY,
) -> None:
    """See or work the desktop. Each request gets one line of JSON back."""
    from tools.servers import json_lines
    from tools.toolkit.autostart import Autostart

    if name == "-" and request is not None:
        raise typer.BadParameter("with -, the requests come on standard input", param_hint="JSON")
    autostart = Autostart(hotkey, run)
    raise typer.Exit(json_lines.many(autostart) if name == "-" else json_lines.one(name, request or "{}", autostart))


def mcp(
    run: RunId = None,
    desktop: Desktop = None,
    hotkey: Hotkey = DEFAULT_HOTKEY,
    plain: Annotated[
        bool, typer.Option("--plain", help="Give no structured content, for a client that then drops the image.")
    ] = False,
    call_limit: Annotated[
        float | None, typer.Option(min=1, metavar="SECONDS", help="End a call in time for a client that gives up.")
    ] = None,
) -> None:
    """Serve the same tools over MCP, on standard input and output."""
    extras.require("mcp")
    from tools.servers.mcp_clients import Habits
    from tools.servers.mcp_server import serve
    from tools.toolkit.autostart import Autostart

    serve(Autostart(hotkey, run), Habits(plain, call_limit))

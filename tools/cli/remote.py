"""The command that serves the phone page."""

import os
from pathlib import Path
from typing import Annotated

import typer

from engine import extras
from tools.cli.options import Desktop, RunId

Port = Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="The port to listen on. 0 picks a free one.")]
Url = Annotated[
    str | None, typer.Option("--url", metavar="URL", help="The address that the phone uses, as a tunnel's.")
]
ViewOnly = Annotated[bool, typer.Option("--view-only", help="Give out no link that can control.")]


def remote(
    port: Port = 8737,
    url: Url = None,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="The address to listen on. Any but loopback needs --cert.")
    ] = "127.0.0.1",
    cert: Annotated[Path | None, typer.Option(metavar="FILE", help="A TLS certificate, as PEM.")] = None,
    key: Annotated[Path | None, typer.Option(metavar="FILE", help="Its key, if that is in another file.")] = None,
    view_only: ViewOnly = False,
    run: RunId = None,
    desktop: Desktop = None,
) -> None:
    """Serve the phone page for the live runs, and print its link."""
    extras.require("remote")
    from ipc.discovery import find_run, runs_in_reach
    from tools.remote.server import Address, serve

    (address := Address(host, port, url, cert, key)).check()
    if desktop:
        first, others = (os.environ["DISPLAY"], desktop), []
    else:
        runs = (not run and runs_in_reach()) or [find_run(run)]
        first, *others = [(each.display, each.desktop) for each in sorted(runs, key=lambda each: bool(each.desktop))]
    is_one = bool(run or (first[1] and not others))
    serve(*first, address, "view" if view_only else "control", others=None if is_one else others)

"""The commands for private desktops."""

import json as jsonlib
import math
import os
import re
from typing import Annotated

import typer

from engine import extras
from engine.keys import DEFAULT_HOTKEY
from engine.phrase import Problem, say
from tools.cli.options import Json, desktop_names
from tools.cli.remote import Port, Url, ViewOnly

app = typer.Typer(help="Private virtual desktops, so that you keep your mouse. Linux only.", no_args_is_help=True)

Name = Annotated[str, typer.Argument(metavar="NAME", autocompletion=desktop_names, help="The desktop's name.")]


@app.command()
def start(
    name: Name,
    command: Annotated[list[str] | None, typer.Argument(metavar="[-- APP...]", help="The app to start on it.")] = None,
    size: Annotated[str, typer.Option(metavar="WxH", help="Of its screen, in pixels.")] = "1440x900",
    window: Annotated[bool, typer.Option("--window", help="Show it in a window, which may be covered.")] = False,
    memory: Annotated[str | None, typer.Option(metavar="SIZE", help="A limit for the app, such as 2G.")] = None,
    cpus: Annotated[
        float | None, typer.Option(min=0.01, max=1024, metavar="N", help="A limit for the app, in cores.")
    ] = None,
) -> None:
    """Start a desktop. It stays up until it is ended."""
    from tools.desktops.records import need_linux, place_of

    need_linux()
    from tools.desktops import lifecycle, limits

    sides = [int(each) for each in re.findall(r"\d{1,6}", size)] if re.fullmatch(r"\d+[xX×*]\d+", size) else []
    if len(sides) != 2 or not all(200 <= each <= 8192 for each in sides):
        raise typer.BadParameter("give it as 1440x900, each from 200 to 8192", param_hint="--size")
    if cpus and math.isnan(cpus):
        raise typer.BadParameter("it must be a number", param_hint="--cpus")
    bounds = limits.Limits(limits.parse_memory(memory) if memory else None, cpus)
    record = lifecycle.start(lifecycle.DesktopOptions(name, sides[0], sides[1], tuple(command or ()), bounds, window))
    print(f"{name} is up on display {record.env['DISPLAY']}. Limits: {record.limits}.")
    if record.app_exit:
        raise Problem(
            say(
                "Its app ended at once (exit code {code}). {log} has what it said.",
                code=record.app_exit,
                log=str(place_of(name) / "app.log"),
            )
        )


@app.command("list")
def list_desktops(json: Json = False) -> None:
    """Show the desktops that are up."""
    from tools.desktops.records import alive
    from ui.text_format import first_line

    for each in alive():
        facts = {"name": each.name, "display": each.env["DISPLAY"], "size": each.size, "limits": each.limits}
        if json:
            print(jsonlib.dumps(facts | {"command": each.command, "app_exit": each.app_exit, "env": each.env}))
        else:
            ended = "" if each.app_exit is None else f" (ended with {each.app_exit})"
            print(*facts.values(), first_line(" ".join(each.command)) + ended, sep="\t")


@app.command()
def view(name: Name, port: Port = 0, url: Url = None, view_only: ViewOnly = False) -> None:
    """Print a link to a page that shows the desktop, and lets you work it."""
    extras.require("remote")
    from tools.desktops import records
    from tools.remote.server import Address, serve
    from tools.toolkit.autostart import Autostart

    records.enter(name)
    (address := Address(port=port, url=url)).check()
    serve(os.environ["DISPLAY"], name, address, "view" if view_only else "control", Autostart(DEFAULT_HOTKEY, None))


@app.command()
def end(name: Name) -> None:
    """End a desktop, with its app and any run on it."""
    import contextlib

    from ipc.messages.system import Quit
    from tools.desktops import records
    from tools.run import control

    record = records.find(name)
    from tools.desktops import lifecycle

    records.apply(record.env)
    with contextlib.suppress(Problem), control.joined(None) as bus:
        bus.send(Quit())
        bus.until(lambda _: bus.closing)
    lifecycle.end(record)

"""The commands that act on the live run."""

import sys
from typing import Annotated

import typer

from tools.cli.options import Desktop, Json, RunId


def attach(
    text: Annotated[bool, typer.Option("--text", help="In this terminal, with no window.")] = False,
    run: RunId = None,
    desktop: Desktop = None,
) -> None:
    """Open a second panel on the live run. Leaving it does not stop the run."""
    from tools.run import attach

    (attach.attach_text if text or desktop else attach.attach_panel)(run)


def status(json: Json = False, run: RunId = None, desktop: Desktop = None) -> None:
    """Show the state of the live run, or of each if there are several."""
    from tools.run import live_commands

    live_commands.status(json, run)


def pause(
    after: Annotated[bool, typer.Option("--after", help="Once the present message is done.")] = False,
    json: Json = False,
    run: RunId = None,
    desktop: Desktop = None,
) -> None:
    """Pause the live run."""
    from tools.run import control, live_commands

    live_commands.act(control.pause_after if after else control.pause, json, run)


def resume(json: Json = False, run: RunId = None, desktop: Desktop = None) -> None:
    """Resume the live run, and let agents' tools work again after a Stop."""
    from tools.run import live_commands

    live_commands.resume(json, run)


def stop(
    every: Annotated[bool, typer.Option("--all", help="Stop every live run.")] = False,
    json: Json = False,
    run: RunId = None,
    desktop: Desktop = None,
) -> None:
    """Stop the live run, and agents' tools. Nothing is clicked or typed after this returns."""
    from tools.run import live_commands

    if every and run:
        raise typer.BadParameter("it cannot go with --run", param_hint="--all")
    if every:
        live_commands.stop_all(json)
    else:
        live_commands.stop(json, run)


def skip(json: Json = False, run: RunId = None, desktop: Desktop = None) -> None:
    """Give up on the present message, or on waiting for its reply, and go to the next."""
    from engine.protocol.events import Skip
    from tools.run import control, live_commands

    live_commands.act(lambda bus: control.steer(bus, Skip), json, run)


def again(json: Json = False, run: RunId = None, desktop: Desktop = None) -> None:
    """Send the last message again."""
    from engine.protocol.events import SendAgain
    from tools.run import control, live_commands

    live_commands.act(lambda bus: control.steer(bus, SendAgain), json, run)


def point(json: Json = False, run: RunId = None) -> None:
    """Point at the input box again, in a live run under the rule auto."""
    from tools.run import control, live_commands
    from ui.i18n import system_language

    live_commands.act(lambda bus: control.point_again(bus, system_language()), json, run)


def add(
    text: Annotated[str, typer.Argument(metavar="TEXT", help="The message, or - to read it from standard input.")],
    json: Json = False,
    run: RunId = None,
    desktop: Desktop = None,
) -> None:
    """Append a message to the live run's queue, or give a dev loop a correction."""
    from engine.files.text import MAX_FILE_MB, decode
    from engine.job.model import require_messages
    from tools.run import control, live_commands

    if text == "-":
        text = decode(sys.stdin.buffer.read(MAX_FILE_MB * 2**20)).content.removesuffix("\n")
    require_messages([text])
    live_commands.act(lambda bus: control.add(bus, text), json, run)

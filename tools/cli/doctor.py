"""The command that checks this machine."""

from typing import Annotated

import typer

from engine.keys import DEFAULT_HOTKEY
from tools.cli.options import Hotkey, Json


def doctor(
    live: Annotated[
        bool, typer.Option("--live", help="Also make real runs, and write a file for a bug report.")
    ] = False,
    json: Json = False,
    hotkey: Hotkey = DEFAULT_HOTKEY,
) -> None:
    """Check this machine, and give the fix for each failure. Exit 1 if a run could not work."""
    from tools.doctor import run_doctor

    raise typer.Exit(run_doctor(live=live, as_json=json, hotkey=hotkey))

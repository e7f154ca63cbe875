"""Options that several commands share."""

import sys
from typing import Annotated

import typer

Json = Annotated[bool, typer.Option("--json", help="Print only JSON on standard output, one object per line.")]
Hotkey = Annotated[
    str, typer.Option(envvar="HOLDCUE_HOTKEY", metavar="KEYS", help="The chord that stops a run from any window.")
]
NoPanel = Annotated[bool, typer.Option("--no-panel", help="Show progress in the terminal only.")]


def _live_runs() -> list[str]:
    from ipc.discovery import live_runs

    return [each.run for each in live_runs()]


RunId = Annotated[
    str | None, typer.Option("--run", metavar="ID", autocompletion=_live_runs, help="Which run, if several are live.")
]


def desktop_names() -> list[str]:
    from tools.desktops.records import alive

    return [each.name for each in alive()] if sys.platform == "linux" else []


def _enter(context: typer.Context, name: str | None) -> str | None:
    if name is not None and not context.resilient_parsing:  # Completion parses a name that is half typed.
        from tools.desktops.records import enter

        enter(name)
    return name


Desktop = Annotated[
    str | None,
    typer.Option(
        "--desktop", metavar="NAME", callback=_enter, autocompletion=desktop_names, help="On that private desktop."
    ),
]

"""The `holdcue` command. Each command imports what it needs, so that it starts quickly."""

import os
from typing import Annotated

import typer

from engine.keys import DEFAULT_HOTKEY
from engine.version import VERSION
from tools.cli import agents, contracts, desktops, doctor, jobs, live, loop, notify, remote, traces
from tools.cli.options import Desktop, Hotkey

_GROUPS = {
    "Running a queue": (jobs.run, jobs.check, jobs.demo),
    "The live run": (
        live.attach,
        live.status,
        live.pause,
        live.resume,
        live.stop,
        live.skip,
        live.again,
        live.add,
        live.point,
    ),
    "For agents": (agents.tool, agents.mcp),
    "Away from the desk": (notify.notify, remote.remote),
    "Afterwards": (traces.replies, traces.report, traces.replay, traces.trace),
    "This machine": (doctor.doctor,),
}

app = typer.Typer(pretty_exceptions_enable=False, context_settings={"help_option_names": ["-h", "--help"]})
for _title, _commands in _GROUPS.items():
    for _command in _commands:
        app.command(rich_help_panel=_title)(_command)
app.add_typer(loop.app, name="loop", rich_help_panel="For agents")
app.add_typer(desktops.app, name="desktop", rich_help_panel="Away from the desk")
app.add_typer(contracts.app, name="contract", rich_help_panel="Testing an app")


def _print_version(asked: bool) -> None:
    if asked:
        print(f"holdcue {VERSION}")
        raise typer.Exit


@app.callback(invoke_without_command=True)
def panel(
    context: typer.Context,
    hotkey: Hotkey = DEFAULT_HOTKEY,
    desktop: Desktop = None,
    _: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """Queue prompts for an AI chat or coding agent, and send each one when the last reply has ended.

    With no command, open the panel.
    """
    if context.invoked_subcommand:
        os.environ["HOLDCUE_HOTKEY"] = hotkey  # Given before the command, it holds for the command too.
    else:
        from tools.desktops import wayland
        from tools.run import launch, progress
        from ui.panel.options import PanelOptions

        wayland.enter_main_desktop(may_start=True)
        launch.launch(hotkey, PanelOptions(), progress.stand_by)

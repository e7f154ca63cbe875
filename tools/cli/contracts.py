"""The commands for UI contracts."""

import contextlib
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, Literal

import typer
from typer.core import TyperCommand

from engine import extras
from engine.keys import DEFAULT_HOTKEY
from engine.phrase import Problem
from tools.cli.options import Desktop, Hotkey, Json, RunId

app = typer.Typer(help="Name an app's controls once, and run cases that prove each step.", no_args_is_help=True)


class _EndingInJson(TyperCommand):
    """With --json, even a mistake in the command ends in a line of JSON."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        with _as_json("--json" in args):
            return super().parse_args(ctx, args)

    def invoke(self, ctx: Any) -> Any:
        with _as_json(ctx.params["as_json"]):
            return super().invoke(ctx)


@contextlib.contextmanager
def _as_json(wanted: bool) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if wanted and (isinstance(error, Problem) or hasattr(error, "format_message")):
            message = getattr(error, "format_message", error.__str__)()
            print(json.dumps({"ok": False, "error": {"layer": "CliError", "message": message}}))
        raise


@app.command(cls=_EndingInJson)
def check(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Contracts, cases, or folders of them.")],
    as_json: Json = False,
) -> None:
    """Report every mistake, with its line and its fix. It needs no display."""
    from tools.contracts import authoring

    raise typer.Exit(authoring.check(files, as_json))


@app.command("run", cls=_EndingInJson)
def run_cases(
    cases: Annotated[list[Path], typer.Argument(metavar="CASE...", help="Cases, or folders of them.")],
    as_json: Json = False,
    evidence: Annotated[Path | None, typer.Option(metavar="DIR", help="Where the report and evidence go.")] = None,
    junit: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write JUnit XML.")] = None,
    workers: Annotated[
        int, typer.Option("--workers", "-n", min=0, max=64, metavar="N", help="Spread over N private desktops.")
    ] = 0,
    gateways: Annotated[
        list[str] | None,
        typer.Option("--gateway", "--tx", metavar="SPEC", help="A worker on another machine, such as ssh=HOST."),
    ] = None,
    run: RunId = None,
    desktop: Desktop = None,
    hotkey: Hotkey = DEFAULT_HOTKEY,
) -> None:
    """Run cases. Exit 1 if one fails, or 2 if a file is wrong, in which case nothing is clicked."""
    extras.require("ocr")
    from tools.contracts.suite import run_suite
    from tools.toolkit.autostart import Autostart

    spread = ["popen"] * workers + (gateways or [])
    if spread and (run or desktop):
        raise typer.BadParameter("each worker has a desktop of its own", param_hint="--workers")
    if spread:
        extras.require("contracts")
    raise typer.Exit(run_suite(cases, spread or Autostart(hotkey, run), evidence, junit, as_json))


@app.command()
def inspect(
    title: Annotated[
        str | None, typer.Argument(metavar="[TITLE]", help="Part of a window's title. With none, they are listed.")
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="A new file to write it to.")
    ] = None,
    run: RunId = None,
    desktop: Desktop = None,
    hotkey: Hotkey = DEFAULT_HOTKEY,
) -> None:
    """Draft a contract from a live window."""
    extras.require("ocr")
    from tools.contracts import authoring
    from tools.toolkit.autostart import Autostart

    authoring.inspect(title, output, Autostart(hotkey, run))


@app.command()
def schema(
    kind: Annotated[
        Literal["contract", "case"], typer.Argument(case_sensitive=False, help="Of which file.")
    ] = "contract",
) -> None:
    """Print a JSON Schema, for an editor."""
    from engine.contract.schemas import schema_of

    print(json.dumps(schema_of(kind), indent=2))

"""The commands of the dev loop."""

from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from engine.keys import DEFAULT_HOTKEY
from tools.cli.options import Desktop, Hotkey, Json, NoPanel


class _RunningByDefault(TyperGroup):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        named = args and args[0] in (*self.commands, *ctx.help_option_names)
        return super().parse_args(ctx, args if named else ["run", *args])


app = typer.Typer(
    cls=_RunningByDefault, help="Plan, execute and reflect until a goal is met. `loop` alone is `loop run`."
)

Folder = Annotated[Path, typer.Argument(metavar="[DIR]", help="The project.", show_default=False)]
Model = Annotated[str | None, typer.Option(metavar="NAME", help="As LiteLLM names it.", show_default="LLM_MODEL")]
BaseUrl = Annotated[str | None, typer.Option(metavar="URL", help="Of the model's API.", show_default="LLM_BASE_URL")]
Verify = Annotated[str | None, typer.Option(metavar="COMMAND", help="The goal is met only if this passes.")]
Cycles = Annotated[int | None, typer.Option(metavar="N", help="The budget of cycles.", show_default="20")]
Minutes = Annotated[float | None, typer.Option(metavar="N", help="The budget of time.", show_default="480")]
Cost = Annotated[float | None, typer.Option(metavar="USD", help="The budget of cost.", show_default="20")]
ToolCalls = Annotated[
    int | None, typer.Option(metavar="N", help="The executor's limit for one plan.", show_default="25")
]
Recoveries = Annotated[int | None, typer.Option(metavar="N", help="The most in one cycle.", show_default="5")]
_SHARED = ("model", "base_url", "verify", "cycles", "minutes", "cost", "tool_calls", "recoveries")


@app.command("run")
def run_loop(
    context: typer.Context,
    folder: Folder = Path(),
    model: Model = None,
    base_url: BaseUrl = None,
    verify: Verify = None,
    cycles: Cycles = None,
    minutes: Minutes = None,
    cost: Cost = None,
    tool_calls: ToolCalls = None,
    recoveries: Recoveries = None,
    server: Annotated[str | None, typer.Option(metavar="URL", help="An OpenHands agent server to work on.")] = None,
    server_folder: Annotated[str | None, typer.Option(metavar="DIR", help="The project's folder there.")] = None,
    desktop_tools: Annotated[bool, typer.Option("--desktop-tools", help="Give the agent holdcue's tools.")] = False,
    follow: Annotated[
        Path | None, typer.Option(metavar="LOG", help="Only replan for another agent, at its limit.")
    ] = None,
    executor: Annotated[
        Path | None, typer.Option(metavar="JOB", help="Send each plan to this job's target: your own agent.")
    ] = None,
    planner: Annotated[
        Path | None, typer.Option(metavar="JOB", help="Have this job's target plan and reflect.")
    ] = None,
    reflector: Annotated[Path | None, typer.Option(metavar="JOB", help="Have this job's target reflect.")] = None,
    no_panel: NoPanel = False,
    json: Json = False,
    desktop: Desktop = None,
    hotkey: Hotkey = DEFAULT_HOTKEY,
) -> None:
    """Work on the newest request in DIR/.scratchpad_logs, or go on from the checkpoint there."""
    from tools.loop import run

    given = _given(context, *_SHARED, "server", "server_folder")
    given |= {"desktop_tools": True} if desktop_tools else {}
    files = {"follow": follow, "executor": executor, "planner": planner, "reflector": reflector}
    given |= {key: str(file.absolute()) for key, file in files.items() if file}
    raise typer.Exit(run.run_loop(folder, given, hotkey, panel=not (no_panel or desktop), json=json))


@app.command()
def init(
    goal: Annotated[str, typer.Argument(metavar="GOAL", help="What is to be achieved.")], folder: Folder = Path()
) -> None:
    """Write a first request from a sentence, and print its path."""
    from tools.loop import authoring

    print(authoring.init(goal, folder))


@app.command()
def check(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="Its name tells whether it is a request, a response or an error.")
    ],
    cycle: Annotated[int | None, typer.Option(metavar="N", help="The cycle that a response must answer.")] = None,
    json: Json = False,
) -> None:
    """Check a Template A file. Exit 0 if it is sound, or else 2. It needs no display."""
    from tools.loop import authoring

    raise typer.Exit(authoring.check(file, cycle, json))


@app.command()
def recall(
    query: Annotated[str, typer.Argument(metavar="TEXT", help="A goal or a fault, in any words.")],
    folder: Folder = Path(),
    json: Json = False,
) -> None:
    """Show the project's past cycles that bear on a text, as the planner would be given them."""
    from tools.loop import authoring

    authoring.recall(query, folder, json)


@app.command()
def bench(
    context: typer.Context,
    instances: Annotated[
        Path, typer.Argument(metavar="FILE", help="In SWE-bench's format, as JSON Lines or a JSON list.")
    ],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="Where to write them.")] = Path(
        "predictions.jsonl"
    ),
    repos: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Clones named OWNER__NAME, in place of GitHub.")
    ] = None,
    only: Annotated[list[str] | None, typer.Option(metavar="ID", help="Run this instance. It may be repeated.")] = None,
    docker: Annotated[
        bool, typer.Option("--docker", help="Work in each instance's own image, which has its dependencies.")
    ] = False,
    image: Annotated[
        str | None, typer.Option(metavar="NAME", help="Other images than SWE-bench's, with {id} for the instance.")
    ] = None,
    model: Model = None,
    base_url: BaseUrl = None,
    verify: Verify = None,
    cycles: Cycles = None,
    minutes: Minutes = None,
    cost: Cost = None,
    tool_calls: ToolCalls = None,
    recoveries: Recoveries = None,
) -> None:
    """Run a loop on each instance, with these budgets for each, and write SWE-bench's predictions."""
    from tools.loop import bench, run

    given = _given(context, *_SHARED)
    name = run.settings_for(None, given).model
    options = [f"--{key.replace('_', '-')}={value}" for key, value in given.items()]
    source = bench.Source(repos, image or (bench.OFFICIAL_IMAGE if docker else None))
    raise typer.Exit(bench.bench(instances, output, source, only or (), name, options))


def _given(context: typer.Context, *keys: str) -> dict[str, object]:
    return {key: context.params[key] for key in keys if context.params[key] is not None}

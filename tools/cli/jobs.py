"""The commands that read and run jobs."""

import json as jsonlib
import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from engine.keys import DEFAULT_HOTKEY
from tools.cli.options import Desktop, Hotkey, Json, NoPanel
from tools.exit_codes import tell

if TYPE_CHECKING:
    from engine.files.prompts import ReadOptions
    from engine.job.model import Job

Encoding = Annotated[str | None, typer.Option(metavar="NAME", help="The file's encoding, if the guess is wrong.")]
Split = Annotated[
    Literal["dashes", "lines", "tasks"],
    typer.Option(case_sensitive=False, help="Divide a text file at lines of ---, at every line, or at open tasks."),
]
Column = Annotated[str | None, typer.Option(metavar="NAME", help="The column or field that holds the prompts.")]
Sheet = Annotated[str | None, typer.Option(metavar="NAME", help="The sheet of a workbook, if not the one left open.")]
Rows = Annotated[Path | None, typer.Option(metavar="FILE", help="A table. The template gives a prompt for each row.")]


def run(
    files: Annotated[
        list[Path] | None,
        typer.Argument(metavar="JOB...", help="A job file (.toml) or a prompt file. Several run in turn."),
    ] = None,
    tmux: Annotated[
        str | None, typer.Option(metavar="[PANE]", help="Send to this tmux pane. With none named, list the panes.")
    ] = None,
    tmux_socket: Annotated[
        str, typer.Option(metavar="PATH", help="The socket of another tmux server, or its name as for -L.")
    ] = "",
    no_panel: NoPanel = False,
    json: Json = False,
    go_on: Annotated[
        bool, typer.Option("--continue", help="Carry on with the first message that this job has not yet sent.")
    ] = False,
    doubt: Annotated[
        Literal["resend", "skip", "send"] | None,
        typer.Option(help="With --continue, for a message in doubt. `send` sends what is in the input box."),
    ] = None,
    trace: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the trace there as well.")] = None,
    trace_frames: Annotated[bool, typer.Option("--trace-frames", help="Keep every captured frame.")] = False,
    encoding: Encoding = None,
    split: Split = "dashes",
    column: Column = None,
    sheet: Sheet = None,
    rows: Rows = None,
    desktop: Desktop = None,
    hotkey: Hotkey = DEFAULT_HOTKEY,
) -> None:
    """Start a job at once. A file with no target opens the panel for marking."""
    from actors.supervisor.recorder import TraceOptions
    from engine.files.prompts import ReadOptions
    from tools.desktops import records, wayland
    from tools.run import job, panes

    if doubt and not go_on:
        raise typer.BadParameter("it needs --continue", param_hint="--doubt")
    socket = str(Path(tmux_socket).expanduser().absolute()) if "/" in tmux_socket else tmux_socket
    if tmux == "":
        raise typer.Exit(panes.show(socket, json=json, has_job=bool(files)))
    if not files:
        raise typer.BadParameter("a job file or a prompt file is missing", param_hint="JOB...")
    options, traces = ReadOptions(encoding, split, column, sheet), TraceOptions(trace, trace_frames)
    jobs = [(file, panes.aimed(_load(file, options, rows, tmux), tmux, socket)) for file in files]
    pane = f"{tmux} {socket}" if tmux else ""
    if not all(each.pane for _, each in jobs):  # Marks mean nothing on a desktop that has only just opened.
        wayland.enter_main_desktop(may_start=not no_panel and all(each.target is None for _, each in jobs))
    asked = job.RunOptions(
        not (no_panel or (desktop and records.is_unseen())), json, go_on, doubt, hotkey, traces, pane
    )
    raise typer.Exit(job.run_jobs(jobs, asked))


def check(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A job file (.toml) or a prompt file.")],
    json: Json = False,
    encoding: Encoding = None,
    split: Split = "dashes",
    column: Column = None,
    sheet: Sheet = None,
    rows: Rows = None,
) -> None:
    """Read a job or prompt file and show what would be sent. It needs no display."""
    import msgspec

    from engine.files.prompts import ReadOptions
    from engine.job.summary import options_of, scheme_of, settings_of
    from ipc.job_checks import check_job
    from ui.text_format import first_line, printable

    check_job(job := _load(file, ReadOptions(encoding, split, column, sheet), rows), about=file)
    if json:
        print(jsonlib.dumps(msgspec.to_builtins(job) | {"notify": [f"{scheme_of(url)}://…" for url in job.notify]}))
        return
    for index, message in enumerate(job.queue, 1):
        print(f"{index:>4}  {first_line(message.text)}")
        for option in options_of(message.details):
            print(f"      {printable(str(option))}")
    marks = job.target and (f"input {job.target.input}" if job.rule.finds_box else f"watched region {job.target.roi}")
    marks = f"tmux pane {printable(job.pane)}" if job.pane else marks
    target = f"{marks}, rule {job.hold.rule}" if marks else "no target yet"
    print(f"{len(job.messages)} message{'s' * (len(job.messages) != 1)}, {target}")
    for _, setting in settings_of(job):
        print(printable(str(setting)))
    if job.on_event:
        print(f"On events it runs: {printable(shlex.join(job.on_event))}")


def demo(
    no_panel: NoPanel = False,
    screenshot: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Save a picture of the run. With no display: holdcue-demo.png."),
    ] = None,
    browser: Annotated[
        str | None, typer.Option(envvar="HOLDCUE_BROWSER", metavar="PATH", help="Chrome, Edge or Chromium.")
    ] = None,
    hotkey: Hotkey = DEFAULT_HOTKEY,
) -> None:
    """Send three prompts to a practice chat in a real browser."""
    from tools.demo.run import run_demo

    raise typer.Exit(run_demo(hotkey, panel=not no_panel, screenshot=screenshot, browser=browser))


def _load(file: Path, options: "ReadOptions", rows: Path | None, pane: str | None = None) -> "Job":
    from engine.files import jobs
    from engine.job.model import ready_to_send
    from ipc.paths import wordings_file

    loaded = jobs.load(file, options, rows, pane)
    job = ready_to_send(loaded.job)
    if job.reads_notices and wordings_file().exists():
        from engine.notices.wordings import read_own

        read_own(wordings_file())
    for note in loaded.notes:
        tell(f"note: {note}")
    return job

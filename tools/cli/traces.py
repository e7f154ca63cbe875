"""The commands that read traces."""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from engine.phrase import BadInput, say
from tools.exit_codes import Exit, tell

if TYPE_CHECKING:
    from ipc.trace.reader import Trace

TracePath = Annotated[Path | None, typer.Argument(metavar="[TRACE]", help="The latest trace, if none is named.")]


def report(
    path: TracePath = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", metavar="FILE", help="Where to write it.")] = None,
) -> None:
    """Write one HTML page about a run, and print its path."""
    from ipc.paths import write_whole, writing
    from ui.i18n import Translator, system_language
    from ui.report.page import render
    from ui.report.run_summary import read_summary

    with _open(path) as trace:
        page = render(read_summary(trace), Translator(system_language()))
    output = output or Path(f"holdcue-{trace.path.stem}.html")
    if output.resolve() == trace.path.resolve() or (output.exists() and not output.is_file()):
        raise BadInput(say("The report cannot go there. Name a file of its own.")).about(output)
    with writing(output):
        write_whole(output, page.encode())
    print(output.absolute())


def replies(
    path: TracePath = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="A .csv, .tsv, .jsonl, .md or .xlsx file to write."),
    ] = None,
) -> None:
    """Write a run's prompts and replies to a file, or print them as CSV."""
    from engine.files.replies import render
    from engine.queue.reply_rows import reply_rows
    from ipc.paths import writing
    from ipc.trace.replies_file import RepliesFile
    from ui.text_format import printable

    with _open(path) as trace:
        tracker = trace.tracker()
    _mention_cut(trace)
    rows, columns = reply_rows(tracker), tracker.progress.job.columns
    if not (tracker.replies or tracker.progress.job.keeps_replies):
        tell("note: That run kept no replies. Put replies_file or keep_replies = true in its job.")
    if output is None:
        table = render(rows, columns, ".csv")
        sys.stdout.buffer.write(
            printable(table.decode("utf-8-sig").replace("\r", "")).encode() if sys.stdout.isatty() else table
        )
        return
    with writing(output):
        written = RepliesFile(output.absolute(), None).write(rows, columns)
    if written != output.absolute():
        tell(f"note: {output} has other content, or is open, so it was left as it is.")
    print(written)


def replay(
    path: TracePath = None,
    threshold: Annotated[float | None, typer.Option(metavar="X", help="Show what this value would have done.")] = None,
    panel: Annotated[bool, typer.Option("--panel", help="Watch the run in the panel.")] = False,
) -> None:
    """Feed a trace to today's code. Exit 0 if it decides as the trace did, or 1 at the first difference."""
    if threshold is not None and (panel or not 0 < threshold <= 1):
        reason = "it does not go with --panel" if panel else "it must be above 0 and at most 1"
        raise typer.BadParameter(reason, param_hint="--threshold")
    with _open(path) as trace:
        if panel:
            from tools.replay.panel import watch

            return watch(trace)
        from tools.replay import compare, what_if

        verdict = compare.compare(trace) if threshold is None else what_if.with_threshold(trace, threshold)
    _mention_cut(trace)
    print(verdict.text)
    raise typer.Exit(Exit.DONE if verdict.same else Exit.FAILED)


def trace(path: TracePath = None) -> None:
    """Print a trace as JSON Lines."""
    import msgspec

    from ipc.messages.system import Envelope

    with _open(path) as opened:
        for entry in opened.read():
            if isinstance(entry, Envelope):
                line = {
                    "seq": entry.seq,
                    "time": entry.time,
                    "sender": entry.sender,
                    **msgspec.to_builtins(entry.message),
                }
            else:
                line = {"type": "header", "version": opened.version, **msgspec.to_builtins(entry)}
            print(json.dumps(line))
    _mention_cut(opened)


def _open(path: Path | None) -> "Trace":
    from ipc.trace import store
    from ipc.trace.reader import Trace

    if chosen := path or next(iter(store.newest_first()), None):
        return Trace(chosen)
    raise BadInput(say("No run has been recorded yet."))


def _mention_cut(trace: "Trace") -> None:
    if trace.cut:
        tell(f"note: The trace is cut off at byte {trace.offset}. Everything before that was read.")

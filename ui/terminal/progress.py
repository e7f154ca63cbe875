"""Live progress in a terminal, or plain lines in a pipe."""

import os
from typing import Self, TextIO

from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from engine.loop.messages import LoopStatus
from engine.protocol.base import BusMessage
from engine.protocol.commands import Finished, ReplyRead, Sample, State, Status
from engine.queue.outcomes import listed
from ipc.messages.system import Log, Snapshot
from ipc.pending_launches import DESKTOP
from ipc.run_state import RunState
from ipc.time_format import moment
from ui.i18n import Translator
from ui.text_format import clock, first_line, printable, status_json

_LEVEL_STYLES = {"warning": "yellow", "error": "red"}
_STATE_STYLES = {State.PAUSED: "bold yellow", State.IDLE: "bold"}


class Progress:
    """The log scrolls by, and on a terminal the state stays pinned below it."""

    def __init__(self, run_state: RunState, stream: TextIO, hint: str = "") -> None:
        self._run_state, self._hint = run_state, hint
        self._console = Console(file=stream, highlight=False)
        self._live = Live(console=self._console, auto_refresh=False, transient=True, redirect_stdout=False)
        self._latest_line = 0.0
        self._typed: str | None = None

    def __enter__(self) -> Self:
        if self._console.is_terminal:
            self._live.start()
        return self

    def __exit__(self, *_: object) -> None:
        if self._console.is_terminal:
            self._live.stop()

    def show(self, message: BusMessage) -> None:
        match message:
            case Log():
                self._print(message)
            case Sample(threshold=float()) if self._run_state.started:  # The run's state has just added its line.
                self._print(self._run_state.log[-1])
            case ReplyRead(text=text) if text.strip():
                self._print(self._run_state.log[-1])
            case Finished(troubles=troubles) if troubles:
                lines = (Translator("en").ending(message), *map(str, listed(troubles)))
                self._console.print(Text("\n".join(lines), "bold yellow"), soft_wrap=True)
            case Snapshot(log=log):
                for entry in [entry for entry in log if entry.at > self._latest_line]:
                    self._print(entry)
        if self._console.is_terminal and isinstance(message, Status | Sample | Snapshot | LoopStatus | Finished):
            self._live.update(self._summary(), refresh=True)

    def headline(self) -> str:
        return "{state} {index}/{total}".format(**status_json(self._run_state.loop or self._run_state.status))

    def print(self, text: str) -> None:
        self._console.print(Text(printable(text)), soft_wrap=True)

    def prompt(self, typed: str) -> None:
        """Show a command as it is typed."""
        if typed != self._typed and self._console.is_terminal:
            self._typed = typed
            self._live.update(self._summary(), refresh=True)

    def _print(self, entry: Log) -> None:
        self._latest_line = entry.at
        stamp = f"{clock(entry.at)} "
        if not self._console.is_terminal:  # rich would cost more than the sample that the line is about.
            print(stamp + printable(str(entry.phrase)), file=self._console.file, flush=True)
            return
        line = Text.assemble((stamp, "dim"), (printable(str(entry.phrase)), _LEVEL_STYLES.get(entry.level, "")))
        self._console.print(line, soft_wrap=True)

    def _summary(self) -> RenderableType:
        run_state = self._run_state
        row, current = _loop_row(run_state.loop) if run_state.loop else self._queue_row()
        stops = run_state.ready and run_state.ready.stop_keys
        where = "inside its desktop" if DESKTOP in os.environ else "any window"
        hotkey = f"{stops} stops the run from {where}." if stops else ""
        lines = [Text(line, "dim", no_wrap=True, overflow="ellipsis") for line in map(first_line, current)]
        if self._typed is None:
            return Group(Text(), row, *lines, Text(f"{self._hint} {hotkey}".strip(), "dim"))
        return Group(Text(), row, *lines, Text(self._hint, "dim"), Text(f"> {printable(self._typed)}▏"))

    def _queue_row(self) -> tuple[RenderableType, tuple[str, ...]]:
        run_state, status = self._run_state, self._run_state.status
        detail = ""
        if run_state.finished:
            detail = Translator("en").ending(run_state.finished)
        elif status.resumes_at:
            detail = f"goes on at {moment(status.resumes_at)}"
        elif status.state is State.COUNTDOWN:
            detail = f"{status.countdown_s:.1f} s"
        elif status.state is State.WAITING_HOLD and run_state.samples and run_state.samples[-1].index == status.index:
            last = run_state.samples[-1]
            detail = (
                f"{last.look} for {last.held_s:g} s"
                if last.look
                else f"diff {last.diff:.4f}, threshold {status.threshold:g}"
            )
        completed = run_state.finished is not None and run_state.finished.outcome == "completed"
        row = Table.grid(padding=(0, 2))
        row.add_row(
            Text(status.state.value, _STATE_STYLES.get(status.state, "bold cyan")),
            ProgressBar(max(status.total, 1), status.total if completed else max(status.index - 1, 0), width=24),
            Text(f"{status.index}/{status.total}"),
            Text(detail, "dim"),
        )
        return row, run_state.messages[status.index - 1 : status.index]


def _loop_row(loop: LoopStatus) -> tuple[RenderableType, tuple[str, ...]]:
    calls = f"{loop.calls}/{loop.most_calls} calls, " * bool(loop.most_calls)
    facts = f"  cycle {loop.cycle}, {calls}{loop.recoveries} recoveries, ${loop.cost:.2f}"
    return Text.assemble((loop.state, "bold yellow" if loop.paused else "bold cyan"), (facts, "dim")), (loop.goal,)

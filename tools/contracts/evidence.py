"""The files that show what a case did."""

import contextlib
import re
import secrets
import shutil
import time
from pathlib import Path
from typing import IO

import msgspec

from engine.contract.plan import Plan, Planned
from engine.contract.results import FORMAT, StepResult
from engine.files import app_log
from engine.files.text import reason_of
from engine.phrase import Problem
from engine.pixels import png
from engine.pixels.view import View
from ipc.paths import folder, write_whole, writing
from ipc.trace import call_trace
from tools.contracts.app import App, process_names
from tools.toolkit.client import ToolClient

KEPT = 50
"""Of the runs that named no folder."""


def new_folder() -> Path:
    """For a run that names none. It is made when there is something to put in it."""
    for old in sorted(folder("evidence").glob("????????-??????-????"))[:-KEPT]:
        shutil.rmtree(old, ignore_errors=True)
    return folder("evidence") / _stamp()


def writable(given: Path) -> Path:
    path = given.absolute()
    with writing(path):
        path.mkdir(parents=True, exist_ok=True)
        write_whole(trial := path / f".{secrets.token_hex(4)}", b"", durable=False)
        trial.unlink()
    return path


def as_json(content: dict[str, object]) -> bytes:
    return msgspec.json.format(msgspec.json.encode({"version": FORMAT, **content})) + b"\n"


class Evidence:
    """A folder of its own for one case, made when there is something to put in it."""

    def __init__(self, run: Path, plan: Plan) -> None:
        self.path = run / "-".join((_stamp(), *re.findall(r"\w+", plan.name[:40])))
        self._plan = plan

    def keep_pictures(self, step: StepResult, views: dict[str, View]) -> None:
        box = step.box if step.at else next((each.box for each in step.attempts if each.box), None)
        for name, view in views.items():
            data = png.encode(view.marked(box, step.at).in_points())
            if path := self._write(step, f"step-{step.number}-{name}.png", data):
                step.pictures[name] = str(path)
        self._write(step, f"step-{step.number}.json", as_json({"step": step}))

    def keep_failure(self, client: ToolClient, app: App, planned: Planned, step: StepResult) -> None:
        with contextlib.suppress(Problem):
            windows = app.windows()
            facts = [{**msgspec.to_builtins(each), "process": process_names(each)[:1]} for each in windows]
            self._write(step, "windows.json", as_json({"wanted": planned.place.spec, "windows": facts}))
            window = next((each for each in windows if step.window and each.id == step.window.id), None)
            lines = client.read(window.content, [], window, lines=True).lines if window and window.showing else ()
            text = "".join(f"{each.box}\t{each.confidence:.2f}\t{each.text}\n" for each in lines)
            self._write(step, "ocr.txt", (text if window else "The window is not open.\n").encode())
        named = (self._plan.log_file, *(proof.assertion.log_file for proof in planned.proofs))
        if paths := dict.fromkeys(Path(each) for each in named if each):
            self._write(step, "log-tail.txt", "".join(f"==> {each} <==\n{_tail(each)}\n" for each in paths).encode())

    def keep_trace(self, step: StepResult, run: str, since: int) -> None:
        self._write(step, "steps.trace", call_trace.excerpt(run, since))

    def keep_output(self, step: StepResult, output: IO[bytes]) -> None:
        """The end of what the launched app printed."""
        output.seek(max(output.seek(0, 2) - 2**20, 0))
        if data := output.read(2**20):
            self._write(step, "app-output.txt", data)

    def _write(self, step: StepResult, name: str, data: bytes) -> Path | None:
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            write_whole(self.path / name, data, durable=False)
        except OSError as error:
            step.notes.append(f"{name} could not be written: {reason_of(error)}.")
            return None
        return self.path / name


def _stamp() -> str:
    return f"{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(2)}"


def _tail(path: Path) -> str:
    try:
        return app_log.tail(path)
    except OSError as error:
        return f"It cannot be read: {reason_of(error)}."

"""The commands of a case: its launch, and its set-up and clean-up."""

import contextlib
import os
import subprocess
import threading
import time
from collections.abc import Iterator, Sequence
from typing import IO

from engine.contract.mistakes import quoted
from engine.contract.plan import Plan
from engine.contract.results import Layer, StepFailed
from engine.files.command_line import expanded
from engine.files.text import reason_of
from engine.locating.elements import ACCESSIBILITY_ON
from tools.child_program import running

_SAID_CHARS = 300


@contextlib.contextmanager
def started(plan: Plan, command: Sequence[str], output: IO[bytes]) -> Iterator["subprocess.Popen[bytes]"]:
    """In the case's folder, with no shell."""
    folder, env = plan.file.absolute().parent, ACCESSIBILITY_ON | dict(os.environ) | plan.env
    program, *arguments = (expanded(each, plan.env) for each in command)
    found = str(beside) if (beside := folder / program).is_file() else program
    with contextlib.ExitStack() as stack:
        try:
            process = stack.enter_context(running([found, *arguments], cwd=folder, env=env, output=output))
        except OSError as error:
            raise StepFailed(Layer.APP, f"{quoted(program)} did not start: {reason_of(error)}.") from None
        yield process


def run_to_end(plan: Plan, key: str, command: Sequence[str], output: IO[bytes], cancelled: threading.Event) -> None:
    deadline, before = time.monotonic() + plan.launch_timeout_s, output.seek(0, os.SEEK_END)
    with started(plan, command, output) as process:
        while process.poll() is None and time.monotonic() < deadline and not cancelled.wait(0.02):
            pass
        code = process.poll()
    if code != 0:
        output.seek(before)
        said = output.read().decode(errors="replace").strip()[-_SAID_CHARS:]
        how = "did not end in time" if code is None else f"ended with exit code {code}"
        raise StepFailed(Layer.APP, f"The {key} command {quoted(command[0])} {how}. {said}".strip())

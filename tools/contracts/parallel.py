"""Spreading cases over pytest-xdist's workers. This is the controller's side, and `worker` is theirs."""

import contextlib
import io
import os
import signal
import sys
from collections.abc import Callable, Sequence
from pathlib import Path, PureWindowsPath
from typing import Any

import msgspec
import pytest

from engine.contract.plan import Plan
from engine.contract.results import CaseResult, Error, Layer
from engine.phrase import BadInput, say
from ipc.paths import write_whole
from tools.contracts import parallel_worker
from tools.contracts.case import OnStep
from tools.signals import on_signals

MOST_SHIPPED_MB = 50
MOST_SHIPPED_FILES = 2000


def run_in_parallel(
    plans: Sequence[Plan], gateways: list[str], folder: Path, on_step: OnStep, on_case: Callable[[CaseResult], None]
) -> tuple[dict[int, CaseResult], bool]:
    """The results by their places, and whether it was interrupted."""
    if bare := next((each for each in plans if not each.launch), None):
        raise BadInput(say("A worker's desktop is empty, so the case needs `launch`.")).about(bare.file)
    controller = _Controller(plans, folder, on_step, on_case, ships=any(each != "popen" for each in gateways))
    with on_signals(lambda: signal.default_int_handler(signal.SIGINT, None)):
        # None of the project's own pytest settings and plugins has a say.
        options = [f"--config-file={os.devnull}", "--noconftest", "--disable-plugin-autoload", "-s", "-q"]
        options += [
            "-p",
            "no:cacheprovider",
            "-p",
            "xdist.plugin",
            "-p",
            parallel_worker.__name__,
            "--max-worker-restart=0",
        ]
        options += ["--dist=load", "--maxschedchunk=1", *(f"--tx={each}" for each in gateways)]
        os.environ.pop("PYTEST_ADDOPTS", None)
        with contextlib.redirect_stdout(said := io.StringIO()):
            code = pytest.main(options, [controller])
    if code not in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED) and not controller.interrupted:
        last = [line.removeprefix("INTERNALERROR> ") for line in said.getvalue().splitlines() if "Error" in line]
        reason = controller.trouble or next(reversed(last), f"pytest ended with {code}")
        raise BadInput(say("The workers could not be used: {reason}", reason=reason))
    if not controller.interrupted:
        for number in set(range(len(plans))) - controller.results.keys():
            controller.lose(number, controller.trouble or "No worker was left to run it.")
    return controller.results, controller.interrupted


class _Controller:
    def __init__(
        self,
        plans: Sequence[Plan],
        folder: Path,
        on_step: OnStep,
        on_case: Callable[[CaseResult], None],
        *,
        ships: bool,
    ) -> None:
        self.results: dict[int, CaseResult] = {}
        self.interrupted, self.trouble = False, ""
        self._plans, self._folder, self._on_step, self._on_case = plans, folder, on_step, on_case
        self._output = sys.stdout
        files = [Path(os.path.normpath(each.absolute())) for plan in plans for each in (plan.file, plan.contract_file)]
        self._root = Path(os.path.commonpath([each.parent for each in files]))
        self._cases = [each.relative_to(self._root).as_posix() for each in files[::2]]
        self._shipped = _contents(self._root, folder) if ships else {}

    def pytest_configure_node(self, node: Any) -> None:
        given = {"root": str(self._root)} if node.gateway.spec.popen else {"files": self._shipped}
        node.workerinput[parallel_worker.KEY] = {"cases": self._cases, **given}

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        number, sent = int(report.nodeid.rpartition("-")[2]), dict(report.user_properties)
        if number in self.results:
            return
        if isinstance(parcel := sent.get(parallel_worker.KEY), dict):
            self._finish(number, self._unpacked(parcel, self._plans[number]))
        elif report.failed:
            self.lose(number, f"Its worker failed: {report.longreprtext.strip().rpartition(chr(10))[2]}")

    def pytest_testnodedown(self, node: Any, error: object) -> None:
        if error:
            self.trouble = f"{node.gateway.spec}: {str(error).strip().rpartition(chr(10))[2]}"

    def pytest_keyboard_interrupt(self, excinfo: pytest.ExceptionInfo[BaseException]) -> None:
        self.interrupted = excinfo.type is KeyboardInterrupt

    def lose(self, number: int, reason: str) -> None:
        plan = self._plans[number]
        self._finish(
            number, CaseResult(plan.name, str(plan.file), error=Error(Layer.CLI, reason), total_steps=len(plan.steps))
        )

    def _finish(self, number: int, result: CaseResult) -> None:
        self.results[number] = result
        with contextlib.redirect_stdout(self._output):
            for step in result.steps:
                self._on_step(result.name, step)
            self._on_case(result)

    def _unpacked(self, parcel: dict[str, Any], plan: Plan) -> CaseResult:
        """Only the last part of a name from another machine is used."""
        result = msgspec.json.decode(parcel["result"], type=CaseResult)
        result.file, home = str(plan.file), self._folder / _last_part(result.evidence or "")
        for name, data in parcel["evidence"].items():
            home.mkdir(exist_ok=True)
            write_whole(home / _last_part(name), data, durable=False)
        result.evidence = result.evidence and str(home)
        for step in result.steps:
            step.pictures = {when: str(home / _last_part(path)) for when, path in step.pictures.items()}
        return result


def _last_part(path: str) -> str:
    return PureWindowsPath(path).name.lstrip(".")


def _contents(root: Path, evidence: Path) -> dict[str, tuple[bytes, bool]]:
    """Each file under the folder that holds the cases and their contracts, and whether it can be run."""
    files, room = dict[str, tuple[bytes, bool]](), MOST_SHIPPED_MB * 2**20
    for parent, folders, names in os.walk(root):
        folders[:] = [each for each in folders if each[0] != "." and Path(parent, each) != evidence]
        for path in (Path(parent, name) for name in names if name[0] != "."):
            if path.is_file():
                if (room := room - path.stat().st_size) < 0 or len(files) >= MOST_SHIPPED_FILES:
                    limits = f"{MOST_SHIPPED_MB} MB, {MOST_SHIPPED_FILES} files"
                    raise BadInput(say("It holds too much to send to a gateway ({limits}).", limits=limits)).about(root)
                files[path.relative_to(root).as_posix()] = (path.read_bytes(), os.access(path, os.X_OK))
    return files

"""One case, from its launch to its last step. It has the mouse throughout."""

import contextlib
import tempfile
import threading
import time
from collections.abc import Callable
from pathlib import Path

from engine.contract.plan import Plan
from engine.contract.results import CaseResult, StepFailed, StepResult
from engine.phrase import Problem
from tools.contracts import commands
from tools.contracts.app import App
from tools.contracts.evidence import Evidence
from tools.contracts.step import StepRunner, error_of
from tools.toolkit.call_log import announce, conclude
from tools.toolkit.client import ToolClient

OnStep = Callable[[str, StepResult], None]
"""It is given the case's name too."""


def run_case(client: ToolClient, plan: Plan, folder: Path, on_step: OnStep) -> CaseResult:
    result = CaseResult(plan.name, str(plan.file), best_effort=plan.best_effort, total_steps=len(plan.steps))
    began, app, evidence = time.monotonic(), App(client, plan), Evidence(folder, plan)
    with tempfile.TemporaryFile("a+b") as output:
        try:
            client.refresh()
            for command in plan.setup:
                commands.run_to_end(plan, "setup", command, output, client.cancelled)
            since, first = client.seq, StepRunner(client, app, plan, plan.steps[0], evidence)
            if not plan.steps[0].verb:  # It is there to see the app start.
                first.begin()
            with client.claim(), app.launched(output):
                for planned in plan.steps:
                    stepper = first if planned.number == 1 else StepRunner(client, app, plan, planned, evidence)
                    result.steps.append(step := _recorded(client, plan, stepper))
                    on_step(plan.name, step)
                    if step.error:
                        result.error = step.error
                        break
        except (StepFailed, Problem) as failure:
            result.error = error_of(failure)
        for command in plan.cleanup:
            try:
                commands.run_to_end(plan, "cleanup", command, output, threading.Event())
            except StepFailed as failure:
                result.error = result.error or failure.error
        if result.error and result.steps:
            with contextlib.suppress(Problem):
                client.catch_up()  # So that all of it has been written
            evidence.keep_trace(result.steps[-1], client.bus.run_state.run, since)
            evidence.keep_output(result.steps[-1], output)
    result.ok, result.drift = result.error is None, any(step.drift for step in result.steps)
    result.evidence = str(evidence.path) if evidence.path.exists() else None
    result.elapsed_ms = round((time.monotonic() - began) * 1000)
    return result


def _recorded(client: ToolClient, plan: Plan, stepper: StepRunner) -> StepResult:
    step = stepper.result
    id = announce(client, "contract", f"{plan.name} {step.number}/{len(plan.steps)}: {step.summary}", acts=True)
    stepper.run()
    conclude(client, id, {"ok": step.ok, "source": step.source}, step.error.message if step.error else "")
    return step

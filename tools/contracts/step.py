"""One step: raise the window, find the control, act, assert, read."""

import contextlib
import time

from engine import patterns
from engine.contract.mistakes import quoted
from engine.contract.plan import Aim, Plan, Planned
from engine.contract.results import Error, Layer, StepFailed, StepResult
from engine.errors import Code, Failure
from engine.geometry import Window
from engine.phrase import Problem
from engine.pixels.view import View
from tools.contracts import actions
from tools.contracts.app import App
from tools.contracts.assertions import Asserter
from tools.contracts.evidence import Evidence
from tools.contracts.find_control import Finder, Found, is_drift
from tools.contracts.retry import tries
from tools.toolkit.client import ToolClient

CUT_OFF = (Code.STOPPED, Code.INTERRUPTED, Code.BUSY, Code.SCREEN_LOCKED, Code.UNAVAILABLE)
"""These are not the app's doing, and the next case would fare no better."""
_REPAINT_S = 0.3
"""A read has nothing to wait for, and must not see the control as it was before the action."""


class StepRunner:
    def __init__(self, client: ToolClient, app: App, plan: Plan, planned: Planned, evidence: Evidence) -> None:
        self.result = StepResult(planned.number, planned.line, planned.summary)
        self._client, self._app, self._plan, self._planned, self._evidence = client, app, plan, planned, evidence
        self._asserter: Asserter | None = None
        self._views: dict[str, View] = {}
        self._pictured = False

    def begin(self) -> Asserter:
        """From now on the log's lines count."""
        self._asserter = self._asserter or Asserter(self._client, self._app, self._plan, self._planned)
        return self._asserter

    def run(self) -> None:
        result, began = self.result, time.monotonic()
        try:
            self._run()
        except (StepFailed, Problem, patterns.TooSlow) as failure:
            result.error = self._blame(error_of(failure))
        result.ok, result.elapsed_ms = result.error is None, round((time.monotonic() - began) * 1000)
        if result.error and result.error.code in CUT_OFF:
            return
        if result.error or self._pictured:
            with contextlib.suppress(Problem):
                self._shoot("after")
            self._evidence.keep_pictures(result, self._views)
        if result.error:
            self._evidence.keep_failure(self._client, self._app, self._planned, result)

    def _run(self) -> None:
        client, planned, result = self._client, self._planned, self.result
        if not planned.verb:
            self.begin()
        result.window = window = self._app.raised(planned.place, planned.timeout_s)
        asserter = self.begin()
        self._shoot("before")
        if planned.verb:
            if planned.proofs and all(check.held for check in asserter.checks(window)):
                result.notes.append("Its assertion held before the action too, so it proves little.")
            found = planned.target and self._find(planned.target, window, to_work=True)
            result.window = self._app.again(planned.place, window)
            self._shoot("before")
            actions.act(client, planned, found or None, window, result)
            self._app.invoked |= result.how == "invoke"
        if planned.verb == "type" and self._plan.reads_clipboard:
            client.check_clipboard("")  # Or our own paste would pass for the app's copy.
        self._assert(asserter, window)
        if aim := planned.read:
            client.sleep(_REPAINT_S if planned.verb and not planned.proofs else 0)
            window = self._app.raised(aim.place, planned.timeout_s) if planned.verb else window
            result.read = actions.text_of(client, aim.name, self._find(aim, window, to_work=False), window)
        self._app.wait_for_exit() if planned is self._plan.steps[-1] else self._app.check_alive()

    def _find(self, aim: Aim, window: Window, *, to_work: bool) -> Found:
        planned, result = self._planned, self.result
        finder = Finder(self._client, self._app, aim, result.attempts)
        found = finder.find(window, planned.timeout_s, to_work=to_work, asserted=bool(planned.proofs))
        if result.source is None and (to_work or not planned.verb):
            result.source, result.at, result.box = found.source, found.at, found.box
        result.drift |= is_drift(aim, found)
        self._pictured |= result.drift or found.source == "coordinates"
        return found

    def _assert(self, asserter: Asserter, window: Window) -> None:
        for last in tries(self._client, self._planned.timeout_s):
            self._app.check_alive()
            self.result.checks = checks = []
            for check in asserter.checks(window):
                checks.append(check)
                if not (check.held or last):
                    break
            if all(check.held for check in checks):
                return
        failed = (
            f"{each.kind} {quoted(each.wanted, 200)} did not hold. {each.seen}" for each in checks if not each.held
        )
        raise StepFailed(Layer.ASSERT, f"After {self._planned.timeout_s:g} s, {' '.join(failed)}")

    def _blame(self, error: Error) -> Error:
        """A control that is missing because the app has crashed is no LocateError."""
        try:
            if error.code not in CUT_OFF and error.layer is not Layer.CLI:
                self._app.check_health(self._planned.place, may_close=error.layer is Layer.ASSERT)
        except (StepFailed, Problem, patterns.TooSlow) as failure:
            better = error_of(failure)
            is_proof = error.layer is Layer.ASSERT
            return Error(better.layer, f"{better.message} {error.message}", better.code) if is_proof else better
        return error

    def _shoot(self, name: str) -> None:
        known = self.result.window
        window = next((each for each in self._app.windows() if known and each.id == known.id and each.showing), None)
        self._views[name] = self._client.shot(window.frame if window else None)[0]


def error_of(failure: Exception) -> Error:
    if isinstance(failure, StepFailed):
        return failure.error
    if isinstance(failure, Failure):
        layer = {Code.UNAVAILABLE: Layer.CLI, Code.WINDOW_NOT_FOUND: Layer.APP}.get(failure.code, Layer.ACT)
        return Error(layer, str(failure), failure.code)
    return Error(Layer.CLI, str(failure))

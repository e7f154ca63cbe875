"""What is behind the commands for a live run: doing one thing to it, and printing how it then stands."""

import json as jsonlib
from collections.abc import Callable, Iterator

from engine.phrase import Problem, say
from engine.queue.outcomes import counted, listed
from ipc import pending_launches
from ipc.bus.ui_client import UiClient
from ipc.discovery import Connection, described, live_runs, own_runs, runs_in_reach
from ipc.json_fields import troubles_json
from ipc.run_state import RunState
from ipc.time_format import moment
from tools.run import control
from ui.text_format import printable, status_json

_CALLED_OFF = "holdcue was still starting. It has been stopped, and sends nothing."
_LATCHED = "`holdcue tool` and `holdcue mcp` may not click or type until `holdcue resume`."


def stop(json: bool = False, run: str | None = None) -> None:
    cancelled = pending_launches.cancel() if run is None else set()
    latched = run is None and control.latch_alone()
    if cancelled and all(each.pid in cancelled for each in live_runs()):
        _print_no_run(json, _CALLED_OFF, latched, "stopped")
    elif latched:
        _print_no_run(json, _LATCHED, True)
    else:
        act(control.stop, json, run)


def resume(json: bool, run: str | None) -> None:
    if run is None and control.unlatch_alone():
        _print_no_run(json, "`holdcue tool` and `holdcue mcp` may click and type again.", False)
    else:
        act(control.resume, json, run)


def stop_all(json: bool) -> None:
    """Each is told before any is waited for, so that one which is frozen holds up no other."""
    cancelled, latched = pending_launches.cancel(), control.latch_alone()
    runs = runs_in_reach()
    if not runs and (cancelled or latched):
        return _print_no_run(json, _LATCHED if latched else _CALLED_OFF, latched, "stopped" if cancelled else None)
    return _act_on_each(control.stop, json, runs)


def status(json: bool, run: str | None) -> None:
    if run is None and len(runs := own_runs()) > 1:
        _act_on_each(lambda _: None, json, runs)
    else:
        act(lambda _: None, json, run)


def act(action: Callable[[UiClient], None], json: bool, run: str | None) -> None:
    with control.joined(run) as bus:
        action(bus)
    where = f", tmux {printable(pane)}" if (pane := bus.run_state.pane) else ""
    print(jsonlib.dumps(status_fields(bus.run_state)) if json else "\n".join(_lines(bus.run_state, where)))


def _act_on_each(action: Callable[[UiClient], None], json: bool, runs: list[Connection]) -> None:
    from concurrent.futures import ThreadPoolExecutor

    def attempt(run: Connection) -> RunState | Problem | None:
        try:
            with control.joined(run.run) as bus:
                action(bus)
        except Problem as problem:
            return problem if run in live_runs() else None  # One that has ended meanwhile is no failure.
        return bus.run_state

    with ThreadPoolExecutor(len(runs) or 1) as pool:
        results = list(zip(runs, pool.map(attempt, runs), strict=True))
    states = [(run, each) for run, each in results if isinstance(each, RunState)]
    if json:
        print(jsonlib.dumps({"runs": [status_fields(each) | {"target": _target(run, each)} for run, each in states]}))
    elif not runs:
        print("holdcue is not running.")
    for run, each in () if json else states:
        print("\n  ".join(_lines(each, f", {printable(_target(run, each))}")))
    if silent := [run.run for run, each in results if isinstance(each, Problem)]:
        raise Problem(say("These runs do not answer: {runs}.", runs=", ".join(silent)))


def _target(run: Connection, run_state: RunState) -> str:
    return f"tmux {run_state.status.window or run_state.pane}" if run_state.pane else described(run)


def status_fields(run_state: RunState) -> dict[str, object]:
    ended = run_state.loop or run_state.finished
    return {
        **status_json(run_state.loop or run_state.status),
        "run": run_state.run,
        "outcome": ended.outcome if ended else None,
        "tools_stopped": run_state.tools.stopped,
        **troubles_json(run_state.finished.troubles if run_state.finished else None),
    }


def _lines(run_state: RunState, where: str) -> Iterator[str]:
    now, troubles = status_fields(run_state), run_state.finished.troubles if run_state.finished else None
    ending = "".join(f", {each}" for each in (now["outcome"], *counted(troubles)) if each)
    yield f"{now['state']} {now['index']}/{now['total']}{ending} (run {run_state.run}{where})"
    yield from map(str, listed(troubles))
    if "reason" in now:
        yield printable(str(now["reason"]))
    if resumes_at := (run_state.loop or run_state.status).resumes_at:
        is_held = run_state.loop or run_state.status.interruption
        sooner = "`holdcue resume` tries now" if is_held else "`holdcue skip` ends the wait"
        yield f"It goes on by itself at {moment(resumes_at)}. {sooner}."
    if run_state.tools.stopped and not (run_state.running or run_state.loop):
        yield _LATCHED


def _print_no_run(json: bool, line: str, tools_stopped: bool, outcome: str | None = None) -> None:
    idle = {"state": "Idle", "index": 0, "total": 0, "run": None}
    print(jsonlib.dumps(idle | {"outcome": outcome, "tools_stopped": tools_stopped}) if json else line)

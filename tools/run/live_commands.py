"""What is behind the commands for a live run: doing one thing to it, and printing how it then stands."""

import json as jsonlib
from collections.abc import Callable

from engine.queue.outcomes import counted, listed
from ipc import pending_launches
from ipc.bus.ui_client import UiClient
from ipc.discovery import live_runs
from ipc.json_fields import troubles_json
from ipc.time_format import moment
from tools.run import control
from ui.text_format import printable, status_json

_LATCHED = "`holdcue tool` and `holdcue mcp` may not click or type until `holdcue resume`."


def stop(json: bool = False, run: str | None = None) -> None:
    cancelled = pending_launches.cancel() if run is None else set()
    latched = run is None and control.latch_alone()
    if cancelled and all(each.pid in cancelled for each in live_runs()):
        _print_no_run(json, "holdcue was still starting. It has been stopped, and sends nothing.", latched, "stopped")
    elif latched:
        _print_no_run(json, _LATCHED, True)
    else:
        act(control.stop, json, run)


def resume(json: bool, run: str | None) -> None:
    if run is None and control.unlatch_alone():
        _print_no_run(json, "`holdcue tool` and `holdcue mcp` may click and type again.", False)
    else:
        act(control.resume, json, run)


def act(action: Callable[[UiClient], None], json: bool, run: str | None) -> None:
    with control.joined(run) as bus:
        action(bus)
    run_state = bus.run_state
    ended = run_state.loop or run_state.finished
    now, outcome = status_json(run_state.loop or run_state.status), ended.outcome if ended else None
    troubles = run_state.finished.troubles if run_state.finished else None
    if json:
        now |= {"run": run_state.run, "outcome": outcome, "tools_stopped": run_state.tools.stopped}
        print(jsonlib.dumps(now | troubles_json(troubles)))
    else:
        ending = "".join(f", {each}" for each in (outcome, *counted(troubles)) if each)
        print(f"{now['state']} {now['index']}/{now['total']}{ending} (run {run_state.run})")
        for trouble in listed(troubles):
            print(trouble)
        if "reason" in now:
            print(printable(str(now["reason"])))
        if run_state.status.resumes_at:
            sooner = "`holdcue resume` tries now" if run_state.status.interruption else "`holdcue skip` ends the wait"
            print(f"It goes on by itself at {moment(run_state.status.resumes_at)}. {sooner}.")
        if run_state.tools.stopped and not (run_state.running or run_state.loop):
            print(_LATCHED)


def _print_no_run(json: bool, line: str, tools_stopped: bool, outcome: str | None = None) -> None:
    idle = {"state": "Idle", "index": 0, "total": 0, "run": None}
    print(jsonlib.dumps(idle | {"outcome": outcome, "tools_stopped": tools_stopped}) if json else line)

"""What is behind the commands for a live run: doing one thing to it, and printing how it then stands."""

import json as jsonlib
from collections.abc import Callable

from engine.queue.outcomes import counted, listed
from ipc import launches
from ipc.connection import live_runs
from ipc.json_fields import troubles_json
from ipc.link import Link
from ipc.times import moment
from tools import control
from ui.text import printable, status_json

_LATCHED = "Agents' tools are refused input until `holdcue resume`."


def stop(json: bool = False, run: str | None = None) -> None:
    called_off = launches.call_off() if run is None else set()
    latched = run is None and control.latch_alone()
    if called_off and all(each.pid in called_off for each in live_runs()):
        _print_no_run(json, "holdcue was still starting. It has been stopped, and sends nothing.", latched, "stopped")
    elif latched:
        _print_no_run(json, _LATCHED, True)
    else:
        act(control.stop, json, run)


def resume(json: bool, run: str | None) -> None:
    if run is None and control.unlatch_alone():
        _print_no_run(json, "Agents' tools may work the desktop again.", False)
    else:
        act(control.resume, json, run)


def act(action: Callable[[Link], None], json: bool, run: str | None) -> None:
    with control.joined(run) as link:
        action(link)
    board = link.board
    ended = board.loop or board.finished
    now, outcome = status_json(board.loop or board.status), ended.outcome if ended else None
    troubles = board.finished.troubles if board.finished else None
    if json:
        now |= {"run": board.run, "outcome": outcome, "tools_stopped": board.tools.stopped}
        print(jsonlib.dumps(now | troubles_json(troubles)))
    else:
        ending = "".join(f", {each}" for each in (outcome, *counted(troubles)) if each)
        print(f"{now['state']} {now['index']}/{now['total']}{ending} (run {board.run})")
        for trouble in listed(troubles):
            print(trouble)
        if "reason" in now:
            print(printable(str(now["reason"])))
        if board.status.resumes_at:
            print(f"It goes on by itself at {moment(board.status.resumes_at)}. `holdcue resume` tries now.")
        if board.tools.stopped and not (board.running or board.loop):
            print(_LATCHED)


def _print_no_run(json: bool, line: str, tools_stopped: bool, outcome: str | None = None) -> None:
    idle = {"state": "Idle", "index": 0, "total": 0, "run": None}
    print(jsonlib.dumps(idle | {"outcome": outcome, "tools_stopped": tools_stopped}) if json else line)

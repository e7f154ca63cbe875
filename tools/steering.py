"""What is behind the commands for a live run: doing one thing to it, and printing how it then stands."""

import json as jsonlib
from collections.abc import Callable

from ipc.link import Link
from tools import control
from ui.text import printable, status_json

_LATCHED = "Agents' tools are refused input until `holdcue resume`."


def stop(json: bool = False, run: str | None = None) -> None:
    if run is None and control.latch_alone():
        _print_latch(json, stopped=True)
    else:
        act(control.stop, json, run)


def resume(json: bool, run: str | None) -> None:
    if run is None and control.unlatch_alone():
        _print_latch(json, stopped=False)
    else:
        act(control.resume, json, run)


def act(action: Callable[[Link], None], json: bool, run: str | None) -> None:
    with control.joined(run) as link:
        action(link)
    board = link.board
    ended = board.loop or board.finished
    now, outcome = status_json(board.loop or board.status), ended.outcome if ended else None
    if json:
        print(jsonlib.dumps(now | {"run": board.run, "outcome": outcome, "tools_stopped": board.tools.stopped}))
    else:
        print(f"{now['state']} {now['index']}/{now['total']}{f', {outcome}' if outcome else ''} (run {board.run})")
        if "reason" in now:
            print(printable(str(now["reason"])))
        if board.tools.stopped and not (board.running or board.loop):
            print(_LATCHED)


def _print_latch(json: bool, *, stopped: bool) -> None:
    if json:
        print(
            jsonlib.dumps(
                {"state": "Idle", "index": 0, "total": 0, "run": None, "outcome": None, "tools_stopped": stopped}
            )
        )
    else:
        print(_LATCHED if stopped else "Agents' tools may work the desktop again.")

"""Launching holdcue: the supervisor in this thread, and beside it a UI that drives it."""

import threading
from collections.abc import Callable

from actors import desktop
from actors.processes import Lineup
from actors.recorder import TraceOptions
from actors.supervisor import Supervisor
from engine.keys import parse_chord
from engine.phrase import BadInput, Problem
from ipc import connection, logs
from ipc.client import Client
from ipc.link import Link
from ipc.messages import Quit
from ipc.routes import Role
from ipc.trace import store
from tools.exits import FOR_OUTCOME, Exit
from tools.signals import on_signals
from ui.panel.options import PanelOptions
from ui.words import Words, system_language

Driver = Callable[[Link], None]
"""It runs in a thread, so that a full pipe cannot hold up the hub. holdcue quits when it returns or raises."""

_DRIVER_GOODBYE_S = 5.0


def launch(
    hotkey: str,
    panel: PanelOptions | None,
    driver: Driver,
    traces: TraceOptions | None = None,
    *,
    for_tools: bool = False,
    starts: bool = False,
    lineup: Lineup | None = None,
) -> Exit:
    """If the driver `starts` a run by itself, a Stop that comes first calls that off."""
    system = desktop.current()
    warning = system.prepare_process()
    hotkey = "+".join(parse_chord(hotkey))
    if lineup is None or lineup.has(Role.INPUT):
        _check_desktop(panel)
    lineup = lineup or Lineup(system.display_name())
    store.limit_bytes()  # A bad value is refused now, not when the run ends.
    raised: list[Exception] = []
    interrupted = threading.Event()
    with connection.claim_display(lineup.place) as connection_file:
        supervisor = Supervisor(lineup, hotkey, connection_file, traces or TraceOptions(), Words(system_language()).of)
        if warning:
            logs.log(warning, "warning")

        def drive() -> None:
            try:
                with Client(supervisor.hub.ticket(Role.UI), backlog=0) as client:
                    driver(Link(client))
            except BrokenPipeError:  # Whoever read our output has gone, as with `| head`.
                pass
            except Exception as error:
                raised.append(error)
            finally:
                supervisor.hub.post(Quit())

        def interrupt() -> None:
            interrupted.set()
            supervisor.hub.post(Quit())

        thread = threading.Thread(target=drive, daemon=True)
        with on_signals(interrupt, supervisor.hub.wake_handle):
            thread.start()
            failure = supervisor.serve(panel, for_tools=for_tools, starts=starts)
            thread.join(_DRIVER_GOODBYE_S)
    finished = supervisor.board.loop or supervisor.board.finished
    if failure:
        raise Problem(failure) if supervisor.board.ready else BadInput(failure)
    if raised and not (interrupted.is_set() or supervisor.called_off):
        raise raised[0]
    if finished and finished.outcome:
        return FOR_OUTCOME[finished.outcome]
    return Exit.STOPPED if interrupted.is_set() else Exit.DONE


def _check_desktop(panel: PanelOptions | None) -> None:
    desktop.check()
    if missing := desktop.current().missing_permissions():
        desktop.current().ask_permission(missing[0].name)
        if panel is None or panel.compact:  # A panel that is setting up can wait for them.
            raise BadInput(desktop.how_to_grant(missing))

"""Launching holdcue: the supervisor in this thread, and beside it a UI that drives it."""

import threading
from collections.abc import Callable

from actors import desktop
from actors.process_table import ProcessSet
from actors.supervisor.main import Supervisor
from actors.supervisor.recorder import TraceOptions
from engine.job.model import Job
from engine.keys import parse_chord
from engine.phrase import BadInput, Problem
from ipc import discovery, logging
from ipc.bus.client import Client
from ipc.bus.routes import Role
from ipc.bus.ui_client import UiClient
from ipc.messages.system import Quit
from ipc.trace import store
from tools.exit_codes import FOR_OUTCOME, Exit
from tools.signals import on_signals
from ui.i18n import Translator, system_language
from ui.panel.options import PanelOptions

Driver = Callable[[UiClient], None]
"""It runs in a thread, so that a full pipe cannot hold up the hub. holdcue quits when it returns or raises."""

_NO_JOB = Job()
_DRIVER_GOODBYE_S = 5.0
_DRIVER_PING_S = 10.0
"""It shares the supervisor's process, so it need hardly ask whether that is there."""


def launch(
    hotkey: str,
    panel: PanelOptions | None,
    driver: Driver,
    traces: TraceOptions | None = None,
    *,
    for_tools: bool = False,
    starts: bool = False,
    processes: ProcessSet | None = None,
    notified: Job | None = _NO_JOB,
) -> Exit:
    """If the driver `starts` a run by itself, a Stop that comes first calls that off.

    `notified` has the `notify` and `on_event` for a run with no job of its own. With None, nobody is told of anything.
    """
    system = desktop.current()
    warning = system.prepare_process()
    hotkey = "+".join(parse_chord(hotkey))
    if processes is None or processes.has(Role.INPUT):
        _check_desktop(panel)
    processes = processes or ProcessSet(system.display_name())
    store.limit_bytes()  # A bad value is refused now, not when the run ends.
    raised: list[Exception] = []
    interrupted = threading.Event()
    with discovery.claim_display(processes.place) as connection_file:
        wording = Translator(system_language()).of
        supervisor = Supervisor(processes, hotkey, connection_file, traces or TraceOptions(), wording, notified)
        if warning:
            logging.log(warning, "warning")

        def drive() -> None:
            try:
                with Client(supervisor.hub.credentials(Role.UI), backlog=0) as client:
                    driver(UiClient(client, ping_after_s=_DRIVER_PING_S))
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
    finished = supervisor.run_state.loop or supervisor.run_state.finished
    if failure:
        raise Problem(failure) if supervisor.run_state.ready else BadInput(failure)
    if raised and not (interrupted.is_set() or supervisor.cancelled):
        raise raised[0]
    if finished and finished.outcome:
        return FOR_OUTCOME[finished.outcome]
    return Exit.STOPPED if interrupted.is_set() else Exit.DONE


def has_desktop() -> bool:
    if not desktop.current().display_name():
        return False
    desktop.current().prepare_process()
    try:
        desktop.check()
    except BadInput:
        return False
    return not desktop.current().missing_permissions()


def _check_desktop(panel: PanelOptions | None) -> None:
    desktop.check()
    if missing := desktop.current().missing_permissions():
        desktop.current().ask_permission(missing[0].name)
        if panel is None or panel.compact:  # A panel that is setting up can wait for them.
            raise BadInput(desktop.how_to_grant(missing))

"""`holdcue attach`: one more UI on the live run, in this process."""

import contextlib
import signal
import sys

from engine.phrase import BadInput, say
from ipc.bus.client import Client
from ipc.bus.ui_client import UiClient
from ipc.discovery import TMUX, find_run, live_runs
from tools.run import control


def attach_panel(run: str | None) -> None:
    from actors import desktop
    from ipc import logging
    from ui.panel.options import PanelOptions

    connection = find_run(run)
    desktop.current().prepare_process()
    desktop.current().windows()  # With no display, Dear PyGui would abort the process without a word.
    from ui.panel import app

    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that its draft is saved
    with Client(connection) as client, contextlib.suppress(KeyboardInterrupt):
        logging.start_logging("attached", client.send)
        bus = UiClient(client, pictures=True)
        bus.until(lambda _: bus.current)
        if bus.run_state.screens is None:
            raise BadInput(say("That run was started with no display, so use `holdcue attach --text`."))
        options = PanelOptions(attached=True, for_panes=connection.display.startswith(TMUX))
        app.show(bus, options, lambda: connection not in live_runs())


def attach_text(run: str | None) -> None:
    from ui.terminal.console import attend

    with control.joined(run) as bus, contextlib.suppress(KeyboardInterrupt):
        attend(bus, sys.stdin, sys.stdout)

"""The drivers that a launching command gives its supervisor: what it shows in its own terminal."""

import sys

from engine.phrase import BadInput
from engine.protocol.commands import Rejected
from engine.protocol.events import Start
from ipc.bus.ui_client import UiClient
from ipc.messages.system import Quit
from ui.terminal.events import JsonEvents
from ui.terminal.progress import Progress


def await_ready(bus: UiClient) -> None:
    if bus.run_state.ready is None:
        bus.until(lambda _: bus.run_state.ready, patient=True)


def follow(bus: UiClient, start: Start | None, *, json: bool, stay: bool) -> None:
    """Start the run if there is one, and show what happens to it or to a loop. With `stay`, go on after its end."""
    events = JsonEvents(sys.stdout) if json else None
    if start:
        if bus.run_state.ready is None:
            bus.until(lambda _: bus.run_state.ready or bus.run_state.finished, patient=True)
        if bus.run_state.finished is None:
            bus.send(start)
        elif events:  # It was called off.
            events.show(bus.run_state.finished)
    with Progress(bus.run_state, sys.stderr, "Ctrl-C stops.") as progress:
        progress.show(bus.run_state.snapshot())  # What was logged while it started
        for envelope in bus.follow(patient=True):
            message = envelope.message
            if (
                isinstance(message, Rejected)
                and start
                and not (message.token or bus.run_state.started or bus.run_state.finished)
            ):
                raise BadInput(message.reason)
            progress.show(message)
            if events:
                events.show(message)
            if (ended := bus.run_state.loop or bus.run_state.finished) and ended.outcome and not stay:
                stay = True
                bus.send(Quit())  # And go on showing the log, which may yet say that on_event failed.


def stand_by(bus: UiClient) -> None:
    """Say nothing. The panel is the whole interface."""
    for _ in bus.follow(patient=True):
        pass

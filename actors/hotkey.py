"""The stop hotkey. It has a process of its own, so that it works whatever else has frozen."""

import os
import threading

from actors import desktop
from actors.base import HEARTBEAT_S, Actor, ActorContext
from actors.desktop import DisplayLost
from engine.keys import parse_chord
from engine.protocol.events import Stop
from ipc.bus.client import Client
from ipc.messages.system import Closing, Hello, Ping


class Hotkey(Actor):
    def run(self) -> None:
        # The bus belongs to one thread, so this actor waits on the listener's event instead of the bus.
        pressed = threading.Event()
        listener = desktop.current().listen(parse_chord(self.context.hotkey), pressed.set)
        self.bus.send(Hello())
        while listener.is_alive():
            self.context.heartbeat.value += 1
            if pressed.wait(HEARTBEAT_S):
                pressed.clear()
                self.bus.send(Stop())
                _stop_queues_on_panes()
            if any(isinstance(envelope.message, Closing) for envelope in self.bus.drain()):
                return
        raise DisplayLost


def _stop_queues_on_panes() -> None:
    """One that was started over SSH hears no keys of its own."""
    from ipc import discovery  # Only now, to keep this process small.

    for run in discovery.runs_in_reach():
        if run.display.startswith(discovery.TMUX) and run.pid != os.getppid():
            with Client(run) as client:
                client.send(Stop())
                client.send(Ping())
                client.wait(HEARTBEAT_S / 4)


def main(bus: Client, context: ActorContext) -> None:
    Hotkey(bus, context).run()

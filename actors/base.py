"""What the actors have in common: three hooks and a loop."""

import ctypes
from dataclasses import dataclass, field

from actors.desktop.own_input import OwnInput
from ipc.bus.client import Client
from ipc.bus.fence import Fence
from ipc.messages.system import Closing, Envelope, Hello

HEARTBEAT_S = 1.0


@dataclass(frozen=True)
class ActorContext:
    """What the supervisor gives an actor besides the bus."""

    heartbeat: ctypes.c_int64
    """Counted up at least every PULSE_S. When it stands still, the actor has hung."""
    fence: Fence
    held: "ctypes.Array[ctypes.c_int64]"
    """The keys and buttons that are down, so that another process can release them."""
    hotkey: str
    own_input: OwnInput = field(default_factory=OwnInput)


class Actor:
    def __init__(self, bus: Client, context: ActorContext) -> None:
        self.bus, self.context = bus, context

    def on_message(self, envelope: Envelope) -> None:
        """Handle one message."""

    def on_tick(self) -> float:
        """Do any timed work, and say how long it can now wait."""
        return HEARTBEAT_S

    def close(self) -> None:
        """Leave the desktop as it was found."""

    def run(self) -> None:
        try:
            self.bus.send(Hello())
            while True:
                self.context.heartbeat.value += 1
                if envelope := self.bus.receive(min(self.on_tick(), HEARTBEAT_S)):
                    if isinstance(envelope.message, Closing):
                        return
                    self.on_message(envelope)
        finally:
            self.close()

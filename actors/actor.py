"""What the actors have in common: three hooks and a loop."""

import ctypes
from dataclasses import dataclass, field

from actors.desktop.own_input import OwnInput
from ipc.client import Client
from ipc.fence import Fence
from ipc.messages import Closing, Envelope, Hello

PULSE_S = 1.0


@dataclass(frozen=True)
class Kit:
    """What the supervisor gives an actor besides the bus."""

    pulse: ctypes.c_int64
    """Counted up at least every PULSE_S. When it stands still, the actor has hung."""
    fence: Fence
    held: "ctypes.Array[ctypes.c_int64]"
    """The keys and buttons that are down, so that another process can release them."""
    hotkey: str
    own_input: OwnInput = field(default_factory=OwnInput)


class Actor:
    def __init__(self, bus: Client, kit: Kit) -> None:
        self.bus, self.kit = bus, kit

    def hear(self, envelope: Envelope) -> None:
        """Handle one message."""

    def tend(self) -> float:
        """Do any timed work, and say how long it can now wait."""
        return PULSE_S

    def close(self) -> None:
        """Leave the desktop as it was found."""

    def run(self) -> None:
        try:
            self.bus.send(Hello())
            while True:
                self.kit.pulse.value += 1
                if envelope := self.bus.receive(min(self.tend(), PULSE_S)):
                    if isinstance(envelope.message, Closing):
                        return
                    self.hear(envelope)
        finally:
            self.close()

"""An actor in the test's own process, with no bus."""

import ctypes
from types import SimpleNamespace

from actors.base import ActorContext
from actors.input import held_keys
from ipc.bus.fence import Fence
from ipc.messages.system import Envelope
from tests.support.waiting import eventually


def actor(kind):
    """A function that tells the actor something, and gives its last answer."""
    said = []
    context = ActorContext(ctypes.c_int64(), Fence(ctypes.c_int64()), (ctypes.c_int64 * held_keys.MOST_HELD)(), "")
    made = kind(SimpleNamespace(send=lambda *parts: said.append(parts)), context)

    def tell(message, sender="scheduler"):
        said.append((None,))
        made.on_message(Envelope(1, 0.0, sender, message))
        return said[-1]

    return tell


def played(input_device, gesture):
    """Asked for again while a person is in the way. Wine takes a late echo of our own input for theirs."""
    return eventually(lambda: not getattr((answer := input_device(gesture))[0], "person", "") and answer)

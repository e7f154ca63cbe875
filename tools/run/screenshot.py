"""A picture of the whole desktop, for a command that drives a run."""

from engine.pixels.view import View
from engine.protocol.events import Failed
from ipc.bus.ui_client import UiClient, new_id
from ipc.messages.pixels import view_of
from ipc.messages.system import Screenshot, Shot


def take_screenshot(bus: UiClient) -> View | None:
    """None while the system gives none."""
    bus.send(Screenshot(id := new_id()))
    answer = bus.until(lambda message: isinstance(message, Shot) or (isinstance(message, Failed) and message.id == id))
    return view_of(answer) if isinstance(answer.message, Shot) else None

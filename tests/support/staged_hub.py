"""A real hub that UIs can find, with the test as its scheduler."""

from contextlib import contextmanager

from actors import desktop
from engine.geometry import Monitor, Rect
from engine.protocol.events import Screens
from ipc import discovery
from ipc.bus.routes import Role
from ipc.messages.system import Ready
from tests.support.bus import Bus


@contextmanager
def staged(*opening):
    """Gives the bus and the scheduler's client, which has said the `opening`."""
    bus, display, whole = Bus(), desktop.current().display_name(), Rect(0, 0, 1440, 900)
    try:
        with discovery.claim_display(display) as path:
            scheduler = bus.join(Role.SCHEDULER)
            bus.hub.post(Screens((Monitor(whole, whole),)))
            bus.hub.post(Ready("ctrl+shift+f12"))
            for message in opening:
                scheduler.send(message)
            discovery.announce(path, bus.hub.credentials(Role.UI), bus.run_state.run, display)
            yield bus, scheduler
    finally:
        bus.close()

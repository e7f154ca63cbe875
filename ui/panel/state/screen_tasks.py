"""Things for which the panel first gets out of the way, since it may be covering the ROI."""

import time

from msgspec import structs

from engine.geometry import Roi
from engine.job.reference_images import ReferenceImages
from engine.phrase import Phrase, say
from engine.pixels import colour
from engine.pixels.view import View
from engine.protocol.base import BusMessage
from ipc.bus.ui_client import UiClient
from ipc.messages.system import Mark

POOR_SEPARATION = 0.03
_REPAINT_S = 0.4
_QUICK_REPAINT_S = 0.25
"""Before marking, when a click would reach the real page."""
_GIVE_UP_S = 10.0


class ScreenTask:
    """A request that is sent once what was under the panel has had time to repaint."""

    def __init__(self, request: BusMessage, *, teaches: str = "", then: Mark | None = None) -> None:
        self.request, self.teaches, self.then = request, teaches, then
        self._since: float | None = None
        self._sent = False

    def send_now(self, bus: UiClient) -> "ScreenTask":
        self._sent = True
        bus.send(self.request)
        return self

    def on_tick(self, bus: UiClient) -> bool:
        """Call for each frame in which the panel is aside. Returns whether an answer may still come."""
        self._since = self._since or time.monotonic()
        waited = time.monotonic() - self._since
        if not self._sent and waited >= (_QUICK_REPAINT_S if self.then else _REPAINT_S):
            self.send_now(bus)
        return isinstance(self.request, Mark) or waited < _GIVE_UP_S


def taught(looks: ReferenceImages, slot: str, screen: View) -> ReferenceImages:
    look = colour.to_look(colour.thinned(screen.part(looks.roi).image))
    return structs.replace(looks, idle=(look,)) if slot == "idle" else structs.replace(looks, busy=look)


def assess(looks: ReferenceImages | None, roi: Roi | None) -> tuple[Phrase, bool]:
    """How well the ROI tells idle from busy, and whether that is a warning."""
    idle, busy = (
        (colour.from_look(looks.idle[0]), colour.from_look(looks.busy))
        if looks and looks.idle and looks.busy
        else (None, None)
    )
    if roi and idle is not None and busy is not None:
        share = colour.changed_share(idle, busy, round_=roi.shape == "circle")
        if share == 0:
            return say("Idle and busy look the same here. Teach them again, or mark another region."), True
        if share < POOR_SEPARATION:
            return say(
                "Only {share} of the region tells idle from busy. Mark just the button.", share=f"{share:.1%}"
            ), True
        return say("Good: {share} of the region tells idle from busy.", share=f"{share:.0%}"), False
    if roi and roi.area > 40_000:
        return say("This region is large, so the button is a small part of it. Mark just the button."), True
    if looks and looks.idle:
        return say('Now start a reply by hand, and press "It looks busy now".'), False
    return say("It learns by itself how the idle button looks. Teaching is optional."), False

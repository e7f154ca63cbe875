"""The displays and panes that a page can switch between. One whose run has ended stays, to say how it ended."""

import time
from dataclasses import dataclass

from engine.errors import Code, Failure
from engine.phrase import say
from ipc import discovery
from tools.remote.run_follower import RunFollower
from tools.remote.takeover_lease import TakeoverLease
from tools.toolkit.autostart import SupervisorFinder
from tools.toolkit.client import ToolClient

MOST_PLACES = 64
_LOOK_EVERY_S = 1.0


@dataclass(frozen=True)
class Place:
    key: str
    name: str
    """Empty for the user's own screen."""
    follower: RunFollower
    host: SupervisorFinder
    lease: TakeoverLease


class Places:
    def __init__(self, first: list[tuple[str, str]], own: SupervisorFinder | None, *, open_ended: bool) -> None:
        """Each is a display, and its private desktop if any. If `open_ended`, later runs join, but no such desktop."""
        self._own, self._open_ended, self._next_look = own, open_ended, 0.0
        self._places: dict[str, Place] = {}
        for display, desktop in first:
            self._add(display, desktop)

    @property
    def all(self) -> list[Place]:
        return list(self._places.values())

    def named(self, key: str | None) -> Place:
        """With no key, the first."""
        if place := self._places.get(key) if key else next(iter(self._places.values())):
            return place
        raise Failure(Code.UNAVAILABLE, say("That was meant for a run that has ended, so nothing was done."))

    def on_tick(self) -> None:
        if self._open_ended and time.monotonic() >= self._next_look:
            self._next_look = time.monotonic() + _LOOK_EVERY_S
            for run in discovery.runs_in_reach():
                if not run.desktop and run.display not in self._places and len(self._places) < MOST_PLACES:
                    self._add(run.display, "")

    def _add(self, display: str, desktop: str) -> None:
        follower = RunFollower(display, desktop)
        host = self._own or follower
        name = desktop or display * display.startswith((discovery.LOOP, discovery.TMUX))
        self._places[display] = Place(display, name, follower, host, TakeoverLease(lambda: ToolClient(host)))

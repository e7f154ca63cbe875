"""Noticing that the input point's surroundings no longer look as they did at the run's first message.

They are looked at before each message, and once a second during a wait. Three bad looks in a row pause the run.
"""

import math
from typing import Literal

from engine.geometry import Rect, Roi
from engine.phrase import say
from engine.protocol.commands import Probe
from engine.queue.requests import Measure
from engine.queue.run import Run
from engine.queue.window_guard import WindowGuard

REACH_PX = 48
"""Further up is the transcript, which always changes."""
THRESHOLD = 0.5
STRIKES = 3
_AGAIN_S = 0.4
_EVERY_S = {"send": 0.1, "wait": 1.0}
_KEPT = "around"


class LayoutCheck:
    def __init__(self, run: Run, guard: WindowGuard) -> None:
        self._run, self._guard = run, guard
        self._wanted = run.job.drift and not guard.follows
        self.strikes = 0
        self.paused_the_run = False
        self._has_reference = False
        self._last_good = ("", -math.inf)

    def accept(self) -> None:
        """The next message takes a new reference."""
        self.paused_the_run = self._has_reference = False

    def recheck(self) -> None:
        self.paused_the_run, self._last_good = False, ("", -math.inf)

    async def check(self, before: Literal["send", "wait"]) -> None:
        run = self._run
        while self._wanted and (self._has_reference or before == "send") and self._is_due(before):
            window = self._guard.area
            band = Rect(window.x, run.marks.input.y - REACH_PX, window.width, 2 * REACH_PX).overlap(window) or window
            if not self._has_reference:
                await Measure(Probe(Roi.of(window), show="then"))
                await Measure(Probe(Roi.of(band), keep=_KEPT))
                self._has_reference = True
            elif await self._looks_wrong(band):
                await self._strike(window)
                continue
            self.strikes, self._last_good = 0, (before, run.clock)

    def _is_due(self, before: str) -> bool:
        last, at = self._last_good
        return bool(self.strikes) or last != before or self._run.clock >= at + _EVERY_S[before]

    async def _looks_wrong(self, band: Rect) -> bool:
        ignored = (self._run.marks.region.grown(4), *self._guard.panels)
        return (await Measure(Probe(Roi.of(band), "layout", (_KEPT,), ignore=ignored))).values[0] >= THRESHOLD

    async def _strike(self, window: Rect) -> None:
        self.strikes += 1
        if self.strikes < STRIKES:
            return await self._run.sleep(_AGAIN_S)
        await Measure(Probe(Roi.of(window), show="now"))
        self.strikes, self._last_good, self.paused_the_run = 0, ("", -math.inf), True
        return await self._run.ask_user(
            say("The window no longer looks as it did at the first message. Resume accepts its new look.")
        )

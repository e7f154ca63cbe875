"""Calibrating the threshold: how much does the ROI change while nothing happens?"""

import statistics
from dataclasses import dataclass, replace

from engine.geometry import Roi
from engine.phrase import say
from engine.protocol.commands import Probe, Recommendation
from engine.queue.step_context import StepContext

INTERVAL_S = 0.15
LOWEST, HIGHEST = 0.005, 0.2
_FIRST = "calibration"


@dataclass(frozen=True)
class Calibration:
    roi: Roi
    frames: int
    due: float
    diffs: tuple[float, ...] | None = None
    """None until the first frame is kept."""

    @property
    def probe(self) -> Probe:
        return Probe(self.roi, keep=_FIRST) if self.diffs is None else Probe(self.roi, against=(_FIRST,))

    def scored(self, values: tuple[float, ...], context: StepContext) -> "Calibration | Recommendation":
        diffs = (*(self.diffs or ()), *values)
        if len(diffs) < self.frames - 1:
            return replace(self, diffs=diffs, due=context.now + INTERVAL_S)
        mean, deviation = statistics.fmean(diffs), statistics.pstdev(diffs)
        threshold = min(max(mean + 3 * deviation, LOWEST), HIGHEST)
        context.note(
            say(
                "Calibrated on {frames} frames: mean {mean}, deviation {deviation}, recommended {threshold}",
                frames=self.frames,
                mean=f"{mean:.4f}",
                deviation=f"{deviation:.4f}",
                threshold=f"{threshold:.4f}",
            )
        )
        return Recommendation(self.roi, threshold)

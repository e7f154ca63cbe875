"""The rule `change`: the ROI has differed from its reference for several samples in a row."""

from functools import cached_property

from engine.phrase import say
from engine.protocol.commands import Probe, Sample, State
from engine.queue.completion.base import CompletionRule
from engine.queue.outgoing_text import OutgoingText
from engine.queue.requests import Measure
from engine.queue.targets.fixed_marks import FixedMarks
from engine.queue.watch import Watch

REFERENCE = "reference"


def hits_after(hits: int, diff: float, threshold: float) -> int:
    return hits + 1 if diff >= threshold else 0


class Change(CompletionRule):
    @cached_property
    def target(self) -> FixedMarks:
        return FixedMarks(self.run, self.guard)

    def begin(self, *, pasted: bool) -> None:
        if 1 < self.run.index <= len(self.run.job.messages):
            gone = say(
                "It cannot tell whether the last reply has ended, so message {index} follows the countdown.",
                index=self.run.index,
            )
            self.run.note(gone, "warning")

    async def watch_reply(self, sent: OutgoingText | None) -> Watch:
        return _Difference(self.run, await self.target.cool_down())


class _Difference(Watch):
    async def sample(self) -> bool:
        run = self.run
        self.next_in = 1 / run.job.timing.sample_hz
        if run.state is State.COOLING:
            await Measure(Probe(run.marks.region, keep=REFERENCE, show="reference"))
            run.state = State.WAITING_HOLD
            return False
        (diff,) = (await Measure(Probe(run.marks.region, against=(REFERENCE,), show="live"))).values
        self.hits = hits_after(self.hits, diff, run.threshold)
        self.saw_reply |= self.hits > 0
        run.emit(Sample(run.index, diff, run.threshold, self.hits))
        return self.hits >= run.job.hold.hits

"""The rule `settle`: the ROI has changed, and has then been still for `quiet_s`.

The first picture is from before the send, so a reply that ends within the cool-down still counts.
"""

from functools import cached_property

from engine.phrase import say
from engine.queue.commands import Probe, Sample, State
from engine.queue.outgoing import Outgoing
from engine.queue.requests import Measure
from engine.queue.rules.base import Rule
from engine.queue.run import Run
from engine.queue.targets.fixed_marks import FixedMarks
from engine.queue.waiting import Watch

_LAST = "last"


class Settle(Rule):
    @cached_property
    def target(self) -> FixedMarks:
        return FixedMarks(self.run, self.guard, sends_unseen=True)

    async def wait_until_idle(self) -> None:
        if self.reply_pending:
            self.run.state = State.WAITING_HOLD
            await self.waiter.until_ended(_Quiet(self.run, 0.0, changed=True))
            self.reply_pending = False

    async def before_send(self, text: Outgoing) -> None:
        await self.target.regain_focus()
        await Measure(Probe(self.run.marks.region, keep=_LAST, show="reference"))

    async def watch_reply(self, sent: Outgoing | None) -> Watch:
        self.reply_pending = False
        return _Quiet(self.run, await self.target.cool_down(), changed=sent is None)


class _Quiet(Watch):
    def __init__(self, run: Run, next_in: float, *, changed: bool) -> None:
        super().__init__(run, next_in)
        self._changed = changed

    async def sample(self) -> bool:
        run, quiet_s = self.run, self.run.job.hold.quiet_s
        (diff,) = (await Measure(Probe(run.marks.region, "motion", (_LAST,), keep=_LAST, show="live"))).values
        if diff and not self._changed:
            run.note(say("The ROI has changed. Waiting for it to be still."))
            self._changed = True
        lasted = self.stopwatch.lasted(look := "moving" if diff else "still" if self._changed else "unchanged")
        run.emit(Sample(run.index, diff, look=look, held_s=round(lasted, 1)))
        run.state, self.next_in = State.WAITING_HOLD, min(max(quiet_s / 8, 0.05), 0.5)
        return look == "still" and lasted >= quiet_s

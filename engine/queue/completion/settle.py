"""The rule `settle`: the ROI has changed, and has then been still for `quiet_s`.

The first picture is from before the send, so a reply that ends within the cool-down still counts.
"""

from functools import cached_property

from engine.phrase import say
from engine.protocol.commands import Probe, Sample, State
from engine.queue.completion.base import CompletionRule
from engine.queue.outgoing_text import OutgoingText
from engine.queue.requests import Measure
from engine.queue.run import Run
from engine.queue.targets.verified_marks import VerifiedMarks
from engine.queue.watch import Watch
from engine.queue.window_scans import ALARM_S

_LAST = "last"
_MOVES_OF_A_REPLY = 3
"""The message leaving the box, or a page that reloads, makes fewer."""


class Settle(CompletionRule):
    @cached_property
    def target(self) -> VerifiedMarks:
        return VerifiedMarks(self.run, self.guard, self.transcript)

    async def wait_until_idle(self) -> None:
        if self.reply_pending:
            self.run.state = State.WAITING_HOLD
            await self.wait_loop.until_ended(_Quiet(self.run, 0.0, self.target, None))
            self.reply_pending = False

    async def before_send(self, text: OutgoingText) -> None:
        await self.target.regain_focus()
        await Measure(Probe(self.run.marks.region, keep=_LAST, show="reference"))

    async def watch_reply(self, sent: OutgoingText | None) -> Watch:
        self.reply_pending = False
        return _Quiet(self.run, await self.target.cool_down(), self.target, sent)

    async def is_still_in_box(self, last: OutgoingText) -> bool:
        return await self.target.holds(last)


class _Quiet(Watch):
    def __init__(self, run: Run, next_in: float, target: VerifiedMarks, sent: OutgoingText | None) -> None:
        super().__init__(run, next_in)
        self._target, self._sent = target, sent
        self._changed, self._moves = sent is None, 0

    async def sample(self) -> bool:
        run, quiet_s = self.run, self.run.job.hold.quiet_s
        (diff,) = (await Measure(Probe(run.marks.region, "motion", (_LAST,), keep=_LAST, show="live"))).values
        if diff and not self._changed:
            run.note(say("The watched region has changed. Waiting for it to be still."))
            self._changed = True
        lasted = self.stopwatch.lasted(look := "moving" if diff else "still" if self._changed else "unchanged")
        run.emit(Sample(run.index, diff, look=look, held_s=round(lasted, 1)))
        run.state, self.next_in = State.WAITING_HOLD, min(max(quiet_s / 8, 0.05), 0.5)
        self._moves += bool(diff)
        self.saw_reply, self.saw_change = self._moves >= _MOVES_OF_A_REPLY, self._moves > 0
        self.still_for = 0.0 if diff else lasted
        self.is_ending = look == "still" and lasted >= quiet_s - 2
        if look == "unchanged":
            return await self._has_not_gone(lasted)
        run.alarm = None
        return look == "still" and lasted >= quiet_s

    async def _has_not_gone(self, lasted: float) -> bool:
        run = self.run
        if self._sent is None or lasted < run.job.hold.start_timeout_s:
            return False
        self._sent.doubt(run)
        if lasted >= ALARM_S:
            run.alarm = say(
                "The watched region has not changed since message {index} was sent. The run goes on when it does. "
                "If the message did not arrive, choose Send again.",
                index=run.index,
            )
        return await self._target.seems_filled()

"""The wait for a turn to end in a tmux pane.

It has ended when nothing says that the agent is busy, the input line is there, and the pane has been still. The
stronger the sign of work that was seen to go, the less stillness is needed. With none, silence looks like the end.
"""

from engine.phrase import Phrase, say
from engine.protocol.commands import Interrupted, Sample, State
from engine.protocol.panes import PaneInfo, Purpose, Sign
from engine.queue.completion.auto.watches import NO_SIGN_HOLD, RESTLESS_AFTER_S
from engine.queue.outgoing_text import OutgoingText
from engine.queue.pane_guard import PaneGuard
from engine.queue.run import Run
from engine.queue.watch import Stopwatch, Watch
from engine.queue.window_scans import ALARM_S, ONE_PLACE_ALARM_S

HOLDS: dict[Sign, float] = {"status": 0.15, "look": 0.6, "motion": 1.0}
"""Times `hold_s`."""
_KEEN_S, _PATIENT_S = 1.0, 10.0
"""How long the actor may keep an answer back when it has no news."""


class Turn(Watch):
    def __init__(self, run: Run, guard: PaneGuard, sent: OutgoingText | None, *, expected: bool) -> None:
        """A reply that is `expected` may start late."""
        super().__init__(run, run.job.timing.cool_s if run.state is State.COOLING else 0.0)
        self._guard, self._sent, self._expected = guard, sent, expected
        self._adoptions, self._began, self._stuck = guard.adoptions, run.clock, Stopwatch(run)
        self._within_s, self._forced = 0.0, False
        self._purpose: Purpose = ""

    async def sample(self) -> bool:
        run, last = self.run, self._guard.seen
        if self._expected or run.clock - self._began > ALARM_S / 2:
            run.state = State.WAITING_HOLD
        needed, asked_at = self._needed(last), run.clock
        still_s = needed if needed is not None and last.still_s < needed else None
        info = await self._guard.look(self._purpose, still_s=still_s, within_s=self._within_s)
        if self._guard.adoptions != self._adoptions:
            self._doubt_reply()
        needed, self.still_for, self.next_in = self._needed(info), info.still_s, 0.0
        ended = self._forced or (needed is not None and info.still_s >= needed - 0.01)
        had_news = run.clock - asked_at < self._within_s or not self._within_s
        patience = _KEEN_S if had_news else min(_PATIENT_S, run.job.hold.timeout_s or _PATIENT_S)
        self._within_s = 0.0 if ended and not run.interruption_pause else patience
        self.is_at_rest = info.at_rest
        self.saw_reply |= info.busy or bool(info.sign)
        self.saw_change |= info.moved
        run.emit(Sample(run.index, float(info.moved), look=_look(info), held_s=round(info.still_s, 1)))
        self._raise_alarm(info, ended)
        return ended

    def alarm_answered(self) -> None:
        self._forced, self._purpose, self._guard.accepted = True, "ignore_motion", "absent"
        self.run.due = self.run.clock

    def restart(self) -> None:
        super().restart()
        self._within_s, self._forced = 0.0, False

    def _needed(self, info: PaneInfo) -> float | None:
        """How long the pane must have been still. None while stillness means nothing."""
        hold = self.run.job.hold
        if hold.rule == "settle":
            return hold.quiet_s
        if info.busy or info.line == "absent":
            return None
        if not self._expected:
            return hold.hold_s
        return HOLDS[info.sign] * hold.hold_s if info.sign else NO_SIGN_HOLD * hold.start_timeout_s

    def _doubt_reply(self) -> None:
        """The program that was sent the message has gone, and the user has resumed with another."""
        self._adoptions, self._expected = self._guard.adoptions, False
        if (sent := self._sent) and not sent.from_rule:
            sent.arrived = sent.looked_into = True
            self.run.emit(Interrupted(self.run.index, "blank"))

    def _raise_alarm(self, info: PaneInfo, ended: bool) -> None:
        is_idle = not info.busy and info.line != "absent"
        stuck_for = self._stuck.lasted((is_idle, info.at_rest or not self._expected)) if is_idle else info.still_s
        is_first = not (self._expected or info.knows_line)
        self._purpose = "ignore_clock" if is_first and is_idle and stuck_for >= RESTLESS_AFTER_S else ""
        # An agent's command may be silent for minutes. A question that we do not know must not wait so long.
        is_working = info.busy or (not is_first and (info.cooked or is_idle))
        limit = max(ONE_PLACE_ALARM_S if is_working else ALARM_S, self._needed(info) or 0.0)
        is_stuck = stuck_for >= limit and not ended and (info.at_rest or not is_idle)
        self.run.alarm = (_keeps_moving() if is_idle else _not_ready()) if is_stuck else None


def _look(info: PaneInfo) -> str:
    return "busy" if info.busy or info.line == "absent" else "moving" if info.moved and info.still_s < 0.5 else "still"


def _not_ready() -> Phrase:
    return say(
        "The pane has gone still, but does not look ready for a prompt. The run goes on when it does. "
        "If it is ready, resume."
    )


def _keeps_moving() -> Phrase:
    return say("The pane looks ready, but something there keeps moving. If the agent is not at work, resume.")

"""Watching the ROI leave its idle look and come back.

A hover fading out, or one look blending into another, is neither idle nor busy. So an unknown look
counts as having left only once it has lasted, and not in the first moments after the click.
"""

from dataclasses import dataclass

from msgspec import structs

from engine.job.reference_images import ReferenceImage, ReferenceImages
from engine.phrase import say
from engine.protocol.commands import Probe, ReferencesLearnt, Sample, State
from engine.queue.outgoing_text import OutgoingText
from engine.queue.requests import Measure
from engine.queue.run import Run
from engine.queue.targets.verified_marks import VerifiedMarks
from engine.queue.watch import Stopwatch, Watch
from engine.queue.window_scans import ALARM_S, ONE_PLACE_ALARM_S, WindowScans

CLICKED = "clicked"
STILL_S = 0.4
_LASTING_S = 0.4
_FADED_S = 0.8
_HOVER_PATIENCE_S = 5.0
_SCAN_EVERY_S = 1.5


@dataclass
class Knowledge:
    looks: ReferenceImages
    focused_look: bool = False
    """The idle look has been learnt with the focus in the box."""
    clicked: ReferenceImage | None = None
    """The look just before the last send."""
    forced: bool = False
    """The user would not wait for the idle look, so only the input area can show that the message went."""


def _period(run: Run) -> float:
    return min(max(run.job.hold.hold_s / 10, 0.04), 0.2)


class _RoiWatch(Watch):
    def __init__(self, run: Run, scans: WindowScans) -> None:
        super().__init__(run)
        self._scans, self._not_idle, self._next_scan = scans, Stopwatch(run), 0.0

    async def check_alarm(self, *, idle: bool) -> None:
        """A Stop button may stand still for an hour, so it is the whole window that must be still."""
        run, scans, lasted = self.run, self._scans, self._not_idle.lasted(idle)
        if idle or lasted < _SCAN_EVERY_S:
            run.alarm = None
        elif run.clock >= self._next_scan:
            await scans.look(show="")
            self._next_scan = run.clock + _SCAN_EVERY_S + scans.next_in(keen=True, tireless=True)
            stuck = min(lasted, scans.still_for) >= ALARM_S or min(lasted, scans.same_places_for) >= ONE_PLACE_ALARM_S
            reason = say(
                "The window has come to rest, but the button does not look idle. The run goes on when it does. "
                "If the button has moved, stop and mark it again, or use the rule auto."
            )
            run.alarm = reason if stuck else None


class IdleLook(_RoiWatch):
    """Before a paste, when a reply may be under way."""

    def __init__(self, run: Run, scans: WindowScans, *, reply_pending: bool) -> None:
        super().__init__(run, scans)
        self._reply_pending, self._busy = reply_pending, False

    async def sample(self) -> bool:
        run, hold = self.run, self.run.job.hold
        (diff,) = (await Measure(Probe(run.marks.region, "colour", ("idle",), show="live"))).values
        if diff and not self._busy:
            run.note(
                say(
                    "The button does not look idle. Message {index} waits until it does, or until you skip.",
                    index=run.index,
                )
            )
        self._busy, self.next_in = bool(diff), _period(run)
        lasted = self.stopwatch.lasted(look := "busy" if diff else "idle")
        run.emit(Sample(run.index, diff, look=look, held_s=round(lasted, 1)))
        await self.check_alarm(idle=not diff)
        if diff and lasted >= STILL_S:
            self._reply_pending = False
        return not diff and lasted >= max(hold.hold_s, hold.start_timeout_s if self._reply_pending else 0)


class Reply(_RoiWatch):
    def __init__(
        self,
        run: Run,
        scans: WindowScans,
        target: VerifiedMarks,
        known: Knowledge,
        sent: OutgoingText | None,
        cooling: float,
    ) -> None:
        super().__init__(run, scans)
        self._target, self._known, self._sent = target, known, sent
        self._began, self._cooled_at = run.clock, run.clock + cooling
        self._started = self._checked = False

    async def sample(self) -> bool:
        run, hold, known = self.run, self.run.job.hold, self._known
        probe = Probe(run.marks.region, "colour", ("idle", CLICKED, "armed", "busy"), show="live", notice_hover=True)
        from_idle, from_clicked, from_armed, from_busy = (score := await Measure(probe)).values
        unknown = "hover" if score.hovered else "busy"
        look = "idle" if not from_idle else unknown if from_clicked and from_armed else "armed"
        lasted, waited, cooled = self.stopwatch.lasted(look), run.clock - self._began, run.clock >= self._cooled_at
        run.emit(Sample(run.index, from_idle, look=look, held_s=round(lasted, 1)))
        lasting = lasted >= min(_LASTING_S, hold.hold_s / 5) and waited >= min(_FADED_S, run.job.timing.cool_s)
        if look == "busy" and not self._started and not known.forced and (lasting or not from_busy):
            run.note(say("The reply has started"))
            self._went()
            self.saw_reply = True
            if self._sent:
                self._sent.doubt(run, False)
        self.still_for, self.is_ending = lasted * (look == "idle"), self._started and look == "idle"
        run.state, self.next_in = State.WAITING_HOLD if cooled else State.COOLING, _period(run)
        await self.check_alarm(idle=look == "idle")
        if look == "hover" and lasted >= _HOVER_PATIENCE_S:
            await self._target.park()
            self.restart()
            self.next_in = _FADED_S
        elif self._sent is None:  # Nothing was pasted, and the click need not start a reply.
            self._started |= waited >= hold.start_timeout_s
        elif not self._started and (look != "busy" or known.forced):
            if waited >= hold.start_timeout_s or (cooled and not self._checked):
                await self._check_input_area(self._sent)
            return False
        if not (self._started and look == "idle" and cooled):
            return False
        self.next_in = min(_period(run), max(hold.hold_s - lasted, 0.01))
        if lasted >= hold.hold_s and known.clicked not in (None, known.looks.armed):
            known.looks = structs.replace(known.looks, armed=known.clicked)
            run.emit(ReferencesLearnt(known.looks))
        return lasted >= hold.hold_s

    async def _check_input_area(self, sent: OutgoingText) -> None:
        """The first check decides nothing. It is there so that a Stop or a crash does not leave the message as sent."""
        run = self.run
        run.state, self.next_in = State.WAITING_HOLD, 0.0
        held, self._checked = await self._target.seems_filled(), True
        if held:
            sent.doubt(run)
        if run.clock - self._began < run.job.hold.start_timeout_s:
            return
        if not held:
            self._went()
        elif sent.from_rule:
            run.pause(say("No reply started, and a rule's text seems to be in the box. Send it by hand and resume."))
        else:
            reason = say(
                "No reply started, and message {index} seems to be still in the input box. "
                "Send it by hand and resume, or choose Send again.",
                index=run.index,
            )
            run.pause(reason)
        self._began = run.clock if held else self._began

    def _went(self) -> None:
        if self._known.forced:  # It may have been the busy look.
            self._known.clicked = None
        self._known.forced, self._started = False, True

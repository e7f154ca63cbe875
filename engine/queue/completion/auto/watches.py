"""The waits of the rule `auto`.

How long a window must be still depends on what has been seen of the reply. If something showed that it was busy and
has stopped showing it, `hold_s` is enough. With no such sign, silence looks just like the end, and it waits longer.
"""

from collections import Counter

from engine.geometry import Rect, enclosing
from engine.job.window_references import MOST_BOXES
from engine.phrase import Phrase, say
from engine.protocol.commands import Sample, State
from engine.protocol.scans import Scan
from engine.queue.outgoing_text import OutgoingText
from engine.queue.run import Run
from engine.queue.targets.chat_box import ChatBox
from engine.queue.watch import Stopwatch, Watch
from engine.queue.window_scans import ALARM_S, ONE_PLACE_ALARM_S, WindowScans

TERMINAL_HOLD = 1.3
"""Times `hold_s`. An agent's input line is there while it works, so more rests on the stillness."""
NO_SIGN_HOLD = 1.5
"""Times `start_timeout_s`."""
RESTLESS_AFTER_S = 4.0
_SEND_EFFECTS_S = 1.0
"""What moves this soon after the send may be only the message leaving the box."""
_EAGER_EVERY_S = 0.15
_CLOCK_SHARE = 0.6
"""A clock moves in fewer of the scans than this, and a spinner in more."""
_BUSY_LOOK_S = 1.5
_HOVER_PATIENCE_S = 5.0


class _WindowWatch(Watch):
    def __init__(self, run: Run, scans: WindowScans, next_in: float = 0.0) -> None:
        super().__init__(run, next_in)
        self.scans, self._missing = scans, Stopwatch(run)
        self._began = run.clock
        self._can_leave_out = False
        scans.forget_places()

    @property
    def is_terminal(self) -> bool:
        return self.scans.kind == "terminal"

    @property
    def hold_s(self) -> float:
        return self.run.job.hold.hold_s * (TERMINAL_HOLD if self.is_terminal else 1)

    def alarm_answered(self) -> None:
        if self._can_leave_out:
            self.scans.leave_out_moving_places()

    def report(self, look: str) -> float:
        """Returns how long the window has been still in this wait."""
        scan, still = self.scans.last, min(self.scans.still_for, self.stopwatch.lasted("watched"))
        share = min(sum(each.area for each in scan.moved) / max(self.scans.area.area, 1), 1.0)
        self.run.emit(Sample(self.run.index, share, look="moving" if scan.moved else look, held_s=round(still, 1)))
        self.still_for, self.is_at_rest = still, min(self.scans.same_places_for, self.scans.little_moved_for) >= 1
        return still

    def missing_for(self, scan: Scan) -> float:
        missing = scan.box is None and not self.is_terminal
        return self._missing.lasted(missing) * missing

    def is_as_wide_as_text(self, scan: Scan) -> bool:
        """Whether what keeps moving may be the transcript."""
        box = self.scans.in_window(scan.box) if scan.box else None
        return box is not None and any(_shared_width(each, box) > 0.6 * box.width for each in self.scans.places)

    def leave_out_restless(self) -> None:
        place = enclosing(self.scans.places).moved(self.scans.area.x, self.scans.area.y)
        self.scans.leave_out_moving_places()
        self.run.note(say("Something always moves at {place}, so it is left out from now on", place=str(place)))

    async def set_alarm(self, reason: Phrase | None, *, can_leave_out: bool = False) -> None:
        if reason and reason != self.run.alarm and not can_leave_out:
            await self.scans.look(show="now")
        self.run.alarm, self._can_leave_out = reason, can_leave_out


class FirstLook(_WindowWatch):
    """Before the first message. Nothing is known of the window, so what keeps moving now is taken to always move."""

    def __init__(self, run: Run, scans: WindowScans, *, forced: bool) -> None:
        super().__init__(run, scans)
        self._forced = forced

    async def sample(self) -> bool:
        run, scans = self.run, self.scans
        scan = await scans.look()
        still, waited = self.report("still"), self.stopwatch.lasted("watched")
        self.next_in = scans.next_in(keen=True, tireless=waited < ALARM_S)
        run.state = State.WAITING_HOLD if waited > 2 * RESTLESS_AFTER_S else run.state
        if scan.moved and scans.same_places_for >= RESTLESS_AFTER_S and self._is_no_reply(scan):
            self.leave_out_restless()
        settled, missing_for = still >= self.hold_s or self._forced, self.missing_for(scan)
        if settled and (scan.box or self.is_terminal):
            return True
        if settled and not scans.looks.marked:
            await scans.look(show="now")
            await run.ask_user(
                say(
                    "This is no chat box, so nothing was clicked. Point at the box again (holdcue point). "
                    'For a terminal inside another program, put kind = "terminal" under [target].'
                )
            )
        elif missing_for >= 2 * self.hold_s and scans.looks.marked:
            await self.set_alarm(_no_box())
        else:
            endless = max(scans.same_places_for, scans.little_moved_for / 3) >= ALARM_S and still < self.hold_s
            await self.set_alarm(_keeps_moving() if endless else None, can_leave_out=endless)
        return False

    def _is_no_reply(self, scan: Scan) -> bool:
        """A reply that the user started by hand scrolls the transcript, or in a terminal turns a spinner."""
        if self.is_terminal:
            return self.scans.share_moving < _CLOCK_SHARE and all(each.height <= 64 for each in self.scans.places)
        return not self.is_as_wide_as_text(scan)


class Reply(_WindowWatch):
    """After a send, or whenever else a reply may be under way. One that is `expected` may start late."""

    def __init__(
        self,
        run: Run,
        scans: WindowScans,
        chat: ChatBox,
        sent: OutgoingText | None,
        *,
        expected: bool,
        forced: bool = False,
        first: bool = False,
    ) -> None:
        """The box may come out of the `first` reply with another idle look, as the page changes its layout."""
        super().__init__(run, scans, _EAGER_EVERY_S if sent else 0.0)
        self._chat, self._sent, self._expected, self._forced = chat, sent, expected, forced
        self._armed = self._button = scans.last.button_look if sent else 0
        """How the button looked with the text in the box, and in the last scan."""
        self._first, self._moves = first, 0
        self._went = sent is None
        self._was_busy = False
        self._sign_gone_at: float | None = None
        self._seen: list[Rect] = []
        self._moving_with: Counter[int] = Counter()
        """For each look of the button, how many tenths of a second the window has moved under it."""
        self._last_at = run.clock
        self._ended = Stopwatch(run)

    async def sample(self) -> bool:
        run, scans = self.run, self.scans
        scan, waited = await scans.look(), run.clock - self._began
        self._gather(scan, waited)
        ready = self._is_ready(scan)
        still = self.report("ready" if ready else "busy" if scan.box or self.is_terminal else "missing")
        needed = self._stillness_needed()
        self.is_ending, self.saw_reply, self.saw_change = ready, self._was_busy, self._moves > 0
        if waited >= run.job.timing.cool_s or not self._sent:
            run.state = State.WAITING_HOLD
        self._pace(ready, still, needed, waited)
        if self._forced and (scan.box or self.is_terminal):
            return True
        self._consider_restless(ready and self._was_busy and not self.is_terminal and not self.is_as_wide_as_text(scan))
        if scan.hovered and not ready and still >= _HOVER_PATIENCE_S and not run.alarm:
            await self._chat.leave_button()
        elif not await self._check_it_went(scan, still, ended=ready and still >= needed):
            pass
        elif ready and still >= needed:
            return True
        elif not ready and still >= self._no_sign_hold_s and self._has_new_idle_look(scan):
            await self._learn_idle_look()
        else:
            await self._check_alarm(scan, ready, still)
        return False

    @property
    def _no_sign_hold_s(self) -> float:
        return max(NO_SIGN_HOLD * self.run.job.hold.start_timeout_s, self.hold_s)

    @property
    def _knows_ready(self) -> bool:
        return bool(self.scans.looks.line if self.is_terminal else self.scans.looks.boxes)

    def _is_ready(self, scan: Scan) -> bool:
        return scan.ready if self._knows_ready else self.is_terminal or scan.box is not None

    def _gather(self, scan: Scan, waited: float) -> None:
        """The signs that the message went, and that a reply was under way."""
        late, line = waited >= _SEND_EFFECTS_S, self.scans.looks.line
        self._moves += bool(scan.moved)
        if self.is_terminal:
            # A prompt that is the last thing on the screen comes back only when the program reads again.
            returned = scan.ready and line is not None and line.is_last and self._moves > 0
            self._was_busy |= returned or (late and bool(scan.moved))
            self._went |= self._moves > 0
            return
        changed = scan.box is not None and not scan.hovered and scan.button_look != self._armed
        # A look that is fading into another is seen only once.
        steady = scan.button_look == self._button and scan.button is not None
        self._was_busy |= changed and not self._is_ready(scan) and (late or steady)
        self._went |= changed and (self._was_busy or scan.ready)
        if changed and steady and late and scan.moved and not self._is_ready(scan):
            self.scans.busy_buttons.add(scan.button_look)
        if scan.moved and steady:
            self._moving_with[scan.button_look] += round(10 * (self.run.clock - self._last_at))
        if late and any(self._is_sign(each, scan) for each in scan.restored if each in scan.moved):
            self._sign_gone_at = self.run.clock
        self._seen = [*self._seen, *scan.moved][-200:]
        self._button, self._last_at = scan.button_look, self.run.clock

    def _is_sign(self, place: Rect, scan: Scan) -> bool:
        """Such as a Stop button that came with the reply. Text that has scrolled away is part of something larger."""
        in_box = scan.box and self.scans.in_window(scan.box).overlap(place)
        earlier = [each for each in self._seen if each.overlap(place)]
        return not in_box and bool(earlier) and all(each.area <= 4 * place.area for each in earlier)

    def _stillness_needed(self) -> float:
        last_move = self.run.clock - self.scans.still_for
        sign_gone = self._sign_gone_at is not None and last_move - self._sign_gone_at <= self.hold_s
        shown = self._was_busy or sign_gone or not self._expected
        return self.hold_s if shown and self._knows_ready else self._no_sign_hold_s

    def _pace(self, ready: bool, still: float, needed: float, waited: float) -> None:
        if self._sent and waited < _SEND_EFFECTS_S and not self._was_busy:
            self.next_in = _EAGER_EVERY_S
            return
        # With a button that says so, stillness matters only once that is ready.
        keen = still < 2 * self.hold_s and (ready or self.is_terminal or still < 1)
        self.next_in = self.scans.next_in(keen=keen, tireless=ready and self._was_busy and not self.is_terminal)
        if ready:
            self.next_in = min(self.next_in, max(needed - still, 0.01))

    def _consider_restless(self, ended: bool) -> None:
        """Such as an avatar that came with the reply, and goes on moving though the button says that it has ended."""
        lasted = min(self._ended.lasted(ended), self.scans.same_places_for)
        if ended and self.scans.last.moved and lasted >= RESTLESS_AFTER_S:
            self.leave_out_restless()

    async def _check_it_went(self, scan: Scan, still: float, *, ended: bool) -> bool:
        """False if the run has paused because it did not."""
        run, sent = self.run, self._sent
        if sent is None or self._went:
            return self._doubt(False)
        if not self._moves and run.state is State.WAITING_HOLD:  # So that a Stop or a crash does not leave it as sent.
            self._doubt(True)
        if not ended and still < run.job.hold.start_timeout_s:
            return True
        if self._moves and not scan.box:
            return True
        self._went = bool(self._moves) and await run.in_one_go(lambda: self._chat.read(sent, click=True)) == "empty"
        if self._went:
            return self._doubt(False)
        self._doubt(True)
        run.pause(
            say(
                "Message {index} seems to be still in the input box. Send it by hand and resume, or choose Send again. "
                "If another key or only the button sends here, say so in the job.",
                index=run.index,
            )
        )
        return False

    def _doubt(self, doubted: bool) -> bool:
        if self._sent:
            self._sent.doubt(self.run, doubted)
        return True

    def _has_new_idle_look(self, scan: Scan) -> bool:
        """The button had one look while the reply came, and has kept another since it stopped."""
        busy = {look for look, tenths in self._moving_with.items() if tenths >= 10 * _BUSY_LOOK_S}
        return self._first and bool(busy) and scan.button is not None and scan.button_look not in (*busy, self._armed)

    async def _learn_idle_look(self) -> None:
        self._moving_with.clear()
        if look := (await self.scans.look("learn")).box_look:
            self.scans.remember(boxes=(*self.scans.looks.boxes, look)[-MOST_BOXES:])
            self.run.note(say("It has learnt another way that the box looks when idle"))

    async def _check_alarm(self, scan: Scan, ready: bool, still: float) -> None:
        if self.missing_for(scan) >= ALARM_S:
            await self.set_alarm(_no_box())
        elif not ready and still >= ALARM_S:
            await self.set_alarm(
                say(
                    "The window has been still for 20 s, but does not look ready. The run goes on when it does. "
                    "If it is ready now, point at the box again (holdcue point)."
                )
            )
        else:
            lasted = max(self.scans.same_places_for, self.scans.little_moved_for)
            endless = lasted >= ONE_PLACE_ALARM_S and still < self._no_sign_hold_s
            await self.set_alarm(_keeps_moving() if endless else None, can_leave_out=endless)


def _shared_width(one: Rect, other: Rect) -> int:
    return min(one.right, other.right) - max(one.x, other.x)


def _no_box() -> Phrase:
    return say(
        "The input box cannot be found. The run goes on when it is back in sight, "
        "or when you point at it again (holdcue point)."
    )


def _keeps_moving() -> Phrase:
    return say(
        "One part of the window keeps moving. The run goes on when it stops. If it always moves, Resume leaves it out."
    )

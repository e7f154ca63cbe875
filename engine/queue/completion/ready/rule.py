"""Up to the send: learning the idle look, and making sure that Send will take a click.

The look is learnt twice, before and after the input point is first clicked, as the focus may draw a ring.
Send is never clicked twice, as a second click may cancel the reply. So the first waits for the look
that has worked before, or, with none known, until the ROI has been still for longer than an upload takes.
"""

from functools import cached_property

from msgspec import structs

from engine.geometry import Point
from engine.job.reference_images import MOST_IDLE, ReferenceImages
from engine.job.target import HOVER_REACH_PX
from engine.job.window_references import WindowReferences
from engine.phrase import say
from engine.protocol.commands import Probe, ReferencesLearnt, State
from engine.queue.completion.base import CompletionRule
from engine.queue.completion.ready.watches import CLICKED, STILL_S, IdleLook, Knowledge, Reply
from engine.queue.outgoing_text import OutgoingText
from engine.queue.requests import Measure
from engine.queue.run import Run
from engine.queue.targets.base import LOOK_EVERY_S
from engine.queue.targets.contents import holds_a_draft
from engine.queue.targets.verified_marks import VerifiedMarks
from engine.queue.transcript import Transcript
from engine.queue.wait_loop import WaitLoop
from engine.queue.watch import Stopwatch, Watch
from engine.queue.window_guard import WindowGuard
from engine.queue.window_scans import WindowScans

PROBATION = 0.4
"""As a share of `start_timeout_s`."""
SHORT_PASTE_CHARS = 200
LONG_PASTE_CHARS = 2000
"""From here a page may turn the paste into an attachment, without Send looking any different."""
_LAST = "last"


class Ready(CompletionRule):
    def __init__(self, run: Run, guard: WindowGuard, wait_loop: WaitLoop, transcript: Transcript) -> None:
        super().__init__(run, guard, wait_loop, transcript)
        taught, roi = run.job.looks, run.marks.region
        self._taught = taught if taught and taught.roi == roi else ReferenceImages(roi)
        self.known = Knowledge(self._taught)
        self._scans = WindowScans(run, guard, WindowReferences())

    @cached_property
    def target(self) -> VerifiedMarks:
        return VerifiedMarks(self.run, self.guard, self.transcript)

    def begin(self, *, pasted: bool) -> None:
        run, idle = self.run, self.known.looks.idle
        run.emit(ReferencesLearnt(self.known.looks))
        if not idle and 1 < run.index <= len(run.job.messages):
            gone = say(
                "It cannot tell whether the last reply has ended, so message {index} follows the countdown.",
                index=run.index,
            )
            run.note(gone, "warning")
        if not idle and pasted:
            run.note(say("It does not know how this button looks when idle, so the wait will need Skip."), "warning")

    async def preview(self) -> None:
        await Measure(Probe(self.run.marks.region, show="live" if self.known.looks.idle else "reference"))

    async def wait_until_idle(self) -> None:
        if not self.known.looks.idle:
            await self.target.park()
            await self._learn_idle_look()
        elif self.unwatched:
            await self.target.park()
            self.run.state = State.WAITING_HOLD
            await self.wait_loop.until_ended(IdleLook(self.run, self._scans, reply_pending=self.reply_pending))
            self.reply_pending = False
        self.unwatched = False

    async def after_focus(self) -> None:
        marks = self.run.marks
        if not self.known.focused_look:
            if not await self.target.is_empty():  # What has been learnt is the look of a box with a draft.
                self.known.looks = self._taught
                self.run.emit(ReferencesLearnt(self._taught))
                await self.run.ask_user(holds_a_draft())
            if marks.region.grown(HOVER_REACH_PX).contains(marks.input):
                await self.target.park()
            await self._learn_idle_look()
            self.known.focused_look = True

    async def before_send(self, text: OutgoingText) -> None:
        await self.target.regain_focus()
        await self._wait_until_armed(text)

    async def watch_reply(self, sent: OutgoingText | None) -> Watch:
        self.unwatched = self.reply_pending = False
        # A clicked button keeps the focus, and with it a ring that the idle look lacks.
        cooling = await self.target.cool_down(blur=sent is not None and isinstance(self.run.marks.send, Point))
        return Reply(self.run, self._scans, self.target, self.known, sent, cooling)

    async def is_still_in_box(self, last: OutgoingText) -> bool:
        return await self.target.holds(last)

    def skip_wait(self) -> None:
        super().skip_wait()
        self.known.focused_look = self.known.forced = True  # Whatever the ROI shows now is not another idle look.

    async def _learn_idle_look(self) -> None:
        run, began, stopwatch = self.run, self.run.clock, Stopwatch(self.run)
        probe = Probe(run.marks.region, "colour", (_LAST, "idle", "busy"), keep=_LAST, show="live", export=True)
        while True:
            moved, from_idle, from_busy = (score := await Measure(probe)).values
            look = "moving" if moved or (from_idle and not from_busy) else "still"
            if stopwatch.lasted(look) >= STILL_S and look == "still":
                break
            if run.clock - began > max(run.job.hold.start_timeout_s, 4 * STILL_S):
                await run.ask_user(
                    say(
                        "The watched region keeps changing, so it cannot learn how that looks when idle. "
                        "Resume when the reply has ended."
                    )
                )
            await run.sleep(STILL_S / 4)
        # Even if it matches a known one: a thin ring passes for a caret, until the real caret joins it.
        if score.look and score.look not in (looks := self.known.looks).idle:
            self.known.looks = structs.replace(looks, idle=(*looks.idle[: MOST_IDLE - 1], score.look))
            run.emit(ReferencesLearnt(self.known.looks))
            if not looks.idle:
                run.note(say("It has learnt how the button looks when idle"))

    async def _wait_until_armed(self, text: OutgoingText) -> None:
        length = len(text.text)
        run, began, stopwatch = self.run, self.run.clock, Stopwatch(self.run)
        probe = Probe(run.marks.region, "colour", (CLICKED, "armed", "busy"), keep=CLICKED, show="live", export=True)
        patience, told = run.job.hold.start_timeout_s, False
        # An ROI that includes the text never looks the same twice, so only a possible upload gets the long wait.
        still_s = patience if self.known.looks.armed and length >= SHORT_PASTE_CHARS else PROBATION * patience
        while True:
            moved, from_armed, from_busy = (score := await Measure(probe)).values
            lasted, waited = stopwatch.lasted("moving" if moved else "still"), run.clock - began
            if from_armed:
                armed = not moved and lasted >= still_s
            else:
                armed = length < LONG_PASTE_CHARS or waited >= PROBATION * patience
            if from_armed and not from_busy:
                if waited >= patience:
                    await self.target.ask_about_button(text)
                    began = run.clock
            elif armed or waited >= 6 * patience:
                self.known.clicked = score.look
                return
            if not told:
                run.note(say("Making sure that Send is ready before using it"))
                told = True
            await run.sleep(2 * LOOK_EVERY_S)

"""Choosing the kind of target, and which wait comes when."""

from engine.geometry import Point
from engine.input_timing import AFTER_CLICK_S
from engine.job.target import Target
from engine.job.window_references import MOST_BOXES, WindowReferences
from engine.phrase import say
from engine.protocol.commands import State
from engine.queue.completion.auto.watches import FirstLook, Reply
from engine.queue.completion.base import CompletionRule
from engine.queue.outgoing_text import OutgoingText
from engine.queue.run import Run
from engine.queue.targets.chat_box import ChatBox
from engine.queue.targets.terminal import Terminal
from engine.queue.transcript import Transcript
from engine.queue.wait_loop import WaitLoop
from engine.queue.watch import Watch
from engine.queue.window_guard import WindowGuard


class Auto(CompletionRule):
    def __init__(self, run: Run, guard: WindowGuard, wait_loop: WaitLoop, transcript: Transcript) -> None:
        super().__init__(run, guard, wait_loop, transcript)
        self.scans.looks = _as_marked(run.marks)
        self._chat, self._terminal = ChatBox(run, self.scans), Terminal(run, guard, self.scans, transcript)
        self._has_sent = self._forced = False

    @property
    def target(self) -> ChatBox | Terminal:
        return self._terminal if self.scans.kind == "terminal" else self._chat

    @property
    def state_before_idle(self) -> State:
        if not self.unwatched:
            return State.SENDING
        return State.WAITING_HOLD if self._has_sent or self.reply_pending else State.COUNTDOWN

    def begin(self, *, pasted: bool) -> None:
        run, scans = self.run, self.scans
        scans.looks = (run.job.window_looks if pasted or run.index > 1 else None) or scans.looks
        scans.remember()
        if run.job.drift:
            run.note(say("Under auto, drift = true adds nothing: the run pauses whenever the box is not recognised."))

    def window_found(self) -> None:
        kind, scans = self.guard.kind, self.scans
        if kind == "terminal" != scans.kind:
            self.run.note(say("The target is a terminal"))
        scans.kind = kind

    def marked_again(self) -> None:
        self.scans.looks = _as_marked(self.run.marks)
        self.scans.remember()

    async def chat_renewed(self) -> None:
        scans = self.scans
        if scans.kind == "terminal":  # It may have taken the command for a prompt.
            return self.lose_track(reply_pending=False)
        self.unwatched = self.reply_pending = False
        if not scans.last.ready and (look := (await scans.look("learn")).box_look):
            scans.remember(boxes=(*scans.looks.boxes, look)[-MOST_BOXES:])
        return None

    async def wait_until_idle(self) -> None:
        forced, self._forced = self._forced, False
        if not self.unwatched and not forced:
            return
        if self._has_sent or self.reply_pending:
            watch: Watch = Reply(self.run, self.scans, self._chat, None, expected=self.reply_pending, forced=forced)
        else:
            watch = FirstLook(self.run, self.scans, forced=forced)
        await self.wait_loop.until_ended(watch)
        self.unwatched = self.reply_pending = False

    async def watch_reply(self, sent: OutgoingText | None) -> Watch:
        self.unwatched = self.reply_pending = False
        first, self._has_sent, self.run.state = not self._has_sent, True, State.COOLING
        if sent and self.target is self._chat and isinstance(self.run.marks.send, Point):
            await self.run.sleep(AFTER_CLICK_S)
            await self._chat.leave_button()
        return Reply(self.run, self.scans, self._chat, sent, expected=True, first=first)

    async def is_still_in_box(self, last: OutgoingText) -> bool:
        if self.scans.kind == "terminal":
            return last.doubted
        return await self.run.in_one_go(lambda: self._chat.read(last, click=True)) == "same"

    def skip_wait(self) -> None:
        self._forced = True


def _as_marked(marks: Target) -> WindowReferences:
    """Where the job says that the button is counts for more than the guess made at marking."""
    hint, guess = marks.button_hint, marks.button_place
    overruled = hint is not None and not (guess and guess.around(16).contains(hint))
    return WindowReferences(None if overruled else marks.box, pane=marks.pane)

"""Which wait comes when, on a tmux pane."""

from typing import Literal

from engine.geometry import Rect
from engine.job.window_references import WindowReferences
from engine.protocol.commands import State
from engine.protocol.scans import Purpose, Scan
from engine.queue.completion.base import CompletionRule
from engine.queue.completion.pane.reply_reader import PaneReplyReader
from engine.queue.completion.pane.watch import Turn
from engine.queue.outgoing_text import OutgoingText
from engine.queue.pane_guard import PaneGuard
from engine.queue.run import Run
from engine.queue.targets.pane import PaneTarget
from engine.queue.transcript import Transcript
from engine.queue.wait_loop import WaitLoop
from engine.queue.watch import Watch
from engine.queue.window_scans import WindowScans


class PaneRule(CompletionRule):
    def __init__(self, run: Run, guard: PaneGuard, wait_loop: WaitLoop, transcript: Transcript) -> None:
        super().__init__(run, guard, wait_loop, transcript)
        self._pane, self._target, self.scans = guard, PaneTarget(run, guard, transcript), _PaneScans(run, guard)
        self._has_sent = self._forced = False

    @property
    def target(self) -> PaneTarget:
        return self._target

    @property
    def state_before_idle(self) -> State:
        if not self.unwatched:
            return State.SENDING
        return State.WAITING_HOLD if self._has_sent or self.reply_pending else State.COUNTDOWN

    def reply_reader(self) -> PaneReplyReader:
        return PaneReplyReader(self.run, self._pane)

    async def chat_renewed(self) -> None:
        self.lose_track(reply_pending=False)

    async def wait_until_idle(self) -> None:
        forced, self._forced = self._forced, False
        if self.unwatched and not forced:
            await self.wait_loop.until_ended(Turn(self.run, self._pane, None, expected=self.reply_pending))
        self.unwatched = self.reply_pending = False

    async def watch_reply(self, sent: OutgoingText | None) -> Watch:
        self.unwatched = self.reply_pending = False
        self._has_sent, self.run.state = True, State.COOLING
        return Turn(self.run, self._pane, sent, expected=True)

    async def is_still_in_box(self, last: OutgoingText) -> bool:
        await self._pane.look()
        return await self._target.seems_filled()

    def skip_wait(self) -> None:
        self._forced, self._pane.accepted = True, "absent"


class _PaneScans(WindowScans):
    """For seeing that a new chat has opened."""

    def __init__(self, run: Run, guard: PaneGuard) -> None:
        super().__init__(run, guard, WindowReferences())
        self._pane, self.kind = guard, "terminal"

    async def look(self, purpose: Purpose = "", show: Literal["", "live", "now"] = "live") -> Scan:
        info = await self._pane.look("baseline" if purpose == "old_chat" else "")
        self.still_for = info.still_s
        self.last = Scan((Rect(0, 0, 1, 1),) * info.moved, chat_gone=info.renewed)
        return self.last

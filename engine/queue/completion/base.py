"""What `delivery.py` and the queue ask of a completion rule. Only `target` and `watch_reply` must be written."""

from abc import ABC, abstractmethod

from engine.job.window_references import WindowReferences
from engine.protocol.commands import State
from engine.queue.outgoing_text import OutgoingText
from engine.queue.reply_reader import ReadsReplies, ReplyReader
from engine.queue.run import Run
from engine.queue.targets.base import InputTarget
from engine.queue.transcript import Transcript
from engine.queue.wait_loop import WaitLoop
from engine.queue.watch import Watch
from engine.queue.window_guard import WindowGuard
from engine.queue.window_scans import WindowScans


class CompletionRule(ABC):
    def __init__(self, run: Run, guard: WindowGuard, wait_loop: WaitLoop, transcript: Transcript) -> None:
        self.run, self.guard, self.wait_loop, self.transcript = run, guard, wait_loop, transcript
        self.unwatched = True
        """The window has not been watched up to now, so a reply may be under way."""
        self.reply_pending = run.index > 1
        """An earlier run sent the last message, and its reply may be yet to start."""
        self.scans = WindowScans(run, guard, WindowReferences())
        """Of the whole window. Only a rule that finds the box gives them a kind."""

    @property
    @abstractmethod
    def target(self) -> InputTarget: ...

    @property
    def state_before_idle(self) -> State:
        """What the run calls itself while it finds the window for a message."""
        return State.SENDING

    def reply_reader(self) -> ReadsReplies:
        return ReplyReader(self.run, self.guard, self.scans, self.transcript)

    def begin(self, *, pasted: bool) -> None:  # noqa: B027
        """At Start. A continuation's index is above 1, or its first message is `pasted` already."""

    async def preview(self) -> None:  # noqa: B027
        """A few times a second in the countdown."""

    def window_found(self) -> None:  # noqa: B027
        """The guard has a window, which may be another one than before."""

    def marked_again(self) -> None:  # noqa: B027
        """The run has new marks."""

    async def chat_renewed(self) -> None:  # noqa: B027
        """A new chat has just been seen to open, so it is idle and its box is empty."""

    async def wait_until_idle(self) -> None:  # noqa: B027
        """Before a paste."""

    async def after_focus(self) -> None:  # noqa: B027
        """The box has the focus, and nothing has been pasted."""

    async def before_send(self, text: OutgoingText) -> None:  # noqa: B027
        """The text is in the box."""

    @abstractmethod
    async def watch_reply(self, sent: OutgoingText | None) -> Watch:
        """Straight after a send, or with None, after a screen rule's click."""

    async def is_still_in_box(self, last: OutgoingText) -> bool:
        """For Send again, which must not paste the text on top of itself."""
        return False

    def lose_track(self, *, reply_pending: bool | None = None) -> None:
        self.unwatched = True
        self.reply_pending = self.reply_pending if reply_pending is None else reply_pending

    def skip_wait(self) -> None:
        """The user will not wait for the window to look idle."""
        self.unwatched = self.reply_pending = False

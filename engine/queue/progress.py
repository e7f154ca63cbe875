"""What has been sent, worked out from a run's messages. It is how a run is continued.

A gesture is on disk before it is forwarded. So one with no answer may or may not have happened, and
one that is not there did not.
"""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct, structs

from engine.job.message import Message, paired
from engine.job.model import Job
from engine.job.target import Target
from engine.phrase import Phrase, say
from engine.protocol.base import BusMessage
from engine.protocol.commands import (
    Gesture,
    Interrupted,
    NewChatBegun,
    ReferencesLearnt,
    ReplyRead,
    Retargeted,
    Retried,
    Revised,
    SendDoubted,
    Started,
    WaitEnded,
    WindowAdopted,
    WindowRecognised,
)
from engine.protocol.events import BatchState, Choice, Continuation, Done, GestureFailed, Refused, SetThreshold, Start
from engine.queue.merging import merged_queue
from engine.queue.outcomes import Outcomes

Doubt = Literal["pasted", "sent"]
"""A message may be sitting in the input box, or may even have been sent."""

MILESTONES = (
    Start,
    Started,
    Revised,
    Gesture,
    Done,
    Refused,
    GestureFailed,
    SetThreshold,
    WaitEnded,
    SendDoubted,
    WindowAdopted,
    ReferencesLearnt,
    WindowRecognised,
    Retargeted,
    Interrupted,
    Retried,
    ReplyRead,
    NewChatBegun,
)
"""All that a ProgressTracker needs."""


class Progress(Struct, frozen=True):
    job: Job = Job()
    """With the queue as it was last edited."""
    first: int = 1
    """The first message that is not known to have been sent."""
    doubt: Doubt | None = None
    batch: BatchState = BatchState()

    @property
    def begun(self) -> bool:
        return self.first > 1 or self.doubt is not None

    @property
    def complete(self) -> bool:
        return self.first > len(self.job.messages) and not self.batch.reply_due

    def continuation(self, trace: str, choice: Choice | None, filed: Job) -> Continuation:
        """`filed` is the job as its file now has it."""
        return Continuation(
            trace, self.first, choice if self.doubt else None, filed.messages, filed.details, self.batch
        )

    @property
    def question(self) -> Phrase | None:
        if self.doubt == "sent":
            return say("Message {index} may have been sent.", index=self.first)
        if self.doubt == "pasted":
            return say("Message {index} was not sent, but may still be in the input box.", index=self.first)
        return None


class ProgressTracker:
    def __init__(self) -> None:
        self.progress = Progress()
        self.original: tuple[Message, ...] = ()
        """The messages as the job's file last had them."""
        self.first_marks: Target | None = None
        """The target that the run began with, which the user may have marked again since."""
        self.unanswered: Gesture | None = None
        self.outcomes = Outcomes()
        self.replies: dict[int, ReplyRead] = {}
        self._before = self.progress

    def on_message(self, message: BusMessage, at: float = 0.0) -> None:
        batch = self._batch_after(message, at)
        self.outcomes.on_message(message)
        self._follow(message)
        if batch is not self.progress.batch:
            self.progress = structs.replace(self.progress, batch=batch)

    def _batch_after(self, message: BusMessage, at: float) -> BatchState:
        batch, job, gesture = self.progress.batch, self.progress.job, self.unanswered
        match message:
            case Gesture(step="send"):
                latest = (*batch.sent_at, at)[-job.timing.per_hour :] if job.timing.per_hour else ()
                return structs.replace(batch, sent_at=latest)
            case Done(id) if gesture and gesture.id == id and gesture.step == "send":
                self.replies.pop(gesture.index, None)
                return structs.replace(batch, reply_due=job.reads_reply(gesture.index), new_chat_begun=False)
            case Start(job, continuation=Continuation(first=first, doubt="skip")) if first <= len(job.messages):
                return structs.replace(batch, reply_due=job.reads_reply(first), new_chat_begun=False)
            case ReplyRead(index):
                self.replies[index] = message
                return structs.replace(batch, last_reply=message)
            case WaitEnded() | Interrupted(again=True):
                return structs.replace(batch, reply_due=False)
            case NewChatBegun():
                return structs.replace(batch, new_chat_begun=True)
        return batch

    def _follow(self, message: BusMessage) -> None:
        progress, gesture = self.progress, self.unanswered
        match message:
            case Started(job, first, pasted):
                self.progress, self.unanswered = Progress(job, first, "pasted" if pasted else None), None
                self.original = self.original or job.queue
                self.first_marks = self.first_marks or job.target
            case Revised():
                self.progress = structs.replace(progress, job=message.applied_to(progress.job))
            case SetThreshold(threshold):
                self.progress = structs.replace(progress, job=progress.job.with_hold(threshold=threshold))
            case WindowAdopted(window, follows=follows) if target := progress.job.target:
                # Marks that follow the window stay relative to the place where they were made.
                place = target.window.place if follows and target.window else None
                window = structs.replace(window, place=place or window.place)
                self._change_job(target=structs.replace(target, window=window))
            case Retargeted(target):
                self._change_job(target=target)
            case ReferencesLearnt(looks):
                self._change_job(looks=looks)
            case WindowRecognised(known):
                self._change_job(window_looks=known)
            case Start(continuation=Continuation(filed=filed, filed_details=details)) if filed:
                self.original = paired(filed, details)
            case SendDoubted(index, settled=False):
                self.progress = Progress(progress.job, index, "sent")
            case Interrupted(index, again=True):
                self.progress = Progress(progress.job, index)
            case WaitEnded(index) | SendDoubted(index) | Retried(index, "button" | "itself" | "continue"):
                self.progress = Progress(progress.job, index + 1)
            case Gesture(step=step, index=index):
                self.unanswered, self._before = message, progress
                if step in ("paste", "send"):
                    self.progress = Progress(progress.job, index, "pasted" if step == "paste" else "sent")
            case Done(id) | Refused(id) | GestureFailed(id) if gesture and gesture.id == id:
                self.unanswered = None
                if isinstance(message, Refused):
                    self.progress = structs.replace(self._before, job=progress.job)
                elif isinstance(message, Done) and gesture.step == "send":
                    self.progress = Progress(progress.job, gesture.index + 1)

    def _change_job(self, **changes: object) -> None:
        self.progress = structs.replace(self.progress, job=structs.replace(self.progress.job, **changes))

    def queue_for(self, filed: Sequence[Message]) -> tuple[Message, ...]:
        """The queue to go on with, given the messages that the job's file has now."""
        gone = self.progress.first - 1 + bool(self.progress.doubt)
        return merged_queue(self.original, self.progress.job.queue, filed, gone)

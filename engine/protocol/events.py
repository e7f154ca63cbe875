"""What the scheduler hears."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from engine.errors import Code
from engine.geometry import Monitor, Roi, Window
from engine.guard import WindowsSeen
from engine.job.message import Details
from engine.job.model import Index, Job, Threshold
from engine.job.reference_images import ReferenceImage
from engine.job.target import Target
from engine.locating.matching import Match
from engine.notices.model import Tail
from engine.pasting import Contents
from engine.phrase import Phrase
from engine.protocol.base import BusMessage
from engine.protocol.commands import ReplyRead
from engine.protocol.panes import Pane
from engine.protocol.scans import Scan
from engine.replies.model import PageCopy

Choice = Literal["resend", "skip", "send"]
"""What to do with a message in doubt: paste and send it, leave it out, or send what is in the input box."""
Token = Annotated[str, Meta(max_length=64)]
"""Chosen by a UI, to recognise the answer to its own request."""


class BatchState(Struct, frozen=True, omit_defaults=True):
    """What a continued run must know of the last message that went, beyond that it went."""

    reply_due: bool = False
    """The job wants its reply, and the wait for that has not ended."""
    last_reply: ReplyRead | None = None
    new_chat_begun: bool = False
    sent_at: tuple[float, ...] = ()
    """The Unix times of the latest sends, as many as `per_hour` allows."""


class Continuation(Struct, frozen=True):
    trace: str
    first: Index
    doubt: Choice | None = None
    filed: tuple[str, ...] = ()
    """The messages of the job's file, so that its next edit can be told from the run's own."""
    filed_details: tuple[Details, ...] = ()
    batch: BatchState = BatchState()

    @property
    def has_begun(self) -> bool:
        return self.first > 1 or self.doubt is not None


class Start(BusMessage, frozen=True, tag="start"):
    job: Job
    recommended: Threshold | None = None
    """What Calibrate last recommended for this ROI."""
    origin: Token = ""
    """Stands for the job's file, so that `--continue` finds this run."""
    continuation: Continuation | None = None
    raises_window: bool = False
    """Bring the job's window to the front first."""
    at: float | None = None
    """The job's `start_at` in Unix time. The supervisor adds it."""
    pane: Pane | None = None
    """And this, for a job whose target is a tmux pane."""


class Add(BusMessage, frozen=True, tag="add"):
    text: str
    token: Token = ""


class Revise(BusMessage, frozen=True, tag="revise"):
    """Replace the messages from number `at`, provided that they are still `old`."""

    at: Index
    old: tuple[str, ...]
    new: tuple[str, ...]
    token: Token = ""
    details: tuple[Details, ...] | None = None
    """Of the new messages. Without them, each keeps those of the old one that it stands for."""


class Pause(BusMessage, frozen=True, tag="pause"):
    takeover: bool = False
    """It leaves an earlier pause as it is, and a Recheck lifts it."""


class Resume(BusMessage, frozen=True, tag="resume"):
    pass


class Recheck(BusMessage, frozen=True, tag="recheck"):
    """Resume, but only once the guard has found the window as it should be. Unlike Resume, it accepts no change."""


class Stop(BusMessage, frozen=True, tag="stop"):
    pass


class PauseAfter(BusMessage, frozen=True, tag="pause_after"):
    """Pause once the present message has passed."""

    on: bool = True


class Skip(BusMessage, frozen=True, tag="skip"):
    """Give up on the present message, or on waiting for its reply."""

    token: Token = ""


class SendAgain(BusMessage, frozen=True, tag="send_again"):
    token: Token = ""


class Retarget(BusMessage, frozen=True, tag="retarget"):
    """The user has pointed at the box again. The run goes on from there."""

    target: Target


class SetThreshold(BusMessage, frozen=True, tag="set_threshold"):
    """The user typed a threshold, or cleared it."""

    threshold: Threshold | None


class Calibrate(BusMessage, frozen=True, tag="calibrate"):
    roi: Roi | None = None
    """Needed when idle. A run calibrates its own ROI."""
    frames: Annotated[int, Meta(ge=5, le=10)] = 8


class Tick(BusMessage, frozen=True, tag="tick"):
    """The time that the scheduler asked to be woken at has come."""


class Screens(BusMessage, frozen=True, tag="screens"):
    monitors: Annotated[tuple[Monitor, ...], Meta(min_length=1)]


class WindowInfo(BusMessage, frozen=True, tag="scene"):
    """Answers WindowQuery."""

    id: int
    window: Window | None
    panels: tuple[Window, ...] = ()
    sight: WindowsSeen = WindowsSeen()
    windows: tuple[Window, ...] = ()


class Score(BusMessage, frozen=True, tag="score"):
    """Answers Capture, with one value for each picture that the frame was measured against."""

    id: int
    values: tuple[float, ...] = ()
    look: ReferenceImage | None = None
    hovered: bool = False
    scan: Scan | None = None


class Reading(BusMessage, frozen=True, tag="reading"):
    """Answers Read, with the matches of each text."""

    id: int
    found: tuple[tuple[Match, ...], ...]
    nearest: tuple[str, ...] = ()
    """If the first text is not there, the lines most like it."""
    lines: tuple[Match, ...] = ()
    tail: Tail | None = None


class Failed(BusMessage, frozen=True, tag="failed"):
    """Answers Read, or a tool client's request."""

    id: int
    code: Code
    reason: Phrase

    @classmethod
    def for_every_request(cls, reason: Phrase) -> "Failed":
        """A process has died. A client may use the id 0 too, but only this comes with that code."""
        return cls(0, Code.INTERRUPTED, reason)

    def answers(self, request: int) -> bool:
        return self.id == request or (self.id, self.code) == (0, Code.INTERRUPTED)


class Obstructed(BusMessage, frozen=True, tag="obstructed"):
    """Answers a guarded Capture or Read: the frame would not have shown the target."""

    id: int
    reason: Phrase


class CaptureFailed(BusMessage, frozen=True, tag="capture_failed"):
    """Answers WindowQuery or Capture."""

    id: int
    reason: str


class Done(BusMessage, frozen=True, tag="done"):
    """Answers Gesture: it happened."""

    id: int
    found: Contents | None = None
    """For ReadBack. The text itself may be the user's, and stays out of the trace."""
    page: PageCopy | None = None


class Refused(BusMessage, frozen=True, tag="refused"):
    """Answers Gesture: none of it happened, so it is safe to ask again."""

    id: int
    reason: Phrase | None = None
    """The guard's. There is none if it was the fence."""
    unfocused: bool = False
    person: Literal["", "moving", "typing"] = ""
    """Someone is moving the mouse, or has pressed a key or a button."""
    retitled: bool = False
    """The window has a title that the guard has not looked into, or the pane is not as it was last seen."""


class GestureFailed(BusMessage, frozen=True, tag="gesture_failed"):
    """Answers Gesture: it went wrong, perhaps half way."""

    id: int
    reason: Phrase


class Abort(BusMessage, frozen=True, tag="abort"):
    """The run cannot go on: a process has died or hung, or the display is gone."""

    reason: Phrase

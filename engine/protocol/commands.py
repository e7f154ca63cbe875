"""What the scheduler says."""

from collections.abc import Iterable
from enum import StrEnum
from typing import Annotated, Literal

from msgspec import Meta, Struct

from engine.geometry import Point, Rect, Roi
from engine.guard import PageTerms
from engine.job.message import Details, Files, Message, paired, parted
from engine.job.model import DEFAULT_THRESHOLD, Index, Job, Seconds, Threshold
from engine.job.reference_images import ReferenceImages
from engine.job.target import Identity, Target
from engine.job.window_references import WindowReferences
from engine.locating.matching import MAX_TEXT_CHARS
from engine.notices.model import Kind, TailQuery
from engine.phrase import Phrase
from engine.protocol.base import BusMessage, Level, Outcome
from engine.protocol.scans import Scanning
from engine.replies.model import Reading

Step = Literal["copy", "focus", "paste", "send", "park", "rule", "check", "read", "attach", "new_chat", "raise"]
"""A screen rule's click, paste and send are `rule`, as they say nothing about the queue's own messages."""
Selection = Literal["all", "to_start", "to_end", "same"]
"""Everything; from what is selected to one end of the page; or just that."""
MeasureName = Literal["grey", "marks", "remains", "colour", "layout", "motion"]
"""See `engine.pixels`."""


class State(StrEnum):
    IDLE = "Idle"
    COUNTDOWN = "Countdown"
    SENDING = "Sending"
    COOLING = "Cooling"
    WAITING_HOLD = "WaitingHold"
    PAUSED = "Paused"


class _Action(Struct, frozen=True, tag_field="kind"):
    pass


class Copy(_Action, frozen=True, tag="copy"):
    text: str
    selection: bool = False
    """Put it in X11's primary selection too."""


class Activate(_Action, frozen=True, tag="activate"):
    window: int


class ReadBack(_Action, frozen=True, tag="read_back"):
    """Select all, copy, and compare. Done says what was found."""

    expected: str
    within_s: Annotated[float, Meta(ge=0, le=2)]


class CopyFiles(_Action, frozen=True, tag="copy_files"):
    """As a file manager does. Done says `empty` if one is missing."""

    paths: Files


class CopyPage(_Action, frozen=True, tag="copy_page"):
    """Select, copy, and find the reply to the prompt. Done has it."""

    prompt: str
    select: Selection
    within_s: Annotated[float, Meta(ge=0, le=60)]
    others: tuple[str, ...] = ()
    """What else we have sent since the prompt."""
    ending: str = ""
    """The reply's last words, if the selection may stop short of them."""


class Scroll(_Action, frozen=True, tag="scroll"):
    at: Point
    notches: Annotated[int, Meta(ge=-2000, le=2000)]
    """Upwards, if above 0."""


class Click(_Action, frozen=True, tag="click"):
    at: Point
    shift: bool = False


class Paste(_Action, frozen=True, tag="paste"):
    """Paste what the last Copy gave."""

    keys: tuple[str, ...] | None = None
    """None for the system's usual chord."""
    terminal: bool = False
    """The usual chord is that of the system's terminals."""


class Press(_Action, frozen=True, tag="press"):
    keys: tuple[str, ...]


class Move(_Action, frozen=True, tag="move"):
    to: Point


Action = Copy | CopyFiles | CopyPage | Activate | ReadBack | Click | Paste | Press | Move | Scroll


class Gesture(BusMessage, frozen=True, tag="gesture"):
    id: int
    epoch: int
    """The sequence number of the Start or Resume behind it. It must be above the fence."""
    index: Index
    step: Step
    action: Action
    guarded: bool = False


class Probe(Struct, frozen=True, omit_defaults=True):
    """What to capture, and what the evaluator does with the frame. Kept pictures go by name."""

    region: Roi
    measure: MeasureName = "grey"
    against: tuple[str, ...] = ()
    keep: str = ""
    """The name to keep this frame under, after measuring it."""
    ignore: tuple[Rect, ...] = ()
    show: Literal["", "reference", "live", "then", "now"] = ""
    """Where UIs show it."""
    export: bool = False
    """The score is to carry the frame as a look."""
    notice_hover: bool = False
    scan: Scanning | None = None
    """With this the region is the whole window, and the score has a scan."""


class Capture(BusMessage, frozen=True, tag="capture"):
    id: int
    probe: Probe
    guarded: bool = False


class Read(BusMessage, frozen=True, tag="read"):
    """Look for texts on the screen. It goes through the sampler to the locator, and is answered by Reading."""

    id: int
    region: Rect
    find: Annotated[tuple[Annotated[str, Meta(min_length=1, max_length=MAX_TEXT_CHARS)], ...], Meta(max_length=200)]
    window: int = 0
    """With one, other windows that lie over it are not read."""
    context: bool = False
    """Give what stands before and after each match."""
    lines: bool = False
    """Give all the text too."""
    guarded: bool = False
    afresh: bool = False
    """Trust no earlier reading of a patch."""
    patterns: tuple[int, ...] = ()
    """Which of the texts, by their places, are regular expressions."""
    tail: TailQuery | None = None
    """With this, only the end of the transcript is read."""


class Photograph(BusMessage, frozen=True, tag="photograph"):
    """Put a picture of the window in the trace. The scheduler waits for no answer."""

    index: Index
    region: Rect
    window: int = 0
    guarded: bool = False


class WindowQuery(BusMessage, frozen=True, tag="survey"):
    """Ask which window is under a point, and where holdcue's own panels are."""

    id: int
    at: Point
    points: Annotated[tuple[Point, ...], Meta(max_length=64)] = ()
    """With these, the answer has the guard's sight too."""
    known: Annotated[int, Meta(ge=0)] = 0
    listing: bool = False
    """Give all the windows too."""


class WindowAdopted(BusMessage, frozen=True, tag="adopted"):
    """What guarded gestures and captures are checked against from now on."""

    window: Identity
    points: tuple[Point, ...]
    follows: bool = False
    """The marks move with the window, and our panel may lie over any of them that is not being clicked."""
    page: PageTerms | None = None


class Retargeted(BusMessage, frozen=True, tag="retargeted"):
    target: Target


class WindowRecognised(BusMessage, frozen=True, tag="recognised"):
    looks: WindowReferences


class ReferencesLearnt(BusMessage, frozen=True, tag="learnt"):
    looks: ReferenceImages


class SendDoubted(BusMessage, frozen=True, tag="doubted"):
    """Send was clicked, but the message does not seem to have gone."""

    index: Index
    settled: bool = False
    """It has gone after all."""


class Interrupted(BusMessage, frozen=True, tag="interrupted"):
    """A message's turn has not ended well."""

    index: Index
    kind: Kind | Literal["alike", "blank", "unmet"]
    """`alike` is a reply that came at once and looks like its neighbour's, and `blank` one that shows nothing.

    `unmet` is the last turn that `max` allows, whose reply lacks the text of `until`.
    """
    text: str = ""
    """As it was read."""
    again: bool = False
    """Nothing was answered, so the message has to be sent again."""
    choices: Rect | None = None
    """Where a person answers an approval. A click there goes to no other page."""


class Retried(BusMessage, frozen=True, tag="retried"):
    """An interrupted turn has been set going again."""

    index: Index
    how: Literal["resend", "continue", "button", "itself"]


class ReplyRead(BusMessage, frozen=True, tag="reply"):
    index: Index
    text: str = ""
    reading: Reading = "unread"


class NewChatBegun(BusMessage, frozen=True, tag="new_chat_begun"):
    """From now until the next send, the chat may be a new one."""


class Status(BusMessage, frozen=True, tag="status"):
    state: State = State.IDLE
    index: int = 0
    """Counted from 1. When idle, where the last run ended."""
    total: int = 0
    countdown_s: Seconds = 0.0
    hold_hits: int = 0
    threshold: Threshold = DEFAULT_THRESHOLD
    threshold_source: Literal["default", "calibrated", "typed"] = "default"
    calibrating: bool = False
    editable: int = 1
    """The first message that can still be changed."""
    paused_by: Literal["user", "rule", "guard"] | None = None
    reason: Phrase | None = None
    alarm: bool = False
    """The pause is a rule's, and yet ends with its cause."""
    pause_after: bool = False
    window: str = ""
    """The target's title."""
    box: Rect | None = None
    """Under `auto`, where the input box was last found."""
    area: Rect | None = None
    """And where the window is."""
    terminal: bool = False
    interruption: Literal["limit", "error", "approval"] | None = None
    """What holds the run. Release 1's clients know no such `paused_by`, which stays `rule`."""
    resumes_at: float | None = None
    """When it goes on by itself, in Unix time. A countdown has it while a message waits for its time."""

    @property
    def cause(self) -> str | None:
        """What JSON calls `paused_by`."""
        return self.interruption or self.paused_by

    @property
    def stays_paused(self) -> bool:
        return self.paused_by in ("user", "rule") and not self.alarm


class Started(BusMessage, frozen=True, tag="started"):
    """Start was accepted. The job has lost its blank entries."""

    job: Job
    first: Index = 1
    pasted: bool = False
    """The first message is in the input box already."""


class Revised(BusMessage, frozen=True, tag="revised"):
    """The queue has changed: from number `at`, so many messages gave way to others."""

    at: Index
    removed: Annotated[int, Meta(ge=0)]
    inserted: tuple[str, ...]
    token: str = ""
    details: tuple[Details, ...] = ()

    @classmethod
    def of(cls, at: int, removed: int, inserted: Iterable[Message], token: str = "") -> "Revised":
        texts, details = parted(inserted)
        return cls(at, removed, texts, token, details)

    def applied_to(self, job: Job) -> Job:
        queue = job.queue
        return job.with_queue(
            (*queue[: self.at - 1], *paired(self.inserted, self.details), *queue[self.at - 1 + self.removed :])
        )


class Sample(BusMessage, frozen=True, tag="sample"):
    index: Index
    diff: Annotated[float, Meta(ge=0, le=1)]
    threshold: Threshold | None = None
    """Only `change` has one. Under the other rules any diff above 0 counts."""
    hold_hits: int = 0
    look: str = ""
    held_s: float = 0.0


class WaitEnded(BusMessage, frozen=True, tag="passed"):
    """The wait for a message's reply is over."""

    index: Index
    skipped: bool = False
    arrived: bool = False
    """It was skipped only after the chat was seen to take it."""


class Recommendation(BusMessage, frozen=True, tag="recommendation"):
    roi: Roi
    threshold: float


class Troubles(Struct, frozen=True):
    """The numbers of the messages that did not end well."""

    skipped: tuple[int, ...] = ()
    failed: tuple[int, ...] = ()
    doubtful: tuple[int, ...] = ()


class Finished(BusMessage, frozen=True, tag="finished"):
    outcome: Outcome
    reason: Phrase | None = None
    troubles: Troubles | None = None
    """The supervisor adds them from the trace, which has the runs that this one continues too."""


class ControlAccepted(BusMessage, frozen=True, tag="steered"):
    """Skip or SendAgain was accepted."""

    token: str = ""


class Rejected(BusMessage, frozen=True, tag="rejected"):
    """A request could not be honoured, and nothing has changed."""

    request: int
    """Its sequence number."""
    reason: Phrase
    token: str = ""


class Note(BusMessage, frozen=True, tag="note"):
    """A line for the log."""

    level: Level
    phrase: Phrase

"""What a UI knows. The hub keeps one for newcomers, and each UI keeps its own copy current."""

from collections import deque

from msgspec import structs

from engine.job.message import Message
from engine.loop.messages import LoopStatus
from engine.phrase import Phrase, say
from engine.protocol.base import BusMessage
from engine.protocol.commands import (
    Finished,
    Recommendation,
    ReplyRead,
    Retargeted,
    Revised,
    Sample,
    Started,
    State,
    Status,
)
from engine.protocol.events import Screens
from engine.protocol.panes import PaneText
from engine.takeover import Controls
from ipc.messages.system import Log, Permissions, Picture, Ready, Snapshot, Unfinished
from ipc.messages.tools import ToolsStatus

LOG_LINES = 200
SAMPLES = 120
REPLIES = 20
_REPLY_CHARS = 160


class RunState:
    def __init__(self, run: str = "") -> None:
        self._load(Snapshot(run, Status()))

    def _load(self, snapshot: Snapshot) -> None:
        self.run = snapshot.run
        self.status = snapshot.status
        self.ready = snapshot.ready
        self.screens = snapshot.screens
        self.started = snapshot.started
        self.finished = snapshot.finished
        self.recommendation = snapshot.recommendation
        self.pictures: dict[str, Picture] = {picture.slot: picture for picture in snapshot.pictures}
        self.samples = deque(snapshot.samples, SAMPLES)
        self.log = deque(snapshot.log, LOG_LINES)
        self.unfinished = snapshot.unfinished
        self.permissions = snapshot.permissions
        self.tools = snapshot.tools
        self.loop = snapshot.loop
        self.controls = snapshot.controls
        self.replies = deque(snapshot.replies, REPLIES)
        self.pane_text: PaneText | None = None
        """Only a UI that asks for it has it."""

    @property
    def running(self) -> bool:
        return self.status.state is not State.IDLE

    @property
    def acting(self) -> bool:
        """A run may move the mouse at any moment."""
        return self.running and self.status.paused_by != "user"

    @property
    def finds_box(self) -> bool:
        return self.started is not None and self.started.job.rule.finds_box

    @property
    def pane(self) -> str | None:
        """The tmux pane of the run under way, or of the last one."""
        return self.started.job.pane if self.started else None

    @property
    def looping(self) -> bool:
        return self.loop is not None and self.loop.outcome is None

    @property
    def messages(self) -> tuple[str, ...]:
        """The queue of the run under way, or of the last one."""
        return self.started.job.messages if self.started else ()

    @property
    def queue(self) -> tuple[Message, ...]:
        return self.started.job.queue if self.started else ()

    def apply(self, message: BusMessage, at: float = 0.0) -> None:
        match message:
            case Snapshot():
                self._load(message)
            case Status():
                if message.paused_by is None and self.status.paused_by:
                    self.pictures.pop("now", None)
                self.status = message
            case Controls():
                self.controls = message
            case Permissions():
                self.permissions = message
            case ToolsStatus():
                self.tools = message
            case LoopStatus():
                self.loop = message
            case Ready():
                self.ready = message
            case Screens():
                self.screens = message
            case Started():
                self.started, self.finished, self.pane_text = message, None, None
                self.pictures.clear()
                self.samples.clear()
                self.replies.clear()
            case ReplyRead(index, text):
                self.replies.append(message)
                if opening := " ".join(text[: 4 * _REPLY_CHARS].split()):  # Worded here, to keep it out of log files.
                    opening = opening if len(opening) <= _REPLY_CHARS else f"{opening[:_REPLY_CHARS]}..."
                    self.log.append(
                        Log("info", "scheduler", at, say("Reply {index}: {text}", index=index, text=opening))
                    )
            case Revised() if self.started:
                self.started = structs.replace(self.started, job=message.applied_to(self.started.job))
            case Retargeted(target) if self.started:
                self.started = structs.replace(self.started, job=structs.replace(self.started.job, target=target))
            case PaneText():
                self.pane_text = message
            case Unfinished():
                self.unfinished = message
            case Finished():
                self.finished = message
            case Recommendation():
                self.recommendation = message
            case Picture(slot):
                self.pictures[slot] = message
                if slot == "reference":
                    self.pictures["live"] = Picture("live", message.width, message.height, message.rgb)
            case Sample():
                self.samples.append(message)
                if message.threshold is not None and self.started:  # Worded here, to spare the bus and the disk.
                    self.log.append(Log("info", "scheduler", at, _sample_line(message, self.started.job.hold.hits)))
            case Log():
                self.log.append(message)

    def snapshot(self, pictures: bool = True) -> Snapshot:
        return Snapshot(
            self.run,
            self.status,
            self.ready,
            self.screens,
            self.started,
            self.finished,
            self.recommendation,
            tuple(self.pictures.values()) if pictures else (),
            tuple(self.samples),
            tuple(self.log),
            self.unfinished,
            self.permissions,
            self.tools,
            self.loop,
            self.controls,
            tuple(self.replies),
        )


def _sample_line(sample: Sample, needed: int) -> Phrase:
    return say("diff {diff}, hits {hits}/{needed}", diff=f"{sample.diff:.4f}", hits=sample.hold_hits, needed=needed)

"""The bus messages that the scheduler neither hears nor says. Its own are in `engine.queue`."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from engine.diagnostics import Permission
from engine.geometry import Rect, Window
from engine.job.model import Index
from engine.job.target import Target
from engine.keys import DEFAULT_HOTKEY
from engine.loop.messages import LoopStatus
from engine.phrase import Phrase
from engine.protocol.base import BusMessage, Level
from engine.protocol.commands import Finished, Probe, Recommendation, ReplyRead, Sample, Started, Status
from engine.protocol.events import Screens
from engine.protocol.scans import Surroundings
from engine.queue.progress import Progress
from engine.takeover import Controls
from ipc.messages.tools import Side, ToolsStatus
from ipc.shared_frames import SharedFrame

PROTOCOL = 1

UnixTime = Annotated[float, Meta(ge=0, le=2**34)]


class Hello(BusMessage, frozen=True, tag="hello"):
    """A peer's first message. A UI gets a Snapshot in return."""

    protocol: int = PROTOCOL
    pictures: bool = False


class Ping(BusMessage, frozen=True, tag="ping"):
    """A UI is alive. It gets a Pong, or a Snapshot if it had fallen behind."""


class Pong(BusMessage, frozen=True, tag="pong"):
    pass


class Ready(BusMessage, frozen=True, tag="ready"):
    """Every actor is up, so Start will be heard."""

    hotkey: str
    held_hotkey: str = ""
    """Keys that also stop a run when they are held, as they are shown. Only macOS has them."""

    @property
    def stop_keys(self) -> str:
        """Those to tell the user of."""
        return (self.hotkey == DEFAULT_HOTKEY and self.held_hotkey) or self.hotkey.title()


class PanelShown(BusMessage, frozen=True, tag="shown"):
    """A panel's window is up. Opening takes the focus, so a run must not start before this."""


class Permissions(BusMessage, frozen=True, tag="permissions"):
    """While any is missing, Start is refused."""

    missing: tuple[Permission, ...] = ()


class AskPermission(BusMessage, frozen=True, tag="ask_permission"):
    name: str


class CannotRun(BusMessage, frozen=True, tag="unfit"):
    """An actor cannot work on this machine, and restarting it would not help."""

    reason: Phrase


class Quit(BusMessage, frozen=True, tag="quit"):
    """Stop any run, and end the supervisor."""


class Closing(BusMessage, frozen=True, tag="closing"):
    """The supervisor is ending."""

    reason: Phrase | None = None


class InputHalted(BusMessage, frozen=True, tag="halted"):
    """The input actor has seen a Stop or Pause. Nothing is injected after this."""

    request: int


class ClipboardRestored(BusMessage, frozen=True, tag="released"):
    """The input actor has given back the clipboard."""


class Frame(BusMessage, frozen=True, tag="frame"):
    """Answers Capture, for the evaluator. Its pixels, as BGRA, are on loan or else its second part."""

    id: int
    probe: Probe
    width: Side
    height: Side
    hovered: bool = False
    loan: SharedFrame | None = None
    around: Surroundings | None = None


class Picture(BusMessage, frozen=True, tag="picture"):
    """The ROI or, for drift, the window then and now. It is shrunk if it is large."""

    slot: Literal["reference", "live", "then", "now"]
    width: Side
    height: Side
    rgb: bytes

    def __post_init__(self) -> None:
        if len(self.rgb) != self.width * self.height * 3:
            raise ValueError("a picture's size does not match its bytes")


class Photo(BusMessage, frozen=True, tag="photo"):
    """What the sampler makes of a Photograph, for the evaluator. The second part is the pixels, as BGRA."""

    index: Index
    bounds: Rect
    width: Side
    height: Side
    hidden: tuple[Rect, ...] = ()
    """Other windows that lie over it."""


class WindowPicture(BusMessage, frozen=True, tag="window_picture"):
    """The window as a message's reply ended. It goes only into the trace."""

    index: Index
    png: bytes = b""
    """Empty if the window could not be seen."""


class Titles(BusMessage, frozen=True, tag="titles"):
    """The titles under which the target is known to be the same page, as `title_key` gives them. None for any."""

    keys: tuple[int, ...] | None


class Unfinished(BusMessage, frozen=True, tag="unfinished"):
    """The latest run that could be continued, if there is one."""

    trace: str = ""
    progress: Progress | None = None
    sent: int = 0
    """How many of its messages the chat has had."""


class Dismiss(BusMessage, frozen=True, tag="dismiss"):
    """The user does not mean to continue that run."""

    trace: str


class Mark(BusMessage, frozen=True, tag="mark"):
    """Open the calibration overlay."""

    offer: Target | None = None
    """The last marks, for the user to confirm."""
    language: str = "en"
    auto: bool = False
    """One click marks it. This also works in a paused run, for a Retarget."""
    frozen: bool = False
    """Use the picture that the sampler has kept."""


class OverlayShown(BusMessage, frozen=True, tag="overlaid"):
    """The overlay is on the screen, and takes the clicks."""


class Marked(BusMessage, frozen=True, tag="marked"):
    """The overlay has closed."""

    target: Target | None
    """None if it was cancelled."""


class Screenshot(BusMessage, frozen=True, tag="screenshot"):
    id: int
    region: Rect | None = None
    """None for the whole desktop."""
    borrows: bool = False
    """The pixels may come as a loan."""
    bare: bool = False
    """The windows need not be listed."""
    freeze: Literal["", "keep", "give"] = ""
    """The sampler keeps this picture, or gives the kept one in place of a new one."""


class Shot(BusMessage, frozen=True, tag="shot"):
    """Answers Screenshot, to whoever asked. The second part is the pixels, as BGRA."""

    id: int
    bounds: Rect
    width: Side
    height: Side
    windows: tuple[Window, ...] = ()
    """Topmost first."""
    loan: SharedFrame | None = None


class Log(BusMessage, frozen=True, tag="log"):
    level: Level
    actor: str
    at: UnixTime
    phrase: Phrase


class Snapshot(BusMessage, frozen=True, tag="snapshot"):
    """All that a UI needs: the latest message of each lasting kind, and the recent samples and log."""

    run: str
    """The id that `--run` takes."""
    status: Status
    ready: Ready | None = None
    screens: Screens | None = None
    started: Started | None = None
    finished: Finished | None = None
    recommendation: Recommendation | None = None
    pictures: tuple[Picture, ...] = ()
    samples: tuple[Sample, ...] = ()
    log: tuple[Log, ...] = ()
    unfinished: Unfinished = Unfinished()
    permissions: Permissions = Permissions()
    tools: ToolsStatus = ToolsStatus()
    loop: LoopStatus | None = None
    controls: Controls = Controls()
    replies: tuple[ReplyRead, ...] = ()
    """The latest."""


class Envelope(Struct, frozen=True):
    """A message as the hub stamped it."""

    seq: int
    time: float
    """Seconds, close to Unix time, but never set back."""
    sender: str
    message: BusMessage
    pixels: bytes | memoryview | None = None

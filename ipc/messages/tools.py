"""The bus messages of tool clients. Each request has a random `id`, and gets its answer or a Failed with the same."""

from typing import Annotated

from msgspec import Meta

from engine.geometry import Point, Rect, Window
from engine.locating.elements import Element, Query
from engine.protocol.base import BusMessage
from engine.protocol.commands import Read
from engine.toolkit.strokes import PasteText, Stroke
from ipc.shared_frames import SharedFrame

Side = Annotated[int, Meta(ge=1, le=100_000)]
Brief = Annotated[str, Meta(max_length=4000)]


class Join(BusMessage, frozen=True, tag="join"):
    """Become a tool client, known by this id from now on. Answered by Granted."""

    id: int


class Leave(BusMessage, frozen=True, tag="leave"):
    """The hub says this for a client that has vanished."""

    client: int


class RequestLease(BusMessage, frozen=True, tag="claim"):
    """Ask for sole use of the mouse and keys. Answered by Granted."""

    id: int
    client: int


class Granted(BusMessage, frozen=True, tag="granted"):
    id: int
    epoch: int = 0
    """For the operations under this claim."""


class ReleaseLease(BusMessage, frozen=True, tag="yield"):
    client: int


class LeaseEnded(BusMessage, frozen=True, tag="freed"):
    """The claim is over. Whatever is under way is cut off, and whatever is held is let go."""


class ToolsStatus(BusMessage, frozen=True, tag="tools"):
    """How things stand with tool clients."""

    clients: int = 0
    stopped: bool = False
    """Their input is refused until a person resumes."""


class ToolCalled(BusMessage, frozen=True, tag="called"):
    """For the log and the trace."""

    id: int
    tool: Brief
    summary: Brief
    acts: bool = False


class ToolAnswered(BusMessage, frozen=True, tag="answered"):
    id: int
    answer: Brief
    """As JSON, cut off if it is long."""
    error: Brief = ""


class Operate(BusMessage, frozen=True, tag="operate"):
    id: int
    epoch: int
    strokes: Annotated[tuple[Stroke, ...], Meta(max_length=1000)]
    window: Annotated[int, Meta(ge=0)] = 0
    """With one, only its program may be reached."""

    @property
    def pastes(self) -> bool:
        return any(isinstance(stroke, PasteText) for stroke in self.strokes)


class Operated(BusMessage, frozen=True, tag="operated"):
    id: int
    holding: bool = False
    borrowed: bool = False
    """The user's clipboard has yet to be given back."""


class ListWindows(BusMessage, frozen=True, tag="list_windows"):
    id: int


class WindowList(BusMessage, frozen=True, tag="window_list"):
    id: int
    windows: tuple[Window, ...]
    """Topmost first, with the minimised ones."""
    focus: int
    popups: tuple[Window, ...] = ()
    """Open menus and lists."""
    pointer: Point = Point(0, 0)


class OcrRequest(BusMessage, frozen=True, tag="page"):
    """What the sampler makes of a Read, for the locator. The second part is the pixels, as BGRA."""

    read: Read
    bounds: Rect
    width: Side
    height: Side
    hidden: tuple[Rect, ...] = ()
    """Not to be read."""
    loan: SharedFrame | None = None


class Inspect(BusMessage, frozen=True, tag="inspect"):
    """Search a window's accessibility tree."""

    id: int
    window: Window
    query: Query
    hidden_too: bool = True
    """If nothing in sight matches, look among what is hidden."""


class Elements(BusMessage, frozen=True, tag="elements"):
    id: int
    elements: tuple[Element, ...]
    complete: bool = True


class InvokeElement(BusMessage, frozen=True, tag="use"):
    """Press an element that Inspect found or, with a text, set its value. It needs a claim, as Operate does."""

    id: int
    epoch: int
    handle: int
    text: str | None = None


class ElementInvoked(BusMessage, frozen=True, tag="used"):
    id: int
    done: bool | None
    """False if it cannot be worked that way. None if its program was asked and gave no answer."""


class PingWindow(BusMessage, frozen=True, tag="knock"):
    """Does this window's program still handle events?"""

    id: int
    window: Annotated[int, Meta(ge=0)]


class WindowPinged(BusMessage, frozen=True, tag="knocked"):
    id: int
    answers: bool | None
    """None if it cannot be asked."""


class CheckClipboard(BusMessage, frozen=True, tag="check_clipboard"):
    """A clipboard that a paste has borrowed is given back first."""

    id: int
    text: str


class ClipboardChecked(BusMessage, frozen=True, tag="clipboard_checked"):
    """What is on it may be a password, so that stays in the input actor."""

    id: int
    contains: bool
    length: int

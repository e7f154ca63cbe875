"""What an agent may ask. The descriptions go into the MCP schemas, so they are written for a model."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from engine.geometry import Coordinate, Point, Rect
from engine.job.model import DEFAULT_THRESHOLD, MAX_MESSAGE_CHARS
from engine.keys import Button
from engine.locating.matching import MAX_TEXT_CHARS, MOST_MATCHES
from engine.toolkit.strokes import LONGEST_HOLD_S

NOTCH = 120
LONGEST_WAIT_MS = 3_600_000
MOST_STEPS = 100

Label = Annotated[str, Meta(min_length=1, max_length=MAX_TEXT_CHARS, pattern=r"\S")]
Hold = Annotated[int, Meta(ge=0, le=int(LONGEST_HOLD_S * 1000))]
Delay = Annotated[int, Meta(ge=0, le=LONGEST_WAIT_MS)]
Space = Annotated[
    Literal["desktop", "image"],
    Meta(description="With image, this request's coordinates are pixels of the image that screenshot last gave you."),
]
Action = Literal[
    "click",
    "double_click",
    "mouse_down",
    "mouse_up",
    "scroll",
    "drag",
    "key_tap",
    "key_down",
    "key_up",
    "hotkey",
    "paste_text",
    "type",
    "move",
    "triple_click",
]
InWindow = Annotated[Label | None, Meta(description="Part of a title, or an id. If it is covered, it is raised.")]


class ScreenshotRequest(Struct, frozen=True):
    mode: Annotated[Literal["desktop", "monitor", "region"] | None, Meta(description="By default, desktop.")] = None
    monitor_id: Annotated[int | None, Meta(description="From the monitors of any screenshot. 1 is the main one.")] = (
        None
    )
    region: Rect | None = None
    save_path: Annotated[str | None, Meta(description="A .png file to write, in place of a temporary one.")] = None
    space: Space = "desktop"
    window: InWindow = None


class Candidate(Struct, frozen=True):
    """A place that something else has found: a point, or a rectangle from its top left corner."""

    x: Coordinate | None = None
    y: Coordinate | None = None
    width: Coordinate = 1
    height: Coordinate = 1
    point: Point | None = None
    box: Rect | None = None
    text: Annotated[str, Meta(max_length=10 * MAX_TEXT_CHARS)] | None = None
    confidence: Annotated[float, Meta(ge=0, le=1)] = 1.0


class Aimed(Struct, frozen=True):
    """Where to act. With no type, the first that is given of ref, image, text and point."""

    type: Literal["text", "button", "point", "ref", "image"] | None = None
    text: Annotated[Label | None, Meta(description="The whole label as it stands on the screen.")] = None
    point: Point | None = None
    near: Annotated[Point | Label | None, Meta(description="Among equal labels, the nearest to this wins.")] = None
    occurrence: Annotated[int, Meta(ge=1, description="Among equal labels, which, in reading order.")] | None = None
    candidates: Annotated[tuple[Candidate, ...], Meta(max_length=MOST_MATCHES)] = ()
    ref: Annotated[Label | None, Meta(description="From the answer of read.")] = None
    image: Annotated[str | None, Meta(description="The path of a small picture of it, as for an icon.")] = None

    @property
    def kind(self) -> str:
        named = "text" if self.text or self.candidates else "point"
        return self.type or ("ref" if self.ref else "image" if self.image else named)


class Mouse(Struct, frozen=True):
    button: Button = "left"
    hold_ms: Hold = 0
    scroll_delta: Annotated[int, Meta(ge=-200 * NOTCH, le=200 * NOTCH, description="120 is one notch up.")] = 0
    scroll_delta_x: Annotated[int, Meta(ge=-200 * NOTCH, le=200 * NOTCH, description="120 is one to the right.")] = 0


class Keyboard(Struct, frozen=True):
    keys: Annotated[
        Annotated[tuple[Label, ...], Meta(max_length=200)] | Label,
        Meta(description='Such as ["ctrl", "s"], ["enter"] or ["page_down"]. With a mouse action they are held.'),
    ] = ()
    hold_ms: Hold = 0


class OperateRequest(Struct, frozen=True):
    action: Action
    target: Annotated[Aimed | None, Meta(description="With keys, type or paste_text, it is clicked first.")] = None
    to: Annotated[Aimed | None, Meta(description="Where a drag ends.")] = None
    mouse: Mouse = Mouse()
    keyboard: Keyboard = Keyboard()
    text: Annotated[str, Meta(max_length=MAX_MESSAGE_CHARS, description="For type and paste_text.")] | None = None
    window: Annotated[Label | None, Meta(description="Part of a title. It is raised, and nothing else is reached.")] = (
        None
    )
    post_delay_ms: Delay = 0
    rescreenshot: bool = False
    space: Space = "desktop"


class WaitRequest(Struct, frozen=True):
    mode: Literal["sleep", "change", "settle", "text"] = "sleep"
    ms: Annotated[Delay | None, Meta(description="For sleep.")] = None
    region: Annotated[Rect | None, Meta(description="By default, the whole desktop.")] = None
    timeout_ms: Delay = 30_000
    threshold: Annotated[float, Meta(gt=0, le=1, description="For change: the mean change in grey.")] = (
        DEFAULT_THRESHOLD
    )
    hits: Annotated[int, Meta(ge=1, le=1000, description="For change: samples in a row.")] = 2
    quiet_ms: Annotated[Delay, Meta(description="For settle: how long it must be still.")] = 1000
    must_change: Annotated[bool, Meta(description="For settle: stillness counts only after a change.")] = False
    text: Annotated[Label | None, Meta(description="For text.")] = None
    gone: Annotated[bool, Meta(description="For text: wait until it is no longer there.")] = False
    space: Space = "desktop"
    exact: Annotated[bool, Meta(description="For text: it must be a whole label or line.")] = False
    window: InWindow = None


class ReadRequest(Struct, frozen=True):
    window: Annotated[Label | None, Meta(description="Part of a title, or an id. By default, the one in front.")] = None
    region: Annotated[Rect | None, Meta(description="Only what is there.")] = None
    ocr: Annotated[bool | None, Meta(description="Read the pixels too. By default, unless the app gives its text.")] = (
        None
    )
    space: Space = "desktop"


class WindowsRequest(Struct, frozen=True):
    title: Annotated[Label | None, Meta(description="Only those with this in their title or their app's name.")] = None


class BatchRequest(Struct, frozen=True):
    steps: Annotated[tuple[dict[str, Any], ...], Meta(min_length=1, max_length=MOST_STEPS)]


class QueueRequest(Struct, frozen=True):
    run: Annotated[Label | None, Meta(description="Its id, if several runs are live.")] = None


class QueueAddRequest(QueueRequest, frozen=True, kw_only=True):
    text: Annotated[str, Meta(min_length=1, max_length=MAX_MESSAGE_CHARS, description="The prompt.")]


class QueueRepliesRequest(QueueRequest, frozen=True):
    after: Annotated[int, Meta(ge=0, description="Leave out the messages up to this number.")] = 0

"""What an agent may ask. The descriptions go into the MCP schemas, so they are written for a model."""

from typing import Annotated, Any, Literal, TypeVar

from msgspec import Meta, Struct

from engine.errors import Code, Failure
from engine.files import validation
from engine.geometry import Coordinate, Point, Rect
from engine.job.model import DEFAULT_THRESHOLD, MAX_MESSAGE_CHARS
from engine.keys import Button
from engine.locating.matching import MAX_TEXT_CHARS, MOST_MATCHES
from engine.phrase import BadInput, say
from engine.toolkit.strokes import LONGEST_HOLD_S

NOTCH = 120
LONGEST_WAIT_MS = 3_600_000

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
]


class ScreenshotRequest(Struct, frozen=True):
    mode: Annotated[Literal["desktop", "monitor", "region"] | None, Meta(description="By default, desktop.")] = None
    monitor_id: Annotated[int | None, Meta(description="From the monitors of any screenshot. 1 is the main one.")] = (
        None
    )
    region: Rect | None = None
    save_path: Annotated[str | None, Meta(description="A .png file to write, in place of a temporary one.")] = None
    space: Space = "desktop"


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
    """Where to act. With no type, text wins over point."""

    type: Literal["text", "button", "point"] | None = None
    text: Annotated[Label | None, Meta(description="The whole label as it stands on the screen.")] = None
    point: Point | None = None
    near: Annotated[Point | Label | None, Meta(description="Among equal labels, the nearest to this wins.")] = None
    occurrence: Annotated[int, Meta(ge=1, description="Among equal labels, which, in reading order.")] | None = None
    candidates: Annotated[tuple[Candidate, ...], Meta(max_length=MOST_MATCHES)] = ()


class Mouse(Struct, frozen=True):
    button: Button = "left"
    hold_ms: Hold = 0
    scroll_delta: Annotated[int, Meta(ge=-200 * NOTCH, le=200 * NOTCH, description="120 is one notch up.")] = 0


class Keyboard(Struct, frozen=True):
    keys: Annotated[
        Annotated[tuple[Label, ...], Meta(max_length=200)] | Label,
        Meta(description='Such as ["ctrl", "s"], ["enter"] or ["page_down"]. With a mouse action they are held.'),
    ] = ()
    hold_ms: Hold = 0


class OperateRequest(Struct, frozen=True):
    action: Action
    target: Annotated[Aimed | None, Meta(description="With keys or paste_text, it is clicked first.")] = None
    to: Annotated[Aimed | None, Meta(description="Where a drag ends.")] = None
    mouse: Mouse = Mouse()
    keyboard: Keyboard = Keyboard()
    text: Annotated[str, Meta(max_length=MAX_MESSAGE_CHARS, description="For paste_text.")] | None = None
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


_Request = TypeVar("_Request", ScreenshotRequest, OperateRequest, WaitRequest)


def parse(document: object, kind: type[_Request]) -> _Request:
    try:
        if not isinstance(document, dict):
            raise BadInput(say("A request must be a JSON object."))
        return validation.parse(_without_nulls(document, 0), kind, table="object")
    except BadInput as problem:
        raise Failure(Code.INVALID_REQUEST, problem.phrase) from None
    except UnicodeError:
        raise Failure(Code.INVALID_REQUEST, say("The request holds a broken character.")) from None


def _without_nulls(value: Any, depth: int) -> Any:
    """Models write null for what they leave out, and 10.5 for a pixel."""
    if depth > 6:
        raise BadInput(say("The request is nested too deeply."))
    if isinstance(value, list):
        return [_without_nulls(each, depth + 1) for each in value]
    if isinstance(value, str):
        value.encode()
    if not isinstance(value, dict):
        return value
    return {
        key.encode().decode(): round(each) if _is_fraction(key, each) else _without_nulls(each, depth + 1)
        for key, each in value.items()
        if each is not None
    }


def _is_fraction(key: str, value: object) -> bool:
    return key in ("x", "y", "width", "height") and isinstance(value, float) and abs(value) < 1e9

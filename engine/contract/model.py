"""What a contract and a case hold. The checks and the JSON Schemas are both made from these types."""

from typing import Annotated, Literal

from msgspec import Meta, Struct, field

from engine.geometry import Coordinate
from engine.job.model import MAX_MESSAGE_CHARS
from engine.locating.elements import MOST_VALUE_CHARS
from engine.locating.matching import MAX_TEXT_CHARS
from engine.toolkit.requests import LONGEST_WAIT_MS, NOTCH

FORMAT = 1
MOST_STEPS = 10_000
SEMANTIC_VERSION = r"^(0|[1-9][0-9]*)\.(0|[1-9][0-9]*)\.(0|[1-9][0-9]*)(-[0-9A-Za-z.-]+)?(\+[0-9A-Za-z.-]+)?$"

Verb = Literal["click", "double_click", "right_click", "hover", "type", "hotkey", "scroll"]
VERBS: tuple[Verb, ...] = ("click", "double_click", "right_click", "hover", "type", "hotkey", "scroll")

Label = Annotated[str, Meta(min_length=1, max_length=MAX_TEXT_CHARS, extra={"kind": "label"})]
Pathname = Annotated[str, Meta(min_length=1, max_length=4096, extra={"kind": "path"})]
Pattern = Annotated[str, Meta(min_length=1, max_length=2000, extra={"kind": "pattern"})]
Argument = Annotated[str, Meta(max_length=32_000, extra={"kind": "path"})]
Commands = Argument | tuple[Argument | tuple[Argument, ...], ...]
Timeout = Annotated[int, Meta(ge=0, le=LONGEST_WAIT_MS)]
Format = Annotated[int, Meta(ge=1, description="Of the file's format. Without it, 1.")]


class _Part(Struct, frozen=True, rename="camel", omit_defaults=True, forbid_unknown_fields=True):
    pass


class App(_Part, frozen=True):
    name: Label
    process_names: Annotated[tuple[Label, ...], Meta(description="Only these processes' windows match.")] = ()
    log_file: Pathname | None = None
    description: str = ""


class WindowSpec(_Part, frozen=True):
    """All that is given must hold."""

    title_contains: Label | None = None
    title_regex: Pattern | None = None
    class_name: Label | None = None
    description: str = ""


class Uia(_Part, frozen=True):
    """An element of the accessibility tree. All that is given must hold."""

    automation_id: Annotated[Label | None, Meta(description="In a web page, the HTML id.")] = None
    name: Annotated[Label | None, Meta(description="Its own, or the caption beside it.")] = None
    control_type: Annotated[Label | None, Meta(description="As UI Automation names it: Button, Edit, Text.")] = None
    path: Annotated[Label | None, Meta(description="Such as Window/MainPanel/SendButton.")] = None
    occurrence: Annotated[int, Meta(ge=1, description="Among equal elements, which, in reading order.")] | None = None


class Ocr(_Part, frozen=True):
    """A label as it stands on the screen."""

    text: Label
    occurrence: Annotated[int, Meta(ge=1, description="Among equal labels, which, in reading order.")] | None = None


class Offset(_Part, frozen=True):
    """From the top left corner of the window's frame."""

    offset_x: Coordinate
    offset_y: Coordinate


class Control(_Part, frozen=True):
    """It is looked for by uia, then ocr, then fallbackCoords."""

    window_id: Label
    description: str = ""
    uia: Uia | None = None
    ocr: Ocr | None = None
    fallback_coords: Offset | None = None


class Assertion(_Part, frozen=True):
    """All that is given must hold."""

    ocr_text: Label | None = None
    window_title_contains: Label | None = None
    log_pattern: Annotated[Pattern | None, Meta(description="In a line written since the step began.")] = None
    file_exists: Pathname | None = None
    clipboard_contains: Annotated[str, Meta(min_length=1, max_length=MAX_MESSAGE_CHARS)] | None = None
    log_file: Pathname | None = None
    window_id: Annotated[Label | None, Meta(description="Where to look, in place of the step's window.")] = None
    description: str = ""
    ocr_text_exact: Annotated[Label | None, Meta(description="A whole label or line.")] = None
    ocr_text_absent: Label | None = None
    control: Annotated[Label | None, Meta(description="The id of the control that the next keys are about.")] = None
    value: Annotated[str, Meta(max_length=MOST_VALUE_CHARS, description="All of its text.")] | None = None
    value_contains: Label | None = None
    checked: bool | None = None
    enabled: bool | None = None
    absent: bool | None = None


class Contract(_Part, frozen=True):
    """An app's windows, controls and assertions."""

    contract_version: Annotated[str, Meta(pattern=SEMANTIC_VERSION, description='Of this contract, such as "1.0.0".')]
    app: App
    windows: Annotated[dict[str, WindowSpec], Meta(min_length=1)]
    controls: dict[str, Control]
    assertions: dict[str, Assertion] = {}
    description: str = ""
    format_version: Format = FORMAT


Target = Annotated[Label | Ocr | None, Meta(description="A control's id, or {text: a visible label}.")]
Asserted = Annotated[
    Label | Assertion | tuple[Label | Assertion, ...],
    Meta(description="An assertion's id, an assertion, or a list of them."),
]


class Step(_Part, frozen=True):
    """At most one action, and an assert or a read to show that it worked."""

    click: Target = None
    double_click: Target = field(default=None, name="double_click")
    right_click: Target = field(default=None, name="right_click")
    hover: Target = None
    type: Target = None
    text: Annotated[str, Meta(max_length=MAX_MESSAGE_CHARS, description="For type.")] | None = None
    append: Annotated[bool, Meta(description="For type: keep what the control holds.")] = False
    hotkey: Annotated[Label | tuple[Label, ...] | None, Meta(description="Such as ctrl+s.")] = None
    scroll: Target = None
    delta: Annotated[int, Meta(ge=-200 * NOTCH, le=200 * NOTCH, description="For scroll: 120 is one notch up.")] = (
        -3 * NOTCH
    )
    read: Target = None
    asserts: Asserted = field(default=(), name="assert")
    window: Annotated[Label | None, Meta(description="For a step that names no control: a window's id.")] = None
    mouse: Annotated[bool, Meta(description="Use the real mouse and keys, even where accessibility could act.")] = False
    timeout_ms: Timeout | None = None
    description: str = ""


class Case(_Part, frozen=True):
    """Steps against a contract or, as a best effort, against a window's title and visible text."""

    steps: Annotated[tuple[Step, ...], Meta(min_length=1, max_length=MOST_STEPS)]
    contract: Annotated[Pathname | None, Meta(description="Relative to this file.")] = None
    window: Annotated[Label | None, Meta(description="A window's id. With no contract, part of its title.")] = None
    name: Label | None = None
    launch: Annotated[Argument | tuple[Argument, ...] | None, Meta(description="The command that starts the app.")] = (
        None
    )
    launch_timeout_ms: Timeout = 30_000
    timeout_ms: Timeout = 5000
    log_file: Pathname | None = None
    description: str = ""
    format_version: Format = FORMAT
    env: Annotated[dict[str, Argument], Meta(description="Variables for the commands, and for this case's paths.")] = {}
    setup: Annotated[Commands, Meta(description="Commands to run before the launch.")] = ()
    cleanup: Annotated[Commands, Meta(description="Commands to run at the end, whatever has happened.")] = ()


class ControlsRequest(_Part, frozen=True):
    contract: Annotated[Pathname, Meta(description="The path of its file.")]


class ActRequest(Step, frozen=True, kw_only=True):
    contract: Annotated[Pathname, Meta(description="The path of its file.")]


CONDITIONS = (
    "ocrText",
    "windowTitleContains",
    "logPattern",
    "fileExists",
    "clipboardContains",
    "ocrTextExact",
    "ocrTextAbsent",
    "control",
)
OF_A_CONTROL = ("value", "valueContains", "checked", "enabled", "absent")
NEEDS_ONE_OF: dict[type, tuple[str, ...]] = {
    WindowSpec: ("titleContains", "titleRegex", "className"),
    Uia: ("automationId", "name", "controlType", "path"),
    Control: ("uia", "ocr", "fallbackCoords"),
    Assertion: CONDITIONS,
}

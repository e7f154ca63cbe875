"""A tmux pane as a target: what the tmux actor is asked, and what it tells."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from engine.notices.model import PROMPT_CHARS
from engine.phrase import Phrase
from engine.protocol.base import BusMessage
from engine.protocol.commands import Gesture, Read
from engine.replies.model import PageCopy

MOST_TYPED_CHARS = 1000

Trouble = Literal["", "gone", "dead", "changed", "shell", "mode", "input_off", "synchronized"]
"""Why nothing may be typed. `changed` is about its program, and `mode` is copy mode or the like."""
LineState = Literal["ready", "draft", "absent"]
Sign = Literal["", "motion", "look", "status"]
"""What showed that the agent was at work, from the weakest: a spinner; busy words or no input line; its own word."""
Pasted = Literal["", "seen", "draft"]
"""The prompt is not on the input line; it is; or other text is there with it."""
Purpose = Literal["", "adopt", "baseline", "pasted", "ignore_clock", "ignore_motion", "reply", "earlier"]
"""Take the program that is there for the run's; learn the input line, before a paste; or look for the paste.

Or leave out what ticks from now on; or read the reply, and go on reading it after a page up.
"""


class Pane(Struct, frozen=True):
    socket: str
    server: int
    """Its process. A new server gives out the same ids again."""
    id: str
    name: str
    """As `session:window.pane`."""
    program: str = ""
    is_shell: bool = False
    folder: str = ""


class PaneChosen(BusMessage, frozen=True, tag="pane_chosen"):
    """What queries and gestures are about, until the run ends."""

    pane: Pane
    shell: bool = False
    """A shell may have its input."""


class PaneQuery(BusMessage, frozen=True, tag="pane_query", omit_defaults=True):
    """Answered when there is news, when the pane has been still for `still_s`, or at the latest after `within_s`."""

    id: int
    purpose: Purpose = ""
    prompt: Annotated[str, Meta(max_length=2 * PROMPT_CHARS + 1)] = ""
    still_s: float | None = None
    within_s: Annotated[float, Meta(ge=0, le=60)] = 0.0
    accepted: LineState | None = None
    """For a baseline: a person has said that a line which looks so is ready all the same."""


class PaneInfo(BusMessage, frozen=True, tag="pane_info", omit_defaults=True):
    """Answers PaneQuery. It has none of the pane's text, unless that was asked for."""

    id: int
    trouble: Trouble = ""
    program: str = ""
    typing: bool = False
    line: LineState = "absent"
    knows_line: bool = False
    """It has been seen empty, so a draft is no guess."""
    cooked: bool = False
    """The terminal collects whole lines, as it does for a plain program and while a command runs."""
    takes_paste: bool = True
    """For all that is known, the program asks for bracketed paste."""
    busy: bool = False
    sign: Sign = ""
    """Since the last key, and up to the last words that came."""
    still_s: float = 0.0
    at_rest: bool = False
    """No words have come for a while, though a spinner may turn."""
    pasted: Pasted = ""
    completion: Literal["", "listed", "inline"] = ""
    """The paste is a command that heads the list which it has opened; or the program suggests how it goes on."""
    moved: bool = False
    """Since the last answer."""
    renewed: bool = False
    """Most of the baseline's text has gone."""
    reply: PageCopy | None = None
    reads_on: bool = False
    """A page up may show more of the reply."""


class PaneGesture(Gesture, frozen=True, tag="pane_gesture"):
    """Its action is Copy, Paste or Press."""


class PaneRead(Read, frozen=True, tag="pane_read"):
    pass


class ListPanes(BusMessage, frozen=True, tag="list_panes"):
    socket: Annotated[str, Meta(max_length=4096)] = ""


class PaneList(BusMessage, frozen=True, tag="pane_list"):
    panes: tuple[Pane, ...] = ()
    reason: Phrase | None = None
    """Why there are none."""


class ShowPane(BusMessage, frozen=True, tag="show_pane"):
    """Answered by PaneText."""

    id: int


class TypeInPane(BusMessage, frozen=True, tag="type_in_pane"):
    """A person's keys or text, while the run is paused. Answered by PaneText or Failed."""

    id: int
    mark: str
    """That of the text which they saw. If the pane reads otherwise by now, nothing is typed."""
    keys: tuple[str, ...] = ()
    text: Annotated[str, Meta(max_length=MOST_TYPED_CHARS)] = ""


class PaneText(BusMessage, frozen=True, tag="pane_text"):
    id: int
    text: str
    mark: str

"""Reading the end of a transcript: what the scheduler asks of the locator, and what it is told.

The answer is kept in the trace, so unless a job keeps replies, it has none of their words but those of a notice.
"""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from engine.geometry import Point, Rect

Kind = Literal["limit", "error", "refusal", "cut", "approval"]
"""`refusal` is an error that no retry mends, and `cut` a turn that was cut short.

`approval` is anything that waits for a person: a question and a menu too.
"""

PROMPT_CHARS = 2000
NOTICE_CHARS = 200


class TailQuery(Struct, frozen=True, omit_defaults=True):
    at: Point
    """The input point."""
    prompt: Annotated[str, Meta(max_length=2 * PROMPT_CHARS + 1)] = ""
    """The start and the end of what was last sent or pasted."""
    purpose: Literal["", "poll", "baseline", "pasted", "reply"] = ""
    """Read only if the window is at rest; keep this reading, to tell what is new; look for the paste; or give text."""
    terminal: bool = False
    box: Rect | None = None
    """The input box or line, if it has just been recognised."""
    scale: float = 1.0


class Notice(Struct, frozen=True, omit_defaults=True):
    kind: Kind
    text: str
    resets_in_s: float | None = None
    begun: bool = False
    """Some of the reply came before it."""
    button: Point | None = None
    """Its Retry or Continue."""
    dialog: bool = False
    """It must be closed before the input box takes anything."""
    retrying: bool = False
    """The app says that it tries again by itself."""
    choices: Rect | None = None
    """Where a person answers an approval."""


class Tail(Struct, frozen=True, omit_defaults=True):
    moving: bool = False
    """A poll found the window moving, so nothing was read."""
    notice: Notice | None = None
    changed: bool = False
    """Since the baseline."""
    echo: bool = False
    """The prompt shows in the transcript, or after a paste, in a line that is new."""
    scrolled: bool = False
    """All that was read is new, so the prompt may be further up."""
    reply: int = 0
    """Equal for equal replies, and 0 if there is none. A notice is no part of it."""
    like_last: bool = False
    """What is new is short, and reads like what was new the time before."""
    in_box: bool = False
    """The prompt shows in the input box."""
    draft: bool = False
    """After a paste: other words stand beside it on the input line."""
    letters: int = 0
    """How many follow the prompt."""
    blank: bool = False
    """A chat shows the prompt, and nothing below it."""
    text: str = ""
    """What is in sight of the reply, if that was asked for."""

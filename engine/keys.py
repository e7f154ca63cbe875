"""Key chords as people write them: "enter", "Ctrl+Enter", "ctrl+shift+f12"."""

import difflib
import re
import string
import unicodedata
from dataclasses import dataclass
from typing import Literal

from engine.phrase import BadInput, say

DEFAULT_HOTKEY = "ctrl+shift+f12"

Button = Literal["left", "right", "middle"]
"""Left is the primary one, also for the left-handed."""


@dataclass(frozen=True)
class Shortcuts:
    """A system's usual chords."""

    select_all: tuple[str, ...] = ("ctrl", "a")
    copy: tuple[str, ...] = ("ctrl", "insert")
    """Not Ctrl+C, which would interrupt a terminal that was taken for a chat."""
    terminal_paste: tuple[str, ...] = ("ctrl", "shift", "v")
    select_to_start: tuple[str, ...] = ("ctrl", "shift", "home")
    select_to_end: tuple[str, ...] = ("ctrl", "shift", "end")


MODIFIERS = ("ctrl", "shift", "alt", "cmd")
PUNCTUATION = "`-=[]\\;',./"
KEYS = (
    *("enter", "tab", "space", "esc", "backspace", "insert", "delete"),
    *("home", "end", "page_up", "page_down", "up", "down", "left", "right"),
    *(f"f{n}" for n in range(1, 13)),
    *string.ascii_lowercase,
    *string.digits,
    *PUNCTUATION,
)
_ALIASES = {
    "ctrl": "control",
    "alt": "option",
    "cmd": "command win windows super meta",
    "enter": "return",
    "esc": "escape",
    "delete": "del",
    "page_up": "pgup",
    "page_down": "pgdn",
    "-": "minus",
    "=": "equal",
    ",": "comma",
    ".": "period",
    "/": "slash",
} | {arrow: f"arrow{arrow} {arrow}arrow" for arrow in ("up", "down", "left", "right")}
_NAMES = {name.replace("_", ""): name for name in MODIFIERS + KEYS}
_NAMES |= {alias: name for name, aliases in _ALIASES.items() for alias in aliases.split()}


def parse_keys(text: str) -> tuple[str, ...]:
    """The names between the + signs, as they come."""
    names = []
    for part in unicodedata.normalize("NFKC", text).lower().split("+"):
        name = re.sub(r"(?<=[a-z])[ _-](?=[a-z])", "", part.strip())
        if name not in _NAMES:
            nearest = difflib.get_close_matches(name[:40], MODIFIERS + KEYS, n=1, cutoff=0)[0]
            raise BadInput(
                say('"{name}" is not a key name. Did you mean "{nearest}"?', name=part.strip()[:40], nearest=nearest)
            )
        names.append(_NAMES[name])
    return tuple(names)


def parse_chord(text: str) -> tuple[str, ...]:
    """The keys in the order to press them: any modifiers, then one other key."""
    names = parse_keys(text)
    others = [name for name in names if name not in MODIFIERS]
    if len(others) != 1:
        raise BadInput(say('"{chord}" needs exactly one key besides its modifiers, as in "ctrl+enter".', chord=text))
    return (*(name for name in MODIFIERS if name in names), others[0])

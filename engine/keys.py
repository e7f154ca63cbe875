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
SHIFTED = dict(zip('~!@#$%^&*()_+{}|:"<>?', "`1234567890-=[]\\;',./", strict=True))
"""Each character's key on a US keyboard."""
_SHIFTED_NAMES = """
    asciitilde exclam at numbersign dollar percent asciicircum ampersand asterisk parenleft parenright underscore plus
    braceleft braceright bar colon quotedbl less greater question
"""
_CHARACTERS = dict(zip(_SHIFTED_NAMES.split(), SHIFTED, strict=True))
_CHARACTERS |= {"kpadd": "+", "kpmultiply": "*", "kpsubtract": "-", "kpdivide": "/", "kpdecimal": "."}
_CHARACTERS |= {f"{prefix}{digit}": digit for prefix in ("kp_", "numpad") for digit in string.digits}
_MENU_NAMES = ("menu", "contextmenu", "apps")
_ALIASES = {
    "ctrl": "control controll controlr ctrll ctrlr",
    "shift": "shiftl shiftr",
    "alt": "option altl altr",
    "cmd": "command win windows super meta superl superr metal metar",
    "enter": "return kpenter",
    "space": "spacebar",
    "insert": "ins",
    "esc": "escape",
    "delete": "del",
    "page_up": "pgup prior",
    "page_down": "pgdn next",
    "-": "minus",
    "=": "equal",
    ",": "comma",
    ".": "period",
    "/": "slash",
    "\\": "backslash",
    ";": "semicolon",
    "'": "apostrophe",
    "`": "grave",
    "[": "bracketleft",
    "]": "bracketright",
} | {arrow: f"arrow{arrow} {arrow}arrow" for arrow in ("up", "down", "left", "right")}
_NAMES = {name.replace("_", ""): name for name in MODIFIERS + KEYS}
_NAMES |= {alias: name for name, aliases in _ALIASES.items() for alias in aliases.split()}


def parse_keys(text: str, *, on_desktop: bool = False) -> tuple[str, ...]:
    """The names between the + signs, as they come. `on_desktop` there is a menu key, and ? is shift and /."""
    names: list[str] = []
    for part in re.split(r"(?<=[^+\s])\s*\+", unicodedata.normalize("NFKC", text)):
        name = _folded(part)
        name = _CHARACTERS.get(name, name) if on_desktop else name
        if on_desktop and name in (*SHIFTED, *_MENU_NAMES):
            names += ("shift", SHIFTED[name]) if name in SHIFTED else ("menu",)
            continue
        if name not in _NAMES:
            nearest = difflib.get_close_matches(name[:40], MODIFIERS + KEYS, n=1, cutoff=0)[0]
            raise BadInput(
                say('"{name}" is not a key name. Did you mean "{nearest}"?', name=part.strip()[:40], nearest=nearest)
            )
        names.append(_NAMES[name])
    return tuple(names)


def character_of(key: str) -> str | None:
    """What a key's name stands for, if that is a character that no key gives by itself: H, ?, plus or 你."""
    character = key if len(key) == 1 else _CHARACTERS.get(_folded(key), "")
    return character if character and character.isprintable() and character not in KEYS else None


def _folded(name: str) -> str:
    return re.sub(r"(?<=[a-z])[ _-](?=[a-z])", "", name.strip().lower())


def parse_chord(text: str, *, on_desktop: bool = False) -> tuple[str, ...]:
    """The keys in the order to press them: any modifiers, then one other key."""
    names = parse_keys(text, on_desktop=on_desktop)
    others = [name for name in names if name not in MODIFIERS]
    if len(others) != 1:
        raise BadInput(say('"{chord}" needs exactly one key besides its modifiers, as in "ctrl+enter".', chord=text))
    return (*(name for name in MODIFIERS if name in names), others[0])

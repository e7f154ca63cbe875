"""What is pasted for a prompt, and whether what a box gives back is that prompt."""

import re
import unicodedata
from typing import Literal

Contents = Literal["empty", "same", "joined", "other"]
"""`joined` is the prompt without its line breaks, which some boxes drop."""

_OPENS_PICKER = re.compile(r"([@#$][^\s]*|(?<!\S)[/:][^\s]*)\Z")
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")
_WORDY_MARKUP = re.compile(r"^\s*(\d+[.)] |```\w+$|[-*] \[[xX]\])|(?<=\])\([^)\s]*\)", re.MULTILINE)
"""The parts of Markdown that have letters or digits in them, and that formatting hides."""


def opens_picker(text: str) -> bool:
    """A last word such as @name or /command opens a list, which then takes the Enter. A space closes it."""
    return bool(_OPENS_PICKER.search(text[-300:]))


def has_control_characters(text: str) -> bool:
    return bool(_CONTROL.search(text))


def for_terminal(text: str) -> str:
    """With each control character as its picture, such as ␛, so that none can end a paste or act as a key."""
    text = re.sub(r"\r\n?", "\n", text)
    return _CONTROL.sub(lambda found: chr(0x2400 + ord(found[0])) if found[0] < " " else "\ufffd", text)


def contents(copied: str, prompt: str) -> Contents:
    """A rich editor turns Markdown into formatting, so it may give back the prompt without its markup."""
    found, wanted = _visible(copied), _visible(prompt)
    if not found or found == wanted:
        joined = "\n" in prompt.strip() and not re.search(r"[\r\n]", copied.strip())
        return "empty" if not found else "joined" if joined else "same"
    words, wanted_words = (re.sub(r"[\W_]", "", _visible(without_wordy_markup(each))) for each in (copied, prompt))
    rest = iter(wanted)
    return "same" if words and words == wanted_words and all(each in rest for each in found) else "other"


def without_wordy_markup(text: str) -> str:
    return _WORDY_MARKUP.sub("", text)


def _visible(text: str) -> str:
    return re.sub(r"[\s\u200b-\u200f\u2060\ufeff]", "", unicodedata.normalize("NFKC", text))

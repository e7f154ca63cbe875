"""What is pasted for a prompt, and whether what a box gives back is that prompt."""

import re
import unicodedata
from typing import Literal

Contents = Literal["empty", "same", "joined", "other"]
"""`joined` is the prompt without its line breaks, which some boxes drop."""

_OPENS_PICKER = re.compile(r"([@#$][^\s]*|(?<!\S)[/:][^\s]*)\Z")
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")
_LEAST_SHARE = 0.7
_END_LETTERS = 12


def opens_picker(text: str) -> bool:
    """A last word such as @name or /command opens a list, which then takes the Enter. A space closes it."""
    return bool(_OPENS_PICKER.search(text[-300:]))


def has_control_characters(text: str) -> bool:
    return bool(_CONTROL.search(text))


def contents(copied: str, prompt: str) -> Contents:
    """A rich editor turns Markdown into formatting, so it may give back less than the prompt, but never more."""
    found, wanted = _visible(copied), _visible(prompt)
    if not found or found == wanted:
        joined = "\n" in prompt.strip() and not re.search(r"[\r\n]", copied.strip())
        return "empty" if not found else "joined" if joined else "same"
    found, wanted = (re.sub(r"[\W_]", "", each) for each in (found, wanted))
    rest = iter(wanted)
    within = len(found) >= max(_LEAST_SHARE * len(wanted), 1) and all(letter in rest for letter in found)
    ends = (re.sub(r"\d", "", each)[-_END_LETTERS:] for each in (found, wanted))  # Or a length limit has cut it.
    return "same" if within and len(set(ends)) == 1 else "other"


def _visible(text: str) -> str:
    return re.sub(r"[\s\u200b-\u200f\u2060\ufeff]", "", unicodedata.normalize("NFKC", text))

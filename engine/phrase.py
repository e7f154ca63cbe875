"""Sentences for people, kept as template and values so that each UI can show them in its own language."""

import re
from collections.abc import Mapping

from msgspec import Struct

Value = str | int | float
_SLOT = re.compile(r"\{(\w+)\}")
_OWN_WORDS = ("time", "seconds", "numbers", "place", "at", "rule", "program")
"""The slots that holdcue fills with words of its own."""


class Phrase(Struct, frozen=True, omit_defaults=True):
    template: str
    values: dict[str, Value] = {}
    where: str = ""
    """The file that the sentence is about."""

    def render(self, translations: Mapping[str, str] | None = None) -> str:
        template = (translations or {}).get(self.template, self.template)
        # Not str.format: templates arrive over the bus, and format() can reach attributes.
        text = _SLOT.sub(lambda slot: str(self.values.get(slot[1], slot[0])), template)
        return f"{self.where}: {text}" if self.where else text

    def __str__(self) -> str:
        return self.render()

    def without_text(self) -> "Phrase":
        """For what leaves this machine. A title or a text from the screen may quote a prompt."""
        kept = {key: value for key, value in self.values.items() if not isinstance(value, str) or key in _OWN_WORDS}
        return Phrase(self.template, dict.fromkeys(self.values, "…") | kept)


def say(template: str, /, **values: Value) -> Phrase:
    """Make a phrase. The template must be a literal, so that the test of translations finds it."""
    return Phrase(template, values)


class Problem(Exception):
    """Something that the user should hear about in one sentence, with no traceback."""

    def __init__(self, phrase: Phrase) -> None:
        super().__init__(str(phrase))
        self.phrase = phrase


class BadInput(Problem):
    """A problem with what we were given, found before anything was clicked."""

    def about(self, where: object) -> "BadInput":
        """The same problem, naming its file unless it already names one."""
        return BadInput(Phrase(self.phrase.template, self.phrase.values, self.phrase.where or str(where)))

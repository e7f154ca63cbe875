"""A screen rule: what a run does when a certain text turns up."""

from typing import Annotated

from msgspec import Meta, Struct

from engine.geometry import Rect
from engine.keys import parse_chord
from engine.locating.matching import MAX_TEXT_CHARS, letters
from engine.phrase import BadInput, say

MOST_RULES = 100

Words = Annotated[str, Meta(max_length=MAX_TEXT_CHARS)]


class ScreenRule(Struct, frozen=True, omit_defaults=True):
    when_text: Words = ""
    click_text: Words | None = None
    send_text: str | None = None
    wait_s: Annotated[float, Meta(gt=0, le=7 * 86_400)] | None = None
    """Alone, or before the action."""
    pause: bool = False
    region: Rect | None = None
    """None for the target window."""
    cooldown_s: Annotated[float, Meta(ge=0, le=86_400)] = 2.0
    max_fires: Annotated[int, Meta(ge=1, le=10_000)] = 20
    """For one message."""
    when_pattern: Words = ""
    """A regular expression, in place of `when_text`."""
    press: str | None = None
    resend: bool = False

    @property
    def when(self) -> str:
        return self.when_text or self.when_pattern

    @property
    def actions(self) -> int:
        """Not counting a wait."""
        given = sum(each is not None for each in (self.click_text, self.send_text, self.press))
        return given + self.pause + self.resend


def check_rules(rules: tuple[ScreenRule, ...]) -> None:
    for number, rule in enumerate(rules, 1):
        if bool(rule.when_text) == bool(rule.when_pattern):
            raise BadInput(say("Rule {number} needs exactly one of when_text and when_pattern.", number=number))
        if rule.actions > 1 or not (rule.actions or rule.wait_s):
            raise BadInput(
                say(
                    "Rule {number} needs one of click_text, send_text, press, resend and pause, or wait_s, or both.",
                    number=number,
                )
            )
        texts = [text for text in (rule.click_text, rule.send_text) if text is not None]
        if not (rule.when_pattern or letters(rule.when_text)) or not all(t.strip() and "\0" not in t for t in texts):
            raise BadInput(say("Rule {number} has a text with nothing in it to read or send.", number=number))
        if rule.region and not rule.region.area:
            raise BadInput(say("The region of rule {number} is empty.", number=number))
        if rule.press is not None:
            parse_chord(rule.press)
        if rule.when_pattern:
            _check_pattern(rule.when_pattern, number)


def _check_pattern(pattern: str, number: int) -> None:
    from engine import patterns  # Its library would slow every start.

    if fault := patterns.fault_in(pattern):
        raise BadInput(say("The when_pattern of rule {number} is wrong: {fault}.", number=number, fault=fault))
    if patterns.is_in(pattern, ""):
        raise BadInput(say("The when_pattern of rule {number} matches any text at all.", number=number))

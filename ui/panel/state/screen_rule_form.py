"""A screen rule as it is being typed."""

import re
from dataclasses import dataclass, field
from typing import Literal, Self

import msgspec

from engine.geometry import Rect
from engine.job.screen_rule import ScreenRule, check_rules
from engine.locating.matching import MAX_TEXT_CHARS
from engine.phrase import BadInput, say
from ui.i18n import Translator

When = Literal["when_text", "when_pattern"]
Then = Literal["click_text", "send_text", "press", "resend", "pause", "wait"]

TEXT_ACTIONS: tuple[Then, ...] = ("click_text", "send_text", "press")
_NUMBERS = ("wait_s", "cooldown_s", "max_fires")


@dataclass
class ScreenRuleForm:
    place: int
    """Among the job's rules. One past the last for a new rule."""
    when: When = "when_text"
    then: Then = "click_text"
    texts: dict[str, str] = field(default_factory=dict)
    """By the rule's keys, except that `when` serves both of its kinds."""

    @classmethod
    def of(cls, rule: ScreenRule, place: int) -> Self:
        actions: tuple[Then, ...] = (*TEXT_ACTIONS, "resend", "pause")
        then: Then = next((action for action in actions if getattr(rule, action)), "wait")
        texts = {"when": rule.when} | {key: getattr(rule, key) or "" for key in TEXT_ACTIONS}
        texts |= {key: f"{value:.12g}" for key in _NUMBERS if (value := getattr(rule, key)) is not None}
        if region := rule.region:
            texts["region"] = f"{region.x}, {region.y}, {region.width}, {region.height}"
        return cls(place, "when_pattern" if rule.when_pattern else "when_text", then, texts)

    def applied_to(self, rules: tuple[ScreenRule, ...], words: Translator) -> tuple[ScreenRule, ...]:
        """Raises BadInput."""
        changed = (*rules[: self.place], self._rule(words), *rules[self.place + 1 :])
        check_rules(changed)
        return changed

    def _rule(self, words: Translator) -> ScreenRule:
        texts = {key: text for key, text in self.texts.items() if text.strip()}
        if "when" not in texts:
            raise BadInput(say("Type the text that the rule waits for."))
        if self.then in TEXT_ACTIONS and self.then not in texts:
            raise BadInput(say("Type what the rule is to click, send or press."))
        if self.then == "wait" and "wait_s" not in texts:
            raise BadInput(say("Type how many seconds the rule is to wait."))
        keys: dict[str, object] = {self.when: texts["when"], "region": _region(texts.get("region", ""))}
        if self.then != "wait":
            keys[self.then] = texts[self.then] if self.then in TEXT_ACTIONS else True
        for key, label in number_labels(words).items():
            if key in texts:
                try:
                    keys[key] = getattr(msgspec.convert({key: texts[key].strip()}, ScreenRule, strict=False), key)
                except msgspec.ValidationError:
                    raise BadInput(say("{name}: {text} is out of range.", name=label, text=texts[key])) from None
        try:
            return msgspec.convert(msgspec.to_builtins(keys), ScreenRule)
        except msgspec.ValidationError:
            raise BadInput(say("A text to look for may have {limit} characters.", limit=MAX_TEXT_CHARS)) from None


def number_labels(words: Translator) -> dict[str, str]:
    return dict(
        zip(_NUMBERS, (words("Wait first (s)"), words("Rest between (s)"), words("Most per message")), strict=True)
    )


def described(rule: ScreenRule, words: Translator) -> tuple[str, str]:
    """What it waits for, and what it then does, with every key that is not at its default."""
    usual, parts = ScreenRule(), []
    if rule.wait_s:
        parts.append(words("Wait {length}", length=words.length(rule.wait_s)))
    if rule.click_text:
        parts.append(words('Click "{text}"', text=rule.click_text))
    if rule.send_text:
        parts.append(words('Send "{text}"', text=rule.send_text[:60]))
    if rule.press:
        parts.append(words("Press {keys}", keys=rule.press))
    if rule.resend or rule.pause:
        parts.append(words("Send again") if rule.resend else words("Pause"))
    if rule.cooldown_s != usual.cooldown_s:
        parts.append(words("Rest {seconds} s", seconds=f"{rule.cooldown_s:g}"))
    if rule.max_fires != usual.max_fires:
        parts.append(words("At most {count}", count=rule.max_fires))
    if rule.region:
        parts.append(words("In {area}", area=str(rule.region)))
    return f"/{rule.when_pattern}/" if rule.when_pattern else f'"{rule.when_text}"', " · ".join(parts)


def _region(text: str) -> Rect | None:
    if not text:
        return None
    try:
        x, y, width, height = map(int, re.split(r"[\s,，]+", text.strip()))
        return msgspec.convert({"x": x, "y": y, "width": width, "height": height}, Rect)
    except ValueError:
        raise BadInput(say("A region is four whole numbers: x, y, width and height.")) from None

"""Template A as a value, and what a request or a response must have."""

import re
from dataclasses import dataclass, replace

from engine.loop import labels

_DONE = re.compile(r"\W*(done\b|completed?\b|已完成|完成)", re.IGNORECASE)
_NOT_QUITE = re.compile(
    r"\b(continue|not|but|only|part\w*|step|cycle|remain\w*)\b|部分|继续|未|但|本周期|本轮", re.IGNORECASE
)
_NO_GOAL = re.compile(r"\W*(none|n/?a|nothing|无|没有)?\W*", re.IGNORECASE)
_PLACEHOLDER = re.compile(r"⟦[^⟦⟧]*⟧|^\W*(?:[0-9]+|[a-z])[.)]|^\s*```\w*", re.MULTILINE)


@dataclass(frozen=True)
class Field:
    name: str
    """The English name of a known field. Of another, its label. Text before the first field has none."""
    label: str
    value: str


@dataclass(frozen=True)
class Template:
    cycle: int | None = None
    """As its title or its context's heading has it."""
    context: tuple[Field, ...] = ()
    questions: tuple[Field, ...] = ()
    answers: int | None = None
    """The cycle in the response's heading."""
    response: tuple[Field, ...] = ()
    others: tuple[Field, ...] = ()
    """Sections that we do not know, by their headings."""

    def __getitem__(self, name: str) -> str:
        """Empty if it is absent, or only a placeholder."""
        value = next((each.value for each in (*self.context, *self.response) if each.name == name), "")
        return "" if is_blank(value) else value

    @property
    def number(self) -> int | None:
        given = re.match(r"\D{0,12}(\d{1,9})", self["CYCLE_NUMBER"])
        return int(given[1]) if given else self.cycle

    @property
    def done(self) -> bool:
        asked = (each.value for each in self.questions if labels.context_name(each.label) == "STATUS")
        said = (self["STATUS"] or next(asked, "")).partition("\n")[0]
        return bool(_DONE.match(said)) and not _NOT_QUITE.search(said)

    def with_fields(self, values: dict[str, str]) -> "Template":
        """The known fields of the context keep their order, and the others follow."""
        fields = [replace(each, value=values.get(each.name, each.value)) for each in self.context]
        new = [name for name in values if all(each.name != name for each in fields)]
        fields += (Field(name, f"{labels.CONTEXT[name][0]} {name}", values[name]) for name in new)
        order = ["", *labels.CONTEXT]
        fields.sort(key=lambda each: order.index(each.name) if each.name in order else len(order))
        return replace(self, context=tuple(fields))

    def as_request(self, cycle: int) -> "Template":
        return replace(self.with_fields({"CYCLE_NUMBER": str(cycle)}), cycle=cycle, answers=None, response=())


def is_blank(value: str) -> bool:
    return not re.search(r"\w", _PLACEHOLDER.sub("", value) if "⟦" in value or "```" in value else value)


def is_nothing(value: str) -> bool:
    """As "None" is."""
    return bool(_NO_GOAL.fullmatch(value))


def faults_of_request(template: Template) -> list[str]:
    if not template.context:
        return ["It is not Template A: it has no [LABEL] fields."]
    names = [each.name for each in template.context]
    faults = [f"{name} is given twice." for name in labels.CONTEXT if names.count(name) > 1]
    return faults + ["It has no NEXT GOAL."] * (is_nothing(template["NEXT GOAL"]) and not template.done)


def faults_of_response(template: Template, cycle: int | None) -> list[str]:
    if template.answers is None:
        return [f"It has no heading PLANNER RESPONSE FOR CYCLE {cycle or 'n'}."]
    faults = [f"It answers cycle {template.answers}, not {cycle}."] * (cycle not in (None, template.answers))
    return faults + [f"It has no {name}." for name in ("PLAN", "EXECUTOR FOLLOW-UP CHECKLIST") if not template[name]]

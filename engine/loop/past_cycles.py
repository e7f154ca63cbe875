"""A project's history, as what each cycle set out to do, what stood in its way and what came of it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from engine.loop.messages import Kind
from engine.loop.template import Template, is_nothing

_MOST_CHARS = 400
"""Of each part."""


@dataclass(frozen=True)
class PastCycle:
    number: int
    file: str
    """The name of its request."""
    goal: str
    blockers: str = ""
    fix: str = ""
    outcome: str = ""

    @property
    def passages(self) -> tuple[str, ...]:
        """Each gets a vector of its own, as the model reads only the start of a text."""
        parts = (self.goal, f"{self.blockers} {self.fix}".strip(), self.outcome)
        return tuple(filter(None, parts))


def past_cycles(files: Iterable[tuple[str, Kind, Template]]) -> list[PastCycle]:
    """From each file's name, kind and content, the oldest first. A cycle's outcome is in the request after it."""
    cycles: list[PastCycle] = []
    for name, kind, template in files:
        if kind == "response" and cycles:
            cycles[-1] = replace(cycles[-1], fix=_short(template["BLOCKER SOLUTIONS"]) or cycles[-1].fix)
        elif kind == "request":
            goal, number = _short(template["NEXT GOAL"]), template.number or 1
            if cycles and (cycles[-1].number, cycles[-1].goal) == (number, goal):  # It was written again.
                cycles.pop()
            elif cycles and not cycles[-1].outcome:
                cycles[-1] = replace(cycles[-1], outcome=_short(template["PREVIOUS OUTCOME"]))
            if goal and not template.done:
                cycles.append(PastCycle(number, name, goal, _short(template["CURRENT BLOCKERS"])))
    return cycles


def listed(cycles: Sequence[PastCycle]) -> str:
    def lines(cycle: PastCycle) -> Iterable[str]:
        yield f"- Cycle {cycle.number} ({cycle.file}): {cycle.goal}"
        parts = (("Blocker", cycle.blockers), ("Fix", cycle.fix), ("Outcome", cycle.outcome))
        yield from (f"  {label}: {text}" for label, text in parts if text)

    return "\n".join(line for cycle in cycles for line in lines(cycle))


def _short(value: str) -> str:
    return "" if is_nothing(value) else re.sub(r"\s+", " ", value[: 4 * _MOST_CHARS]).strip()[:_MOST_CHARS]

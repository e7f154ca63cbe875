"""All that a loop needs to go on after a kill."""

import hashlib

from msgspec import Struct

from engine.loop import markdown
from engine.loop.messages import Call, Cycle, Phase

VERSION = 1


class Checkpoint(Struct):
    goal: str
    request: str
    cycle: int
    first_cycle: int
    known: list[str]
    """Digests of the last requests. Any other is a person's, and starts afresh."""
    version: int = VERSION
    phase: Phase = "Planning"
    plan: str = ""
    calls: list[Call] = []
    """The latest of this cycle."""
    report: str = ""
    verified: bool | None = None
    verification: str = ""
    cause: str = ""
    """Of this cycle's last recovery."""
    corrections: list[str] = []
    recoveries: int = 0
    cost: float = 0.0
    seconds: float = 0.0
    marks: list[str] = []
    stands: list[str] = []
    stale: int = 0
    lately: list[Cycle] = []
    """These four are for `repeating`."""
    done: bool = False
    clean: bool = True
    """False while a loop has it, so that the next can tell a kill from a Stop."""
    id: str = ""
    turns: int = 0
    """These two name the turn under way."""
    refusal: str = ""
    """Why the last reply of the planner or the reflector was of no use."""
    base: str = ""
    tree: str = ""
    """The project as git trees, before this cycle's work and after it."""
    recalled: bool = False
    unwritten: bool = False
    """The request's file is written once past cycles have been recalled for it."""


def digest(request: str) -> str:
    return hashlib.sha256(request.strip().encode(errors="replace")).hexdigest()[:16]


def begin(request: str, id: str = "") -> Checkpoint:
    template = markdown.parse(request)
    cycle, goal = max(template.number or 1, 1), template["OVERALL GOAL"] or template["NEXT GOAL"]
    text = markdown.render(template.as_request(cycle))
    return Checkpoint(goal, text, cycle, cycle, [digest(request)], done=template.done, id=id)

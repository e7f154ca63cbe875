"""One call of a tool: JSON in, JSON out, whatever goes wrong."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from engine.failures import Code, Failure
from engine.geometry import Rect
from engine.phrase import Problem, say
from engine.toolkit import planning
from engine.toolkit.requests import Aimed, OperateRequest, ScreenshotRequest, WaitRequest, parse
from tools.toolkit.desk import Desk
from tools.toolkit.recording import announce, conclude
from tools.toolkit.space import Space

TOOLS = ("screenshot", "operate", "wait", "contract_controls", "contract_act")
ACTING = ("operate", "contract_act")

Answer = dict[str, Any]
Work = Callable[[Desk], dict[str, object]]


@dataclass
class Session:
    """What one agent's calls share."""

    one_shot: bool = False
    image: Space | None = None
    """That of the last screenshot."""

    def call(self, desk: Desk, tool: object, document: object) -> Answer:
        try:
            if tool in ("contract_controls", "contract_act"):
                return _by_contract(desk, tool, document)
            summary, work = self._prepare(tool, document)
        except Failure as failure:
            return refusal(failure)
        answer = recorded(desk, str(tool), summary, work, acts=tool == "operate")
        if picture := picture_in(answer):
            self.image = Space(Rect(**picture["bounds"]))
        return answer

    def _prepare(self, tool: object, document: object) -> tuple[str, Work]:
        """Each tool is imported only when it is used, since a click has no need of numpy."""
        if tool == "operate":
            from tools.toolkit.operate import operate

            planning.check(operation := parse(document, OperateRequest), one_shot=self.one_shot)
            space = self._space(operation.space)
            return _summary(operation), lambda desk: operate(desk, operation, space)
        if tool == "screenshot":
            from tools.toolkit import screenshot

            screenshot.check(shot := parse(document, ScreenshotRequest))
            space = self._space(shot.space)
            return f"screenshot {shot.region or ''}", lambda desk: screenshot.screenshot(desk, shot, space)
        if tool == "wait":
            from tools.toolkit import wait

            wait.check(waiting := parse(document, WaitRequest))
            space = self._space(waiting.space)
            what = (
                f"{waiting.ms} ms" if waiting.mode == "sleep" else f'"{waiting.text}"' if waiting.text else waiting.mode
            )
            return f"wait {what}", lambda desk: wait.wait(desk, waiting, space)
        choices = ", ".join(TOOLS)
        reason = say(
            '{key} cannot be "{value}". Choose from: {choices}.', key="tool", value=str(tool)[:80], choices=choices
        )
        raise Failure(Code.INVALID_REQUEST, reason)

    def _space(self, name: str) -> Space:
        if name == "image" and self.image is None:
            raise Failure(Code.INVALID_REQUEST, say("There is no image yet. Take a screenshot in this session first."))
        return self.image if name == "image" and self.image else Space()


def _by_contract(desk: Desk, tool: object, document: object) -> Answer:
    from tools.contracts import agents

    return agents.act(desk, document) if tool == "contract_act" else agents.controls(document)


def recorded(desk: Desk, tool: str, summary: str, work: Work, *, acts: bool) -> Answer:
    """Do the work, with its start and its end in the log and the trace."""
    try:
        desk.refresh()
    except Problem as problem:
        return refusal(problem)
    id = announce(desk, tool, summary, acts=acts)
    try:
        answer: Answer = {"ok": True, **work(desk)}
    except Problem as problem:
        answer = refusal(problem)
    conclude(desk, id, answer, answer["error"]["message"] if "error" in answer else "")
    return answer


def refusal(problem: Problem) -> Answer:
    code, details = (problem.code, problem.details) if isinstance(problem, Failure) else (Code.UNAVAILABLE, {})
    return {"ok": False, "error": {"code": code.value, "message": str(problem), **details}}


def picture_in(answer: Answer) -> Answer | None:
    """The part of an answer that describes a screenshot."""
    return answer if "path" in answer else answer.get("screenshot")


def _summary(request: OperateRequest) -> str:
    """Without the text of a paste, which may be a password."""
    places = " → ".join(map(_place, filter(None, (request.target, request.to))))
    return " ".join(filter(None, (request.action, "+".join(planning.keys_of(request)), places)))


def _place(aimed: Aimed) -> str:
    return f'"{aimed.text}"' if aimed.text and aimed.type != "point" else str(aimed.point or "")

"""One call of a tool: JSON in, JSON out, whatever goes wrong."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from engine.errors import Code, Failure
from engine.geometry import Rect
from engine.phrase import Problem, say
from engine.toolkit import stroke_plan
from engine.toolkit.requests import Aimed, OperateRequest, ScreenshotRequest, WaitRequest, parse
from tools.toolkit.call_log import announce, conclude
from tools.toolkit.client import ToolClient
from tools.toolkit.coordinates import Coordinates

TOOLS = ("screenshot", "operate", "wait", "contract_controls", "contract_act")
ACTING = ("operate", "contract_act")

Answer = dict[str, Any]
Work = Callable[[ToolClient], dict[str, object]]


@dataclass
class Session:
    """What one agent's calls share."""

    one_shot: bool = False
    image: Coordinates | None = None
    """That of the last screenshot."""

    def call(self, client: ToolClient, tool: object, document: object) -> Answer:
        try:
            if tool in ("contract_controls", "contract_act"):
                return _by_contract(client, tool, document)
            summary, work = self._prepare(tool, document)
        except Failure as failure:
            return refusal(failure)
        answer = recorded(client, str(tool), summary, work, acts=tool == "operate")
        if picture := picture_in(answer):
            self.image = Coordinates(Rect(**picture["bounds"]))
        return answer

    def _prepare(self, tool: object, document: object) -> tuple[str, Work]:
        """Each tool is imported only when it is used, since a click has no need of numpy."""
        if tool == "operate":
            from tools.toolkit.operate import operate

            stroke_plan.check(operation := parse(document, OperateRequest), one_shot=self.one_shot)
            space = self._space(operation.space)
            return _summary(operation), lambda client: operate(client, operation, space)
        if tool == "screenshot":
            from tools.toolkit import screenshot

            screenshot.check(shot := parse(document, ScreenshotRequest))
            space = self._space(shot.space)
            return f"screenshot {shot.region or ''}", lambda client: screenshot.screenshot(client, shot, space)
        if tool == "wait":
            from tools.toolkit import wait

            wait.check(waiting := parse(document, WaitRequest))
            space = self._space(waiting.space)
            what = (
                f"{waiting.ms} ms" if waiting.mode == "sleep" else f'"{waiting.text}"' if waiting.text else waiting.mode
            )
            return f"wait {what}", lambda client: wait.wait(client, waiting, space)
        choices = ", ".join(TOOLS)
        reason = say(
            '{key} cannot be "{value}". Choose from: {choices}.', key="tool", value=str(tool)[:80], choices=choices
        )
        raise Failure(Code.INVALID_REQUEST, reason)

    def _space(self, name: str) -> Coordinates:
        if name == "image" and self.image is None:
            raise Failure(Code.INVALID_REQUEST, say("There is no image yet. Take a screenshot in this session first."))
        return self.image if name == "image" and self.image else Coordinates()


def _by_contract(client: ToolClient, tool: object, document: object) -> Answer:
    from tools.contracts import agent_tools

    return agent_tools.act(client, document) if tool == "contract_act" else agent_tools.controls(document)


def recorded(client: ToolClient, tool: str, summary: str, work: Work, *, acts: bool) -> Answer:
    """Do the work, with its start and its end in the log and the trace."""
    try:
        client.refresh()
    except Problem as problem:
        return refusal(problem)
    id = announce(client, tool, summary, acts=acts)
    try:
        answer: Answer = {"ok": True, **work(client)}
    except Problem as problem:
        answer = refusal(problem)
    conclude(client, id, answer, answer["error"]["message"] if "error" in answer else "")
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
    return " ".join(filter(None, (request.action, "+".join(stroke_plan.keys_of(request)), places)))


def _place(aimed: Aimed) -> str:
    return f'"{aimed.text}"' if aimed.text and aimed.type != "point" else str(aimed.point or "")

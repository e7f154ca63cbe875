"""One call of a tool: JSON in, JSON out, whatever goes wrong."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from engine.errors import Code, Failure
from engine.geometry import Rect
from engine.phrase import Problem, say
from engine.toolkit import stroke_plan
from engine.toolkit.parsing import parse
from engine.toolkit.requests import (
    Aimed,
    BatchRequest,
    OperateRequest,
    ReadRequest,
    ScreenshotRequest,
    WaitRequest,
    WindowsRequest,
)
from engine.toolkit.unused_fields import UnusedFields
from tools.toolkit.call_log import announce, conclude
from tools.toolkit.client import ToolClient
from tools.toolkit.coordinates import Coordinates

IN_A_BATCH = ("screenshot", "operate", "wait", "read", "windows")
_FOR_QUEUES = ("queue_add", "queue_status", "queue_replies")
TOOLS = (*IN_A_BATCH, "batch", "contract_controls", "contract_act", *_FOR_QUEUES)
ACTING = ("operate", "batch", "contract_act")

Answer = dict[str, Any]
Work = Callable[[ToolClient], dict[str, object]]


@dataclass
class Session:
    """What one agent's calls share."""

    one_shot: bool = False
    image: Coordinates | None = None
    """That of the last screenshot."""

    def call(self, client: ToolClient, tool: object, document: object) -> Answer:
        unused = UnusedFields()
        try:
            if tool in ("contract_controls", "contract_act"):
                return _by_contract(client, tool, document)
            if tool in _FOR_QUEUES:
                from tools.servers import queue_tools

                return {"ok": True, **queue_tools.call(str(tool), document)}
            if tool == "batch":
                return self._batch(client, parse(document, BatchRequest))
            summary, work = self._prepare(tool, document, unused)
        except Failure as failure:
            return refusal(failure)
        answer = recorded(client, str(tool), summary, work, acts=tool == "operate") | {"ignored": unused.ignored}
        if picture := picture_in(answer):
            self.image = Coordinates(Rect(**picture["bounds"]))
        return answer

    def _batch(self, client: ToolClient, request: BatchRequest) -> Answer:
        """Every step is checked before the first is done. Its coordinates of an image are those that the caller saw."""
        steps = [({key: each for key, each in step.items() if key != "tool"}, _tool_of(step)) for step in request.steps]
        for number, (document, tool) in enumerate(steps, 1):
            try:
                self._prepare(tool, document, UnusedFields())
            except Failure as failure:
                return refusal(failure) | {"failed_step": number, "results": []}
        results: list[Answer] = []
        image = self.image
        for number, (document, tool) in enumerate(steps, 1):
            latest, self.image = self.image, image
            results.append(answer := self.call(client, tool, document))
            self.image = self.image if picture_in(answer) else latest
            if not answer["ok"]:
                client.let_go()  # The step that would have done so is not reached.
                return {"ok": False, "error": answer["error"], "failed_step": number, "results": results}
        return {"ok": True, "results": results}

    def _prepare(self, tool: object, document: object, unused: UnusedFields) -> tuple[str, Work]:
        """Each tool is imported only when it is used, since a click has no need of numpy."""
        if tool == "operate":
            from tools.toolkit.operate import operate

            stroke_plan.check(operation := unused.of_operate(parse(document, OperateRequest)), one_shot=self.one_shot)
            space = self._space(operation.space)
            return _summary(operation), lambda client: operate(client, operation, space)
        if tool == "screenshot":
            from tools.toolkit import screenshot

            screenshot.check(shot := unused.of_screenshot(parse(document, ScreenshotRequest)))
            space = self._space(shot.space)
            return f"screenshot {shot.region or ''}", lambda client: screenshot.screenshot(client, shot, space)
        if tool == "wait":
            from tools.toolkit import wait

            wait.check(waiting := unused.of_wait(parse(document, WaitRequest)))
            space = self._space(waiting.space)
            what = (
                f"{waiting.ms} ms" if waiting.mode == "sleep" else f'"{waiting.text}"' if waiting.text else waiting.mode
            )
            return f"wait {what}", lambda client: wait.wait(client, waiting, space)
        if tool == "read":
            from tools.toolkit.read import read

            space = self._space((reading := parse(document, ReadRequest)).space)
            return f"read {reading.window or reading.region or ''}", lambda client: read(client, reading, space)
        if tool == "windows":
            from tools.toolkit.windows import list_windows

            listing = parse(document, WindowsRequest)
            return "windows", lambda client: list_windows(client, listing)
        choices = ", ".join(IN_A_BATCH if tool in TOOLS else TOOLS)
        reason = say(
            '{key} cannot be "{value}". Choose from: {choices}.', key="tool", value=str(tool)[:80], choices=choices
        )
        raise Failure(Code.INVALID_REQUEST, reason)

    def _space(self, name: str) -> Coordinates:
        if name == "image" and self.image is None:
            raise Failure(Code.INVALID_REQUEST, say("There is no image yet. Take a screenshot in this session first."))
        return self.image if name == "image" and self.image else Coordinates()


def _tool_of(step: dict[str, Any]) -> object:
    return step.get("tool", "operate" if "action" in step else None)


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
    """The part of an answer that describes a screenshot. Of a batch, the last."""
    if "results" in answer:
        return next(filter(None, map(picture_in, reversed(answer["results"]))), None)
    return answer if "path" in answer else answer.get("screenshot")


def _summary(request: OperateRequest) -> str:
    """Without the text of a paste, which may be a password."""
    keys = stroke_plan.keys_of(request) or request.keyboard.keys
    places = " → ".join(map(_place, filter(None, (request.target, request.to))))
    return " ".join(filter(None, (request.action, keys if isinstance(keys, str) else "+".join(keys), places)))


def _place(aimed: Aimed) -> str:
    return f'"{aimed.text}"' if aimed.text else str(aimed.point or aimed.ref or aimed.image or "")

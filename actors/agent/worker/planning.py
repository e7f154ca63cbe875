"""The planner's and the reflector's turns. They may look at the repository, and can change nothing."""

import asyncio
import json
from collections.abc import Callable, Sequence
from typing import Any

from openhands.sdk import Action, Message, TextContent, ToolDefinition
from openhands.sdk.llm.exceptions import LLMBadRequestError, LLMContextWindowExceedError
from pydantic import Field

from actors.agent.worker.models import Models, text_of
from actors.agent.worker.repository import Repository

_MOST_LOOKS = 10
_MOST_SHORTENINGS = 4
_LEAST_ROOM_TOKENS = 4096
_ENOUGH = "\n[That was your last look. Reply with the form now.]"


class LookAction(Action):  # type: ignore[misc]
    path: str = Field(default=".", description="A file or a folder, relative to the repository.")
    pattern: str = Field(default="", description="A regular expression to search for. Leave it out to read a file.")
    first_line: int = Field(default=1, description="Of the result, to read on in a long one.")


class LookTool(ToolDefinition):  # type: ignore[misc]
    @classmethod
    def create(cls, *_: Any, **__: Any) -> Sequence["LookTool"]:
        return [cls(description="Read a file of the repository, or search its files.", action_type=LookAction)]


class Planner:
    def __init__(self, models: Models, repository: Repository, emit: Callable[..., None]) -> None:
        self._models, self._repository, self._emit = models, repository, emit
        models.on_request(self._requested)
        self._llm: Any = None
        self._tools = LookTool.create()
        self._asking: int | None = None
        self._room: int | None = None
        """More tokens for a reply than the model has by default, since one was cut off."""

    async def ask(self, order: dict[str, Any]) -> None:
        self._llm, turn = self._llm or self._models.make("planner"), order["turn"]
        text = await asyncio.to_thread(self._repository.evidence, order, self._emit) + order["text"]
        self._asking, looks = turn, _MOST_LOOKS * (order["role"] == "planner")
        for left in range(_MOST_SHORTENINGS, -1, -1):
            try:
                answer = await self._converse(turn, order["system"], text, looks)
                break
            except LLMContextWindowExceedError:
                if not left:
                    raise
                text, looks = f"{text[: len(text) // 4]}\n[…]\n{text[-len(text) // 4 :]}", 0
        if cut := _is_cut(answer.raw_response):
            used = getattr(getattr(answer.raw_response, "usage", None), "completion_tokens", 0) or 0
            self._room = max(2 * used, _LEAST_ROOM_TOKENS)
        self._emit("replied", turn=turn, text=text_of(answer.message.content), cut=cut)

    async def _converse(self, turn: int, system: str, text: str, looks: int) -> Any:
        messages = [_message("system", system), _message("user", text)]
        tools = self._tools if looks else None
        while True:
            answer = await self._generate(turn, messages, tools)
            if not (answer.message.tool_calls and looks):
                return answer
            looks -= 1
            messages.append(answer.message)
            for call in answer.message.tool_calls:
                seen = await asyncio.to_thread(self._look, call.arguments) + _ENOUGH * (not looks)
                messages.append(_message("tool", seen, tool_call_id=call.id, name=call.name))

    async def _generate(self, turn: int, messages: list[Any], tools: Any) -> Any:
        llm, before = self._llm, self._llm.metrics.accumulated_cost
        try:
            room = {"max_output_tokens" if llm.uses_responses_api() else "max_completion_tokens": self._room}
            answer = await llm.agenerate(messages, tools=tools, **room if self._room else {})
        except LLMBadRequestError:  # The model may allow no more tokens, or know no tools.
            if self._room:
                self._room = None
            elif tools and len(messages) == 2:
                self._tools = tools = ()
            else:
                raise
            return await self._generate(turn, messages, tools or None)
        self._emit("spent", turn=turn, cost=llm.metrics.accumulated_cost - before)
        return answer

    def _look(self, arguments: str) -> str:
        try:
            given = json.loads(arguments)
            path, pattern = (str(given.get(key) or "") for key in ("path", "pattern"))
            return self._repository.look(path, pattern, int(given.get("first_line") or 1))
        except (ValueError, TypeError, AttributeError) as error:
            return f"The arguments are wrong: {error}"

    def _requested(self) -> None:
        if (turn := self._asking) is not None:
            self._asking = None
            self._emit("requested", turn=turn)


def _message(role: str, text: str, **fields: str) -> Any:
    return Message(role=role, content=[TextContent(text=text)], **fields)


def _is_cut(response: Any) -> bool:
    choices = getattr(response, "choices", None)
    return bool(choices[0].finish_reason == "length" if choices else getattr(response, "status", "") == "incomplete")

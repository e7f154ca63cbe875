"""The models, and the turns that need no tools: the planner's and the reflector's."""

import os
from collections.abc import Callable
from typing import Any

import litellm
from litellm.integrations.custom_logger import CustomLogger
from openhands.sdk import LLM, Message, TextContent

litellm.telemetry = False


class Models:
    def __init__(self, setup: dict[str, Any], emit: Callable[..., None]) -> None:
        self._setup, self._emit = setup, emit
        self._key = os.environ.pop("LLM_API_KEY", None) or None
        self._planner: Any = None
        self._asking: int | None = None
        # Only LiteLLM knows when a request really leaves.
        hook = CustomLogger()
        hook.log_pre_api_call = self._requested
        litellm.input_callback.append(hook)

    def make(self, role: str) -> Any:
        setup = self._setup
        model = (role == "planner" and setup["planner_model"]) or setup["model"]
        if unknown := setup["llm"].keys() - LLM.model_fields.keys():
            raise ValueError(f"OpenHands' LLM has no option {min(unknown)}")
        options = {"model": model, "base_url": setup["base_url"] or None, "api_key": self._key, "usage_id": role}
        if setup["mcp"]:  # A model that OpenHands does not know would be sent no screenshot.
            options["capability_overrides"] = {"supports_vision": True}
        return LLM(**options | setup["llm"])

    async def ask(self, order: dict[str, Any]) -> None:
        self._planner = llm = self._planner or self.make("planner")
        self._asking = turn = order["turn"]
        parts = (("system", order["system"]), ("user", order["text"]))
        before = llm.metrics.accumulated_cost
        answer = await llm.agenerate([Message(role=role, content=[TextContent(text=text)]) for role, text in parts])
        self._emit("spent", turn=turn, cost=llm.metrics.accumulated_cost - before)
        self._emit("replied", turn=turn, text=text_of(answer.message.content))

    def _requested(self, *_: object, **__: object) -> None:
        if (turn := self._asking) is not None:
            self._asking = None
            self._emit("requested", turn=turn)


def text_of(content: Any) -> str:
    return "\n".join(part.text for part in content if isinstance(part, TextContent))

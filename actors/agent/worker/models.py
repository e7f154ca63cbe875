"""The models, as OpenHands reaches them."""

import os
from collections.abc import Callable
from typing import Any

import litellm
from litellm.integrations.custom_logger import CustomLogger
from openhands.sdk import LLM, TextContent

litellm.telemetry = False

CALLS_LEFT: dict[str, int] = {}
"""After each of the executor's steps, by the id of its last call."""


class _CountingLLM(LLM):  # type: ignore[misc]
    """It adds the count to each step's result. In the events themselves, it would hide that they repeat."""

    async def agenerate(self, messages: list[Any], *arguments: Any, **options: Any) -> Any:
        return await super().agenerate([*map(_counted, messages)], *arguments, **options)


class Models:
    def __init__(self, setup: dict[str, Any]) -> None:
        self._setup = setup
        self._key = os.environ.pop("LLM_API_KEY", None) or None

    def on_request(self, requested: Callable[[], None]) -> None:
        """Only LiteLLM knows when a request really leaves."""
        hook = CustomLogger()
        hook.log_pre_api_call = lambda *_, **__: requested()
        litellm.input_callback.append(hook)

    def make(self, role: str, *, counts_calls: bool = False) -> Any:
        setup = self._setup
        model = (role == "planner" and setup["planner_model"]) or setup["model"]
        if unknown := setup["llm"].keys() - LLM.model_fields.keys():
            raise ValueError(f"OpenHands' LLM has no option {min(unknown)}")
        options = {"model": model, "base_url": setup["base_url"] or None, "api_key": self._key, "usage_id": role}
        options["num_retries"] = 1  # It counts tries. Its own waits are silent, and deaf to Retry-After.
        if setup["mcp"]:  # A model that OpenHands does not know would be sent no screenshot.
            options["capability_overrides"] = {"supports_vision": True}
        return (_CountingLLM if counts_calls else LLM)(**options | setup["llm"])


def _counted(message: Any) -> Any:
    if (left := CALLS_LEFT.get(message.tool_call_id)) is None:
        return message
    note = f"[Tool calls left: {left}.{' Finish now, with your report.' * (not left)}]"
    return message.model_copy(update={"content": [*message.content, TextContent(text=note)]})


def text_of(content: Any) -> str:
    return "\n".join(part.text for part in content if isinstance(part, TextContent))

"""The executor's turns: an OpenHands conversation that asks before each step.

OpenHands' own limit counts the model's steps, and its pause lets a pending call run. With every step waiting for our
word, calls are counted exactly, and each is in the checkpoint before it runs.
"""

import asyncio
import contextlib
import json
import uuid
from collections.abc import Callable
from typing import Any

from openhands.sdk import Agent, AgentContext, LocalConversation, LocalWorkspace, RemoteConversation, Tool
from openhands.sdk.context.condenser import LLMSummarizingCondenser
from openhands.sdk.conversation.state import ConversationState
from openhands.sdk.event import ActionEvent, AgentErrorEvent, CondensationRequest, MessageEvent, ObservationEvent
from openhands.sdk.event.conversation_error import ConversationErrorEvent
from openhands.sdk.io import InMemoryFileStore
from openhands.sdk.security.confirmation_policy import AlwaysConfirm
from openhands.tools.file_editor import FileEditorTool
from openhands.tools.terminal import TerminalAction, TerminalTool

from actors.agent.worker import failures
from actors.agent.worker.child_processes import end_own_child_processes
from actors.agent.worker.models import CALLS_LEFT, Models, text_of
from actors.agent.worker.repository import Repository

_POLL_S = 0.05
_SHELL_TRIES = 10
_STILL_RUNNING = "The command is still running. Wait for it with a longer timeout, or end it."
_PAUSED = "A person paused the work, and this may not have run."
_NOT_RUN = "This was not run, as the plan's tool calls were used up."


class Executor:
    def __init__(
        self, setup: dict[str, Any], models: Models, server: Any, repository: Repository, emit: Callable[..., None]
    ) -> None:
        self._allowed, self._calls_left = asyncio.Event(), 0
        self._setup, self._models, self._repository, self._emit = setup, models, repository, emit
        self._remote = server is not None
        self._workspace = server or LocalWorkspace(working_dir=setup["folder"])
        self._conversation: Any = None
        self._llm: Any = None
        self._memory: dict[str, Any] = {}
        """What a local conversation is opened again from, after its terminal was killed."""
        self._seen = self._turn = 0
        self._spent = 0.0
        self._last: dict[str, Any] = {}
        """The order whose text the conversation was last given."""
        self._was_interrupted = False

    def allow(self, order: dict[str, Any]) -> None:
        self._calls_left = order["calls_left"]
        self._allowed.set()

    async def execute(self, order: dict[str, Any]) -> None:
        turn = order["turn"]
        await asyncio.to_thread(self._repository.evidence, order, self._emit)
        if self._was_interrupted or order["name"] != self._last.get("name"):  # Or it is only tried again.
            resuming = order["conversation"] == self._last.get("conversation")
            await asyncio.to_thread(self._open, order, resuming=resuming)
        while True:
            status = await self._step(turn)
            events = list(self._conversation.state.events)
            fresh, self._seen = events[self._seen :], len(events)
            self._report_cost(turn)
            if status == "stuck" and _is_waiting(fresh):
                await asyncio.to_thread(self._conversation.send_message, _STILL_RUNNING)
                continue
            if status != "waiting_for_confirmation":
                return self._conclude(turn, status, fresh)
            self._allowed.clear()
            refused = {each.tool_call_id: each.error for each in fresh if isinstance(each, AgentErrorEvent)}
            actions = [each for each in fresh if isinstance(each, ActionEvent) and each.tool_name != "finish"]
            self._emit("proposed", turn=turn, calls=[_call(each, refused.get(each.tool_call_id)) for each in actions])
            await self._allowed.wait()
            CALLS_LEFT.update({each.tool_call_id: self._calls_left for each in actions[-1:]})

    async def interrupt(self) -> None:
        self._was_interrupted = True
        if self._conversation and self._remote:
            with contextlib.suppress(Exception):  # The server may be what has failed.
                await asyncio.to_thread(self._conversation.interrupt)
        elif self._conversation and (token := self._conversation.cancel_token):
            token.cancel()  # The rest of the step's calls

    def _open(self, order: dict[str, Any], *, resuming: bool) -> None:
        if not resuming:
            CALLS_LEFT.clear()
            self._last, self._llm = {}, self._models.make("executor", counts_calls=not self._remote)
            self._memory, self._spent = {"conversation_id": uuid.uuid4(), "file_store": InMemoryFileStore()}, 0.0
        if not resuming or (self._was_interrupted and not self._remote):
            old, self._conversation = self._conversation, None
            end_own_child_processes()
            if old:
                old.close()
            self._conversation = self._new()
            self._conversation.set_confirmation_policy(AlwaysConfirm())
            if not self._remote:
                self._wait_for_shell()
        if resuming:  # Or running would approve them.
            self._conversation.reject_pending_actions(_PAUSED if self._was_interrupted else _NOT_RUN)
        self._conversation.send_message(order["follow_up"] if resuming else order["text"])
        self._last, self._was_interrupted = order, False
        if self._remote:
            self._conversation.state.events.reconcile()
        self._seen, self._turn = len(self._conversation.state.events), 0

    def _new(self) -> Any:
        setup = self._setup
        # Not tmux, whose server would outlive us with the agent's commands still running.
        terminal = {"terminal_type": "subprocess", "env": dict.fromkeys(setup["hidden"], "")}
        agent = Agent(
            llm=self._llm,
            condenser=LLMSummarizingCondenser(llm=self._models.make("condenser")),
            tools=[
                Tool(name=TerminalTool.name, params={} if self._remote else terminal),
                Tool(name=FileEditorTool.name),
            ],
            include_default_tools=["FinishTool"],
            mcp_config=setup["mcp"],
            agent_context=AgentContext(load_project_skills=True),
            system_prompt_kwargs={"cli_mode": True},
        )
        # Steps that fail before they can be proposed still end at OpenHands' own limit.
        options = {"callbacks": [self._observe], "visualizer": None, "max_iteration_per_run": setup["tool_calls"] + 2}
        if self._remote:
            return RemoteConversation(agent, self._workspace, delete_on_close=True, **options)
        return LocalConversation(agent, self._workspace, **self._memory, **options)

    def _wait_for_shell(self) -> None:
        """OpenHands gives it a second. The prompts of a slower start would pass for the end of the first command."""
        for number in range(_SHELL_TRIES):
            answer = self._conversation.execute_tool(TerminalTool.name, TerminalAction(command=f"echo re''ady{number}"))
            if answer.is_error or f"ready{number}" in text_of(answer.content):
                return

    async def _step(self, turn: int) -> str:
        """Run what was allowed, and on until the model has spoken again. Gives the conversation's status."""
        self._turn, conversation = turn, self._conversation
        if not self._remote:
            try:
                await conversation.arun()
            except Exception:
                self._report_cost(turn)
                raise
            if (task := asyncio.current_task()) and task.cancelling():  # OpenHands swallows it.
                raise asyncio.CancelledError
            return str(conversation.state.execution_status.value)
        await asyncio.to_thread(conversation.run, blocking=False)
        while not (status := await asyncio.to_thread(self._remote_status)):
            await asyncio.sleep(_POLL_S)
        return status

    def _remote_status(self) -> str | None:
        """None while it runs. The status alone may still be the one from before."""
        state = self._conversation.state
        state.refresh_from_server()
        if (status := str(state.execution_status.value)) in ("idle", "running"):
            return None
        state.events.reconcile()
        fresh = list(state.events)[self._seen :]
        if status == "waiting_for_confirmation":
            return status if ConversationState.get_unmatched_actions(fresh) else None
        spoke = any(each.source == "agent" or isinstance(each, ConversationErrorEvent) for each in fresh)
        return status if spoke or status == "stuck" else None

    def _observe(self, event: Any) -> None:
        if isinstance(event, ObservationEvent):
            code = getattr(event.observation, "exit_code", None)
            result = text_of(event.observation.content) + f"\n[exit {code}]" * (code is not None)
            self._emit("observed", turn=self._turn, id=event.tool_call_id, result=result)
        elif isinstance(event, AgentErrorEvent):
            self._emit("observed", turn=self._turn, id=event.tool_call_id, result=event.error)

    def _report_cost(self, turn: int) -> None:
        total = self._conversation.conversation_stats.get_combined_metrics().accumulated_cost
        total += self._llm.metrics.accumulated_cost  # OpenHands keeps no account of a subclass.
        if total > self._spent or not total:
            self._emit("spent", turn=turn, cost=total - self._spent)
        self._spent = total

    def _conclude(self, turn: int, status: str, events: list[Any]) -> None:
        errors = [each for each in events if isinstance(each, ConversationErrorEvent)]
        said = [each for each in events if each.source == "agent"]
        if status == "finished":
            self._emit("replied", turn=turn, text=next(filter(None, map(_last_word, reversed(events))), ""))
        elif errors and errors[-1].code != "MaxIterationsReached":
            failures.report(self._emit, turn, errors[-1].code, errors[-1].detail)
        elif said and isinstance(said[-1], MessageEvent) and not _last_word(said[-1]).strip():
            self._emit("faltered", turn=turn, cause="error", detail="The executor's model kept giving empty replies.")
        elif status == "stuck":
            self._emit("faltered", turn=turn, cause="stuck", detail="The executor kept repeating itself.")
        elif errors and any(isinstance(each, CondensationRequest) for each in events):
            detail = "The conversation is too long for the model, even when it is condensed."
            self._emit("faltered", turn=turn, cause="error", detail=detail)
        else:
            detail = f"{errors[-1].code}: {errors[-1].detail}" if errors else f"The conversation is {status}."
            self._emit("faltered", turn=turn, cause="limit" if errors else "error", detail=detail)


def _is_waiting(events: list[Any]) -> bool:
    """Asking a quiet build for its output, again and again, looks like being stuck."""
    seen = [each.observation for each in events if isinstance(each, ObservationEvent)]
    return bool(seen) and getattr(seen[-1], "exit_code", None) == -1


def _call(event: Any, refusal: str | None) -> dict[str, object]:
    given = event.action.model_dump(exclude_defaults=True, mode="json") if event.action else {}
    given.pop("kind", None)
    plain = " ".join(str(given[key]) for key in ("command", "path") if key in given)
    summary = plain or json.dumps(given.get("data", given), ensure_ascii=False)
    return {"id": event.tool_call_id, "tool": event.tool_name, "summary": summary, "result": refusal}


def _last_word(event: Any) -> str:
    if isinstance(event, MessageEvent) and event.source == "agent":
        return text_of(event.llm_message.content)
    finishing = isinstance(event, ActionEvent) and event.tool_name == "finish" and event.action
    return str(event.action.message) if finishing else ""

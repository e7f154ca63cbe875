"""The executor's turns: an OpenHands conversation that asks before each step.

OpenHands' own limit counts the model's steps, and its pause lets a pending call run. With every step waiting for our
word, calls are counted exactly, and each is in the checkpoint before it runs.
"""

import asyncio
import contextlib
import json
import os
import subprocess
import tempfile
import uuid
from collections.abc import Callable
from typing import Any

from openhands.sdk import Agent, AgentContext, LocalConversation, LocalWorkspace, RemoteConversation, Tool
from openhands.sdk.conversation.state import ConversationState
from openhands.sdk.event import ActionEvent, AgentErrorEvent, MessageEvent, ObservationEvent
from openhands.sdk.event.conversation_error import ConversationErrorEvent
from openhands.sdk.io import InMemoryFileStore
from openhands.sdk.security.confirmation_policy import AlwaysConfirm
from openhands.sdk.workspace import RemoteWorkspace
from openhands.tools.file_editor import FileEditorTool
from openhands.tools.terminal import TerminalAction, TerminalTool

from actors.agent.worker.child_processes import end_own_child_processes
from actors.agent.worker.models import Models, text_of

_POLL_S = 0.05
_SHELL_TRIES = 10
_STILL_RUNNING = "The command is still running. Wait for it with a longer timeout, or end it."


class Executor:
    def __init__(self, setup: dict[str, Any], models: Models, emit: Callable[..., None]) -> None:
        self.allowed = asyncio.Event()
        self._setup, self._models, self._emit = setup, models, emit
        key = os.environ.pop("OPENHANDS_SERVER_KEY", None)
        self._remote = bool(setup["server"])
        self._workspace = (
            RemoteWorkspace(host=setup["server"].rstrip("/"), api_key=key, working_dir=setup["folder"])
            if self._remote
            else LocalWorkspace(working_dir=setup["folder"])
        )
        self._conversation: Any = None
        self._memory: dict[str, Any] = {}
        """What a local conversation is opened again from, after its terminal was killed."""
        self._seen = self._turn = 0
        self._spent = 0.0

    async def execute(self, order: dict[str, Any]) -> None:
        turn, resuming = order["turn"], bool(order["follow_up"] and self._conversation)
        await asyncio.to_thread(self._open, order["follow_up"] if resuming else order["text"], resuming=resuming)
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
            self.allowed.clear()
            refused = {each.tool_call_id: each.error for each in fresh if isinstance(each, AgentErrorEvent)}
            actions = (each for each in fresh if isinstance(each, ActionEvent) and each.tool_name != "finish")
            self._emit("proposed", turn=turn, calls=[_call(each, refused.get(each.tool_call_id)) for each in actions])
            await self.allowed.wait()

    async def verify(self, order: dict[str, Any]) -> None:
        limit, folder = self._setup["verify_timeout_s"], self._setup["folder"]
        if self._remote:
            done = await asyncio.to_thread(self._workspace.execute_command, order["text"], folder, limit)
            code, output = None if done.timeout_occurred else done.exit_code, f"{done.stdout}{done.stderr}"
        else:
            code, output = await asyncio.to_thread(_run, order["text"], folder, limit, self._setup["hidden"])
        late = f"\nIt was ended after {limit:g} s." * (code is None)
        self._emit("verified", turn=order["turn"], code=-1 if code is None else code, output=output + late)

    async def interrupt(self) -> None:
        end_own_child_processes()
        if self._conversation and self._remote:
            with contextlib.suppress(Exception):  # The server may be what has failed.
                await asyncio.to_thread(self._conversation.interrupt)
        elif self._conversation and (token := self._conversation.cancel_token):
            token.cancel()  # The rest of the step's calls

    def _open(self, message: str, *, resuming: bool) -> None:
        if not resuming:
            self._memory, self._spent = {"conversation_id": uuid.uuid4(), "file_store": InMemoryFileStore()}, 0.0
        if not (resuming and self._remote):
            old, self._conversation = self._conversation, None
            end_own_child_processes()
            if old:
                old.close()
            self._conversation = self._new()
            self._conversation.set_confirmation_policy(AlwaysConfirm())
            if not self._remote:
                self._wait_for_shell()
        if resuming:  # Or running would approve them.
            self._conversation.reject_pending_actions("A person paused the work, and this may not have run.")
        self._conversation.send_message(message)
        if self._remote:
            self._conversation.state.events.reconcile()
        self._seen, self._turn = len(self._conversation.state.events), 0

    def _new(self) -> Any:
        setup = self._setup
        # Not tmux, whose server would outlive us with the agent's commands still running.
        terminal = {"terminal_type": "subprocess", "env": dict.fromkeys(setup["hidden"], "")}
        agent = Agent(
            llm=self._models.make("executor"),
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
        if total > self._spent or not total:
            self._emit("spent", turn=turn, cost=total - self._spent)
        self._spent = total

    def _conclude(self, turn: int, status: str, events: list[Any]) -> None:
        errors = [each for each in events if isinstance(each, ConversationErrorEvent)]
        if status == "finished":
            self._emit("replied", turn=turn, text=next(filter(None, map(_last_word, reversed(events))), ""))
        elif status == "stuck":
            self._emit("faltered", turn=turn, cause="stuck", detail="The executor kept repeating itself.")
        else:
            cause = "limit" if errors and errors[-1].code == "MaxIterationsReached" else "error"
            detail = f"{errors[-1].code}: {errors[-1].detail}" if errors else f"The conversation is {status}."
            self._emit("faltered", turn=turn, cause=cause, detail=detail)


def _run(command: str, folder: str, limit: float, hidden: list[str]) -> tuple[int | None, str]:
    """Into a file, since a pipe would stay open for as long as a server that it has started."""
    env = {name: value for name, value in os.environ.items() if name not in hidden}
    with tempfile.TemporaryFile() as output:
        try:
            code = subprocess.run(
                command, shell=True, cwd=folder, env=env, stdout=output, stderr=output, timeout=limit
            ).returncode
        except subprocess.TimeoutExpired:
            code = None
            end_own_child_processes()
        output.seek(max(output.seek(0, os.SEEK_END) - 2**16, 0))
        return code, output.read(2**16).decode(errors="replace")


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

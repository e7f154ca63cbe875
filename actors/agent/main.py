"""The agent actor: it runs the dev loop's machine, with OpenHands in a worker, or a queue on the user's own agent."""

import contextlib
import dataclasses
import os
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from actors.agent.log_store import LogStore
from actors.agent.redaction import Redactor
from actors.agent.turn_process import TurnProcess
from actors.agent.worker_client import WorkerClient
from actors.base import HEARTBEAT_S, Actor, ActorContext
from engine.files import app_log
from engine.loop.commands import Command, File, Note, Order, Save
from engine.loop.limits import is_limit_message
from engine.loop.machine import Machine
from engine.loop.messages import Correct, FileWritten, LoopStatus, Recalled, Replied, WorkerEvent, WorkerFailed
from engine.loop.settings import Settings
from engine.phrase import BadInput, Problem, say
from engine.protocol.events import Pause, Recheck, Resume, Stop
from ipc.bus.client import Client
from ipc.logging import log, logger
from ipc.messages.system import Envelope, Ready
from ipc.time_format import moment

_FOLLOW_EVERY_S = 0.05
_LOG_TAIL_CHARS = 4000


@dataclass(frozen=True)
class LoopOptions:
    """It comes by pipe and not by the bus, which is recorded. An address may hold a password."""

    project: Path
    settings: Settings
    python: Path


class Agent(Actor):
    def __init__(self, bus: Client, context: ActorContext, assignment: LoopOptions) -> None:
        super().__init__(bus, context)
        self._assignment, self._log_store, settings = assignment, LogStore(assignment.project), assignment.settings
        redactor = Redactor(os.environ, settings)
        self._redact, self._secrets = redactor.redact, redactor.pattern.pattern
        self._request, state = self._log_store.state()
        state.goal, state.request = self._redact([state.goal, state.request])
        folder = settings.server_folder if settings.server else str(assignment.project)
        self._machine = Machine(state, settings, folder, assignment.project.name)
        self._followed = app_log.Log(Path(settings.follow)) if settings.follow else None
        self._worker = None if state.done else self._hire()
        self._turn_process: TurnProcess | None = None
        self._told: LoopStatus | None = None
        self._lent = False
        """It is paused only because a person has taken over."""
        self._tended = time.monotonic()

    def on_message(self, envelope: Envelope) -> None:
        machine, now = self._machine, time.monotonic()
        match envelope.message:
            case Ready() if self._told is None:
                self._tell()
                self.bus.send(FileWritten(machine.state.cycle, "request", self._request.name, machine.state.request))
                machine.start(now)
                if self._followed and not self._followed.path.exists():
                    log(say("{path} is not there yet.", path=str(self._followed.path)), "warning")
            case Stop():
                machine.stop()
            case _ if self._told is None:
                return
            case Pause(takeover):
                self._lent = takeover and (self._lent or not machine.status.awaits_resume)
                machine.pause()
            case Recheck() if not self._lent:
                return
            case Resume() | Recheck():
                self._lent = False
                self._look_for_request()
                machine.resume()
            case Correct(text):
                machine.correct(self._redact(text))
            case WorkerEvent() as event:
                if isinstance(event, Replied):  # Or the reflector's request would bury it.
                    self._look_for_request()
                machine.on_message(event, now)
        self._carry_out()

    def on_tick(self) -> float:
        last, self._tended = self._tended, time.monotonic()
        if self._told is None:
            return HEARTBEAT_S
        if self._worker and self._tended - last < 10 * HEARTBEAT_S:
            self._worker.end_if_hung(last)
        self._machine.tick(self._tended)
        if self._followed:
            self._follow(self._followed)
        self._carry_out()
        return _FOLLOW_EVERY_S if self._followed else HEARTBEAT_S

    def close(self) -> None:
        self._end_turn_process()
        if self._worker:
            self._worker.close()

    def _look_for_request(self) -> None:
        with contextlib.suppress(BadInput, OSError):  # It may be half written.
            path, state = self._log_store.newest_request()
            if not (
                self._followed or self._machine.outcome or state.done or state.known[0] in self._machine.state.known
            ):
                state.goal, state.request = self._redact([state.goal, state.request])
                self.bus.send(FileWritten(state.cycle, "request", path.name, state.request))
                self._machine.start_over(state)

    def _follow(self, followed: app_log.Log) -> None:
        if self._machine.status.state != "Watching":  # Its lines wait for their turn.
            return
        with contextlib.suppress(OSError):  # It may not have been made yet.
            more = self._assignment.settings.limit_texts
            if found := [line for line in followed.new_lines(ended_only=True) if is_limit_message(line, more)]:
                now, request = time.monotonic(), None
                with contextlib.suppress(BadInput):
                    request = self._log_store.newest_request()[1]
                    request.request = self._redact(request.request)
                line, tail = self._redact([found[0], app_log.tail(followed.path)])
                self._machine.sight(line[:300], request, tail[-_LOG_TAIL_CHARS:], now)

    def _carry_out(self) -> None:
        try:
            for command in self._machine.commands():
                self._do(command)
        except Problem as problem:  # Nothing may run that is not in the checkpoint.
            self._machine.stop(problem.phrase)
            for command in self._machine.commands():
                with contextlib.suppress(Problem):
                    self._do(command)
        if self._machine.outcome:
            self.close()
        self._tell()

    def _do(self, command: Command) -> None:
        if isinstance(command, Order) and command.do not in ("allow", "resume"):
            self._end_turn_process()
        match command:
            case Order("resume") if self._turn_process:
                self._turn_process.tell("resume")
            case Order("recall"):
                self._recall(command)
            case Order("ask" | "execute", turn, role=role) if job := self._assignment.settings.jobs.get(role):
                task = {"job": job, "hotkey": self.context.hotkey}
                self._start("tools.loop.target_turn", command, lambda why: WorkerFailed(turn, "dead", why), **task)
            case Order("interrupt") if self._worker and self._worker.alive:
                self._worker.interrupt(command)
            case Order(do) if do not in ("interrupt", "resume"):
                if self._worker:  # First, so that if it is dying just now, that counts against this turn.
                    self._worker.give(command)
                if not (self._worker and (self._worker.alive or do == "allow")):
                    self._worker = self._hire()
                    self._worker.give(command)
            case Order():
                pass
            case Save():
                self._log_store.save(self._machine.state)
            case File(cycle, kind, text):
                self.bus.send(FileWritten(cycle, kind, self._log_store.add(kind, text).name, text))
            case Note(phrase, level):
                log(phrase, level)
            case _:
                self.bus.send(command)

    def _recall(self, order: Order) -> None:
        if len(self._log_store.files("request")) < 2:
            self.bus.send(Recalled(order.turn, ""))
        else:
            model = self._assignment.settings.memory_model
            log(say("Looking through past cycles."))
            self._start("actors.agent.memory.main", order, lambda why: Recalled(order.turn, "", why), model=model)

    def _start(self, module: str, order: Order, if_dead: Callable[[str], WorkerEvent], **more: object) -> None:
        task = dataclasses.asdict(order) | more | {"project": str(self._assignment.project), "secrets": self._secrets}
        self._turn_process = TurnProcess(module, task, self.bus.twin(), self._redact, if_dead)

    def _end_turn_process(self) -> None:
        if self._turn_process:
            self._turn_process.close()
            self._turn_process = None

    def _hire(self) -> WorkerClient:
        given = self._assignment
        worker = WorkerClient(given.python, given.project, given.settings, self.bus.twin())
        logger.debug("The worker is process {pid}", pid=worker.pid)
        return worker

    def _tell(self) -> None:
        if (status := self._machine.status) != self._told:
            if status.resumes_at and status.resumes_at != (self._told and self._told.resumes_at):
                log(say("It goes on at {time}.", time=moment(status.resumes_at)), "warning")
            self._told = status
            self.bus.send(status)


def main(bus: Client, context: ActorContext, assignment: LoopOptions) -> None:
    Agent(bus, context, assignment).run()

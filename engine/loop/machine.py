"""The loop's decisions. Events and the time go in, and commands come out.

A cycle is Planning, Executing, Verifying and Reflecting. Whatever goes wrong in one is a recovery. If the executor
broke off, it goes back to Planning with the cause and the progress. Any other turn is only done again. The watcher acts
only on typed events, never on what a text says.
"""

from dataclasses import replace
from typing import Literal

from msgspec import structs

from engine.loop import markdown, repetition, tasks
from engine.loop.checkpoint import Checkpoint, digest
from engine.loop.commands import Command, File, Note, Order, Save
from engine.loop.messages import (
    CallObserved,
    CallProposed,
    Cause,
    CostReported,
    LoopStatus,
    ModelRequested,
    ModelUnavailable,
    Phase,
    Recalled,
    Recovered,
    Replied,
    Role,
    Snapshotted,
    TargetHeld,
    Verified,
    WorkerEvent,
    WorkerFailed,
)
from engine.loop.settings import Settings
from engine.loop.template import faults_of_request, faults_of_response
from engine.loop.waits import Wait, wait_after
from engine.phrase import Phrase, say
from engine.protocol.base import Outcome

_MOST_CALLS_KEPT = 50
_ROLES: dict[Phase, Role] = {"Planning": "planner", "Executing": "executor", "Reflecting": "reflector"}
_LONGEST_TICK_S = 30.0
"""A longer gap is the machine's sleep."""


class Machine:
    def __init__(self, state: Checkpoint, settings: Settings, folder: str, project: str) -> None:
        self.state, self._settings, self._folder, self._project = state, settings, folder, project
        self.outcome: Outcome | None = None
        self._reason: Phrase | None = None
        self._paused = self._told_of_price = self._exhausted = False
        self._turn = self._calls = self._recoveries = 0
        """The calls are those of this plan, and the recoveries those of this cycle."""
        self._heard = len(state.corrections)
        self._recovering: tuple[Cause, str, float] | None = None
        self._ticked: float | None = None
        self._wait: Wait | None = None
        self._failures = self._conversations = 0
        self._follow_up = ""
        self._giving_up: Phrase | None = None
        """Why it ends if the last check fails."""
        self._out: list[Command] = []
        self._goal = markdown.parse(state.request)["NEXT GOAL"]

    @property
    def status(self) -> LoopStatus:
        state, wait = self.state, self._wait
        return LoopStatus(
            state.phase,
            state.cycle,
            state.first_cycle + self._settings.cycles - 1,
            (state.goal if state.done else self._goal)[:500],
            self._project,
            self._calls,
            0 if "executor" in self._settings.jobs else self._settings.tool_calls,
            state.recoveries,
            len(state.corrections),
            round(state.cost, 4),
            int(state.seconds),
            self._paused or wait is not None,
            self.outcome,
            wait.reason if wait else self._reason,
            tuple(state.lately) if self._paused and self._reason else (),
            self._exhausted,
            wait.cause if wait else None,
            wait.resumes_at if wait else None,
        )

    def commands(self) -> list[Command]:
        """Those since the last call."""
        out, self._out = self._out, []
        return out

    def start(self, now: float) -> None:
        state = self.state
        killed, state.clean = not state.clean, False
        if state.done:
            self._end(
                "completed", say("The goal has been met: the last request has STATUS DONE. Write a new one to go on.")
            )
        elif self._settings.follow:
            self._enter("Watching")
        elif killed and state.phase == "Executing" and "executor" not in self._settings.jobs:
            self._recover("killed", "holdcue was killed while the executor worked.", now)
        else:
            self._enter("Planning" if state.phase == "Watching" else state.phase, again=True)

    def tick(self, now: float) -> None:
        last, self._ticked = self._ticked, now
        needs_person = self._paused or (self._wait and not self._wait.resumes_at)
        if last is not None and not (needs_person or self.outcome or self.state.phase == "Watching"):
            self.state.seconds += min(now - last, _LONGEST_TICK_S)
            if self.state.seconds >= self._settings.minutes * 60:
                self._within_budget()
        if self._wait and self._wait.retry_at is not None and now >= self._wait.retry_at:
            self.resume()

    def pause(self) -> None:
        if not (self._paused or self.outcome):
            self._paused = True
            self._interrupt()
            self._out += (Save(), Note(say("Paused by the user."), "warning"))

    def resume(self) -> None:
        if self._wait and self._wait.retry_at is None:
            self._out.append(Order("resume", self._turn))
        elif (self._paused or self._wait) and not self.outcome:
            unheard, was_paused = self.state.corrections[self._heard :], self._paused
            if was_paused or unheard:
                self._follow_up = tasks.after_pause(self.state, unheard, restarted=was_paused)
            self._paused, self._reason = False, None
            self._recovering = self._recovering and (*self._recovering[:2], self._ticked or self._recovering[2])
            self._enter(self.state.phase, again=was_paused or not unheard)

    def correct(self, text: str) -> None:
        self.state.corrections.append(text)
        self._out += (Save(), Note(say("Correction: {text}", text=text[:300])))

    def stop(self, failure: Phrase | None = None) -> None:
        if not self.outcome:
            self._end("failed" if failure else "stopped", failure)

    def start_over(self, state: Checkpoint) -> None:
        """A person has written a new request."""
        self._interrupt()
        state.clean, self.state, self._heard = False, state, 0
        self._take(state.request, state.cycle)
        self._out += (Save(), Note(say("A new request has been taken up.")))
        if not self._paused:
            self._enter("Planning")

    def sight(self, line: str, request: Checkpoint | None, progress: str, now: float) -> None:
        """Another agent has hit its limit. It may have written a newer request."""
        if self.state.phase == "Watching" and not (self._paused or self.outcome):
            if request and request.known[-1] not in self.state.known:
                self.state.known, self.state.first_cycle = request.known, request.cycle
                self._take(request.request, request.cycle)
            self.state.report = f"The end of its log:\n{progress}"
            self._recover("limit", f"The other agent stopped at its limit: {line}", now)

    def on_message(self, event: WorkerEvent, now: float) -> None:
        state = self.state
        if isinstance(event, CostReported):
            self._spend(event.cost)
        if event.turn != self._turn or self._paused or self.outcome:
            return
        if isinstance(event, Replied | CallProposed):
            self._failures = 0
        match event:
            case ModelRequested() if self._recovering:
                (cause, detail, began), self._recovering = self._recovering, None
                recovered = Recovered(state.cycle, cause, detail, ms := round((now - began) * 1000, 1))
                note = say("Replanning after {cause}, in {ms} ms.", cause=cause, ms=ms)
                self._out += (recovered, *[Note(note)] * (state.phase == "Planning"))
            case CallProposed():
                self._consider(event, now)
            case CallObserved(id=id, result=result):
                state.calls = [
                    structs.replace(c, result=result) if (c.id, c.result) == (id, None) else c for c in state.calls
                ]
                self._out.append(Save())
            case Snapshotted(tree=tree):
                state.base, state.tree = state.base or tree, tree
                self._out.append(Save())
            case Recalled():
                self._recalled(event)
            case ModelUnavailable():
                self._hold(wait_after(event, self._failures, now))
                self._failures += 1
            case TargetHeld(reason=reason, cause=cause, resumes_at=resumes_at):
                self._hold(Wait(cause, reason, resumes_at) if reason else None)
            case Replied() if state.phase == "Planning":
                self._planned(event, now)
            case Replied(text=text) if state.phase == "Executing":
                state.report = text[-10_000:]
                self._enter("Verifying")
            case Replied() if state.phase == "Reflecting":
                self._reflected(event, now)
            case Verified(code=code, output=output):
                state.verified, state.verification = not code, f"`{self._settings.verify}` exited {code}.\n{output}"
                self._out.append(Note(say("The check failed.") if code else say("The check passed.")))
                if code and self._giving_up:
                    self._end("failed", self._giving_up)
                else:
                    self._giving_up, self._exhausted = None, False
                    self._enter("Reflecting")
            case WorkerFailed() if state.phase != "Watching":
                self._failed(event, now)

    def _failed(self, event: WorkerFailed, now: float) -> None:
        if event.cause == "stopped":
            self.stop()
        elif event.cause == "lasting" or (event.cause == "error" and self.state.phase == "Planning"):
            self._end("failed", say("The model or the target cannot be used: {reason}", reason=event.detail))
        else:
            self._conversations += event.cause == "error"  # The fault may be in the conversation.
            self._recover(event.cause, event.detail, now)

    def _hold(self, wait: Wait | None) -> None:
        self._wait = wait
        self._out += (Save(), Note(wait.reason, "warning")) if wait else ()

    def _recalled(self, event: Recalled) -> None:
        state = self.state
        self._out += [Note(say("Memory: {reason}", reason=event.warning), "warning")] * bool(event.warning)
        state.request, state.recalled = tasks.with_recalled(state, event.text), True
        state.unwritten = state.unwritten or bool(event.text)
        self._enter("Planning")

    def _write_request(self) -> None:
        if (state := self.state).unwritten:
            state.known, state.unwritten = [state.known[-1], digest(state.request)], False
            self._out += (Save(), File(state.cycle, "request", state.request))

    def _spend(self, cost: float) -> None:
        self.state.cost += cost
        if not (cost or self._told_of_price):
            self._told_of_price = True
            self._out.append(
                Note(say("This model has no known price, so the budget for cost cannot stop it."), "warning")
            )

    def _consider(self, step: CallProposed, now: float) -> None:
        limit, state = self._settings.tool_calls, self.state
        if self._calls + len(step.calls) > limit:
            detail = (
                f"The executor had made {self._calls} of its {limit} tool calls, and asked for {len(step.calls)} more."
            )
            self._recover("limit", detail, now)
        elif self._within_budget():
            self._calls += len(step.calls)
            state.calls = [*state.calls, *step.calls][-max(_MOST_CALLS_KEPT, len(step.calls)) :]
            self._out += (Save(), Order("allow", self._turn, calls_left=limit - self._calls))
            self._out += (
                Note(say("{tool}: {summary}", tool=each.tool, summary=each.summary[:200])) for each in step.calls
            )

    def _planned(self, event: Replied, now: float) -> None:
        state, reply = self.state, markdown.parse_plan(event.text, self.state.cycle)
        if faults := faults_of_response(reply, state.cycle):
            self._recover("template", tasks.refusal_of("planner", event, faults), now, event.text)
            return
        state.plan, state.refusal, self._calls = tasks.plan_of(reply), "", 0
        self._follow_up = tasks.after_replan(state, self._settings)
        self._out.append(File(state.cycle, "response", tasks.response_file(state, reply)))
        self._enter("Watching" if self._settings.follow else "Executing")

    def _reflected(self, event: Replied, now: float) -> None:
        state, reply = self.state, markdown.parse(event.text, reply=True)
        if (faults := faults_of_request(reply)) or (event.cut and not reply["STATUS"]):
            self._recover("template", tasks.refusal_of("reflector", event, faults), now, event.text)
            return
        request = tasks.next_request(state, reply, state.corrections[self._heard :])
        text, state.done = markdown.render(request), request.done
        if reply.done and state.verified is False:
            self._out.append(Note(say("The goal was said to be met, but the check fails."), "warning"))
        if state.done:
            state.known = [state.known[-1], digest(text)]
            self._out += (Save(), File(state.cycle + 1, "request", text))
            self._end(
                "completed",
                say("The goal is met, and the check passes.")
                if state.verified
                else say("The reflector says that the goal is met."),
            )
        else:
            repeats = repetition.note_cycle(state, self._goal, request["PREVIOUS OUTCOME"]) and self._settings.drift
            self._take(text, state.cycle + 1)
            state.unwritten = True
            if repeats:
                self._write_request()
                self._paused, self._reason = (
                    True,
                    say("The loop repeats itself with no progress. Correct it, and resume."),
                )
                self._out.append(Note(self._reason, "warning"))
            else:
                self._enter("Planning")

    def _take(self, request: str, cycle: int) -> None:
        state, self._goal = self.state, markdown.parse(request)["NEXT GOAL"]
        state.request, state.cycle, state.phase, state.calls, state.verified = request, cycle, "Planning", [], None
        state.plan = state.report = state.verification = state.cause = state.refusal = state.base = state.tree = ""
        state.recalled, state.turns = False, state.turns + 1
        self._calls = self._recoveries = 0

    def _recover(self, cause: Cause, detail: str, now: float, refused: str = "") -> None:
        state = self.state
        self._cut_off()
        goes_on = cause == "dead" and _ROLES.get(state.phase) in self._settings.jobs  # The target has the prompt.
        if cause == "template":
            state.refusal = detail
        elif state.phase in ("Executing", "Watching") and not goes_on:
            state.cause, state.phase = detail, "Planning"
        if self._recoveries >= self._settings.recoveries:
            self._exhausted = cause in ("limit", "template", "stuck")
            self._give_up(
                say("Gave up after {count} recoveries in one cycle. {reason}", count=self._recoveries, reason=detail)
            )
        else:
            self._recoveries, self._recovering = self._recoveries + 1, (cause, detail, now)
            state.recoveries += 1
            self._out.append(Note(say("Recovering: {reason}", reason=detail), "warning"))
            self._enter(state.phase, again=goes_on)
        self._out.append(File(state.cycle, "error", tasks.error_file(state, cause, detail, refused)))

    def _give_up(self, reason: Phrase) -> None:
        """The work may be on disk all the same."""
        state, settings = self.state, self._settings
        if settings.verify and state.plan and state.verified is None and not (self._giving_up or settings.follow):
            self._giving_up = reason
            self._enter("Verifying")
        else:
            self._end("failed", say("{reason} The check passes.", reason=str(reason)) if state.verified else reason)

    def _enter(self, phase: Phase, *, again: bool = False) -> None:
        state, settings, self._wait = self.state, self._settings, None
        state.phase = phase = "Reflecting" if phase == "Verifying" and not settings.verify else phase
        if not self._within_budget():
            return
        self._turn, state.turns = self._turn + 1, state.turns + (not again)
        if phase == "Planning" and settings.memory and not (state.recalled or state.plan or settings.follow):
            self._out += (Save(), Order("recall", self._turn, tasks.for_memory(state)))
            return
        self._write_request()
        match phase:
            case "Planning":
                self._ask("planner", tasks.for_planner(state, settings), tasks.PLANNER, again=again)
            case "Executing":
                state.report, state.verified, state.verification = "", None, ""
                task = tasks.for_executor(state, settings, self._folder)
                self._out += (Save(), self._order("execute", "executor", task, again=again))
            case "Verifying":
                self._out += (Save(), Order("verify", self._turn, settings.verify))
            case "Reflecting":
                self._ask("reflector", tasks.for_reflector(state), tasks.REFLECTOR, again=again)
            case "Watching":
                self._out.append(Save())
        self._out.append(Note(say("Cycle {cycle}: {state}", cycle=state.cycle, state=phase)))

    def _ask(self, role: Role, text: str, system: str, *, again: bool) -> None:
        """Asking a model changes nothing, so it need not wait for the disk."""
        order = replace(self._order("ask", role, text, again=again), system=system, follow_up="")
        self._out += (Save(), order) if role in self._settings.jobs else (order, Save())

    def _order(self, do: Literal["ask", "execute"], role: Role, text: str, *, again: bool) -> Order:
        state = self.state
        if not (again and role in self._settings.jobs):  # A target may have had its text already.
            self._heard = len(state.corrections)
        name, conversation = f"{state.id}-{state.turns}", f"{state.id}-{state.cycle}-{self._conversations}"
        left = self._settings.tool_calls - self._calls
        return Order(do, self._turn, text, "", self._follow_up, role, name, conversation, state.base, left)

    def _within_budget(self) -> bool:
        state, settings = self.state, self._settings
        for key, used, budget in (
            ("cycles", state.cycle - state.first_cycle, settings.cycles),
            ("minutes", state.seconds / 60, settings.minutes),
            ("cost", state.cost, settings.cost),
        ):
            if used >= budget:
                self._exhausted = True
                self._end(
                    "failed",
                    say("The budget is used up: {key} = {budget}. Raise it to go on.", key=key, budget=f"{budget:g}"),
                )
                return False
        return True

    def _interrupt(self) -> None:
        self._turn, self._wait = self._turn + 1, None
        self._out.append(Order("interrupt", self._turn))
        self._cut_off()

    def _cut_off(self) -> None:
        for at, call in enumerate(self.state.calls):
            if call.result is None:
                self.state.calls[at] = structs.replace(call, result=tasks.CUT_OFF)
                phrase = say(
                    "This was cut off, and may be half done. {tool}: {summary}", tool=call.tool, summary=call.summary
                )
                self._out.append(Note(phrase, "warning"))

    def _end(self, outcome: Outcome, reason: Phrase | None) -> None:
        self._interrupt()
        self._write_request()
        self.outcome, self._reason, self._paused, self.state.clean = outcome, reason, False, True
        self._out += (Save(), Note(reason or say("Stopped by the user."), "error" if outcome == "failed" else "info"))

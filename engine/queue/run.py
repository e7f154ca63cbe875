"""What every part of a run shares: the job, a clock that stands still in a pause, and the coroutine under way."""

import math
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

from engine.geometry import Rect
from engine.job.model import DEFAULT_THRESHOLD, Job
from engine.job.target import Target
from engine.phrase import Phrase
from engine.protocol.base import BusMessage, Level
from engine.protocol.commands import State
from engine.queue.requests import Disturbed, Request, Sleep
from engine.queue.step_context import StepContext

_T = TypeVar("_T")
Task = Coroutine[Any, Any, None]


@dataclass(frozen=True)
class PauseState:
    """A pause. Its times are on the wall clock."""

    at: float
    by: Literal["user", "rule", "guard"] = "user"
    """Only the guard's lifts itself."""
    reason: Phrase | None = None
    next_look: float = math.inf
    lifts_at: float | None = None
    needs_focus: bool = False
    takeover: bool = False
    silent: bool = False
    """The window may only have moved, and nobody is told until the guard has looked."""


@dataclass
class InterruptionPause:
    """A limit, an error or an approval. It shows as a pause, but ends by itself."""

    kind: Literal["limit", "error", "approval"]
    reason: Phrase
    until: float | None = None
    """On the wall clock. An approval has none, and ends when someone has answered."""


class Run:
    def __init__(self, job: Job, marks: Target, index: int, context: StepContext) -> None:
        self.job, self.marks, self.index = job, marks, index
        self.context = context
        """The scheduler's present one."""
        self.state = State.COUNTDOWN
        self.pause_state: PauseState | None = None
        self.alarm: Phrase | None = None
        """A wait that needs a person. It shows as a pause, but the watching goes on, and may end it."""
        self.interruption_pause: InterruptionPause | None = None
        self.box_in_sight: Rect | None = None
        """The input box or line, if the last look at the window recognised it."""
        self.epoch = context.seq
        self.recommended: float | None = None
        self.awaited: Request[Any] | None = None
        """None once the coroutine has returned."""
        self.due = context.now
        """When that is to be asked for, on the run's clock."""
        self.gesture: tuple[int, int] | None = None
        """The id and epoch of the one gesture that has not been answered."""
        self.focus_epoch = 0
        """The epoch in which the target was last given the focus. In any later one, that may be elsewhere."""
        self.disturbances = 0
        """Counts the times when anything may have happened to the focus or the screen, as in a pause."""
        self.typings = 0
        """Counts the times when a person has pressed a key or a button between two of our steps."""
        self._paused_for = 0.0
        self._task: Task | None = None
        self._undisturbed_since: list[int] = []

    @property
    def clock(self) -> float:
        return (self.pause_state.at if self.pause_state else self.context.now) - self._paused_for

    @property
    def has_focus(self) -> bool:
        return self.focus_epoch == self.epoch

    @property
    def threshold(self) -> float:
        return self.job.hold.threshold or self.recommended or DEFAULT_THRESHOLD

    def wall_time(self, clock: float) -> float:
        return clock + self._paused_for

    def emit(self, command: BusMessage) -> None:
        self.context.emit(command)

    def note(self, phrase: Phrase, level: Level = "info") -> None:
        self.context.note(phrase, level)

    def pause(self, reason: Phrase) -> None:
        """Until a person has had a look."""
        self.pause_state = PauseState(self.pause_state.at if self.pause_state else self.context.now, "rule", reason)

    def resume(self) -> None:
        self._paused_for += self.context.now - self.pause_state.at if self.pause_state else 0.0
        self.pause_state = None
        self.disturb()

    def missed(self, seconds: float) -> None:
        """Nothing was watched for so long, as the machine slept or our processes were frozen."""
        self._paused_for += seconds
        self.disturb()

    def leave_out(self, seconds: float) -> None:
        """The window was not watched for so long, but nothing has disturbed it."""
        self._paused_for += seconds
        self.due -= seconds

    def disturb(self) -> None:
        self.focus_epoch, self.disturbances = 0, self.disturbances + 1

    # For the coroutine

    async def sleep(self, seconds: float) -> None:
        self.due = self.clock + seconds
        await Sleep()

    async def ask_user(self, reason: Phrase) -> None:
        """Pause, and return after Resume."""
        self.pause(reason)
        await self.sleep(0)

    @contextmanager
    def held_up(self, interruption_pause: InterruptionPause) -> Iterator[None]:
        self.interruption_pause = interruption_pause
        try:
            yield
        finally:
            self.interruption_pause = None

    async def start_again(self) -> None:
        """Inside `undisturbed`: what the steps rest on has gone."""
        self.disturb()
        await self.sleep(0)

    @contextmanager
    def undisturbed(self) -> Iterator[None]:
        """For steps that rest on each other. After a pause or a lost focus, the next await raises Disturbed."""
        self._undisturbed_since.append(self.disturbances)
        try:
            yield
        finally:
            self._undisturbed_since.pop()

    async def in_one_go(self, steps: Callable[[], Coroutine[Any, Any, _T]]) -> _T:
        """Start the steps again until they get through undisturbed."""
        while True:
            try:
                with self.undisturbed():
                    return await steps()
            except Disturbed:
                if self._is_disturbed:  # So are the steps that these are part of.
                    raise

    # For whoever drives it

    def start(self, task: Task) -> None:
        """In place of the one under way."""
        self.close()
        self._task = task
        self.answer(None)

    def close(self) -> None:
        if self._task:
            self._task.close()

    def answer(self, value: object) -> None:
        self._go_on(lambda task: task.send(value))

    def interrupt(self, error: Exception) -> None:
        self._go_on(lambda task: task.throw(error))

    def catch_up(self) -> bool:
        """Take one step that needs no answer from outside. Returns whether there was one."""
        if self.pause_state or self.gesture or self.awaited is None:
            return False
        if self._is_disturbed:
            self.interrupt(Disturbed())
        elif isinstance(self.awaited, Sleep) and self.wall_time(self.due) <= self.context.now:
            self.answer(None)
        else:
            return False
        return True

    @property
    def _is_disturbed(self) -> bool:
        return any(since != self.disturbances for since in self._undisturbed_since)

    def _go_on(self, step: Callable[[Task], Request[Any]]) -> None:
        assert self._task
        self.due = self.clock
        try:
            self.awaited = step(self._task)
        except StopIteration:
            self.awaited = None

"""The loop that every wait goes through. A rule's watch takes the samples, and this adds what all waits share."""

from abc import ABC, abstractmethod

from engine.phrase import say
from engine.queue.commands import State
from engine.queue.drift import Drift
from engine.queue.run import Run
from engine.queue.screen_rules import VET_EVERY_S, ScreenRules


class Stopwatch:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._look: tuple[object, int] | None = None
        self._since = 0.0

    def lasted(self, look: object) -> float:
        """Note the present look, and give how long it has been seen with no change and no pause."""
        if self._look != (seen := (look, self._run.disturbances)):
            self._look, self._since = seen, self._run.clock
        return self._run.clock - self._since


class Watch(ABC):
    """What a completion rule has seen of one wait."""

    def __init__(self, run: Run, next_in: float = 0.0) -> None:
        self.run, self.stopwatch, self.hits = run, Stopwatch(run), 0
        self.next_in = next_in
        """Seconds until the next sample."""

    @abstractmethod
    async def sample(self) -> bool:
        """Returns whether the wait is over."""

    def alarm_answered(self) -> None:  # noqa: B027
        """The user has pressed Resume while the run's alarm was on."""

    def restart(self) -> None:
        """Nothing seen so far counts towards passing."""
        self.stopwatch, self.hits = Stopwatch(self.run), 0


class Waiter:
    def __init__(self, run: Run, drift: Drift, screen_rules: ScreenRules) -> None:
        self._run, self._drift, self._screen_rules = run, drift, screen_rules
        self.watch: Watch | None = None
        """That of the wait under way."""
        self._since = 0.0

    def restart_timeout(self) -> None:
        self._since = self._run.clock

    async def until_ended(self, watch: Watch, *, vetted: bool = False) -> None:
        """With `vetted`, it ends only once the screen rules have found nothing to deal with. It may raise Fired."""
        self.watch = watch
        try:
            with self._screen_rules.watching(self._restart):
                while not await self._sample(watch, vetted):
                    self._check_timeout()
        finally:
            self.watch = self._run.alarm = None

    async def _sample(self, watch: Watch, vetted: bool) -> bool:
        await self._run.sleep(watch.next_in)
        if self._run.state is State.WAITING_HOLD:
            await self._drift.check("wait")
        ended = await watch.sample()
        if vetted and not self._screen_rules.agree(ended) and ended:
            watch.next_in, self._run.state = VET_EVERY_S, State.WAITING_HOLD
            return False
        return ended

    def _restart(self, rest_s: float) -> None:
        assert self.watch
        self.watch.restart()
        self._since = self._run.clock + rest_s

    def _check_timeout(self) -> None:
        """Resume gives it as long again."""
        run, timeout_s = self._run, self._run.job.hold.timeout_s
        if timeout_s and not run.halt and run.state is State.WAITING_HOLD and run.clock - self._since >= timeout_s:
            self.restart_timeout()
            run.pause(
                say("Message {index} has waited for over {seconds} s.", index=run.index, seconds=f"{timeout_s:g}")
            )

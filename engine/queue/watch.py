"""What a completion rule's wait is made of."""

from abc import ABC, abstractmethod

from engine.queue.run import Run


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
        self.still_for = 0.0
        """How long it is since the reply was last seen to go on."""
        self.is_ending = False
        """It is over unless something happens."""
        self.is_at_rest = True
        """For all that it knows, no text is streaming in."""
        self.saw_reply = self.saw_change = False
        """The app was plainly at work; and something, at least, happened after the send."""

    @abstractmethod
    async def sample(self) -> bool:
        """Returns whether the wait is over."""

    def alarm_answered(self) -> None:  # noqa: B027
        """The user has pressed Resume while the run's alarm was on."""

    def restart(self) -> None:
        """Nothing seen so far counts towards passing."""
        self.stopwatch, self.hits = Stopwatch(self.run), 0

"""When a message may go: `start_at`, the gap after a reply, and the cap on messages an hour."""

from collections import deque

from engine.phrase import say
from engine.protocol.commands import State
from engine.queue.run import Run

HOUR_S = 3600.0
_WAKE_EVERY_S = 30.0


class Pacing:
    """By the wall clock, which also runs through a pause and while the machine sleeps."""

    def __init__(self, run: Run, start_at: float | None, sent_at: tuple[float, ...]) -> None:
        self._run, self._not_before = run, start_at or 0.0
        self._sent_at = deque(sent_at, run.job.timing.per_hour or 0)
        self._is_skipped = False
        self.until: float | None = None
        """The end of the wait under way."""

    def sent(self) -> None:
        self._sent_at.append(self._run.context.now)

    def reply_ended(self) -> None:
        self._not_before = self._run.context.now + self._run.job.timing.gap_s

    def skip_wait(self) -> None:
        self._is_skipped, self._not_before = True, 0.0

    async def wait(self) -> bool:
        """Returns whether there was a wait."""
        run, sent = self._run, self._sent_at
        freed = sent[0] + HOUR_S if sent and len(sent) == sent.maxlen else 0.0
        was_skipped, self._is_skipped = self._is_skipped, False
        if (until := max(self._not_before, freed)) <= run.context.now or was_skipped:
            return was_skipped
        if until == freed:
            run.note(
                say("Message {index} waits, since {count} have gone within an hour", index=run.index, count=len(sent))
            )
        run.state, self.until = State.COUNTDOWN, until
        try:
            while (left := until - run.context.now) > 1e-6:
                await run.sleep(min(left, _WAKE_EVERY_S))
        finally:
            self.until = None
        return True

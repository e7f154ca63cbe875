"""The loop that every wait goes through. A rule's watch takes the samples, and this adds what all waits share."""

from engine.phrase import say
from engine.protocol.commands import State
from engine.queue.interruptions import Interruptions
from engine.queue.layout_check import LayoutCheck
from engine.queue.run import Run
from engine.queue.screen_rules import VET_EVERY_S, ScreenRules
from engine.queue.watch import Watch


class WaitLoop:
    def __init__(self, run: Run, drift: LayoutCheck, screen_rules: ScreenRules, interruptions: Interruptions) -> None:
        self._run, self._drift, self._screen_rules, self._interruptions = run, drift, screen_rules, interruptions
        self.watch: Watch | None = None
        """That of the wait under way."""
        self._since = 0.0

    def restart_timeout(self) -> None:
        self._since = self._run.clock

    async def until_ended(self, watch: Watch, *, vetted: bool = False) -> None:
        """With `vetted`, it ends only once nothing is left to deal with. It may raise Fired and Noticed."""
        self.watch = watch
        try:
            with self._screen_rules.watching(self._restart, after_send=vetted), self._interruptions.watching():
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
            ended = False
        if self._screen_rules.is_resting:  # The user's own rules come first.
            return ended
        return await self._interruptions.agree(watch, ended, after_send=vetted)

    def _restart(self, rest_s: float) -> None:
        assert self.watch
        self.watch.restart()
        self._since = self._run.clock + rest_s

    def _check_timeout(self) -> None:
        """Resume gives it as long again."""
        run, timeout_s = self._run, self._run.job.hold.timeout_s
        if run.interruption_pause:
            self.restart_timeout()
        if (
            timeout_s
            and not run.pause_state
            and run.state is State.WAITING_HOLD
            and run.clock - self._since >= timeout_s
        ):
            self.restart_timeout()
            run.pause(
                say(
                    "Message {index} has waited for over {seconds} s. Resume waits as long again, or skip it.",
                    index=run.index,
                    seconds=f"{timeout_s:g}",
                )
            )

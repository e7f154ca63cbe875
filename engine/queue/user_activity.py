"""Keeping out of a person's way: no gesture is made while their hand is on the mouse or the keys."""

import math

from engine.phrase import say
from engine.protocol.commands import Step
from engine.queue.run import Run

ASK_EVERY_S = 0.25
ALARM_AFTER_S = 10.0
_STALE_AFTER_S = 1.5
"""What a gesture rests on is looked at again, once it has been put off for this long."""


class UserActivity:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._since = self._fresh_at = self._last = -math.inf

    def is_in_the_way(self, step: Step, *, typing: bool) -> None:
        """A gesture has been refused, and will be asked for again."""
        run, clock = self._run, self._run.clock
        if clock - self._last > ALARM_AFTER_S:
            self._since = self._fresh_at = clock
        self._last, run.due = clock, clock + ASK_EVERY_S
        typed = typing and step in ("paste", "send", "check", "rule")
        run.typings += typed
        if run.job.rule.checks_chat and (typed or clock - self._fresh_at >= _STALE_AFTER_S):
            self._fresh_at = clock
            run.disturb()
        if clock - self._since >= ALARM_AFTER_S:
            run.alarm = say("The mouse or the keyboard is in use. The run goes on when your hands have come to rest.")

    def has_made_way(self) -> None:
        if self._run.clock - self._last <= ALARM_AFTER_S:
            self._run.alarm, self._last = None, -math.inf

"""Screen rules in a run: reading the screen beside the sampling, and firing.

Its rules:

- A text fires once it has been seen in two readings in a row, and a click once its place has held still.
- A text that has been dealt with is counted, so it does not fire again until it has gone.
- A wait passes only after a reading, begun since it wanted to, has found nothing to deal with.
"""

import math
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import takewhile

from engine.geometry import Point, Rect, enclosing
from engine.job.screen_rule import ScreenRule
from engine.locating.best_match import distance, rivals
from engine.locating.matching import Match
from engine.phrase import Phrase, say
from engine.protocol.commands import State
from engine.protocol.events import Reading
from engine.queue import prompt_echo
from engine.queue.requests import Act, ReadTail
from engine.queue.run import Run
from engine.queue.window_guard import WindowGuard

READ_EVERY_S = 1.0
KEEN_EVERY_S = 0.2
"""While something is about to happen, or has just."""
READ_LIMIT_S = 150.0
NO_BUTTON_S = 5.0
"""A banner may be drawn before its button is."""
VET_EVERY_S = 0.5
_LINES_ABOVE, _LINES_BELOW = 2, 8
_APPROVAL = re.compile(r"\b(command|terminal|allow|approve)|命令|终端|允许|批准", re.IGNORECASE)


@dataclass(frozen=True)
class Tally:
    """What is known about one rule's text. Times are on the run's clock."""

    dealt: int = 0
    """How many of those on the screen have been dealt with."""
    lowest: int | None = None
    """Where the lowest of them was."""
    seen: Point | None = None
    """Where the last reading had something to do."""
    since: float = 0.0
    fired: int = 0
    waited: bool = False
    """The wait before its action is over, or under way."""
    cool_until: float = 0.0


@dataclass
class Fired(Exception):
    """Raised in the wait, for a rule that clicks, presses or sends."""

    rule: ScreenRule
    number: int
    count: int
    """How many of its texts that deals with."""
    button: Point | None


class ScreenRules:
    def __init__(self, run: Run, guard: WindowGuard) -> None:
        self._run, self._guard = run, guard
        self._tallies = [Tally()] * len(run.job.rules)
        self._restart_wait: Callable[[float], None] | None = None
        self._suspended = self._after_send = False
        self.reset()

    def reset(self) -> None:
        """Forget all but which texts have been dealt with."""
        self._tallies = [Tally(each.dealt) for each in self._tallies]
        self.asked: tuple[int, float] | None = None
        """The id and time of the Read that has not been answered."""
        self.failures = 0
        self._due = self._resting_until = 0.0
        self._clear_at = -math.inf
        self._vetting_since: float | None = None

    def resumed(self) -> None:
        self._tallies = [replace(each, seen=None) for each in self._tallies]
        self.asked = self._vetting_since = None

    def expect_echo(self, sent: str) -> None:
        self.asked = None
        self._tallies = [
            replace(tally, dealt=tally.dealt + prompt_echo.is_whole(rule.when_text, sent), lowest=None)
            for rule, tally in zip(self._run.job.rules, self._tallies, strict=True)
        ]

    @contextmanager
    def watching(self, restart_wait: Callable[[float], None], *, after_send: bool) -> Iterator[None]:
        """The screen is read only during a wait. `restart_wait` is told of a firing, and how long it rests."""
        self._restart_wait, self._after_send = restart_wait, after_send
        try:
            yield
        finally:
            self._restart_wait = None

    @contextmanager
    def suspended(self) -> Iterator[None]:
        self._suspended = True
        try:
            yield
        finally:
            self._suspended = False

    @property
    def is_resting(self) -> bool:
        return self._run.clock < self._resting_until

    @property
    def _is_listening(self) -> bool:
        run = self._run
        return bool(run.job.rules and self._restart_wait) and not (
            self._suspended or run.pause_state or isinstance(run.awaited, Act)
        )

    def wake_at(self) -> float:
        run = self._run
        if not self._is_listening or (isinstance(run.awaited, ReadTail) and not self.asked):
            return math.inf
        return run.wall_time(self.asked[1] + READ_LIMIT_S if self.asked else self._due)

    def read(self) -> None:
        """Ask for a reading, if one is due."""
        run, window = self._run, self._guard.window
        if self.asked or self.wake_at() > run.context.now:
            return
        rules = run.job.rules
        texts = tuple(text for rule in rules for text in (rule.when, rule.click_text or rule.when))
        patterns = tuple(2 * number for number, rule in enumerate(rules) if rule.when_pattern)
        within = window.id if window and not any(rule.region for rule in rules) else 0
        region, guarded = enclosing(map(self._region, rules)), self._guard.adopted is not None
        read = self._guard.read_type
        run.emit(read(run.context.seq, region, texts, within, context=True, guarded=guarded, patterns=patterns))
        self.asked = (run.context.seq, run.clock)

    def failed(self) -> None:
        self.asked, self.failures, self._due = None, self.failures + 1, self._run.clock + READ_EVERY_S

    def agree(self, ended: bool) -> bool:
        """Call after each sample. Whether the wait has ended, and the screen has been found clear since."""
        if not (ended and self._run.job.rules):
            self._vetting_since = None
            return ended
        if self._vetting_since is None:
            self._vetting_since = self._due = self._run.clock
            return False
        return self._clear_at >= self._vetting_since

    def on_message(self, reading: Reading) -> bool:
        """Returns whether a rule fired."""
        assert self.asked
        run, asked_at, clock = self._run, self.asked[1], self._run.clock
        self.asked, self.failures = None, 0
        if not self._is_listening or len(reading.found) != 2 * len(run.job.rules):
            return False
        ripe = [fired for number in range(len(run.job.rules)) if (fired := self._tally(number, reading))]
        clear = not any(tally.seen for tally in self._tallies)
        vetting = self._vetting_since is not None and asked_at < self._vetting_since
        keen = not clear or any(clock < tally.cool_until + NO_BUTTON_S for tally in self._tallies if tally.fired)
        self._due = clock + (0 if vetting else KEEN_EVERY_S if keen else READ_EVERY_S)
        if self.is_resting:
            return False
        if ripe and run.state is not State.COOLING:
            self._fire(ripe[0])
            return True
        if clear:
            self._clear_at = asked_at
            if self._vetting_since is not None:
                run.due = clock
        return False

    def acted(self, fired: Fired) -> None:
        text, button, keys = fired.rule.when, fired.rule.click_text, fired.rule.press or ""
        if button:
            self._run.note(say('Saw "{text}", so "{button}" was clicked.', text=text, button=button), "warning")
        else:
            self._run.note(say('Saw "{text}", so {keys} was pressed.', text=text, keys=keys), "warning")
        self._dealt_with(fired)

    def _tally(self, number: int, reading: Reading) -> Fired | None:
        run, rule, before = self._run, self._run.job.rules[number], self._tallies[number]
        region = self._region(rule)
        banners, buttons = (
            [
                each
                for each in found
                if region.contains(each.box.centre)
                and not prompt_echo.is_echo(each, text or each.text, run.job, run.index)
            ]
            for text, found in zip((rule.when_text, rule.click_text or ""), reading.found[2 * number :], strict=False)
        )
        button = _button_of(rule, banners, buttons) if rule.click_text and banners else None
        self._tallies[number] = tally = _counted(before, banners, button, region, run.clock)
        steady = tally.seen == before.seen if button else not rule.click_text or run.clock - tally.since >= NO_BUTTON_S
        ripe = tally.seen and before.seen and steady and run.clock >= tally.cool_until
        return Fired(rule, number, len(banners), button) if ripe else None

    def _fire(self, fired: Fired) -> None:
        assert self._restart_wait
        run, rule, text = self._run, fired.rule, fired.rule.when
        capped, self._vetting_since = self._tallies[fired.number].fired >= rule.max_fires, None
        wait_s = 0.0 if capped or self._tallies[fired.number].waited else rule.wait_s or 0.0
        self._restart_wait(wait_s)
        if capped:
            self._tallies[fired.number] = replace(self._tallies[fired.number], fired=0)
            return run.pause(
                say(
                    '"{text}" has come up more than {count} times. Resume allows as many again.',
                    text=text,
                    count=rule.max_fires,
                )
            )
        if wait_s:
            run.note(say('Saw "{text}", so the run waits {seconds} s.', text=text, seconds=f"{wait_s:g}"), "warning")
            run.due = self._resting_until = run.clock + wait_s
            if rule.actions:  # It is done after the wait, if the text is still there.
                self._tallies[fired.number] = replace(self._tallies[fired.number], waited=True)
                return None
        if fired.button or rule.press:
            return run.interrupt(fired)
        self._dealt_with(fired)
        if rule.send_text:
            run.note(say('Saw "{text}", so "{reply}" is sent.', text=text, reply=rule.send_text[:80]), "warning")
            run.interrupt(fired)
        elif rule.resend and self._after_send:  # Otherwise the last message was skipped, or sent by an earlier run.
            run.note(say('Saw "{text}", so the message is sent again.', text=text), "warning")
            run.interrupt(fired)
        elif rule.actions:
            run.pause(_why_paused(rule))
        return None

    def _dealt_with(self, fired: Fired) -> None:
        tally, cool_until = self._tallies[fired.number], self._run.clock + fired.rule.cooldown_s
        self._tallies[fired.number] = replace(
            tally, dealt=fired.count, seen=None, fired=tally.fired + 1, waited=False, cool_until=cool_until
        )

    def _region(self, rule: ScreenRule) -> Rect:
        return rule.region or (self._guard.window.content if self._guard.window else self._guard.area)


def _counted(tally: Tally, banners: list[Match], button: Point | None, region: Rect, clock: float) -> Tally:
    lowest, dealt = banners[-1].box.y if banners else None, min(tally.dealt, len(banners))
    # A transcript moves up. So this is a new one, and an old one has scrolled out since the last reading.
    if lowest is not None and tally.lowest is not None and lowest - tally.lowest > region.height / 2:
        dealt = min(dealt, len(banners) - 1)
    seen = (button or banners[-1].box.centre) if len(banners) > dealt else None
    return replace(tally, dealt=dealt, lowest=lowest, seen=seen, since=tally.since if tally.seen else clock)


def _button_of(rule: ScreenRule, banners: list[Match], buttons: list[Match]) -> Point | None:
    """That of the last banner, and never that of an older one or of a command that waits for approval."""
    *older, newest = (banner.box.centre for banner in banners)
    line = banners[-1].box.height
    own = [
        each
        for each in buttons
        if all(distance(each, newest) < distance(each, other) for other in older)
        and -_LINES_ABOVE * line <= each.box.centre.y - newest.y <= _LINES_BELOW * line
        and (_APPROVAL.search(rule.when) or not _APPROVAL.search(_between(banners[-1], each)))
    ]
    nearest = min(
        rivals([each for each in own if each.fit != "other"]), key=lambda b: distance(b, newest), default=None
    )
    return nearest.box.centre if nearest else None


def _between(banner: Match, button: Match) -> str:
    if button.text == banner.text:
        return ""
    return " ".join((button.text, *takewhile(lambda line: line not in banner.text or not line, button.before)))


def _why_paused(rule: ScreenRule) -> Phrase:
    if rule.click_text:
        return say(
            'Saw "{text}", but no "{button}" to click. Deal with it there, then resume.',
            text=rule.when,
            button=rule.click_text,
        )
    return say('Saw "{text}", so the run has paused. Deal with it there, then resume.', text=rule.when)

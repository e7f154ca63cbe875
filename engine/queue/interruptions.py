"""Limits, errors, cut turns and approvals: noticing them in a wait, and waiting them out.

Its rules:

- A wait ends only after a reading, made once it wanted to, has found nothing to deal with.
- An approval is never answered. It holds the run for as long as it shows.
- A limit, or a notice with a dialog or a button, may keep the window from looking ready, so it need only stand.
"""

import math
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from engine.notices.model import Kind, Notice, Tail
from engine.phrase import Phrase, say
from engine.protocol.commands import Interrupted, State
from engine.queue.run import InterruptionPause, Run
from engine.queue.transcript import Transcript
from engine.queue.watch import Watch

POLL_EVERY_S = 2.0
HELD_EVERY_S = 1.0
STANDS_FOR_S = 5.0
RETRIES_ITSELF_S = 300.0
"""An app that says it is trying again is left to, for this long."""
MOST_TRIES: dict[Kind, int] = {"limit": 12, "error": 4, "cut": 20}
_FIRST_LIMIT_WAIT_S, _LONGEST_LIMIT_WAIT_S = 15.0, 1800.0
_FIRST_ERROR_WAIT_S = 5.0
_LONGEST_MARGIN_S = 60.0
_AHEAD_AFTER_S = 0.5
"""A window that looks done is read after this much stillness, so that the reading at the end finds nothing new."""
_READING_COUNTS_S = 0.8
"""Nothing is sampled during a reading, so no more of it counts as stillness. A spinner may have gone full circle."""
_WAKE_EVERY_S = 30.0


@dataclass
class Noticed(Exception):
    """Raised in the wait for a reply that has ended in a limit, an error or a cut."""

    notice: Notice


class Interruptions:
    def __init__(self, run: Run, transcript: Transcript) -> None:
        self._run, self._transcript = run, transcript
        self._tries: Counter[Kind] = Counter()
        self._read_at = self._stands_since = -math.inf
        self._seen: Tail | None = None
        self._dismissed = self._was_moving = False
        self.is_collecting = False
        """An earlier run sent this message, so what holds the chat belongs to its reply."""

    def next_message(self) -> None:
        self.is_collecting = False
        self._tries.clear()

    def dismiss(self) -> None:
        """The user has said that what holds up the next paste is no approval."""
        self._dismissed = self._run.interruption_pause is not None

    @contextmanager
    def watching(self) -> Iterator[None]:
        self._read_at, self._seen = self._run.clock, None
        try:
            yield
        finally:
            self._run.interruption_pause = None

    async def agree(self, watch: Watch, ended: bool, *, after_send: bool) -> bool:
        """Call after each sample. Whether the wait has ended, with nothing to deal with. It may raise Noticed."""
        run, before = self._run, self._seen
        if not self._transcript.is_read or (self._dismissed and not after_send):
            return ended
        held = bool(before and before.notice and (before.notice.kind == "approval" or before.notice.retrying))
        since = run.clock - self._read_at
        ahead = watch.is_ending and _AHEAD_AFTER_S <= watch.still_for < since + _AHEAD_AFTER_S
        now = since >= HELD_EVERY_S if held else ended or ahead
        if not now and (held or since < POLL_EVERY_S or not watch.is_at_rest):
            watch.next_in = max(watch.next_in, HELD_EVERY_S / 2) if ended else watch.next_in
            return False
        began, tail = run.clock, await self._transcript.read("" if now else "poll")
        run.leave_out(max(run.clock - began - (_READING_COUNTS_S if now else 0), 0))
        self._read_at = run.clock
        was_moving, self._was_moving = self._was_moving, bool(tail and tail.moving)
        if self._was_moving:
            self._read_at -= 0 if was_moving else POLL_EVERY_S  # It may have moved only since the last poll.
            self._stands_since = run.clock
            return False
        if not (tail and before and (tail.notice, tail.reply) == (before.notice, before.reply)):
            self._stands_since = run.clock
        self._seen, notice = tail, tail.notice if tail else None
        if notice and notice.kind == "approval":
            run.interruption_pause = run.interruption_pause or self._approval(notice, after_send=after_send)
            return False
        if held and not (notice and notice.retrying):  # The reply goes on, and its end is yet to be seen.
            run.interruption_pause = None
            watch.restart()
            return False
        return self._judge(notice, ended) if after_send else ended

    async def take_baseline(self) -> None:
        """Before a paste, inside `Run.undisturbed`. It starts again if an approval was in the way."""
        dismissed, self._dismissed = self._dismissed, False
        if not (notice := _approval_in(await self._transcript.read("baseline"))) or dismissed:
            return
        await self._wait_for_answer(notice)

    async def keep_off_approval(self) -> None:
        """Likewise before a screen rule's keys."""
        if notice := _approval_in(await self._transcript.read()):
            await self._wait_for_answer(notice)

    async def wait_out(self, notice: Notice) -> None:
        """Returns when it is time for another try."""
        run, kind, text = self._run, notice.kind, notice.text
        run.state, tries = State.WAITING_HOLD, self._tries[kind]
        if kind == "refusal":
            reason = say(
                'The chat refused message {index}: "{text}". Mend that, and see that its input is empty. '
                "Then Resume sends the message again, or skip it.",
                index=run.index,
                text=text,
            )
            return await run.ask_user(reason)
        if tries >= MOST_TRIES[kind]:
            self._tries[kind] = 1
            reason = say(
                'Message {index} still ends in "{text}" after {count} more tries. Resume tries again, or skip it.',
                index=run.index,
                text=text,
                count=tries,
            )
            return await run.ask_user(reason)
        self._tries[kind] += 1
        if kind == "limit":
            await self._hold(
                InterruptionPause(kind, _limit_reason(notice), run.context.now + _limit_wait(notice, tries))
            )
        elif kind == "error":
            wait_s = max(_FIRST_ERROR_WAIT_S * 3**tries, notice.resets_in_s or 0)
            reason = say('The chat says "{text}". The run tries again shortly, or now if you resume.', text=text)
            await self._hold(InterruptionPause(kind, reason, run.context.now + wait_s))
        return None

    async def _wait_for_answer(self, notice: Notice) -> None:
        self._run.state = State.WAITING_HOLD
        with self._run.held_up(self._approval(notice, after_send=False)):
            while _approval_in(await self._transcript.read()):
                await self._run.sleep(HELD_EVERY_S)
        await self._run.start_again()

    def _judge(self, notice: Notice | None, ended: bool) -> bool:
        if notice is None:
            return ended
        stood = self._run.clock - self._stands_since
        blocks = notice.kind in ("limit", "refusal") or notice.dialog or notice.button is not None
        if stood >= RETRIES_ITSELF_S if notice.retrying else ended or (blocks and stood >= STANDS_FOR_S):
            raise Noticed(notice)
        return False

    def _approval(self, notice: Notice, *, after_send: bool) -> InterruptionPause:
        self._run.emit(Interrupted(self._run.index, "approval", notice.text, choices=notice.choices))
        if after_send or self.is_collecting:
            reason = say(
                'The chat is waiting for an answer: "{text}". Answer it there, and the run goes on. '
                "If that is no question, Skip stops waiting for message {index}.",
                text=notice.text,
                index=self._run.index,
            )
        else:
            reason = say(
                'The chat is waiting for an answer: "{text}". Answer it there, and the run goes on. '
                "Only if that is no question, choose Skip, which pastes message {index} there.",
                text=notice.text,
                index=self._run.index,
            )
        return InterruptionPause("approval", reason)

    async def _hold(self, interruption_pause: InterruptionPause) -> None:
        """By the wall clock, as a limit also lifts while the machine sleeps."""
        run = self._run
        with run.held_up(interruption_pause):
            while interruption_pause.until is not None and (left := interruption_pause.until - run.context.now) > 1e-6:
                await run.sleep(min(left, _WAKE_EVERY_S))


def _approval_in(tail: Tail | None) -> Notice | None:
    return tail.notice if tail and tail.notice and tail.notice.kind == "approval" else None


def _limit_wait(notice: Notice, tries: int) -> float:
    backed_off = min(_FIRST_LIMIT_WAIT_S * 2.0**tries, _LONGEST_LIMIT_WAIT_S)
    if not notice.resets_in_s:
        return backed_off
    stated = notice.resets_in_s + min(3 + notice.resets_in_s / 10, _LONGEST_MARGIN_S)
    return max(stated, backed_off) if tries else stated


def _limit_reason(notice: Notice) -> Phrase:
    if notice.resets_in_s:
        return say(
            'The chat says "{text}". The run goes on just after that time, or now if you resume.', text=notice.text
        )
    return say(
        'The chat says "{text}", and gives no time. The run tries again later, or now if you resume.', text=notice.text
    )

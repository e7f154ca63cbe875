"""How long the loop waits for a model that is over a limit, or down."""

from dataclasses import dataclass

from engine.loop.messages import ModelUnavailable
from engine.phrase import Phrase, say

_FIRST_AND_LONGEST_S = {"limit": (15.0, 900.0), "error": (5.0, 120.0)}
_LONGEST_ASKED_S = 7 * 86_400.0


@dataclass(frozen=True)
class Wait:
    cause: str
    reason: Phrase
    resumes_at: float | None
    """In Unix time. With none, it needs a person."""
    retry_at: float | None = None
    """By the machine's own clock. With none, a target's queue ends the wait."""


def wait_after(event: ModelUnavailable, failures: int, now: float) -> Wait:
    """`failures` counts those in a row before this one. What the service asks for holds, unless it keeps failing."""
    first, longest = _FIRST_AND_LONGEST_S[event.cause]
    doubled, asked = 2.0 ** min(failures, 10), event.retry_after_s
    seconds = (
        min(first * doubled, longest) if asked is None else max(min(asked, _LONGEST_ASKED_S), min(doubled, longest))
    )
    reason = (
        say("The model is over a limit: {reason}", reason=event.detail)
        if event.cause == "limit"
        else say("The model does not answer: {reason}", reason=event.detail)
    )
    return Wait(event.cause, reason, event.at + seconds, now + seconds)

"""What became of each message, worked out from a run's messages. Every view takes it from here."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from engine.phrase import Phrase, say
from engine.protocol.base import BusMessage
from engine.protocol.commands import Gesture, Interrupted, ReplyRead, Retried, Revised, SendDoubted, Troubles, WaitEnded
from engine.protocol.events import Continuation, Done, Refused, Start

_MOST_LISTED = 12

Verdict = Literal["unsent", "sent", "answered", "skipped", "failed", "doubtful"]


@dataclass(frozen=True)
class MessageOutcome:
    verdict: Verdict = "unsent"
    arrived: bool = False
    """The chat has had it."""
    sends: int = 0
    notice: str = ""
    """For one that failed, what the app said."""
    is_unmet: bool = False
    """It failed only by being the last turn of an `until`."""


class Outcomes:
    def __init__(self) -> None:
        self._known: dict[int, MessageOutcome] = {}
        self._sending: tuple[Gesture, MessageOutcome] | None = None
        """A send with no answer yet, and how its message stood before."""
        self._had_arrived = False
        """Before the latest send, which may turn out to have done nothing."""

    def of(self, index: int) -> MessageOutcome:
        return self._known.get(index, MessageOutcome())

    @property
    def arrived(self) -> int:
        return sum(each.arrived for each in self._known.values())

    @property
    def troubles(self) -> Troubles | None:
        skipped, failed, doubtful = (
            tuple(sorted(index for index, each in self._known.items() if each.verdict == verdict))
            for verdict in ("skipped", "failed", "doubtful")
        )
        return Troubles(skipped, failed, doubtful) if skipped or failed or doubtful else None

    def on_message(self, message: BusMessage) -> None:
        match message:
            case Start(continuation=Continuation(first=first, doubt="skip")):
                self._change(first, verdict="skipped", arrived=True)  # The user has seen that it went out.
            case Revised(at):
                self._known = {index: each for index, each in self._known.items() if index < at or each.sends}
            case Gesture(step="send", index=index):
                self._sending, self._had_arrived = (message, self.of(index)), self.of(index).arrived
                self._change(index, verdict="doubtful")
            case Done(id) | Refused(id) if self._sending and self._sending[0].id == id:
                (gesture, before), self._sending = self._sending, None
                done = MessageOutcome("sent", True, before.sends + 1)
                self._known[gesture.index] = done if isinstance(message, Done) else before
            case SendDoubted(index, settled):
                self._change(index, verdict="sent" if settled else "doubtful", arrived=settled or self._had_arrived)
            case Interrupted(index, "alike" | "blank"):
                self._change(index, verdict="doubtful")
            case Interrupted(index, kind, text) if kind != "approval":
                self._change(index, verdict="failed", arrived=True, notice=text, is_unmet=kind == "unmet")
            case ReplyRead(index, reading="whole") if self.of(index).verdict == "skipped":  # After --doubt skip
                self._change(index, verdict="sent")
            case Retried(index, how) if how != "resend":
                self._change(index, verdict="sent", notice="")
            case WaitEnded(index, skipped=False) if self.of(index).verdict == "sent":
                self._change(index, verdict="answered")
            case WaitEnded(index, True, arrived) if (verdict := self.of(index).verdict) != "failed":
                earlier = self._had_arrived if verdict == "sent" else self.of(index).arrived
                self._change(index, verdict="skipped", arrived=arrived or earlier)

    def _change(self, index: int, **changes: object) -> None:
        self._known[index] = replace(self.of(index), **changes)  # type: ignore[arg-type]


def counted(troubles: Troubles | None) -> Iterator[Phrase]:
    """Such as "1 skipped", for a headline."""
    if troubles and troubles.failed:
        yield say("{count} failed", count=len(troubles.failed))
    if troubles and troubles.doubtful:
        yield say("{count} in doubt", count=len(troubles.doubtful))
    if troubles and troubles.skipped:
        yield say("{count} skipped", count=len(troubles.skipped))


def listed(troubles: Troubles | None) -> Iterator[Phrase]:
    """Such as "Skipped: #2, #5", for the line below a headline."""
    if troubles and troubles.failed:
        yield say("Failed: {numbers}", numbers=_numbers(troubles.failed))
    if troubles and troubles.doubtful:
        yield say("In doubt: {numbers}", numbers=_numbers(troubles.doubtful))
    if troubles and troubles.skipped:
        yield say("Skipped: {numbers}", numbers=_numbers(troubles.skipped))


def _numbers(indexes: tuple[int, ...]) -> str:
    return ", ".join(f"#{index}" for index in indexes[:_MOST_LISTED]) + "..." * (len(indexes) > _MOST_LISTED)

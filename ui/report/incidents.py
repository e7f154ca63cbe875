"""What went wrong in a run, and apart from that, what people did to it. Each pause has its length."""

from dataclasses import dataclass
from typing import Literal

from engine.phrase import Phrase, say
from engine.protocol.commands import Finished, Interrupted, Started, State, Status
from engine.protocol.events import Stop
from engine.takeover import Controls
from ipc.bus.routes import Role
from ipc.messages.system import Envelope, Log

_TOGETHER_S = 2.0
"""A notice and the pause that it causes come within this of each other."""


@dataclass
class Incident:
    at: float
    level: Literal["routine", "warning", "error"]
    index: int
    phrase: Phrase
    lasted: float | None = None
    """For a pause or a takeover."""


class Incidents:
    def __init__(self) -> None:
        self.all: list[Incident] = []
        self._status, self._now, self._open, self._runs = Status(), 0.0, False, 0
        self._pause: Incident | None = None
        self._takeover: Incident | None = None
        self._notice: Incident | None = None
        self._left_paused: Incident | None = None

    def on_message(self, envelope: Envelope) -> None:
        self._now = max(self._now, envelope.time)
        for lasting in filter(None, (self._pause, self._takeover)):
            lasting.lasted = self._now - lasting.at
        match message := envelope.message:
            case Started(_, first):
                self._status, self._open, self._runs = Status(index=first), True, self._runs + 1
                if self._runs > 1:
                    self._add("routine", say("The run was continued."))
            case Status():
                before, self._status = self._status, message
                if _cause_of(message) != _cause_of(before):
                    self._end_pause()
                    self._begin_pause(message)
            case Controls("automation") if self._takeover:
                self._takeover = None
                if self._status.state is State.PAUSED and not self._pause:
                    stayed = say("The run stayed paused after the takeover.")
                    self._pause = self._left_paused = self._add("routine", stayed, 0.0)
            case Controls(holder, _, who) if holder != "automation" and not self._takeover:
                self._takeover = self._add("routine", say("{who} took over.", who=who), 0.0)
            case Interrupted():
                self._notice = self._add("warning", phrase_of(message), index=message.index)
            case Stop() if self._open:
                self._add("routine", _why_stopped(envelope.sender))
            case Log("warning" | "error" as level, _, _, phrase) if not self._is_told(phrase):
                self._add(level, phrase)
            case Finished(_, reason):
                self._open = False
                if reason and all(each.phrase != reason for each in self.all[-3:]):
                    self._add("error", reason)

    def break_off(self) -> None:
        self._end_pause()
        if self._open:
            self._add("error", say("The record stops here. holdcue was killed, lost power, or is still running."))
        self._status, self._open, self._takeover = Status(), False, None

    def _is_told(self, phrase: Phrase) -> bool:
        """The log repeats a pause's reason and a notice's text, and only its lines about a takeover say `who`."""
        text = self._notice.phrase.values.get("text") if self._notice else None
        repeats_notice = text is not None and phrase.values.get("text") == text
        return phrase == self._status.reason or repeats_notice or "who" in phrase.values

    def _begin_pause(self, status: Status) -> None:
        if status.state is not State.PAUSED:
            return
        if status.paused_by == "user" and not self._takeover:
            self._pause = self._add("routine", status.reason or say("Paused by the user."), 0.0)
        elif status.paused_by != "user" and status.reason:
            if (notice := self._notice) and notice.index == status.index and self._now - notice.at < _TOGETHER_S:
                self._drop(notice)
            self._pause, self._notice = self._add("warning", status.reason, 0.0), None

    def _end_pause(self) -> None:
        if (pause := self._pause) and pause is self._left_paused and self._now - pause.at < _TOGETHER_S:
            self._drop(pause)  # It was only being handed back.
        self._pause = None

    def _drop(self, incident: Incident) -> None:
        del self.all[next(place for place in reversed(range(len(self.all))) if self.all[place] is incident)]

    def _add(
        self,
        level: Literal["routine", "warning", "error"],
        phrase: Phrase,
        lasted: float | None = None,
        index: int = 0,
    ) -> Incident:
        self.all.append(incident := Incident(self._now, level, index or self._status.index, phrase, lasted))
        return incident


def phrase_of(notice: Interrupted) -> Phrase:
    return {
        "limit": say('The chat showed a usage limit: "{text}"', text=notice.text),
        "error": say('The chat showed an error: "{text}"', text=notice.text),
        "refusal": say('The chat refused it: "{text}"', text=notice.text),
        "unmet": say('It was the last turn, and no reply had said "{text}".', text=notice.text),
        "blank": say("The chat showed no reply."),
        "cut": say('The reply was cut short: "{text}"', text=notice.text),
        "approval": say('The chat waited for your answer: "{text}"', text=notice.text),
        "alike": say("The reply came at once and looked like its neighbour, so it may be an error."),
    }[notice.kind]


def _cause_of(status: Status) -> object:
    return (status.paused_by, status.reason) if status.state is State.PAUSED else None


def _why_stopped(sender: str) -> Phrase:
    if sender == Role.HOTKEY:
        return say("Stopped with the hotkey.")
    if sender == Role.SUPERVISOR:
        return say("Stopped, because holdcue was closed or interrupted.")
    return say("Stopped by the user.")

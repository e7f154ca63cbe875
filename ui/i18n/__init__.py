"""The languages of the panel and the overlay. English is the text in the code; others are tables of it."""

import locale
import os
import subprocess
import sys
from typing import Literal, get_args

from engine.loop.messages import Phase
from engine.phrase import Phrase, Value
from engine.protocol.commands import Finished, State, Status, Troubles
from engine.queue.outcomes import counted
from ui.i18n import zh

Language = Literal["en", "zh"]
_TABLES: dict[Language, dict[str, str]] = {"en": {}, "zh": zh.TABLE}
_PRIMARY_LANGUAGE_CHINESE = 0x04


class Translator:
    def __init__(self, language: Language) -> None:
        self.language = language

    def __call__(self, template: str, /, **values: Value) -> str:
        """Like `say`, and rendered at once."""
        return self.of(Phrase(template, values))

    def of(self, phrase: Phrase) -> str:
        if (state := phrase.values.get("state")) in list(State):
            phrase = Phrase(phrase.template, {**phrase.values, "state": self.state(State(str(state)))})
        elif state in get_args(Phase):
            phrase = Phrase(phrase.template, {**phrase.values, "state": self.phase(str(state))})
        return phrase.render(_TABLES[self.language])

    def state(self, state: State) -> str:
        return {
            State.IDLE: self("Idle"),
            State.COUNTDOWN: self("Countdown"),
            State.SENDING: self("Sending"),
            State.COOLING: self("Cooling down"),
            State.WAITING_HOLD: self("Waiting for the reply"),
            State.PAUSED: self("Paused"),
        }[state]

    def outcome(self, name: str | None) -> str:
        known = {"completed": self("Completed"), "stopped": self("Stopped"), "failed": self("Failed")}
        return known[name] if name else self("Not finished")

    def ending(self, finished: Finished, *, brief: bool = False) -> str:
        return self.headline(finished.outcome, finished.troubles, brief=brief)

    def headline(self, outcome: str | None, troubles: Troubles | None, *, brief: bool = False) -> str:
        """A run with a skipped, failed or doubtful message is never just "Completed"."""
        if troubles is None:
            return self.outcome(outcome)
        counts = [self.of(each) for each in counted(troubles)]
        if brief and len(counts) > 1:
            counts = [self("{count} to check", count=len(troubles.failed + troubles.doubtful + troubles.skipped))]
        shown = self("Finished") if outcome == "completed" else self.outcome(outcome)
        return self("{outcome}: {counts}", outcome=shown, counts=self(", ").join(counts))

    def status(self, status: Status) -> str:
        """The state, or the interruption that holds the run."""
        if status.state is not State.PAUSED or status.interruption is None:
            return self.state(status.state)
        return {
            "limit": self("Usage limit"),
            "error": self("Error in the chat"),
            "approval": self("Waiting for you"),
        }[status.interruption]

    def reading(self, reading: str) -> str:
        """Nothing for a reply that was read whole."""
        known = {"partial": self("Only a part of it could be read."), "unread": self("It could not be read.")}
        return known.get(reading, "")

    def setting(self, key: str) -> str:
        return {
            "hold_s": self("Still for (s)"),
            "sample_hz": self("Samples/s"),
            "quiet_s": self("Quiet (s)"),
            "countdown_s": self("Countdown"),
            "cool_s": self("Cool-down"),
            "timeout_s": self("Timeout"),
        }.get(key, key)

    def length(self, seconds: float) -> str:
        minutes, rest = divmod(round(seconds), 60)
        if minutes >= 60:
            return self("{hours} h {minutes} min", hours=minutes // 60, minutes=minutes % 60)
        if minutes and not rest:
            return self("{minutes} min", minutes=minutes)
        if minutes:
            return self("{minutes} min {seconds} s", minutes=minutes, seconds=rest)
        return self("{seconds} s", seconds=rest or f"{max(seconds, 0.1):.1f}")

    def phase(self, name: str) -> str:
        return {
            "Planning": self("Planning"),
            "Executing": self("Executing"),
            "Verifying": self("Verifying"),
            "Reflecting": self("Reflecting"),
            "Watching": self("Watching"),
        }[name]

    def look(self, name: str) -> str:
        return {
            "idle": self("Idle"),
            "busy": self("Busy"),
            "armed": self("As clicked"),
            "hover": self("Hovered"),
            "unchanged": self("Unchanged"),
            "moving": self("Changing"),
            "still": self("Still"),
            "ready": self("Ready"),
            "missing": self("Box not found"),
        }.get(name, name)


def system_language() -> Language:
    return "zh" if _system_locale().lower().startswith("zh") else "en"


def _system_locale() -> str:
    if sys.platform == "win32":
        import ctypes

        return "zh" if ctypes.windll.kernel32.GetUserDefaultUILanguage() & 0x3FF == _PRIMARY_LANGUAGE_CHINESE else "en"
    if sys.platform == "darwin":
        listed = subprocess.run(["defaults", "read", "-g", "AppleLanguages"], capture_output=True, text=True)
        return listed.stdout.lstrip('( \n"')
    names = (os.environ.get(name) for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))
    return next(filter(None, names), locale.getlocale()[0] or "")

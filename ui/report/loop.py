"""A dev loop's part of the report: what each cycle did."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from markupsafe import Markup

from engine.loop import markdown
from engine.loop.messages import CallObserved, CallProposed, FileWritten, LoopStatus, Recovered, Verified
from engine.protocol.base import BusMessage
from ipc.messages.system import Log
from ui.i18n import Translator
from ui.report.markup import tag
from ui.text_format import clock


@dataclass
class _Entry:
    at: float
    message: BusMessage
    result: str = ""


@dataclass
class LoopSummary:
    status: LoopStatus | None = None
    cycles: dict[int, list[_Entry]] = field(default_factory=dict)
    _calls: dict[str, _Entry] = field(default_factory=dict)
    _proposed: list[_Entry] = field(default_factory=list)

    def on_message(self, message: BusMessage, at: float) -> None:
        entries = self.cycles.setdefault(self.status.cycle, []) if self.status else []
        match message:
            case LoopStatus():
                if self.status and message.calls > self.status.calls:  # They were allowed.
                    entries += self._proposed
                self.status, self._proposed = message, [] if message.calls else self._proposed
            case CallProposed(turn, calls):
                self._proposed = [_Entry(at, CallProposed(turn, (call,)), call.result or "") for call in calls]
                self._calls = {call.id: entry for call, entry in zip(calls, self._proposed, strict=True)}
            case CallObserved(id=id, result=result) if id in self._calls:
                self._calls[id].result = result
            case FileWritten(cycle, "request" | "response"):
                self.cycles.setdefault(cycle, []).append(_Entry(at, message))
            case Recovered() | Verified() | Log(level="warning" | "error"):
                entries.append(_Entry(at, message))


def cycles(summary: LoopSummary, words: Translator) -> Iterator[Markup]:
    for number, entries in summary.cycles.items():
        requests = (
            each.message for each in entries if isinstance(each.message, FileWritten) and each.message.kind == "request"
        )
        request = markdown.parse(next((each.text for each in requests), ""))
        title = words("Outcome") if request.done else words("Cycle {cycle}", cycle=number)
        rows = (
            tag("tr", tag("td", clock(each.at), class_="faint"), _cell(each, words))
            for each in sorted(entries, key=lambda each: each.at)
        )
        yield tag("h2", title)
        gist = request["PREVIOUS OUTCOME" if request.done else "NEXT GOAL"]
        yield tag("div", tag("pre", f"\n{gist}", class_="goal"), tag("table", rows), class_="card")


def _cell(entry: _Entry, words: Translator) -> Markup:
    def folded(summary: str, text: str, level: str = "") -> Markup:
        return tag("td", tag("details", tag("summary", summary, class_=level), tag("pre", f"\n{text}", class_="code")))

    match entry.message:
        case FileWritten(name=name, text=text):
            return folded(name, text, "faint")
        case CallProposed(calls=(call,)):
            return folded(f"{call.tool}: {call.summary}", entry.result or words("Not finished"), "code")
        case Verified(code=code, output=output):
            verdict = words("The check failed.") if code else words("The check passed.")
            return folded(verdict, output, "error" if code else "good")
        case Recovered(cause=cause, latency_ms=ms):
            return tag("td", words("Replanning after {cause}, in {ms} ms.", cause=cause, ms=ms))
        case Log(level, _, _, phrase):
            return tag("td", words.of(phrase), class_=level)
    return tag("td")

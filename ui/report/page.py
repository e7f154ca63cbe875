"""The report's page."""

import time
from collections.abc import Iterator, Sequence

from markupsafe import Markup

from ui.i18n import Translator
from ui.report import loop, messages
from ui.report.charts import chart
from ui.report.incidents import Incident
from ui.report.markup import document, tag
from ui.report.run_summary import RunSummary
from ui.text_format import clock

_MOST_LINKS = 40


def render(summary: RunSummary, words: Translator) -> str:
    calls = (tag("h2", words("Tool calls")), _calls(summary, words)) if summary.calls else ()
    if status := summary.loop.status:
        spent = words("{recoveries} recoveries, ${cost}", recoveries=status.recoveries, cost=f"{status.cost:.2f}")
        title = f"{status.project}: {words('Cycle {cycle}', cycle=status.cycle)}"
        heading = _header(summary, words, title, *_verdict(status.outcome, words))
        ending = tag(
            "p", spent, " · " if status.reason else "", words.of(status.reason) if status.reason else "", class_="faint"
        )
        return document(
            f"holdcue {summary.name}", words.language, heading, ending, loop.cycles(summary.loop, words), calls
        )
    if summary.calls and not summary.progress.job.messages:
        failed = sum(bool(call.error) for call in summary.calls.values())
        verdict = (words("{count} failed", count=failed), "warning") if failed else (words("None failed"), "good")
        heading = _header(summary, words, words("{count} tool calls", count=len(summary.calls)), *verdict)
        return document(f"holdcue {summary.name}", words.language, heading, calls)
    routine = [each for each in summary.incidents if each.level == "routine"]
    troubles = [each for each in summary.incidents if each.level != "routine"]
    return document(
        f"holdcue {summary.name}",
        words.language,
        _summary(summary, words),
        tag("h2", words("Timeline")),
        chart(summary, words),
        tag("h2", words("Trouble")),
        _incidents(troubles, words) if troubles else tag("p", words("There was none."), class_="card faint"),
        (
            tag("div", messages.figure(then, words("Then")), messages.figure(now, clock(at)), class_="pictures")
            for at, then, now in summary.drifts
        ),
        (tag("h2", words("Pauses and takeovers by a person")), _incidents(routine, words)) if routine else (),
        tag("h2", words("Messages")),
        tag("ol", messages.cards(summary, words)),
        calls,
    )


def _verdict(outcome: str | None, words: Translator) -> tuple[str, str]:
    return words.outcome(outcome), {"completed": "good", "stopped": "warning"}.get(outcome or "", "error")


def _summary(summary: RunSummary, words: Translator) -> Markup:
    troubles = summary.outcomes.troubles
    outcome = summary.finished.outcome if summary.finished else None
    verdict, level = words.headline(outcome, troubles), _verdict(outcome, words)[1]
    if troubles and level != "error":
        level = "error" if troubles.failed or troubles.doubtful else "warning"
    count = words("{sent} of {total} sent", sent=summary.outcomes.arrived, total=len(summary.progress.job.messages))
    return _header(summary, words, count, verdict, level)


def _header(summary: RunSummary, words: Translator, count: str, verdict: str, level: str) -> Markup:
    began = time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(summary.began))
    facts = [
        words("Began {began} and lasted {length}", began=began, length=words.length(summary.ended - summary.began))
    ]
    if paused_s := sum(each.paused_s for each in summary.deliveries.values()):
        facts.append(words("Paused for {length}", length=words.length(paused_s)))
    if summary.resends:
        facts.append(words("Resends: {count}", count=summary.resends))
    reasons = (summary.finished.reason if summary.finished else None, summary.progress.question)
    return tag(
        "header",
        tag("p", f"holdcue · {summary.name}", class_="faint"),
        tag("h1", count, tag("span", verdict, class_=f"badge {level}")),
        tag("p", (tag("span", each) for each in facts), class_="totals faint"),
        (tag("p", words.of(reason), class_="notice") for reason in reasons if reason),
        _to_check(summary, words),
    )


def _to_check(summary: RunSummary, words: Translator) -> Iterator[Markup]:
    if (troubles := summary.outcomes.troubles) is None:
        return
    for label, level, indexes in (
        (words("Failed"), "error", troubles.failed),
        (words("In doubt"), "error", troubles.doubtful),
        (words("Skipped"), "warning", troubles.skipped),
    ):
        if indexes:
            more = "…" * (len(indexes) > _MOST_LINKS)
            yield tag("p", tag("b", label), map(_link, indexes[:_MOST_LINKS]), more, class_=f"notice links {level}")


def _link(index: int) -> Markup:
    return tag("a", f"#{index}", href=f"#message-{index}")


def _incidents(incidents: Sequence[Incident], words: Translator) -> Markup:
    rows = (
        tag(
            "div",
            tag("time", clock(each.at)),
            _link(each.index),
            tag("span", words.of(each.phrase), class_=f"what {each.level}"),
            "" if each.lasted is None else tag("b", words("Paused for {length}", length=words.length(each.lasted))),
            class_="incident",
        )
        for each in incidents
    )
    return tag("div", rows, class_="card")


def _calls(summary: RunSummary, words: Translator) -> Markup:
    rows = (
        tag(
            "tr",
            tag("td", clock(call.at), class_="faint"),
            tag(
                "td", f"{(call.ended - call.at) * 1000:.0f} ms" if call.ended else words("Not finished"), class_="faint"
            ),
            tag("td", call.summary, tag("div", call.error, class_="warning") if call.error else ""),
        )
        for call in summary.calls.values()
    )
    return tag("div", tag("table", rows), class_="card")

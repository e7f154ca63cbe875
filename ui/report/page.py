"""The report's page."""

import time
from collections.abc import Iterator, Sequence

from msgspec import structs

from engine.queue.outcomes import counted
from ui.report import loop, messages
from ui.report.charts import chart
from ui.report.incidents import Incident
from ui.report.markup import Markup, document, tag
from ui.report.story import Story
from ui.text import clock
from ui.words import Words

_MOST_LINKS = 40


def render(story: Story, words: Words) -> str:
    calls = (tag("h2", words("Tool calls")), _calls(story, words)) if story.calls else ()
    if status := story.loop.status:
        spent = words("{recoveries} recoveries, ${cost}", recoveries=status.recoveries, cost=f"{status.cost:.2f}")
        title = f"{status.project}: {words('Cycle {cycle}', cycle=status.cycle)}"
        heading = _header(story, words, title, *_verdict(status.outcome, words))
        ending = tag(
            "p", spent, " · " if status.reason else "", words.of(status.reason) if status.reason else "", class_="faint"
        )
        return document(f"holdcue {story.name}", words.language, heading, ending, loop.cycles(story.loop, words), calls)
    if story.calls and not story.progress.job.messages:
        failed = sum(bool(call.error) for call in story.calls.values())
        verdict = (words("{count} failed", count=failed), "warning") if failed else (words("None failed"), "good")
        heading = _header(story, words, words("{count} tool calls", count=len(story.calls)), *verdict)
        return document(f"holdcue {story.name}", words.language, heading, calls)
    routine = [each for each in story.incidents if each.level == "routine"]
    troubles = [each for each in story.incidents if each.level != "routine"]
    return document(
        f"holdcue {story.name}",
        words.language,
        _summary(story, words),
        tag("h2", words("Timeline")),
        chart(story, words),
        tag("h2", words("Trouble")),
        _incidents(troubles, words) if troubles else tag("p", words("There was none."), class_="card faint"),
        (
            tag("div", messages.figure(then, words("Then")), messages.figure(now, clock(at)), class_="pictures")
            for at, then, now in story.drifts
        ),
        (tag("h2", words("Pauses and takeovers by a person")), _incidents(routine, words)) if routine else (),
        tag("h2", words("Messages")),
        tag("ol", messages.cards(story, words)),
        calls,
    )


def _verdict(outcome: str | None, words: Words) -> tuple[str, str]:
    return words.outcome(outcome), {"completed": "good", "stopped": "warning"}.get(outcome or "", "error")


def _summary(story: Story, words: Words) -> Markup:
    troubles = story.outcomes.troubles
    verdict, level = _verdict(story.finished.outcome if story.finished else None, words)
    if troubles and story.finished:
        verdict = words.ending(structs.replace(story.finished, troubles=troubles))
    elif troubles:
        verdict = words(
            "{outcome}: {counts}", outcome=verdict, counts=words(", ").join(map(words.of, counted(troubles)))
        )
    if troubles and level != "error":
        level = "error" if troubles.failed or troubles.doubtful else "warning"
    count = words("{sent} of {total} sent", sent=story.outcomes.arrived, total=len(story.progress.job.messages))
    return _header(story, words, count, verdict, level)


def _header(story: Story, words: Words, count: str, verdict: str, level: str) -> Markup:
    began = time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(story.began))
    facts = [words("Began {began} and lasted {length}", began=began, length=words.length(story.ended - story.began))]
    if paused_s := sum(each.paused_s for each in story.deliveries.values()):
        facts.append(words("Paused for {length}", length=words.length(paused_s)))
    if story.resends:
        facts.append(words("Resends: {count}", count=story.resends))
    reasons = (story.finished.reason if story.finished else None, story.progress.question)
    return tag(
        "header",
        tag("p", f"holdcue · {story.name}", class_="faint"),
        tag("h1", count, tag("span", verdict, class_=f"badge {level}")),
        tag("p", (tag("span", each) for each in facts), class_="totals faint"),
        (tag("p", words.of(reason), class_="notice") for reason in reasons if reason),
        _to_check(story, words),
    )


def _to_check(story: Story, words: Words) -> Iterator[Markup]:
    if (troubles := story.outcomes.troubles) is None:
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


def _incidents(incidents: Sequence[Incident], words: Words) -> Markup:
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


def _calls(story: Story, words: Words) -> Markup:
    rows = (
        tag(
            "tr",
            tag("td", clock(call.at), class_="faint"),
            tag(
                "td", f"{(call.ended - call.at) * 1000:.0f} ms" if call.ended else words("Not finished"), class_="faint"
            ),
            tag("td", call.summary, tag("div", call.error, class_="warning") if call.error else ""),
        )
        for call in story.calls.values()
    )
    return tag("div", tag("table", rows), class_="card")

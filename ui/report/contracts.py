"""The report of a run of cases."""

import base64
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from markupsafe import Markup

from engine.contract.results import CaseResult, StepResult
from ui.i18n import Translator
from ui.report.markup import document, tag

_PICTURES_MB = 50
"""Later pictures are only named, so that a browser can still open the page."""


def render(cases: Sequence[CaseResult], words: Translator) -> str:
    passed, room = sum(each.ok for each in cases), [_PICTURES_MB * 2**20]
    verdict = _badge(words, passed == len(cases), any(each.drift for each in cases))
    header = tag(
        "header",
        tag("p", f"holdcue · {time.strftime('%Y-%m-%d %H:%M:%S')}", class_="faint"),
        tag("h1", words("{passed} of {total} cases passed", passed=passed, total=len(cases)), verdict),
    )
    worst_first = sorted(cases, key=lambda each: (each.error is None, not each.drift))
    return document(
        words("UI contracts"),
        words.language,
        header,
        (_case(each, words, room, alone=len(cases) == 1) for each in worst_first),
    )


def _badge(words: Translator, ok: bool, drift: bool) -> Markup:
    text, level = (words("Used a fallback"), "warning") if drift else (words("Passed"), "good")
    return tag("span", text if ok else words("Failed"), class_=f"badge {level if ok else 'error'}")


def _case(case: CaseResult, words: Translator, room: list[int], *, alone: bool) -> Markup:
    badge = tag("span", words("Skipped"), class_="badge faint") if case.skipped else _badge(words, case.ok, case.drift)
    effort = tag("span", words("Best effort"), class_="badge faint") if case.best_effort else ""
    facts = tag("span", f"{case.file} · {case.elapsed_ms / 1000:.1f} s", class_="faint")
    left = case.total_steps - len(case.steps)
    return tag(
        "details",
        tag("summary", tag("b", case.name), badge, effort, facts),
        tag("p", tag("b", case.error.layer), " ", case.error.message, class_="notice") if case.error else "",
        (_step(step, words, room) for step in case.steps),
        tag("p", words("Steps not run: {count}", count=left), class_="faint step") if left else "",
        tag("p", words("Evidence: {path}", path=case.evidence), class_="faint step") if case.evidence else "",
        class_="card case",
        **({"open": ""} if case.error or case.drift or alone else {}),
    )


def _step(step: StepResult, words: Translator, room: list[int]) -> Markup:
    facts = " · ".join(filter(None, (step.source, step.how, f"{step.elapsed_ms / 1000:.1f} s")))
    title = tag("b", f"{step.number}. {step.summary}")
    return tag(
        "section",
        tag("p", title, _badge(words, step.ok, step.drift), facts, class_="facts"),
        tag("table", _rows(step, words)),
        tag("div", _pictures(step, words, room), class_="pictures"),
        class_="step",
    )


def _rows(step: StepResult, words: Translator) -> Iterator[Markup]:
    def row(held: bool | None, what: str, detail: str) -> Markup:
        mark, level = {True: ("✓", "good"), False: ("✗", "error"), None: ("", "faint")}[held]
        return tag("tr", tag("td", mark, class_=level), tag("td", what, class_="faint"), tag("td", detail))

    if step.window and step.pictures:
        yield row(None, words("Window"), f"{step.window.title} · {step.window.frame}")
    if not step.ok or step.drift:
        yield from (row(each.found, each.source, f"{each.control}: {each.detail}") for each in step.attempts)
    yield from (row(each.held, each.kind, f"{each.wanted} — {each.seen}") for each in step.checks)
    if step.read is not None:
        yield row(None, "read", step.read)
    yield from (row(None, words("Note"), note) for note in step.notes)


def _pictures(step: StepResult, words: Translator, room: list[int]) -> Iterator[Markup]:
    for name, path in step.pictures.items():
        caption = words("Before") if name == "before" else words("After")
        try:
            data = Path(path).read_bytes() if room[0] > 0 else b""
        except OSError:
            data = b""
        room[0] -= len(data)
        source = f"data:image/png;base64,{base64.b64encode(data).decode()}"
        yield tag("figure", tag("img", src=source, alt=caption) if data else path, tag("figcaption", caption))

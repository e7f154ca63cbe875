"""The report's timeline and diff plot, on one time axis. Places are percentages, so the text keeps its size."""

import itertools
from collections.abc import Iterator

from markupsafe import Markup

from engine.protocol.commands import State
from ui.i18n import Translator
from ui.report.markup import tag
from ui.report.run_summary import RunSummary, Span
from ui.text_format import clock

_BAND_TOP, _BAND, _PLOT_TOP, _PLOT = 20, 32, 84, 84
_PLOT_WIDTH = 1000
_WIDTHS_PX = {"narrow": 250, "wide": 560}
"""The least room that the chart has in each of the page's two layouts."""


def chart(summary: RunSummary, words: Translator) -> Markup:
    bottom = _PLOT_TOP + _PLOT if summary.samples else _BAND_TOP + _BAND + 10
    parts = (*_timeline(summary, words), *_plot(summary, words), *_axis(summary, bottom + 20))
    picture = tag("svg", parts, height=bottom + 24, role="img", aria_label=words("Timeline"))
    return tag("figure", picture, _legend(summary, words), class_="card")


def _share(summary: RunSummary, at: float) -> float:
    return (at - summary.began) / max(summary.ended - summary.began, 1e-3)


def _x(summary: RunSummary, at: float) -> str:
    return f"{_share(summary, at):.2%}"


def _kind(span: Span, words: Translator) -> tuple[str, str]:
    """Its class, and its name."""
    if span.state is State.PAUSED:
        return ("routine", words("Paused by a person")) if span.routine else ("held", words("Held up"))
    if span.state in (State.COOLING, State.WAITING_HOLD):
        return "waiting", words.state(State.WAITING_HOLD)
    return span.state.value, words.state(span.state)


def _timeline(summary: RunSummary, words: Translator) -> Iterator[Markup]:
    yield tag("rect", y=_BAND_TOP, width="100%", height=_BAND, class_="Idle")
    for span in summary.spans:
        kind, name = _kind(span, words)
        hint = tag("title", f"#{span.index} {name}, {words.length(span.ended - span.began)}")
        width = f"{max(_share(summary, span.ended) - _share(summary, span.began), 0.0001):.2%}"
        yield tag("rect", hint, x=_x(summary, span.began), y=_BAND_TOP, width=width, height=_BAND, class_=kind)
    for layout, width_px in _WIDTHS_PX.items():
        yield tag("g", _numbers(summary, width_px), class_=layout)
    for incident in summary.incidents:
        if incident.level != "routine":
            hint = tag("title", words.of(incident.phrase))
            yield tag(
                "circle", hint, cx=_x(summary, incident.at), cy=_BAND_TOP + _BAND + 7, r=3.5, class_=incident.level
            )


def _numbers(summary: RunSummary, width_px: int) -> Iterator[Markup]:
    """Those of the messages, as many as fit."""
    free_from = 0.0
    for index, delivery in summary.deliveries.items():
        if delivery.sent and (x := _share(summary, delivery.sent) * width_px) >= free_from:
            free_from, at = x + 12 + 8 * len(str(index)), _x(summary, delivery.sent)
            yield tag("line", x1=at, x2=at, y1=_BAND_TOP - 4, y2=_BAND_TOP + _BAND, class_="send")
            yield tag("a", tag("text", str(index), x=at, y=12, text_anchor="middle"), href=f"#message-{index}")


def _plot(summary: RunSummary, words: Translator) -> Iterator[Markup]:
    if not summary.samples:
        return
    ceiling = max(max(sample.diff, 2 * (sample.threshold or 0.005)) for _, sample in summary.samples)

    def x(at: float) -> float:
        return round(_share(summary, at) * _PLOT_WIDTH, 1)

    def y(value: float) -> float:
        # A square root keeps a threshold of 0.02 clear of the floor beside a diff of 0.3.
        return round(_PLOT * (1 - float((value / ceiling) ** 0.5)), 1)

    paths = [tag("path", d=f"M0 0H{_PLOT_WIDTH}M0 {_PLOT}H{_PLOT_WIDTH}", class_="grid")]
    if levels := [(at, sample.threshold) for at, sample in summary.samples if sample.threshold]:
        steps = "".join(f"H{x(at)}V{y(level)}" for at, level in levels)
        paths.append(tag("path", d=f"M0 {y(levels[0][1])}{steps}H{_PLOT_WIDTH}", class_="threshold"))
    waits = itertools.groupby(summary.samples, key=lambda point: point[1].index)
    lines = ("M" + "L".join(f"{x(at)} {y(sample.diff)}" for at, sample in wait) + "h0" for _, wait in waits)
    paths.append(tag("path", d="".join(lines), class_="diff"))
    yield tag("text", words("Change on the screen, up to {diff}", diff=f"{ceiling:.2g}"), y=_PLOT_TOP - 5)
    yield tag("svg", paths, y=_PLOT_TOP, height=_PLOT, viewBox=f"0 0 {_PLOT_WIDTH} {_PLOT}", preserveAspectRatio="none")


def _axis(summary: RunSummary, y: int) -> Iterator[Markup]:
    for step, anchor in enumerate(("start", "middle", "middle", "middle", "end")):
        at = summary.began + (summary.ended - summary.began) * step / 4
        yield tag("text", clock(at), x=f"{25 * step}%", y=y, text_anchor=anchor, class_="wide" * (step % 2))


def _legend(summary: RunSummary, words: Translator) -> Markup:
    keys = dict(_kind(span, words) for span in summary.spans)
    if any(sample.threshold for _, sample in summary.samples):
        keys["threshold"] = words("Threshold")
    return tag("figcaption", (tag("span", tag("i", class_=name), label) for name, label in keys.items()))

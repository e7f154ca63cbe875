"""The report's card for each message: its outcome, what happened to it, and the window at its end."""

import base64
from collections.abc import Iterator

import mss.tools
from markupsafe import Markup

from engine.protocol.commands import ReplyRead
from engine.queue.outcomes import MessageOutcome
from ipc.messages.system import Picture
from ui.i18n import Translator
from ui.report.markup import tag
from ui.report.run_summary import Delivery, RunSummary
from ui.text_format import clock


def cards(summary: RunSummary, words: Translator) -> Iterator[Markup]:
    for index, text in enumerate(summary.progress.job.messages, 1):
        delivery, outcome = summary.deliveries.get(index, Delivery()), summary.outcomes.of(index)
        pasted = index == summary.progress.first and summary.progress.doubt == "pasted"
        label, level, remark = _verdict(outcome, pasted, words)
        caption = words("The window as the reply ended")
        if not delivery.passed:
            caption = words("The window when it was skipped")
        elif not summary.progress.job.rule.checks_chat:  # It sees only that something has changed.
            caption = words("The window as the wait ended")
            label = words("Passed") if outcome.verdict == "answered" else label
        times = (tag("span", each) for each in _times(delivery, outcome, words))
        facts = tag("p", tag("b", str(index)), tag("span", label, class_=f"badge {level}"), times, class_="facts")
        yield tag(
            "li",
            tag(
                "div",
                facts,
                tag(
                    "pre", f"\n{text}"
                ),  # A browser drops one line break after <pre>, and it must not be the message's.
                tag("p", remark, class_=f"remark {level}") if remark else "",
                _reply(delivery.reply, words) if delivery.reply else "",
                _history(delivery, words),
                class_="text",
            ),
            _pictures(delivery, caption, words),
            id=f"message-{index}",
            class_="card",
        )


def figure(picture: Picture, caption: str) -> Markup:
    png = mss.tools.to_png(picture.rgb, (picture.width, picture.height)) or b""
    return tag("figure", _image(png, caption), tag("figcaption", caption))


def _verdict(outcome: MessageOutcome, pasted: bool, words: Translator) -> tuple[str, str, str]:
    """The badge, its colour, and a sentence if the badge is not enough."""
    match outcome.verdict:
        case "answered":
            return words("Answered"), "good", ""
        case "sent":
            return words("Sent"), "warning", words("The end of its reply was not seen.")
        case "failed" if outcome.is_unmet:
            return words("Failed"), "error", words("It was answered, but not with the text that was waited for.")
        case "failed":
            return words("Failed"), "error", words("The chat had it, and did not finish an answer.")
        case "doubtful" if outcome.arrived:
            return words("In doubt"), "error", words("The chat had it, but may not have answered. Look at the chat.")
        case "doubtful":
            return words("In doubt"), "error", words("It may or may not have reached the chat. Look at the chat.")
        case "skipped" if outcome.arrived:
            return words("Skipped"), "warning", words("The chat had it. Its reply was not waited for.")
        case "skipped" if outcome.sends:
            return words("Skipped"), "warning", words("Send was pressed, but the chat was not seen to take it.")
        case "skipped":
            return words("Skipped"), "warning", words("It was not sent.")
    if pasted:
        return words("Not sent"), "warning", words("It may still be in the input box.")
    return words("Not sent"), "faint", ""


def _times(delivery: Delivery, outcome: MessageOutcome, words: Translator) -> Iterator[str]:
    if delivery.sent:
        at = clock(delivery.sent)
        yield words("Sent {time}", time=at) if outcome.arrived else words("Tried {time}", time=at)
    if delivery.sent and delivery.passed:
        yield words("Took {length}", length=words.length(delivery.passed - delivery.sent))
    if delivery.paused_s:
        yield words("Paused for {length}", length=words.length(delivery.paused_s))


def _reply(reply: ReplyRead, words: Translator) -> Markup:
    remark = words.reading(reply.reading)
    heading = tag("p", tag("b", words("Reply")), " ", tag("span", remark, class_="warning") if remark else "")
    return tag("div", heading, tag("pre", f"\n{reply.text}") if reply.text else "", class_="reply")


def _history(delivery: Delivery, words: Translator) -> str:
    rows = [tag("tr", tag("td", clock(at), class_="faint"), tag("td", words.of(what))) for at, what in delivery.history]
    return tag("table", rows, class_="history") if rows else ""


def _pictures(delivery: Delivery, caption: str, words: Translator) -> Iterator[Markup]:
    if delivery.window:
        # With the focus it grows, which needs no script.
        yield tag("figure", _image(delivery.window, caption), tag("figcaption", caption), class_="window", tabindex=0)
        return
    for slot, label in (("reference", words("Reference")), ("live", words("At the end"))):
        if slot in delivery.pictures:
            yield figure(delivery.pictures[slot], label)


def _image(png: bytes, description: str) -> Markup:
    return tag("img", src=f"data:image/png;base64,{base64.b64encode(png).decode()}", alt=description)

"""Whether a reply ends in a limit, an error or a cut, and not merely in words about one.

A notice comes last, is short, and begins with its wording or soon reaches it. A reply that quotes one leads up to it,
explains it, or goes on afterwards.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from engine.geometry import Point
from engine.locating.matching import letters
from engine.notices.model import Kind
from engine.notices.rows import Paragraph, Row, paragraphs, text_of, weight
from engine.notices.wordings import Wording, Wordings

_LONGEST = 400
_MOST_AFTER = 200
"""In letters, such as advice and the labels of buttons."""
_SHORTEST_WORK = 25
"""A shorter paragraph may be the model's name, or a time."""
_LABEL = re.compile(
    r"\W*([\w.]+ ){0,2}[\w.]*(error|exception|failure|warning|错误|异常)\w*\s*[:(\[\-–—]|\s*[■⚠✗✘×⎿]", re.I
)
_OPEN_QUOTE = re.compile(r"""(?:[“「『`]|(?<![A-Za-z0-9])["'‘])[^”」』`"]*$""")
_USUAL_WORDS = """a an the you your youve youre we were our i im it its this there have has is are was been be being
    sorry oops uh oh hmm whoa please note looks like seems unfortunately currently temporarily now due to for of in
    and with am having experiencing making sending trouble default by agent model server service provider api request
    error status last stream message session daily weekly monthly hourly hour usage free plan current account"""
_USUAL = frozenset(_USUAL_WORDS.split())


@dataclass(frozen=True)
class Ending:
    kind: Kind
    rows: list[Row]
    """From its first to the last of all."""
    text: str
    begun: bool
    button: Point | None
    retrying: bool


def ending_of(rows: Sequence[Row], wordings: Wordings, prompt: str, *, cut_off: bool = False) -> Ending | None:
    """`rows` are what is new since the send. If they are `cut_off`, the first may be the middle of a paragraph."""
    parts = paragraphs(rows)
    offers = _button(rows[-3:], wordings.retry) or _button(rows[-3:], wordings.go_on)
    places = _notice_places(parts, wordings, offered=offers is not None)
    if not places:
        return None
    before, own = parts[: places[0]], [row for part in parts[places[0] :] for row in part]
    said = [text_of(parts[place]) for place in places]
    kind = _kind_of(said, wordings)
    button = _button(own, wordings.go_on if kind == "cut" else wordings.retry) if kind != "limit" else None
    plainly_the_apps = button is not None or any(row.alarming for row in own)
    if kind is None or not (plainly_the_apps or _stands_alone(before, said, wordings, prompt)):
        return None
    begun = any(weight(text_of(part)) >= _SHORTEST_WORK for part in before[cut_off:]) or (cut_off and len(before) > 1)
    latest = next((text for text in reversed(said) if _kind_of([text], wordings) == kind), said[-1])
    return Ending(kind, own, latest, begun, button, wordings.retrying.is_in(said[-1]))


def _notice_places(parts: list[Paragraph], wordings: Wordings, *, offered: bool) -> list[int]:
    """Of the last paragraphs that read like a notice. An app that tries again writes several."""
    places: list[int] = []
    between = 0
    for place in reversed(range(len(parts))):
        text, alarming = text_of(parts[place]), any(row.alarming for row in parts[place])
        if _is_notice(text, wordings, trusted=alarming or offered):
            places, between = [place, *places], 0
        elif not alarming:
            between += weight(text)
            if between > (_SHORTEST_WORK if places else _MOST_AFTER) or wordings.prose.is_in(text):
                break
    return places


def _is_notice(text: str, wordings: Wordings, *, trusted: bool) -> bool:
    kinds = (wordings.limit, wordings.error, wordings.cut, wordings.retrying)
    spans = sorted(span for wording in kinds for span in wording.spans(text))
    if not spans:
        return False
    lead = text[: spans[0][0]]
    if wordings.harmless.is_in(text[: spans[0][1]]) or (
        wordings.harmless.is_in(text) and "reset" in text[slice(*spans[0])]
    ):
        return False
    if _LABEL.match(text):
        return trusted or not wordings.prose.is_in(text)
    if _OPEN_QUOTE.search(lead):
        return trusted and "{" in lead
    if trusted:
        return weight(lead) <= 80 and (weight(lead) <= 12 or not wordings.prose.is_in(lead))
    return weight(text) <= _LONGEST and _count_unusual(lead) <= 2 and not wordings.prose.is_in(text)


def _count_unusual(lead: str) -> int:
    """Three Chinese characters count as one."""
    words = re.findall(r"[A-Za-z][A-Za-z'’]*|[\u2e80-\u9fff]{3}", re.sub(r"\S*[\d_/]\S*", "", lead))
    return sum(letters(word) not in _USUAL for word in words)


def _kind_of(said: list[str], wordings: Wordings) -> Kind | None:
    """A limit on tool calls is no usage limit, and "request failed: 429" is no passing error."""
    kinds: tuple[tuple[Kind, Wording], ...] = (
        ("cut", wordings.cut),
        ("limit", wordings.limit),
        ("error", wordings.error),
    )
    return next((kind for kind, wording in kinds if any(map(wording.is_in, said))), None)


def _stands_alone(before: list[Paragraph], said: list[str], wordings: Wordings, prompt: str) -> bool:
    """Nothing introduces it, and the prompt did not ask for these words."""
    lead_in = text_of(before[-1]).rstrip() if before else ""
    introduced = lead_in.endswith(":") and weight(lead_in) > 12
    if len(before) > 1 and weight(lead_in) <= 12:  # Such as the name of a code block's language
        introduced = text_of(before[-2]).rstrip().endswith(":")
    asked_for = all(letters(text) in letters(prompt) for text in said)
    return not (introduced or asked_for)


def _button(rows: Sequence[Row], wording: Wording) -> Point | None:
    """A label of its own, or a link in the notice that is more than one word."""
    labels = [label for row in rows for label in row.labels]
    for label in reversed(labels):
        if not label.text.rstrip().endswith((".", "。")) and wording.is_all_of(
            re.sub(r"^(\w )?\W*|\W*$", "", label.text)
        ):
            return label.box.centre
    links = ((label, span) for label in reversed(labels) for span in wording.spans(label.text))
    return next((label.box_of(*span).centre for label, span in links if label.text[slice(*span)].count(" ") > 1), None)

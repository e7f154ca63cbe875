"""Whether a reply ends in a limit, an error or a cut, and not merely in words about one.

A notice comes last, is short, and begins with its wording or soon reaches it. Red, amber or a Retry button shows that
it is the app's own. A reply that quotes one leads up to it, explains it, or has it in code, a list or a table.
"""

import difflib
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
    r"\W*([\w.]+ ){0,2}[\w.]*(error|exception|failure|warning|错误|异常)\w*\s*[:(\[\-–—]|\s*[■⚠✗✘✕×⎿]", re.I
)
_LEAD_IN_ROWS, _SHORTEST_LEAD_IN = 5, 9
_LAST_LABEL = re.compile(r"(?<=[.。!]) ?[^.。]{2,12}$")
_CODE = re.compile(r"""[a-z_]\([a-z_"')]|</?\w+>|\w = \S|[{};]$|\{"|^\|.*\|.*\|""")
_CODE_GOES_ON = re.compile(r"[{(\[,>]$|^Traceback|, line \d")
_ITEM = re.compile(r"\d+[.)] |\d\d:\d\d|\d{4}-\d\d-\d\d")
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
    last = _from_last_sentence(rows[-3:])
    offers = _button(last, wordings.retry) or _button(last, wordings.go_on)
    places = _notice_places(parts, wordings, offered=offers is not None)
    if not places:
        return None if cut_off else _bare_alarm(rows, wordings, offers)
    before, own = parts[: places[0]], [row for part in parts[places[0] :] for row in part]
    said = [text_of(parts[place]) for place in places]
    kind = _kind_of(said, wordings)
    label = wordings.go_on if kind == "cut" else wordings.retry
    button = _button(_from_last_sentence(own), label) if kind != "limit" else None
    begun = any(weight(text_of(part)) >= _SHORTEST_WORK for part in before[cut_off:]) or (cut_off and len(before) > 1)
    in_alarm = any(row.alarming for row in own) and not (begun and _is_replys_own(before[-1], own, wordings))
    if kind is None or not (button or in_alarm or _stands_alone(before, own, said, wordings, prompt)):
        return None
    latest = next((text for text in reversed(said) if _kind_of([text], wordings) == kind), said[-1])
    shown = (_LAST_LABEL.sub("", latest) if button else latest).rstrip(".。")
    return Ending(kind, own, shown, begun, button, wordings.retrying.is_in(said[-1]))


def _bare_alarm(rows: Sequence[Row], wordings: Wordings, button: Point | None) -> Ending | None:
    """An error in words that no list has, which stands in place of a reply."""
    text = text_of(row for row in rows if row.alarming)
    if not wordings.alarm.is_in(text) or any(not row.alarming and weight(row.text) >= _SHORTEST_WORK for row in rows):
        return None
    return Ending("error", list(rows), text.rstrip(".。"), False, button, wordings.retrying.is_in(text))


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
            if between > (_SHORTEST_WORK if places else _MOST_AFTER) or _is_prose(text, wordings):
                break
    return places


def _is_notice(text: str, wordings: Wordings, *, trusted: bool) -> bool:
    kinds = (wordings.limit, wordings.error, wordings.refusal, wordings.cut, wordings.retrying)
    spans = sorted(span for wording in kinds for span in wording.spans(text))
    if not spans:
        return False
    lead = text[: spans[0][0]]
    if wordings.harmless.is_in(text[: spans[0][1]]) or (
        wordings.harmless.is_in(text) and "reset" in text[slice(*spans[0])]
    ):
        return False
    if _LABEL.match(text):
        return trusted or not _is_prose(text, wordings)
    if _OPEN_QUOTE.search(lead):
        return trusted and "{" in lead
    if trusted:
        return weight(lead) <= 80 and (weight(lead) <= 12 or not wordings.prose.is_in(lead))
    most_unusual = 0 if len(_sentences(lead + "x")) > 1 else 2
    is_prose = wordings.prose.is_in(_sentences(text)[0]) or _is_prose(text, wordings)
    return weight(text) <= _LONGEST and _count_unusual(lead) <= most_unusual and not is_prose


def _sentences(text: str) -> list[str]:
    return [each for each in re.split(r"(?<=[.!?])\s+|(?<=。)", text) if each]


def _is_prose(text: str, wordings: Wordings) -> bool:
    return any(wordings.prose.is_in(each) and not wordings.advice.is_in(each) for each in _sentences(text))


def _count_unusual(lead: str) -> float:
    """Three Chinese characters count as one, and a word that is no name as one and a half."""
    words = re.findall(r"[A-Za-z][A-Za-z'’]*|[\u2e80-\u9fff]{3}", re.sub(r"\S*[\d_/]\S*", "", lead))
    return sum(1.5 if word.islower() else 1 for word in words if letters(word) not in _USUAL)


def _kind_of(said: list[str], wordings: Wordings) -> Kind | None:
    """A limit on tool calls is no usage limit, and "request failed: 429" is no passing error."""
    kinds: tuple[tuple[Kind, Wording], ...] = (
        ("refusal", wordings.refusal),
        ("cut", wordings.cut),
        ("limit", wordings.limit),
        ("error", wordings.error),
    )
    found = [kind for kind, wording in kinds if any(map(wording.is_in, said))]
    return "limit" if "limit" in found and any(map(wordings.resets.is_in, said)) else next(iter(found), None)


def _is_replys_own(above: Paragraph, own: list[Row], wordings: Wordings) -> bool:
    """A reply has red and amber too, in its code and its emphasis. But an agent may be cut off just after a colon."""
    is_marked = _LABEL.match(own[0].text) or wordings.resets.is_in(text_of(own))
    return (text_of(above).endswith(":") and not is_marked) or _is_code(own) or _is_explained(own, wordings)


def _stands_alone(before: list[Paragraph], own: list[Row], said: list[str], wordings: Wordings, prompt: str) -> bool:
    """Nothing introduces it or explains it, it is no part of a listing, and the prompt did not ask for it."""
    above = [row for part in before for row in part][-_LEAD_IN_ROWS:]
    lead_ins = [*(row.text for row in above), *map(text_of, paragraphs(above)), *map(text_of, paragraphs(own)[:-1])]
    introduced = any(text.rstrip().endswith(":") and weight(text) > _SHORTEST_LEAD_IN for text in lead_ins)
    asked_for = all(_is_like_part_of(text, prompt) for text in said) or wordings.asking.is_in(prompt)
    return not (introduced or asked_for or _is_listing(above, own) or _is_explained(own, wordings))


def _is_like_part_of(text: str, prompt: str) -> bool:
    """As when a reply repeats it, or has corrected it."""
    blocks = difflib.SequenceMatcher(None, own := letters(text), letters(prompt), autojunk=False).get_matching_blocks()
    return sum(block.size for block in blocks if block.size > 3) >= 0.75 * len(own)


def _is_listing(above: list[Row], own: list[Row]) -> bool:
    """Code, a log, a list or a table."""
    in_table = all(len(row.labels) > 1 for row in (*above[-1:], own[0])) and bool(above)
    in_code = any(_CODE_GOES_ON.search(row.text) for row in above[-1:])
    return in_table or in_code or _is_code(own) or bool(_ITEM.match(own[0].text))


def _is_code(own: list[Row]) -> bool:
    return not _LABEL.match(own[0].text) and any(_CODE.search(row.text) for row in own)


def _is_explained(own: list[Row], wordings: Wordings) -> bool:
    kinds = (wordings.advice, wordings.limit, wordings.error, wordings.refusal, wordings.cut)
    sentences = (each for part in paragraphs(own) for each in _sentences(text_of(part)))
    whole = (each for each in sentences if each.endswith((".", "。", "?")) and weight(each) > _SHORTEST_WORK)
    return any(not any(wording.is_in(each) for wording in kinds) for each in whole)


def _from_last_sentence(rows: Sequence[Row]) -> Sequence[Row]:
    """A "continue" that a reply follows is no button, but something that we sent."""
    ends = [place for place, row in enumerate(rows) if row.text.endswith((".", "。")) and weight(row.text) > 12]
    is_label = [weight(row.text) <= 12 for row in rows[: max(ends, default=0)]]
    return rows[max((place + 1 for place, short in enumerate(is_label) if short), default=0) :]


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

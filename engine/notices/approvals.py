"""Whether something waits for a person: an approval, a question or a menu.

It is known by the answers that it offers. A reply that merely ends in a question takes the next prompt like any other.
"""

import re
from collections.abc import Sequence

from engine.geometry import enclosing
from engine.notices.model import NOTICE_CHARS, Notice
from engine.notices.rows import Row, text_of, weight
from engine.notices.wordings import Wordings

_YES_OR_NO = r"[\[(]\s*y(es)?\s*[/|]\s*n[^\])]{0,30}[\])]|\(y\)\s*es\s*/.*|\[(yes|no)\]\s*:"
_ITEM = re.compile(r"\W*[>›)]?\s*\(?\d[.):]\s*(.*)")
_OPEN_AT_END = re.compile(rf"({_YES_OR_NO})\W*\w?\W*$", re.IGNORECASE)
_OPEN_ANYWHERE = re.compile(_YES_OR_NO, re.IGNORECASE)
_FOOT_ROWS, _MENU_ROWS = 3, 5
_MOST_AFTER = 80
"""In letters. With more below it, a choice has been made and the reply has gone on."""
_LONGEST_FOOTER = 90
_LONGEST_BUTTONS = 70


def approval_in(rows: Sequence[Row], wordings: Wordings, *, terminal: bool) -> Notice | None:
    """`rows` are the last of the transcript, with no furniture of a chat's."""
    last = _in_terminal(rows, wordings) if terminal else None
    last = _choice(rows, wordings) if last is None else last
    if last is None:
        return None
    asking = (_question(row) for row in reversed(rows[: last + 1]) if "?" in row.text and weight(row.text) > 8)
    headed = (text_of(rows[place : place + 2]) for place in range(last - 1) if _is_footer(rows[place].text, wordings))
    question = next(asking, None) or next(headed, rows[last].text)
    choices = enclosing(row.box for row in rows[max(last - 1, 0) : last + 1])
    return Notice("approval", question[:NOTICE_CHARS], choices=choices)


def is_yes_or_no(text: str) -> bool:
    return bool(_OPEN_ANYWHERE.search(text))


def offers_yes(rows: Sequence[Row], wordings: Wordings) -> bool:
    return any(wordings.yes.opens(item[1]) for row in rows if (item := _ITEM.match(row.text)))


def _question(row: Row) -> str:
    """Without the buttons beside it."""
    count = max(place for place, label in enumerate(row.labels, 1) if "?" in label.text)
    return " ".join(label.text for label in row.labels[:count])


def _in_terminal(rows: Sequence[Row], wordings: Wordings) -> int | None:
    if rows and (_OPEN_AT_END.search(rows[-1].text) or _OPEN_AT_END.search(text_of(rows[-2:])[-40:])):
        return len(rows) - 1
    items = [(place, item[1]) for place, row in enumerate(rows) if (item := _ITEM.match(row.text))]
    refusals = [place for place, text in items if wordings.no.opens(text) and place >= len(rows) - _MENU_ROWS]
    if refusals and offers_yes(rows, wordings):
        return refusals[-1]
    feet = range(max(len(rows) - _FOOT_ROWS, 0), len(rows))
    return next((place for place in feet if _is_footer(rows[place].text, wordings)), None)


def _choice(rows: Sequence[Row], wordings: Wordings) -> int | None:
    after = 0
    for place in reversed(range(len(rows))):
        text = rows[place].text
        stacked = text_of(rows[place - 1 : place + 1]) if place and weight(rows[place - 1].text) <= 20 else text
        outer = f"{labels[0].text} {labels[-1].text}" if len(labels := rows[place].labels) > 2 else text
        beside_question = text.rpartition("?")[2] if len(labels) > 1 else text
        if any(_is_pair(each, wordings) for each in (text, stacked, outer, beside_question)) or (
            not after and _is_footer(text, wordings)
        ):
            return place
        if (after := after + weight(text) * (weight(text) > 12)) > _MOST_AFTER:
            break
    return None


def _is_footer(text: str, wordings: Wordings) -> bool:
    return weight(text) <= _LONGEST_FOOTER and wordings.approval.is_in(text) and not _is_sentence(text, wordings)


def _is_sentence(text: str, wordings: Wordings) -> bool:
    return wordings.prose.is_in(text) or bool(re.search(r'["“”「]|(?<!\.\.)[.。](?<=\w.)$', text.rstrip()))


def _is_pair(text: str, wordings: Wordings) -> bool:
    """A row of buttons, such as "Allow  Skip". A bare Yes and No may only ask whether the reply helped."""
    text = re.sub(r"^\W+", "", text)
    if weight(text) > _LONGEST_BUTTONS or re.search(r"[.,?!。:;/]|\b(or|and|to|the)\b|[或和]", text):
        return False
    starts = [text[found.start() :] for found in re.finditer(r"(?<!\S)[^\Wa-z]", text)]
    agreeing = [each for each in starts if wordings.yes.opens(each) and not each.lower().startswith(("yes", "是"))]
    opens = wordings.yes.opens(text) or wordings.no.opens(text)
    return opens and bool(agreeing) and any(map(wordings.no.opens, starts))

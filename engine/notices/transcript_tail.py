"""What the end of a transcript says, beside how it stood before the send."""

import difflib
import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from engine.locating.matching import letters
from engine.notices import approvals
from engine.notices.limits_and_errors import Ending, ending_of
from engine.notices.model import NOTICE_CHARS, Notice, Tail, TailQuery
from engine.notices.rows import Row, echoes, is_part_of, text_of, weight
from engine.notices.wordings import Wordings

_NEAR_INPUT_PX = 25
_SHORTEST_REPLY_ROW = 12
"""In letters. A shorter row may be a button that shows under the pointer."""
_LONGEST_FOOTER, _FOOTER_ROWS, _LONGEST_ALIKE = 80, 3, 400
_ALIKE = 0.85
_NUMBER = re.compile(r"[-+$€£¥]?\d[\d,.]*\s*[%元]?[.。]?")
"""A row that is only this may be the whole answer. Other digits are taken for times and ids."""
_PLACEHOLDER = re.compile(r"past(e|ed)\b|粘贴|\[[^\]]*\d+\s*(more\s*)?(lines?|chars?|行|字)", re.IGNORECASE)
"""What an agent shows in place of a long paste."""
_STATISTICS = re.compile(r"[·•].*\b[\d.]+ ?m?s$|\dm?s ?[·•]|^\W*tokens: \d", re.IGNORECASE)
"""As in a footer that says how long the reply took."""
_PROMPT_SIGN = re.compile(r".*[>›»❯$#%:│┃|\])]")


@dataclass(frozen=True)
class Before:
    """How the transcript stood before the send."""

    keys: frozenset[str] = frozenset()
    said: str = ""
    """What was new then."""
    numbers: tuple[str, ...] = ()
    """Those that had a row to themselves in it."""


@dataclass(frozen=True)
class Parts:
    """A transcript's last rows, sorted by whose they are."""

    after: list[Row] = field(default_factory=list)
    """Below the prompt, or all if that is not among them. Not those in a chat's box."""
    new: list[Row] = field(default_factory=list)
    echo_bottom: int | None = None
    """Where the prompt ends, if it shows."""
    in_box: bool = False

    @property
    def echo(self) -> bool:
        return self.echo_bottom is not None


def before_send(rows: Sequence[Row], last_turn: Parts) -> Before:
    return Before(frozenset(row.key for row in rows), _said_in(last_turn), _numbers_in(last_turn))


def parts_of(rows: Sequence[Row], query: TailQuery, before: Before, wordings: Wordings) -> Parts:
    shown = echoes(rows, query.prompt)
    has_box = query.box or not query.terminal
    boxed = [each for each in shown if has_box and any(_is_in_box(rows[place], query) for place in each)]
    shown = [each for each in shown if each not in boxed]
    if not query.terminal and wordings.go_on.is_all_of(query.prompt.strip()):  # A notice's button reads like it.
        shown = [each for each in shown if any(_may_be_reply(row, query) for row in rows[each.stop :])]
    left_out = {place for each in boxed for place in each}
    after = [
        rows[place]
        for place in range(shown[-1].stop if shown else 0, len(rows))
        if place not in left_out and not (query.box and not query.terminal and _is_in_box(rows[place], query))
    ]
    new = [row for row in after if row.key and row.key not in before.keys]
    return Parts(after, new, rows[shown[-1].stop - 1].box.bottom if shown else None, bool(boxed))


def has_reply(parts: Parts, query: TailQuery, fewest_letters: int = _SHORTEST_REPLY_ROW) -> bool:
    """In a chat. It may read just like an earlier one."""
    return any(_may_be_reply(row, query) and weight(row.text) >= fewest_letters for row in parts.after)


def reply_text(parts: Parts, query: TailQuery, *, has_baseline: bool) -> str:
    """With the prompt out of sight, the rows are the reply's only if they have come since the send."""
    rows = [row for row in parts.after if _may_be_reply(row, query)]
    if not (parts.echo or (has_baseline and 2 * sum(row in parts.new for row in rows) > len(rows))):
        return ""
    while len(rows) > 1 and weight(rows[-1].text) < 2 and not _NUMBER.fullmatch(rows[-1].text):  # Icons under it
        rows.pop()
    for place in range(max(len(rows) - _FOOTER_ROWS, 1), len(rows)):
        if len(rows[place].text) <= _LONGEST_FOOTER and _STATISTICS.search(rows[place].text):
            del rows[place:]
            break
    return "\n".join(row.text for row in rows).lstrip("•●⏺ " * query.terminal)


def ending_in(parts: Parts, query: TailQuery, wordings: Wordings, *, more: bool) -> Ending | None:
    """With `more`, there are rows above those that were read. A notice may read just like the last one."""
    rows = [row for row in parts.after if not (query.terminal and query.box and row.box.centre.y >= query.box.y)]
    if parts.in_box and not parts.echo:  # Nothing has gone, so no earlier notice can have come again.
        rows = [row for row in rows if row in parts.new]
    elif parts.new:
        rows = [row for row in rows if not row.standing]
    last_new = max((place for place, row in enumerate(rows) if row in parts.new), default=-1)
    # What is old and comes last is either the same notice again, or a footer that has moved.
    for end in range(len(rows), max(last_new, 0), -1):
        if sum(weight(row.text) for row in rows[end:] if _may_be_reply(row, query)) > _LONGEST_FOOTER:
            break
        if found := ending_of(rows[:end], wordings, query.prompt, cut_off=more and not parts.echo):
            return replace(found, button=None) if query.terminal else found
    return None


def approval_in(parts: Parts, query: TailQuery, wordings: Wordings) -> Notice | None:
    rows = parts.after
    if query.terminal and query.box:  # What stands above a line that is ready for input asks nothing.
        rows = [row for row in rows if row.box.centre.y >= query.box.y]
    elif not query.terminal:
        rows = [row for row in rows if _is_above_box(row, query)]
    return approvals.approval_in(rows, wordings, terminal=query.terminal)


def notice_of(ending: Ending | None, asked: Notice | None, rows: Sequence[Row], wordings: Wordings) -> Notice | None:
    """A limit may come with a menu, and a cut with buttons. Whatever offers to say yes is an approval all the same."""
    if asked and (ending is None or approvals.offers_yes(rows, wordings) or not _explains(ending)):
        return asked
    if ending is None:
        return None
    dialog = asked is not None and ending.kind != "cut"
    return Notice(ending.kind, ending.text[:NOTICE_CHARS], None, ending.begun, ending.button, dialog, ending.retrying)


def tail_of(parts: Parts, ending: Ending | None, notice: Notice | None, before: Before, *, more: bool) -> Tail:
    own = [row for row in parts.new if not (ending and row in ending.rows)]
    reply = "".join(row.key for row in own if weight(row.text) >= _SHORTEST_REPLY_ROW)
    return Tail(
        notice=notice,
        echo=parts.echo,
        scrolled=more and not parts.echo and 2 * len(parts.new) > len(parts.after),
        reply=zlib.crc32(reply.encode()) if reply else 0,
        like_last=parts.echo and _is_like_last(parts, before),
        in_box=parts.in_box,
        letters=len(_said_in(parts)),
    )


def _is_like_last(parts: Parts, before: Before) -> bool:
    said = _said_in(parts)
    if len(said) > _LONGEST_ALIKE or difflib.SequenceMatcher(None, said, before.said).ratio() < _ALIKE:
        return False
    # Two short replies may share most of their letters, in the footers that follow them.
    return _numbers_in(parts) == before.numbers and all(
        difflib.get_close_matches(row.key, before.keys, 1, _ALIKE) for row in parts.new if _is_text(row.key)
    )


def _said_in(parts: Parts) -> str:
    """All that follows the prompt, but for a footer that stays."""
    return "".join(row.key for row in parts.after if not row.standing) or "".join(row.key for row in parts.after)


def _numbers_in(parts: Parts) -> tuple[str, ...]:
    return tuple(found[0] for row in parts.after if (found := _NUMBER.fullmatch(row.text.lstrip("•●⏺ "))))


def after_paste(rows: Sequence[Row], query: TailQuery, wordings: Wordings) -> Tail:
    """Of a terminal: whether the paste shows, and on a line that takes a prompt and holds nothing else."""
    fresh = [place for place, row in enumerate(rows) if not row.standing]
    ours = [p for p in fresh if is_part_of(rows[p].text, query.prompt) or _PLACEHOLDER.search(rows[p].text)]
    leads = [lead for place in ours if (lead := _lead(rows[place].text, query.prompt)) is not None]
    lead = leads[-1] if leads else ""
    asked = approvals.approval_in(rows[ours[-1] + 1 if ours else 0 :], wordings, terminal=True)
    # A short paste, such as "yes", may be found in the question's own words.
    whole_rows = [] if approvals.is_yes_or_no(query.prompt) else [rows[place].text for place in ours[-1:]]
    question = next(filter(approvals.is_yes_or_no, (lead, *whole_rows)), "")
    if asked or question:
        return Tail(notice=asked or Notice("approval", question[:NOTICE_CHARS]))
    trail = _trail(rows[ours[-1]], query.prompt) if ours else ""
    return Tail(echo=bool(ours), draft=any(map(_is_text, (_PROMPT_SIGN.sub("", lead), trail))))


def _lead(text: str, prompt: str) -> str | None:
    """What stands before the start of the paste. None if that is not in this row."""
    opening = letters(prompt.strip().partition("\n")[0])[:12]
    found = (opening and _drawn(opening).search(text)) or re.search(r"\[\s*pasted", text, re.IGNORECASE)
    if not found:
        return None
    lead = text[: found.start()]
    return None if weight(lead) > 6 and letters(lead)[-20:] + opening in letters(prompt) else lead


def _trail(row: Row, prompt: str) -> str:
    """What runs on straight after the end of the paste, as when the cursor stood before a draft."""
    closing = letters(prompt)[-12:]
    ends = [(label, found.end()) for label in row.labels for found in _drawn(closing).finditer(label.text)]
    return ends[-1][0].text[ends[-1][1] :] if len(closing) > 3 and ends else ""


def _is_text(text: str) -> bool:
    """A cursor or a prompt's sign may be read as a letter or two, or as one Chinese character."""
    return weight(text) > 2 and len(letters(text)) > 1


def _drawn(wanted: str) -> re.Pattern[str]:
    return re.compile(r"[\W_]*".join(map(re.escape, wanted)), re.IGNORECASE)


def _explains(ending: Ending) -> bool:
    """Whether the choice on offer is the notice's own."""
    text = text_of(ending.rows)
    return ending.kind == "limit" or (
        ending.kind == "cut" and not re.search(r"allow|approve|command|允许|命令", text, re.I)
    )


def _may_be_reply(row: Row, query: TailQuery) -> bool:
    return not row.standing and _is_above_box(row, query)


def _is_above_box(row: Row, query: TailQuery) -> bool:
    return row.box.centre.y < (query.box.y if query.box else query.at.y - _NEAR_INPUT_PX)


def _is_in_box(row: Row, query: TailQuery) -> bool:
    if query.box:
        return query.box.y <= row.box.centre.y < query.box.bottom
    return abs(row.box.centre.y - query.at.y) <= _NEAR_INPUT_PX * query.scale + row.box.height / 2

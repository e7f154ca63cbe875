"""Where a text stands among the lines that were read.

Letter case, spaces and small punctuation do not count, as they are what recognition gets wrong.
Nothing else is forgiven: a label that is nearly the one asked for is another label.
"""

import difflib
import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec import Struct, structs

from engine.geometry import Rect
from engine.locating.lines import Line, in_reading_order, neighbour

MAX_TEXT_CHARS = 500
MOST_MATCHES = 200
CONTEXT_CHARS = 80

Fit = Literal["whole", "part", "other"]
"""The text is the whole label, part of a sentence, or part of what looks like another label ("Save" in "Save as")."""

_SLIGHT = " \t\r\n_.,:;'\"`’‘“”。、·"
_GAP = f"[{re.escape(_SLIGHT)}]*"
_LOOKALIKES = {"I": "iIl", "l": "lLI", "O": "oO0", "0": "0O", "-": "-–—", "–": "-–—", "—": "-–—"}
# A mnemonic as in 文件(F), a shortcut, or an arrow or a bullet that was read as a character.
_TRIMMING = re.compile(
    rf"(?:[{re.escape(_SLIGHT)}?!*>›»<‹«•●○◯◉□☐☑✓√▶▸▼▾→←]|\([A-Z]\)|(?:Ctrl|Alt|Shift|Cmd)\+.*|F\d\d?$)*"
)
_ICON = re.compile(r"[^\d\u2e80-\u9fff] |\W ?| ?[×x+]")
_DENIAL = re.compile(
    r"(?i)(\b(not|no|never|cannot|no longer|failed to|unable to)|n['’]t)( (be|been|yet|get|all|\w+ly))* ?$"
    r"|(未|不|没有?|无法)(被|能|可|曾|会|成功|完全|正确|全部)* ?$"
)
_WORD_GAP = 0.35
"""In line heights, between boxes that have some margin of their own."""
_LONGEST_LABEL = 4
"""In words. Two Chinese characters count as one."""


class Match(Struct, frozen=True, omit_defaults=True):
    text: str
    """The whole line."""
    box: Rect
    """Of the part that matched."""
    confidence: float = 1.0
    fit: Fit = "whole"
    before: tuple[str, ...] = ()
    """The text that leads up to it, line by line, the nearest first."""
    after: tuple[str, ...] = ()


def plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text)


def letters(text: str) -> str:
    """What is left of a text to compare, once it has been drawn as Markdown and read back."""
    return re.sub(r"[\W_]+", "", plain(text)).casefold()


def pattern_of(wanted: str) -> re.Pattern[str]:
    """It does not match within a word, so "Save" is not in "Saved"."""
    characters = _characters(wanted)
    gaps = re.split(f"[^{re.escape(_SLIGHT)}]", plain(wanted))[1:]
    body = _any_reading(characters[0])
    for before, gap, after in zip(characters, gaps, characters[1:], strict=False):
        number = before.isdigit() and after.isdigit()  # 1.5 is not 15.
        body += (f"{_GAP[:-1]}+" * bool(gap) if number else _GAP) + _any_reading(after)
    latin = "[0-9A-Za-z]"
    start = f"(?<!{latin})" if re.match(latin, characters[0]) else ""
    end = "(?![0-9A-Za-z+#])" if re.match(latin, characters[-1]) else ""
    start += r"(?<![0-9][.,])" * characters[0].isdigit()  # Nor is 10 or 75 in 10.75.
    end += r"(?![.,][0-9])" * characters[-1].isdigit()
    return re.compile(start + body + end)


def fit_of(wanted: str, label: str) -> Fit | None:
    """For a name that was not read from the screen."""
    found = pattern_of(wanted).search(label := plain(label))
    return found and _fit(label[: found.start()], label[found.end() :])


def in_its_label(match: Match, lines: Sequence[Match]) -> Match:
    """With the words beside it. In a font of one width, each word is read by itself."""
    row = [each for each in lines if each.box.y <= match.box.centre.y < each.box.bottom]
    labels: list[list[Match]] = []
    for line in sorted(row, key=lambda each: each.box.x):
        is_next_word = labels and line.box.x - labels[-1][-1].box.right <= _WORD_GAP * line.box.height
        labels[-1].append(line) if is_next_word else labels.append([line])
    own = next((each for each in labels if any(line.box.contains(match.box.centre) for line in each)), [])
    text = " ".join(line.text for line in own)
    return structs.replace(match, text=text) if len(text) > len(match.text) else match


def affirms(wanted: str, match: Match, *, exact: bool = False) -> bool:
    """As proof of something: "saved" is not shown by "not saved". If `exact`, it must be all of its label."""
    found = list(pattern_of(wanted).finditer(label := plain(match.text)))
    if exact:
        return any(not (label[: each.start()] + label[each.end() :]).strip(_SLIGHT) for each in found)
    return not found or any(not _DENIAL.search(label[: each.start()]) for each in found)


def find(wanted: str, lines: Sequence[Line], *, context: bool = False) -> tuple[Match, ...]:
    """In reading order."""
    pattern, opening = pattern_of(wanted), re.compile(_any_reading(_characters(wanted)[0]))
    found: list[Match] = []
    for line in lines:
        if opening.search(line.text) and len(found) < MOST_MATCHES:
            found += _in_line(pattern, len(wanted), line, lines, context)
    return tuple(in_reading_order(found[:MOST_MATCHES], lambda match: match.box))


def find_pattern(pattern: str, lines: Sequence[Line]) -> tuple[Match, ...]:
    """A user's regular expression, in any letter case. It may wrap into the next line. Raises TooSlow."""
    from engine import patterns  # Its library would slow every start.

    found = []
    for line in lines:
        following = [each.text for each in _following(line, lines, 1, 2 * CONTEXT_CHARS, reach=3.0)]
        span = patterns.span_in(pattern, text := " ".join((line.text, *following[:1])))
        if span and span[0] < min(span[1], len(line.text)):
            before = (each.text for each in _following(line, lines, -1, 2 * CONTEXT_CHARS, reach=3.0))
            box, after = line.box_of(span[0], min(span[1], len(line.text))), (text[span[1] :], *following[1:])
            found.append(Match(text[slice(*span)], box, line.confidence, "part", (text[: span[0]], *before), after))
    return tuple(in_reading_order(found[:MOST_MATCHES], lambda match: match.box))


def find_each(
    texts: Sequence[str], patterns: Sequence[int], lines: Sequence[Line], *, context: bool
) -> tuple[tuple[Match, ...], ...]:
    """`patterns` are the places of the texts that are regular expressions. Raises TooSlow."""
    return tuple(
        find_pattern(text, lines) if place in patterns else find(text, lines, context=context)
        for place, text in enumerate(texts)
    )


def nearest(wanted: str, lines: Sequence[Line]) -> tuple[str, ...]:
    """Lines that whoever asked may have meant."""
    texts = {line.text.casefold(): line.text for line in lines}
    return tuple(texts[each] for each in difflib.get_close_matches(plain(wanted).casefold(), texts, n=3, cutoff=0.5))


def _characters(wanted: str) -> list[str]:
    return [each for each in plain(wanted) if each not in _SLIGHT] or list(plain(wanted).strip() or " ")


def _any_reading(character: str) -> str:
    return f"[{re.escape(_LOOKALIKES.get(character, character + character.swapcase()[0]))}]"


def _in_line(
    pattern: re.Pattern[str], length: int, line: Line, lines: Sequence[Line], context: bool
) -> Iterator[Match]:
    """The matches that start in this line. They may wrap into the next ones."""
    run = [line, *_following(line, lines, 1, length, reach=1.0)]
    text = "\n".join(each.text for each in run)
    for found in pattern.finditer(text):
        if found.start() >= len(line.text):
            return
        pieces = found[0].split("\n")
        last = run[len(pieces) - 1]
        head, tail = line.text[: found.start()], text[found.end() :].partition("\n")[0]
        box = line.box_of(len(head), len(head) + len(pieces[0]))
        if len(pieces[-1]) > len(pieces[0]):
            box = last.box_of(0, len(pieces[-1]))
        # Two labels, one above the other, look just like one that has wrapped.
        fit = _fit(head, tail) if last is line else "part"
        before: tuple[str, ...] = ()
        after: tuple[str, ...] = ()
        if context:
            before = (head, *(each.text for each in _following(line, lines, -1, 2 * CONTEXT_CHARS, reach=3.0)))
            after = (tail, *(each.text for each in _following(last, lines, 1, 2 * CONTEXT_CHARS, reach=3.0)))
        label = " ".join(each.text for each in run[: len(pieces)])
        yield Match(label, box, round(min(line.confidence, last.confidence), 3), fit, before, after)


def _following(line: Line, lines: Sequence[Line], step: int, chars: int, *, reach: float) -> list[Line]:
    found: list[Line] = []
    while chars > 0 and (other := neighbour(found[-1] if found else line, lines, step, reach=reach)):
        found.append(other)
        chars -= len(other.text)
    return found


def _fit(head: str, tail: str) -> Fit:
    surplus = [each for each in (head, tail) if not _TRIMMING.fullmatch(each)]
    if not surplus:
        return "whole"
    if all(_ICON.fullmatch(each) for each in surplus):
        return "part"
    words = len(re.findall(r"[0-9A-Za-z']+|[\u2e80-\u9fff]{1,2}", f"{head} {tail}"))
    return "part" if words >= _LONGEST_LABEL or re.search(r"[.!?。,] ?\w|[,。]", head + tail) else "other"

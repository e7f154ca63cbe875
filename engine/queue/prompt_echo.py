"""Telling a screen rule's text from our own prompts, which the chat shows too.

A sighting is an echo if the text around it runs on as a prompt does, up to that prompt's start or end. A
prompt that is nothing but the rule's text cannot be told that way, so it counts as one already dealt with.
"""

import difflib
import functools
import re
from collections.abc import Sequence

from engine.job.model import Job
from engine.locating.matching import CONTEXT_CHARS, Match, letters

_RECENT_PROMPTS = 30
_MOST_PLACES = 50
_ALIKE = 0.88
"""Recognition gets a letter wrong now and then."""
_CUT_SHORT = ("...", "…")


def is_echo(match: Match, phrase: str, job: Job, index: int) -> bool:
    """`index` is that of the latest message."""
    if not letters(phrase):
        return False
    prompts = job.messages[max(index - _RECENT_PROMPTS, 0) : index]
    interjections = (rule.send_text for rule in job.rules if rule.send_text)
    before, after = [letters(line)[::-1] for line in match.before], [letters(line) for line in match.after]
    # As in the title of a conversation
    cut = after[0] if match.after and match.after[0].rstrip().endswith(_CUT_SHORT) else ""
    return any(
        _runs_on(before, head) or _runs_on(after, tail) or (cut and tail.startswith(cut[:-1]))
        for prompt in (*prompts, *interjections)
        for head, tail in _surroundings(phrase, prompt)
    )


def is_whole(phrase: str, prompt: str) -> bool:
    return ("", "") in _surroundings(phrase, prompt)


@functools.lru_cache(maxsize=1000)
def _surroundings(phrase: str, prompt: str) -> tuple[tuple[str, str], ...]:
    """For each place of the phrase in the prompt, the letters before it, backwards, and those after it."""
    text = letters(prompt)
    places = [found.span() for found in re.finditer(re.escape(letters(phrase)), text)][:_MOST_PLACES]
    return tuple(
        (text[max(start - CONTEXT_CHARS, 0) : start][::-1], text[end : end + CONTEXT_CHARS]) for start, end in places
    )


def _runs_on(lines: Sequence[str], expected: str) -> bool:
    seen = ""
    for line in lines if expected else ():
        seen += line
        # Where a prompt ends, so does a line.
        compared = seen[:CONTEXT_CHARS] if len(expected) == CONTEXT_CHARS else seen
        if difflib.SequenceMatcher(None, compared, expected, autojunk=False).ratio() >= _ALIKE:
            return True
    return False

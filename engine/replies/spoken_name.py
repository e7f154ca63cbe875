"""A turn's name for screen readers. Some lists put the reply's whole Markdown there, between hints of their own.

It has what a copy leaves out: a code editor's text, and the end of a reply that is longer than the window.
"""

import re

_FENCED = re.compile(r"(?P<fence>`{3,})[^`\n]*\n.*?^[ \t]*(?P=fence)", re.DOTALL | re.MULTILINE)
_LINK = r"\]\([^)\s]*\)"
_LETTERS = 24


def has_code(name: str) -> bool:
    return bool(_FENCED.search(name))


def reply_in(name: str, opening: str, ending: str) -> str:
    """From where the `opening` begins to where the `ending` ends. Nothing if one of them is not there."""
    spans = [each.span() for each in _FENCED.finditer(name)]
    if _letters(opening):  # Otherwise it is only code, and the ending is a label.
        prose = _FENCED.sub(lambda block: " " * len(block[0]), name)
        starts = _places(_letters(opening)[:_LETTERS], prose)
        # The ending may have the label above a short text in it.
        ends = _places(_letters(ending)[-_LETTERS:], prose) or _places(_letters(ending.rsplit("\n")[-1]), prose)
        if not (starts and ends):
            return ""
        spans += [starts[0], ends[-1]]
    return name[min(start for start, _ in spans) : max(end for _, end in spans)] if spans else ""


def _letters(text: str) -> list[str]:
    return re.findall(r"[^\W_]", re.sub(_LINK, "", text))


def _places(letters: list[str], text: str) -> list[tuple[int, int]]:
    """With the markup and punctuation around them."""
    drawn = rf"(?:{_LINK}|^\d+(?=[.)] )|[\W_])*?".join(map(re.escape, letters))
    pattern = rf"(?:[^\w\s:：] ?){{0,12}}{drawn}(?:{_LINK}|[^\w\s]| \|)*"
    return [each.span() for each in re.finditer(pattern, text, re.MULTILINE)] if letters else []

"""Regular expressions that a user brings. They may be in .NET's dialect, and cannot hang a run."""

import math

import regex

_LIMIT_S = 1.0
_MOST_REPEATS = 100_000
"""Counted repeats are unrolled when they are compiled."""


class TooSlow(Exception):
    pass


def fault_in(pattern: str) -> str | None:
    counts = [max(int(count), 1) for count in regex.findall(r"\{\s*([0-9]+)[\s0-9,]*\}", pattern)]
    nested = regex.search(r"\)\s*\{", pattern)
    if (math.prod(counts) if nested else sum(counts)) > _MOST_REPEATS:
        return f"its counts come to over {_MOST_REPEATS:,}"
    try:
        regex.compile(pattern)
    except (regex.error, RecursionError, ValueError, KeyError) as error:
        return str(error)
    return None


def bracketed_word(pattern: str) -> str | None:
    """Such as [OK], which would match nearly any line. [Ss]ent is meant as it stands."""
    words = regex.findall(r"(?<!\\)\[(\p{L}{2,})\](?![*+?{\w])", pattern)
    return next((word for word in words if len(set(word.casefold())) > 1), None)


def is_in(pattern: str, text: str) -> bool:
    return span_in(pattern, text, any_case=False) is not None


def span_in(pattern: str, text: str, *, any_case: bool = True) -> tuple[int, int] | None:
    try:
        found = regex.search(pattern, text, regex.IGNORECASE * any_case, timeout=_LIMIT_S)
        return found.span() if found else None
    except TimeoutError:
        raise TooSlow(f"The pattern {pattern} took over {_LIMIT_S:g} s on one line. Simplify it.") from None

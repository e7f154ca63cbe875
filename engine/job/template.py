"""Templates: `{{ column }}`, `{{ reply }}`, and `{{ "{{" }}` for the braces themselves."""

import re
import unicodedata
from collections.abc import Callable, Sequence

from engine.phrase import BadInput, say

REPLY = "reply"
_PLACEHOLDER = re.compile(r'\{\{\s*(?:"(?P<literal>\{\{?)"|(?P<name>[^{}\s][^{}\n]{0,200}))\s*\}\}')
_MOST_LISTED = 40


def key_of(name: str) -> str:
    """The same for names that differ only in letter case, width or spacing."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def names_in(template: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(key_of(found["name"]) for found in _PLACEHOLDER.finditer(template) if found["name"]))


def uses_reply(template: str) -> bool:
    return REPLY in names_in(template)


def escaped(text: str) -> str:
    """A template that gives just this text, whatever follows it."""
    return re.sub(r"\{\{|\{\Z", lambda found: f'{{{{ "{found[0]}" }}}}', text)


def with_reply(template: str, reply: str) -> str:
    return _PLACEHOLDER.sub(
        lambda found: found["literal"] or (reply if key_of(found["name"]) == REPLY else found[0]), template
    )


def over_columns(template: str, columns: Sequence[str]) -> Callable[[Sequence[str]], str]:
    """Gives what makes a row's own template, in which only `{{ reply }}` is left. Raises BadInput for a wrong name."""
    keys = [key_of(each) for each in columns]
    parts: list[str | int] = []
    for found, before in zip([*_PLACEHOLDER.finditer(template), None], _PLACEHOLDER.split(template)[::3], strict=True):
        parts.append(escaped(before))
        name = (found and found["name"]) or ""
        if found and (not name or (key_of(name) == REPLY and REPLY not in keys)):
            parts.append(found[0])
        elif found:
            parts.append(_column_of(name.strip(), keys, columns))
    return lambda row: "".join(part if isinstance(part, str) else escaped(row[part]) for part in parts)


def listed(columns: Sequence[str]) -> str:
    named = [each[:60] for each in columns if each]
    return ", ".join(named[:_MOST_LISTED]) + ", ..." * (len(named) > _MOST_LISTED)


def _column_of(name: str, keys: list[str], columns: Sequence[str]) -> int:
    if not columns:
        raise BadInput(say("The template asks for {name}. With no rows_file it may ask only for reply.", name=name))
    if key_of(name) not in keys:
        raise BadInput(
            say("There is no column {name}. The columns are: {columns}.", name=name, columns=listed(columns))
        )
    if keys.count(key_of(name)) > 1:
        raise BadInput(say("Several columns are called {name}. Rename all but one.", name=name))
    return keys.index(key_of(name))

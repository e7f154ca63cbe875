"""The wordings of notices: those of `wordings.toml`, and the user's own."""

import contextlib
from collections.abc import Sequence
from importlib import resources
from pathlib import Path
from typing import Annotated

import regex
from msgspec import Meta, Struct, structs

from engine import patterns
from engine.files import validation
from engine.files.text import read_text
from engine.locating.matching import MAX_TEXT_CHARS, plain
from engine.phrase import BadInput, say

VERSION = 1
MOST_ENTRIES = 500
_LIMIT_S = 0.2
_SPACE = regex.compile(r"\[(?:\\.|[^\]])*\]|\\.|( +[?*+]?)")

_Entries = Annotated[tuple[Annotated[str, Meta(max_length=MAX_TEXT_CHARS)], ...], Meta(max_length=MOST_ENTRIES)]


class _File(Struct, frozen=True):
    version: int = VERSION
    limit: _Entries = ()
    error: _Entries = ()
    alarm: _Entries = ()
    refusal: _Entries = ()
    cut: _Entries = ()
    approval: _Entries = ()
    yes: _Entries = ()
    no: _Entries = ()
    retry: _Entries = ()
    go_on: _Entries = ()
    retrying: _Entries = ()
    harmless: _Entries = ()
    resets: _Entries = ()
    advice: _Entries = ()
    prose: _Entries = ()
    asking: _Entries = ()
    busy: _Entries = ()
    pasted: _Entries = ()
    footer: _Entries = ()


class Wording:
    def __init__(self, entries: Sequence[str]) -> None:
        self._patterns = [regex.compile(_loosened(entry), regex.IGNORECASE) for entry in entries]

    def spans(self, text: str) -> list[tuple[int, int]]:
        """The first match of each entry, in the text's order."""
        found = []
        for pattern in self._patterns:
            with contextlib.suppress(TimeoutError):
                found += [match.span()] if (match := pattern.search(text, timeout=_LIMIT_S)) else []
        return sorted(found)

    def is_in(self, text: str) -> bool:
        return bool(self.spans(text))

    def opens(self, text: str) -> bool:
        """As whole words."""
        return any(not start and not regex.match(r"[A-Za-z]", text[end:]) for start, end in self.spans(text))

    def is_all_of(self, text: str) -> bool:
        return (0, len(text)) in self.spans(text)


class Wordings:
    def __init__(self, own: Path | None = None) -> None:
        """Raises BadInput for a file of the user's `own` that is there and wrong."""
        files = [_parse(resources.files("engine.notices").joinpath("wordings.toml").read_text(encoding="utf-8"))]
        files += [read_own(own)] if own and own.exists() else []

        def joined(name: str) -> Wording:
            return Wording([entry for file in files for entry in getattr(file, name)])

        self.limit, self.error, self.alarm, self.refusal = map(joined, ("limit", "error", "alarm", "refusal"))
        self.cut, self.approval, self.yes, self.no = map(joined, ("cut", "approval", "yes", "no"))
        self.retry, self.go_on, self.retrying = map(joined, ("retry", "go_on", "retrying"))
        self.harmless, self.resets, self.advice = map(joined, ("harmless", "resets", "advice"))
        self.asking, self.prose = map(joined, ("asking", "prose"))
        self.busy, self.pasted, self.footer = map(joined, ("busy", "pasted", "footer"))


def read_own(path: Path) -> _File:
    try:
        file = _parse(read_text(path).content)
        for name, entries in structs.asdict(file).items():
            for entry in () if name == "version" else entries:
                _check(name, entry)
    except BadInput as problem:
        raise problem.about(path) from None
    return file


def _parse(content: str) -> _File:
    return validation.parse(validation.read_toml(content, VERSION), _File, table="table")


def _check(name: str, entry: str) -> None:
    if fault := patterns.fault_in(_loosened(entry)):
        raise BadInput(say('"{entry}" under {name} is wrong: {fault}.', entry=entry, name=name, fault=fault))
    if patterns.is_in(_loosened(entry), ""):
        raise BadInput(say('"{entry}" under {name} matches any text at all.', entry=entry, name=name))


def _loosened(entry: str) -> str:
    """Text is read in its plain form, so a full-width comma has to match a narrow one."""
    entry = regex.sub(r"[\uff01-\uff5e]", lambda wide: regex.escape(plain(wide[0])), entry)
    return _SPACE.sub(lambda found: r"\s*" if found[1] else found[0], entry)

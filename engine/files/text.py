"""Text files as people save them."""

import re
from dataclasses import dataclass
from pathlib import Path

from engine.phrase import BadInput, Phrase, say

MAX_FILE_MB = 64
MAX_VALUES = 2_000_000
"""Each costs a parser far more than its bytes, so the size alone does not bound a file's cost."""

_QUOTED = re.compile(r'"(?:[^"\\]++|\\.)*+"|(".*)', re.DOTALL)
"""A quote that is never closed takes the rest, or each later one would be followed to the end again."""
_GUESSED = {"gb18030": "GBK", "cp1252": "Windows-1252", "utf_16_le": "UTF-16", "utf_16_be": "UTF-16"}


@dataclass(frozen=True)
class Text:
    content: str
    """With no byte order mark, and "\\n" for every line end."""
    notes: tuple[Phrase, ...] = ()


def read_text(path: Path, encoding: str | None = None) -> Text:
    return decode(read_bytes(path), encoding)


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_MB * 2**20 + 1)
    except (OSError, ValueError) as error:
        raise BadInput(unreadable(error)) from None
    if len(data) > MAX_FILE_MB * 2**20:
        raise BadInput(say("The file is over the limit of {limit} MB.", limit=MAX_FILE_MB))
    return data


def check_values(content: str, separators: str = "") -> None:
    """Refuse a text of too many lines or, in a format with `separators`, of too many values outside its quotes."""

    def too_many(text: str) -> bool:
        return sum(map(text.count, f"\n{separators}")) > MAX_VALUES

    if too_many(content) and (not separators or too_many(_QUOTED.sub(r"\1", content, MAX_VALUES))):
        raise BadInput(say("The file is over the limit of {limit} lines and values.", limit=MAX_VALUES))


def check_version(found: object, newest: int) -> None:
    if isinstance(found, int) and found > newest:
        raise BadInput(say("It is in format {version}, from a newer holdcue. Upgrade to open it.", version=found))


def unreadable(error: Exception) -> Phrase:
    if isinstance(error, FileNotFoundError):
        return say("There is no such file.")
    return say("The file cannot be read: {reason}.", reason=reason_of(error))


def reason_of(error: Exception) -> str:
    """The system's words for an error, without its number and path."""
    return (error.strerror if isinstance(error, OSError) else None) or str(error)


def decode(data: bytes, encoding: str | None = None) -> Text:
    name = encoding or _detect_encoding(data)
    try:
        content = unify_line_ends(data.decode(name).lstrip("\ufeff"))
    except LookupError:
        raise BadInput(say('"{name}" is not an encoding. Try utf-8, utf-16 or gbk.', name=name)) from None
    except UnicodeError:
        raise BadInput(
            say("The file is not valid {name}. Save it as UTF-8. `run` and `check` also take --encoding.", name=name)
        ) from None
    if (at := content.find("\0")) >= 0:
        line = content.count("\n", 0, at) + 1
        raise BadInput(
            say("Line {line} holds a NUL character, which cannot be pasted. Is this a text file?", line=line)
        )
    if encoding or name not in _GUESSED:
        return Text(content)
    note = say("The encoding was guessed to be {name}. If the text looks wrong, use --encoding.", name=_GUESSED[name])
    return Text(content, (note,))


def unify_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _detect_encoding(data: bytes) -> str:
    from charset_normalizer import from_bytes

    # Left to itself it takes short GBK for UTF-16, and UTF-8 that is rich in symbols for GBK.
    wide = data.count(0) > len(data) / 50
    others = ["utf_16_le", "utf_16_be"] if wide else ["gb18030", "cp1252"]
    matches = from_bytes(
        data, cp_isolation=["utf_8", "utf_16", "utf_32", *others], threshold=2.0, preemptive_behaviour=False
    )
    certain = (each for each in matches if each.bom or (each.encoding == "utf_8" and not wide))
    if (match := next(certain, matches.best())) is None:
        raise BadInput(say("This is not text in an encoding that holdcue knows. Save it as UTF-8, or give --encoding."))
    return match.encoding

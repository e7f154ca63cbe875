"""Text files as people save them."""

import codecs
import re
from dataclasses import dataclass
from pathlib import Path

from engine.phrase import BadInput, Phrase, say

MAX_FILE_MB = 64
MAX_VALUES = 2_000_000
"""Each costs a parser far more than its bytes, so the size alone does not bound a file's cost."""

_QUOTED = re.compile(r'"(?:[^"\\]++|\\.)*+"|(".*)', re.DOTALL)
"""A quote that is never closed takes the rest, or each later one would be followed to the end again."""
# UTF-32 first: its little-endian mark begins with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


@dataclass(frozen=True)
class Text:
    content: str
    """With no byte order mark, and "\\n" for every line end."""
    notes: tuple[Phrase, ...] = ()


def read_text(path: Path, encoding: str | None = None) -> Text:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_MB * 2**20 + 1)
    except (OSError, ValueError) as error:
        raise BadInput(unreadable(error)) from None
    if len(data) > MAX_FILE_MB * 2**20:
        raise BadInput(say("The file is over the limit of {limit} MB.", limit=MAX_FILE_MB))
    return decode(data, encoding)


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
    if known := encoding or next((name for mark, name in _MARKS if data.startswith(mark)), None):
        try:
            return Text(unify_line_ends(data.decode(known).lstrip("\ufeff")))
        except LookupError:
            raise BadInput(say('"{name}" is not an encoding. Try utf-8, utf-16 or gbk.', name=known)) from None
        except UnicodeError:
            raise BadInput(
                say(
                    "The file is not valid {name}. Save it as UTF-8. `run` and `check` also take --encoding.",
                    name=known,
                )
            ) from None
    for codec, name in _guesses(data):
        try:
            content = unify_line_ends(data.decode(codec))
        except UnicodeError:
            continue
        if "\0" not in content:
            guessed = say("The encoding was guessed to be {name}. If the text looks wrong, use --encoding.", name=name)
            return Text(content, () if codec == "utf-8" else (guessed,))
    raise BadInput(
        say("This is not text in UTF-8, UTF-16 or GBK. Save it as UTF-8. `run` and `check` also take --encoding.")
    )


def unify_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _guesses(data: bytes) -> list[tuple[str, str]]:
    if b"\0" not in data:
        return [("utf-8", "UTF-8"), ("gb18030", "GBK")]
    if data.count(0) < len(data) / 10 and "\ufffd" not in data.decode(errors="replace"):
        line = data.count(b"\n", 0, data.index(0)) + 1
        raise BadInput(say("Line {line} holds a NUL character, which cannot be pasted.", line=line))
    # ASCII in UTF-16 leaves its zero bytes on one side of each pair.
    even, odd = data[0::2].count(0), data[1::2].count(0)
    if max(even, odd) < 4 * min(even, odd):
        return []
    return [("utf-16-le" if odd > even else "utf-16-be", "UTF-16")]

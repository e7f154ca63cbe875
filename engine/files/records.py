"""JSON, JSON Lines and YAML: a list of strings or of objects, as people and APIs write them."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from typing import Any

from engine.files.tables import Row, Table, check_size
from engine.files.text import unify_line_ends
from engine.job.template import key_of, listed
from engine.locating.matching import letters
from engine.phrase import BadInput, Phrase, say

MAX_YAML_MB = 2

Records = list[tuple[int, object]]
"""Each with its number in the file."""

_WRAPPERS = ("body", "params", "request")
"""A batch API's line has the request under one of these."""
_TURNS = ("messages", "conversations", "conversation", "contents", "input")
_USER, _SYSTEM = ("user", "human"), ("system", "developer")


def read_json(content: str, *, lines: bool, names: Sequence[str]) -> Records:
    """The list may stand in an object, under one of `names`."""
    if lines and not content.lstrip().startswith("["):
        return [(n, _load(line, n)) for n, line in enumerate(content.split("\n"), 1) if line.strip()]
    return _listed(_load(content), names)


def read_yaml(content: str, names: Sequence[str]) -> Records:
    import yaml

    if len(content) > MAX_YAML_MB * 2**20:
        raise BadInput(say("The file is over the limit of {limit} MB.", limit=MAX_YAML_MB))
    try:  # This loader leaves `no` and `007` as the text that they are.
        documents = [each for each in yaml.load_all(content, yaml.BaseLoader) if each]
    except yaml.YAMLError as error:
        reason = re.sub(r'\s+in "<unicode string>"|:\n.*\n\s*\^', "", str(error))
        raise BadInput(say("This is not valid YAML: {reason}.", reason=" ".join(reason.split())[:200])) from None
    except RecursionError:
        raise BadInput(_too_deep()) from None
    return _listed(documents[0] if len(documents) == 1 else documents, names)


def as_table(records: Records) -> Table:
    """A field that holds a list or an object is no column."""
    fields = [_fields(item, number) for number, item in records]
    columns = {key_of(name): name for each in fields for name in each}
    check_size(len(fields), len(columns))
    keyed = ({key_of(name): cell for name, cell in each.items()} for each in fields)
    return Table(tuple(columns.values()), tuple(tuple(each.get(key, "") for key in columns) for each in keyed))


class PromptFinder:
    def __init__(self, names: Sequence[str]) -> None:
        self._names = names
        self.notes: dict[str, Phrase] = {}

    def rows(self, records: Records) -> tuple[Row, Iterator[tuple[str, Row]]]:
        """The columns, and each prompt with its record's cells."""
        table = as_table([(number, item if isinstance(item, dict) else {}) for number, item in records])
        pairs = zip(records, table.rows, strict=True)
        return table.columns, ((text, row) for (number, item), row in pairs for text in self._prompts(item, number))

    def _prompts(self, item: object, number: int) -> list[str]:
        if isinstance(item, str):
            return [unify_line_ends(item)]
        if not isinstance(item, dict):
            raise BadInput(say("Item {number} is not a string or an object.", number=number))
        fields = {key_of(str(name)): value for name, value in item.items()}
        fields = next((fields[name] for name in _WRAPPERS if isinstance(fields.get(name), dict)), {}) | fields
        if "role" in fields and "content" in fields:
            return self._user_turns([fields])
        if isinstance(text := next((fields[name] for name in self._names if name in fields), None), str):
            return [unify_line_ends(text)]
        if turns := next((fields[name] for name in _TURNS if isinstance(fields.get(name), list)), None):
            return self._user_turns(turns)
        if parts := [fields[name] for name in ("instruction", "input") if isinstance(fields.get(name), str)]:
            return [unify_line_ends("\n\n".join(part for part in parts if part.strip()))]
        raise BadInput(
            say(
                "Item {number} is not a string, nor an object with a prompt, message or text. "
                "Put its text in quotes, or choose a field with --column: {fields}.",
                number=number,
                fields=listed(list(map(str, item))),
            )
        )

    def _user_turns(self, turns: list[Any]) -> list[str]:
        found = []
        for turn in (each if isinstance(each, dict) else {"content": each} for each in turns):
            role = letters(str(turn.get("role") or turn.get("from") or "user")[:20])
            if role in _USER:
                found.append(self._text_of(turn.get("content") or turn.get("value") or turn.get("parts") or ""))
            elif role in _SYSTEM:
                self.notes["system"] = say("A system message was left out, since a chat's box cannot take one.")
            else:
                self.notes["model"] = say("The model's turns were left out. Each of the user's is a message.")
        return found

    def _text_of(self, content: object) -> str:
        parts = content if isinstance(content, list) else [content]
        texts = [each.get("text") if isinstance(each, dict) else each for each in parts]
        if not all(isinstance(each, str) for each in texts):
            self.notes["parts"] = say("Images and other parts that are not text were left out.")
        return unify_line_ends("\n\n".join(each for each in texts if isinstance(each, str)))


def _load(content: str, first_line: int = 1) -> object:
    try:
        return json.loads(content, parse_float=Decimal)
    except json.JSONDecodeError as error:
        line = first_line + error.lineno - 1
        raise BadInput(say("Line {line} is not valid JSON: {reason}.", line=line, reason=error.msg)) from None
    except (RecursionError, ValueError, ArithmeticError):
        raise BadInput(_too_deep()) from None


def _listed(document: object, names: Sequence[str]) -> Records:
    if isinstance(document, dict):
        lists = [value for key, value in document.items() if key_of(key) in names and isinstance(value, list)]
        document = lists[0] if len(lists) == 1 else document
    return list(enumerate(document if isinstance(document, list) else [document], 1))


def _fields(item: object, number: int) -> Mapping[str, str]:
    if not isinstance(item, dict):
        raise BadInput(say("Item {number} is not an object, so it has no columns.", number=number))
    return {name.strip(): cell for name, value in item.items() if (cell := _cell(value)) is not None}


def _cell(value: object) -> str | None:
    if isinstance(value, list) and not any(isinstance(each, list | dict) for each in value):
        return ", ".join(_cell(each) or "" for each in value)
    if isinstance(value, list | dict):
        return None
    return unify_line_ends("" if value is None else str(value).lower() if isinstance(value, bool) else str(value))


def _too_deep() -> Phrase:
    return say("The file is nested too deeply, or holds a number that is too long.")

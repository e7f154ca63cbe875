"""Turning what people wrote into a struct: letter case is forgiven, and an unknown key is refused by name."""

import difflib
import functools
import re
import tomllib
from collections.abc import Callable
from typing import Any, TypeVar

import msgspec
from msgspec import inspect

from engine.files.text import check_values, check_version
from engine.phrase import BadInput, Phrase, say

_T = TypeVar("_T")
Misplaced = Callable[[str], Phrase | None]
"""Given the path of an unknown key, it says where that key belongs, if it knows."""

_type_info: Callable[[Any], inspect.Type] = functools.cache(inspect.type_info)


def read_toml(content: str, version: int) -> dict[str, Any]:
    """`version` is the newest of its format that we know."""
    check_values(content, ",[{")
    try:
        document = tomllib.loads(content)
    except tomllib.TOMLDecodeError as error:
        raise BadInput(say("This is not valid TOML: {reason}.", reason=str(error))) from None
    except (RecursionError, ValueError):
        raise BadInput(say("The file is nested too deeply, or holds a number that is too long.")) from None
    check_version(next((value for key, value in document.items() if key.lower() == "version"), None), version)
    return document


def parse(document: Any, kind: type[_T], *, table: str, misplaced: Misplaced = lambda _: None) -> _T:
    """`table` is the format's own word for a map."""
    try:
        return msgspec.convert(_tidy(document, _type_info(kind), "", misplaced), kind, strict=False)
    except msgspec.ValidationError as error:
        reason, _, path = str(error).partition(" - at `$.")
        reason = re.sub(r" \| null|`", "", reason).replace("Object missing required field", "it lacks")
        reason = reason.replace("object", table).replace("Invalid enum value", "there is no choice called")
        key = path.rstrip("`") or "It"
        raise BadInput(say("{key} is wrong: {reason}.", key=key, reason=reason[0].lower() + reason[1:])) from None


def _tidy(value: Any, kind: inspect.Type, path: str, misplaced: Misplaced) -> Any:
    if isinstance(kind, inspect.Metadata):
        kind = kind.type
    for option in kind.types if isinstance(kind, inspect.UnionType) else (kind,):
        option = option.type if isinstance(option, inspect.Metadata) else option
        if isinstance(option, inspect.LiteralType) and isinstance(value, str):
            if value.strip().lower() not in option.values:
                choices = ", ".join(map(str, option.values))
                raise BadInput(
                    say(
                        '{key} cannot be "{value}". Choose from: {choices}.',
                        key=path,
                        value=value[:80],
                        choices=choices,
                    )
                )
            return value.strip().lower()
        if isinstance(option, inspect.StructType) and isinstance(value, dict):
            return _tidy_table(value, {field.name: field.type for field in option.fields}, path, misplaced)
        if isinstance(option, inspect.VarTupleType) and isinstance(value, list) and dict in map(type, value):
            return [_tidy(each, option.item_type, f"{path}[{at}]", misplaced) for at, each in enumerate(value)]
    return value


def _tidy_table(
    table: dict[str, Any], fields: dict[str, inspect.Type], path: str, misplaced: Misplaced
) -> dict[str, Any]:
    tidied = {}
    for key, value in table.items():
        name, full = key.lower(), f"{path}.{key[:80]}".lstrip(".")
        if name in tidied:
            raise BadInput(say("The key {key} is given twice.", key=full))
        if name not in fields:
            raise BadInput(misplaced(full) or _unknown_key(full, name, list(fields)))
        tidied[name] = _tidy(value, fields[name], full, misplaced)
    return tidied


def _unknown_key(key: str, name: str, known: list[str]) -> Phrase:
    if nearest := difflib.get_close_matches(name[:80], known, n=1):
        return say("The key {key} is unknown. Did you mean {nearest}?", key=key, nearest=nearest[0])
    return say("The key {key} is unknown. The keys here are: {known}.", key=key, known=", ".join(known))

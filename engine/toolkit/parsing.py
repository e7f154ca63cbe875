"""From a request as models write it to its struct. An unknown field is still refused."""

import contextlib
import json
from typing import Any, TypeVar

from engine.errors import Code, Failure
from engine.files import validation
from engine.phrase import BadInput, say

_Request = TypeVar("_Request")
_DEEPEST = 8
_POINT, _RECT = ("x", "y"), ("x", "y", "width", "height")
_AS_LISTS = {"point": _POINT, "near": _POINT, "target": _POINT, "to": _POINT, "region": _RECT, "box": _RECT}
_STRUCTURED = (*_AS_LISTS, "mouse", "keyboard", "keys", "candidates", "steps")


def parse(document: object, kind: type[_Request]) -> _Request:
    try:
        if not isinstance(document, dict):
            raise BadInput(say("A request must be a JSON object."))
        return validation.parse(_tidy("", document, 0), kind, table="object")
    except BadInput as problem:
        raise Failure(Code.INVALID_REQUEST, problem.phrase) from None
    except UnicodeError:
        raise Failure(Code.INVALID_REQUEST, say("The request holds a broken character.")) from None


def _tidy(key: str, value: Any, depth: int) -> Any:
    """Models write null for what they leave out, JSON inside a string, a point as a pair, and 10.5 for a pixel."""
    if depth > _DEEPEST:
        raise BadInput(say("The request is nested too deeply."))
    if isinstance(value, str):
        value.encode()
        if (key in _STRUCTURED and value.lstrip()[:1] in ("{", "[")) or key in _RECT:
            with contextlib.suppress(ValueError, RecursionError):
                value = json.loads(value)
    if isinstance(value, list) and len(value) == len(_AS_LISTS.get(key, "")) > 0:
        value = dict(zip(_AS_LISTS[key], value, strict=True))
    if isinstance(value, list):
        return [_tidy("", each, depth + 1) for each in value]
    if isinstance(value, dict):
        value = {"point": value} if key in ("target", "to") and value.keys() == set(_POINT) else value
        given = {name.encode().decode(): each for name, each in value.items() if each is not None}
        return {name: _tidy(name.lower(), each, depth + 1) for name, each in given.items()}
    if key in _RECT and isinstance(value, float) and abs(value) < 1e9:
        return round(value)
    return str(value) if key in ("window", "text") and type(value) is int else value

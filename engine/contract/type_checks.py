"""Holding a tree against the type that it should have. It goes on after a mistake, so that all are found."""

import functools
import re
from dataclasses import replace
from typing import Any

from msgspec import inspect

from engine import patterns
from engine.contract.mistakes import Mistakes, quoted
from engine.contract.model import NEEDS_ONE_OF
from engine.contract.yaml_tree import Node, twice

_TRUTHS = {"true": "true", "yes": "true", "on": "true", "false": "false", "no": "false", "off": "false"}
_KINDS = {dict: (inspect.StructType, inspect.DictType), list: (inspect.VarTupleType,)}
_SCALARS = (inspect.StrType, inspect.IntType, inspect.BoolType)
_type_info = functools.cache(inspect.type_info)


def shape(node: Node, kind: type, mistakes: Mistakes) -> Node:
    """With keys spelt as the type has them. A value that is wrong becomes None."""
    return _Shaper(mistakes).shape(node, _type_info(kind), "")


def plain(node: Node) -> Any:
    if isinstance(node.value, dict):
        return {key: plain(each) for key, each in node.value.items()}
    return [plain(each) for each in node.value] if isinstance(node.value, list) else node.value


def folded(key: str) -> str:
    return re.sub(r"[\s_-]", "", key).casefold()


def _options(kind: inspect.Type, use: str = "") -> list[tuple[inspect.Type, str]]:
    """Each with what its text is used as, if it says."""
    if isinstance(kind, inspect.Metadata):
        return _options(kind.type, (kind.extra or {}).get("kind", use))
    if isinstance(kind, inspect.UnionType):
        return [option for each in kind.types for option in _options(each, use)]
    return [] if isinstance(kind, inspect.NoneType) else [(kind, use)]


class _Shaper:
    def __init__(self, mistakes: Mistakes) -> None:
        self._mistakes = mistakes

    def shape(self, node: Node, kind: inspect.Type, path: str) -> Node:
        options, name = _options(kind), path or "The file"
        if node.value is None:
            return self._wrong(node, f"{name} has no value.", "Give it one. Text such as null or #1 needs quotes.")
        fitting = _KINDS.get(type(node.value), _SCALARS)
        option, use = next((each for each in options if isinstance(each[0], fitting)), options[0])
        match option:
            case inspect.VarTupleType():
                return self._list(node, option, path)
            case inspect.StructType() if isinstance(node.value, dict):
                return self._struct(node, option, path)
            case inspect.DictType() if isinstance(node.value, dict):
                if option.min_length and not node.value:
                    return self._wrong(node, f"{name} is empty.", "Add at least one.")
                shaped = {id: self.shape(each, option.value_type, f"{path}.{id}") for id, each in node.value.items()}
                return replace(node, value=shaped)
            case inspect.StructType(fields=fields):
                keys = ", ".join(each.encode_name for each in fields[:3])
                return self._wrong(node, f"{name} must be a map.", f"Write it as `key: value`, with keys like {keys}.")
            case inspect.DictType():
                return self._wrong(node, f"{name} must be a map.", "Put each under its id, with no dash before it.")
        if not isinstance(node.value, str):
            return self._wrong(node, f"{name} must be one value.", "Put text that starts with [ or { in quotes.")
        return self._scalar(node, option, use, name)

    def _list(self, node: Node, kind: inspect.VarTupleType, path: str) -> Node:
        if len(node.items) < (kind.min_length or 0):
            return self._wrong(node, f"{path} is empty.", "Add at least one.")
        if kind.max_length and len(node.items) > kind.max_length:
            return self._wrong(node, f"{path} is over the limit of {kind.max_length:,}.", "Split it.")
        shaped = [self.shape(each, kind.item_type, f"{path}[{at}]") for at, each in enumerate(node.items, 1)]
        return replace(node, value=shaped)

    def _struct(self, node: Node, kind: inspect.StructType, path: str) -> Node:
        fields, name = {folded(each.encode_name): each for each in kind.fields}, path or "The file"
        shaped: dict[str, Node] = {}
        hints = ""
        for key, value in node.entries.items():
            if not path and (key == "$schema" or key.startswith("x-")):
                continue
            if (found := fields.get(folded(key))) is None:
                hints += (fix := self._mistakes.instead(key, [each.encode_name for each in kind.fields]))
                self._mistakes.add(value.line, f"The key {quoted(key)} is unknown{f' in {path}' * bool(path)}.", fix)
            elif found.encode_name in shaped:
                self._mistakes.add(value.line, twice(key, shaped[found.encode_name]), "Remove one.")
            elif value.value is not None or found.name not in ("description", "assertions", "process_names"):
                shaped[found.encode_name] = self.shape(value, found.type, f"{path}.{found.encode_name}".lstrip("."))
        # A key that is misspelt has been reported, and is not missing as well.
        meant = {each.encode_name for each in kind.fields if f"mean {each.encode_name}?" in hints}
        shaped = {key: Node(node.line, None) for key in meant} | shaped
        for key in (each.encode_name for each in kind.fields if each.required and each.encode_name not in shaped):
            self._mistakes.add(node.line, f"{name} lacks {key}.", "Add it.")
        if (choices := NEEDS_ONE_OF.get(kind.cls)) and not shaped.keys() & choices:
            self._mistakes.add(node.line, f"{name} says too little.", f"Add at least one of: {', '.join(choices)}.")
        return replace(node, value=shaped)

    def _scalar(self, node: Node, kind: inspect.Type, use: str, name: str) -> Node:
        text = node.text
        match kind:
            case inspect.BoolType():
                if truth := _TRUTHS.get(text.strip().lower()):
                    return replace(node, value=truth)
                return self._wrong(node, f"{name} cannot be {quoted(text)}.", "Write true or false.")
            case inspect.IntType(ge=least, le=most):
                whole = re.fullmatch(r"\s*([+-]?[0-9]{1,12})(\.0*)?\s*", text)
                if whole and (least or 0) <= int(whole[1]) <= (most or 10**12):
                    return replace(node, value=str(int(whole[1])))
                span = f"from {least}" + f" to {most}" * bool(most)
                return self._wrong(node, f"{name} cannot be {quoted(text)}.", f"Write a whole number {span}.")
            case inspect.StrType(pattern=str(pattern)) if not re.fullmatch(pattern, text):
                parts = [*re.findall(r"[0-9]{1,9}", text), "0", "0"][:3] if re.search("[0-9]", text) else "100"
                fix = f'Write all three numbers: "{".".join(str(int(part)) for part in parts)}".'
                return self._wrong(node, f"{name} {quoted(text)} is not a semantic version.", fix)
            case inspect.StrType(min_length=least, max_length=most):
                if least and not text.strip():
                    return self._wrong(node, f"{name} is empty.", "Give it a value, or remove it.")
                if most and len(text) > most:
                    return self._wrong(node, f"{name} is over the limit of {most:,} characters.", "Shorten it.")
        return self._text(node, use, name)

    def _text(self, node: Node, use: str, name: str) -> Node:
        escapes = {"path": "0abtnvfreN_LP", "pattern": "0abe"}.get(use, "0")
        if lost := next((each for each in re.findall(r"\\(.)", node.escaped) if each in escapes), None):
            fix = "Write each backslash twice, or in YAML use 'single quotes'."
            return self._wrong(node, f"In {name}, \\{lost} in double quotes has become a control character.", fix)
        if "\0" in node.text:
            return self._wrong(node, f"{name} holds a NUL character.", "Remove it.")
        if use == "pattern" and (fault := patterns.fault_in(node.text)):
            fix = "Put a backslash before any of \\ ( [ * + ? that is meant as text."
            return self._wrong(node, f"{name} is not a valid regular expression: {fault}.", fix)
        if use == "pattern" and (word := patterns.bracketed_word(node.text)):
            fix = f"For the text, write '\\[{word}\\]'. For any one of its letters, write ({'|'.join(word)})."
            return self._wrong(node, f"In {name}, [{word}] matches a single letter.", fix)
        return node

    def _wrong(self, node: Node, message: str, fix: str) -> Node:
        self._mistakes.add(node.line, message, fix)
        return replace(node, value=None)

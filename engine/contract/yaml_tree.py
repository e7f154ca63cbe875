"""YAML or JSON as a tree that remembers its lines.

Every scalar stays the text that was written, so `No`, `007` and `1.10` are what they seem. Its key decides its type.
"""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import yaml

from engine.contract.mistakes import Mistakes, quoted

MAX_FILE_MB = 2
MOST_VALUES = 200_000
MOST_EXPANDED_MB = 32
DEEPEST = 20
_HARMLESS_TAGS = (None, "!", *(f"tag:yaml.org,2002:{each}" for each in ("str", "int", "bool", "float", "map", "seq")))
_SINGLE_QUOTES = "In double quotes a backslash starts an escape, so put paths and patterns in 'single quotes'."
_FIXES = {
    "escape": _SINGLE_QUOTES,
    "character '\\t'": "Indent with spaces, not tabs.",
    "mapping values": "Check the indentation, and put text that holds ': ' in quotes.",
    "cannot start any token": "Put the text in quotes.",
    "expected ':'": "Write an ASCII colon and a space after the key.",
}


@dataclass(frozen=True)
class Node:
    line: int
    value: "str | list[Node] | dict[str, Node] | None"
    """None is YAML's null, or nothing at all."""
    escaped: str = ""
    """As it was written, if that was in double quotes."""
    weight: tuple[int, int] = (1, 0)
    """How many values and characters it stands for, with its aliases expanded."""

    @property
    def entries(self) -> "dict[str, Node]":
        return self.value if isinstance(self.value, dict) else {}

    @property
    def items(self) -> "list[Node]":
        """One value stands for a list of one."""
        return self.value if isinstance(self.value, list) else [self]

    @property
    def text(self) -> str:
        return self.value if isinstance(self.value, str) else ""


class _Unreadable(Exception):
    """Its arguments are a line, a message and a fix."""


def read_tree(text: str, mistakes: Mistakes, *, is_json: bool = False) -> Node | None:
    """None if the file cannot be read any further."""
    try:
        if len(text) > MAX_FILE_MB * 2**20:
            raise _Unreadable(1, f"The file is over the limit of {MAX_FILE_MB} MB.", "Split it.")
        is_json = _is_json(text, must_be=is_json)
        return _Builder(text.replace("\t", " ") if is_json else text, mistakes, is_json).document()
    except _Unreadable as error:
        mistakes.add(*error.args)
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, error.position) + 1
        mistakes.add(line, f"There is a control character, U+{error.character:04X}.", "Remove it.")
    except yaml.MarkedYAMLError as error:
        problem = f"{error.problem} {error.context or ''}".strip()
        unclosed = "quoted scalar" in problem or "simple key" in problem
        mark = error.context_mark if unclosed else error.problem_mark
        fix = next((fix for sign, fix in _FIXES.items() if sign in problem), "Check its indentation and quotes.")
        mistakes.add(mark.line + 1 if mark else 1, f"This is not valid YAML: {problem}.", fix)
    return None


def _is_json(text: str, *, must_be: bool) -> bool:
    """JSON is then read as YAML, for its lines and its duplicate keys."""
    try:
        json.loads(text, parse_int=str)
    except RecursionError:
        raise _too_deep(1) from None
    except json.JSONDecodeError as error:
        if not must_be:
            return False
        fix = "Write each backslash twice, or use /." if "escape" in error.msg else "Check its commas and quotes."
        raise _Unreadable(error.lineno, f"This is not valid JSON: {error.msg.lower()}.", fix) from None
    return True


def _too_deep(line: int) -> _Unreadable:
    return _Unreadable(line, f"It is nested over the limit of {DEEPEST} levels.", "Check its brackets.")


class _Builder:
    def __init__(self, text: str, mistakes: Mistakes, is_json: bool) -> None:
        self._text, self._mistakes, self._is_json = text, mistakes, is_json
        self._events: Iterator[Any] = yaml.parse(text, yaml.SafeLoader)
        self._anchors: dict[str, Node] = {}
        self._values = self._characters = 0

    def document(self) -> Node:
        starts = (event for event in self._events if isinstance(event, yaml.DocumentStartEvent))
        documents = (node for _ in starts if (node := self._node(next(self._events), 0)).value is not None)
        if (first := next(documents, None)) is None:
            raise _Unreadable(1, "The file is empty.", "`holdcue contract inspect` drafts a contract.")
        if second := next(documents, None):
            raise _Unreadable(second.line, "A second document begins here.", "Give it a file of its own.")
        return first

    def _node(self, event: Any, depth: int) -> Node:
        line = event.start_mark.line + 1
        if depth > DEEPEST:
            raise _too_deep(line)
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise _Unreadable(line, f"No anchor &{event.anchor} ends before this.", "Put text with * in quotes.")
            self._count(line, *(node := self._anchors[event.anchor]).weight)
            return node
        if event.tag not in _HARMLESS_TAGS:
            self._mistakes.add(line, f"The tag {quoted(event.tag)} is not allowed.", "Put text with ! in quotes.")
        values, characters = self._values, self._characters
        if isinstance(event, yaml.ScalarEvent):
            node = self._scalar(event, line)
        elif isinstance(event, yaml.SequenceStartEvent):
            node = Node(line, list(self._children(depth)))
        else:
            node = Node(line, self._entries(list(self._children(depth))))
        self._count(line, 1, len(node.text))
        if event.anchor:
            self._anchors[event.anchor] = replace(node, weight=(self._values - values, self._characters - characters))
        return node

    def _children(self, depth: int) -> Iterator[Node]:
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            yield self._node(event, depth + 1)

    def _scalar(self, event: Any, line: int) -> Node:
        start, end = event.start_mark.index, event.end_mark.index
        if event.style is None:
            if event.value and (cut := re.compile(r" +#[^\s#].*").match(self._text, end)):
                message = f"{quoted(cut[0])} is a comment, so the value is only {quoted(event.value)}."
                self._mistakes.add(line, message, "If it is meant as text, put the whole in quotes.", warning=True)
            return Node(line, None if event.value in ("", "~", "null", "Null", "NULL") else event.value)
        wrapped = event.style in "'\"" and event.end_mark.line > event.start_mark.line
        if wrapped and re.compile(r" *[^\s#,\]}]").match(self._text, end):
            raise _Unreadable(line, "This quote is not closed.", "Close it. Inside 'single quotes', write ' twice.")
        whole = event.value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # JSON halves an emoji.
        return Node(line, whole, self._text[start:end] if event.style == '"' else "")

    def _entries(self, children: list[Node]) -> dict[str, Node]:
        entries: dict[str, Node] = {}
        merged: dict[str, Node] = {}
        for key, value in zip(children[::2], children[1::2], strict=True):
            if not key.text:
                self._mistakes.add(key.line, "This key is not text.", "Put text with { or [ in quotes.")
            elif key.text == "<<" and all(isinstance(each.value, dict) for each in value.items):
                for each in value.items:
                    merged = each.entries | merged
            elif first := entries.get(key.text):
                self._mistakes.add(key.line, twice(key.text, first), "Rename or remove one.")
            elif not (self._is_json and value.value is None):  # Programs write null for what they leave out.
                entries[key.text] = replace(value, line=key.line)
        return merged | entries

    def _count(self, line: int, values: int, characters: int) -> None:
        self._values, self._characters = self._values + values, self._characters + characters
        if self._values > MOST_VALUES or self._characters > MOST_EXPANDED_MB * 2**20:
            limits = f"{MOST_VALUES:,} values or {MOST_EXPANDED_MB} MB"
            raise _Unreadable(line, f"With its aliases expanded, it is over {limits}.", "Nest fewer, or split it.")


def twice(key: str, first: Node) -> str:
    return f"The key {quoted(key)} is given twice. The first is on line {first.line}."

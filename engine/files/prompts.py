"""Prompt files: text and Markdown, JSON, JSON Lines, CSV and TSV."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from engine.files.tables import read_column
from engine.files.text import check_values, read_text, unify_line_ends
from engine.job.model import sendable
from engine.phrase import BadInput, Phrase, say

Split = Literal["dashes", "lines"]
"""How a text file divides into messages: at lines of `---`, or at every line."""

ESCAPED_HEADING = "prompt (escaped)"
"""Under it, a leading apostrophe only keeps a spreadsheet from running the cell as a formula."""
FIELDS = ("prompt", "message", "text")
_COLUMNS = (*FIELDS, *(f"{name}s" for name in FIELDS), "提示词", "消息", "文本", ESCAPED_HEADING)
_SEPARATORS = {".csv": ",;\t|", ".tsv": "\t,;|"} | dict.fromkeys((".json", ".jsonl", ".ndjson"), ",[{")
_FENCE = re.compile(r"\s*(?P<mark>`{3,}(?=[^`]*$)|~{3,})(?P<info>.*)")
_RULE = re.compile(r" {0,3}---\s*")


@dataclass(frozen=True)
class Prompts:
    messages: tuple[str, ...]
    notes: tuple[Phrase, ...] = ()
    """What was guessed, for the user to check."""


def read_prompts(path: Path, *, encoding: str | None = None, split: Split = "dashes") -> Prompts:
    try:
        text = read_text(path, encoding)
        found = parse_prompts(text.content, path.suffix, split)
        return Prompts(sendable(found.messages), text.notes + found.notes)
    except BadInput as problem:
        raise problem.about(path) from None


def parse_prompts(content: str, suffix: str, split: Split = "dashes") -> Prompts:
    if "json" in suffix.lower() and (fenced := re.fullmatch(r"\s*```\w*(\n.*)```\s*", content, re.DOTALL)):
        content = fenced[1]  # As copied from a chat
    check_values(content, _SEPARATORS.get(suffix.lower(), ""))
    match suffix.lower():
        case ".json" | ".jsonl" | ".ndjson" if suffix.lower() == ".json" or content.lstrip().startswith("["):
            return Prompts(_from_json(content))
        case ".jsonl" | ".ndjson":
            lines = enumerate(content.split("\n"), 1)
            return Prompts(tuple(_message_of(_load(line, n), n) for n, line in lines if line.strip()))
        case ".csv" | ".tsv":
            return _from_table(content, _SEPARATORS[suffix.lower()])
        case _ if split == "lines":
            return Prompts(tuple(line for line in content.split("\n") if not _RULE.fullmatch(line)))
        case _:
            return _from_text(content)


def _from_text(content: str) -> Prompts:
    parts: list[list[str]] = [[]]
    fence, opened_at = "", 0
    for number, line in enumerate(content.split("\n"), 1):
        if not fence and _RULE.fullmatch(line):
            parts.append([])
            continue
        parts[-1].append(line)
        if found := _FENCE.match(line):
            if not fence:
                fence, opened_at = found["mark"], number
            elif found["mark"].startswith(fence) and not found["info"].strip():
                fence = ""
    messages = tuple(_without_blank_ends(part) for part in parts)
    notes = []
    if fence:
        notes.append(
            say("The code fence on line {line} is never closed, so no --- after it separates.", line=opened_at)
        )
    if len(parts) == 1 and "\n" in messages[0]:
        notes.append(say("No line of --- was found, so this is one message. For one per line, use --split lines."))
    return Prompts(messages, tuple(notes))


def _without_blank_ends(lines: list[str]) -> str:
    filled = [number for number, line in enumerate(lines) if line.strip()]
    return "\n".join(lines[filled[0] : filled[-1] + 1]) if filled else ""


def _load(content: str, first_line: int = 1) -> object:
    try:
        return json.loads(content)
    except json.JSONDecodeError as error:
        line = first_line + error.lineno - 1
        raise BadInput(say("Line {line} is not valid JSON: {reason}.", line=line, reason=error.msg)) from None
    except (RecursionError, ValueError):
        raise BadInput(say("The file is nested too deeply, or holds a number that is too long.")) from None


def _from_json(content: str) -> tuple[str, ...]:
    document = _load(content)
    if isinstance(document, dict):
        lists = [value for key, value in document.items() if key.lower() in _COLUMNS and isinstance(value, list)]
        document = lists[0] if len(lists) == 1 else document
    items = document if isinstance(document, list) else [document]
    return tuple(_message_of(item, number) for number, item in enumerate(items, 1))


def _message_of(item: object, number: int) -> str:
    if isinstance(item, dict):
        fields = {key.strip().lower(): value for key, value in item.items()}
        item = next((fields[name] for name in FIELDS if name in fields), None)
    if not isinstance(item, str):
        raise BadInput(
            say("Item {number} is not a string, nor an object with a prompt, message or text.", number=number)
        )
    return unify_line_ends(item)


def _from_table(content: str, separators: str) -> Prompts:
    column = read_column(content, separators, _COLUMNS)
    note = say("No heading prompt, message or text was found, so every row is a message, the first one too.")
    if column.heading == ESCAPED_HEADING:
        return Prompts(tuple(cell.removeprefix("'") for cell in column.cells))
    return Prompts(column.cells, () if column.heading else (note,))

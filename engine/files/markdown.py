"""Dividing text and Markdown into messages: at lines of `---`, at every line, or at the open items of a checklist."""

import re
import textwrap
from typing import Literal

from engine.phrase import BadInput, Phrase, say

Split = Literal["dashes", "lines", "tasks"]
Parts = tuple[tuple[str, ...], tuple[Phrase, ...]]
"""The messages, and notes."""

MAX_CHECKLIST_MB = 2
_FENCE = re.compile(r"\s*(?P<mark>`{3,}(?=[^`]*$)|~{3,})(?P<info>.*)")
_RULE = re.compile(r" {0,3}---\s*")
_TASK = re.compile(r"[\s>]*(?:[-*+]|\d{1,9}[.)])\s+\[(?P<mark>[ xX])\]\s+")
_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(?P<yaml>[^\n]+\n(?:[^\n]*\n){0,200}?)(?:---|\.\.\.)[ \t]*(?:\n|\Z)")
_USUAL_KEYS = {"title", "description", "tags", "date", "author", "name", "model", "aliases", "created", "layout"}


def divide(content: str, split: Split, *, markdown: bool) -> Parts:
    notes: tuple[Phrase, ...] = ()
    if markdown and (found := _FRONT_MATTER.match(content)) and _is_front_matter(found["yaml"]):
        content, notes = "\n" * found[0].count("\n") + content[found.end() :], (say("The front matter was left out."),)
    if split == "lines":
        return tuple(line for line in content.split("\n") if not _RULE.fullmatch(line)), notes
    if split == "tasks":
        return _open_tasks(content), notes
    messages, more = _between_dashes(content)
    return messages, notes + more


def without_blank_ends(lines: list[str]) -> str:
    filled = [number for number, line in enumerate(lines) if line.strip()]
    return "\n".join(lines[filled[0] : filled[-1] + 1]) if filled else ""


def _is_front_matter(text: str) -> bool:
    """A first message such as "Translate: good morning" is YAML too."""
    import yaml

    try:
        fields = yaml.load(text[:20_000], yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError):
        return False
    if not isinstance(fields, dict) or not all(re.fullmatch(r"[\w-]+", key) for key in fields):
        return False
    return bool(_USUAL_KEYS & set(fields)) or all(key[0].islower() for key in fields)


def _between_dashes(content: str) -> Parts:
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
    messages = tuple(without_blank_ends(part) for part in parts)
    notes = []
    if fence:
        notes.append(
            say("The code fence on line {line} is never closed, so no --- after it separates.", line=opened_at)
        )
    if len(parts) == 1 and any(map(_TASK.match, parts[0])):
        notes.append(say("This checklist is one message. For one per open item, use --split tasks."))
    elif len(parts) == 1 and "\n" in messages[0]:
        notes.append(say("No line of --- was found, so this is one message. For one per line, use --split lines."))
    return messages, tuple(notes)


def _open_tasks(content: str) -> tuple[str, ...]:
    """An item has all that is indented under it, but for items with a box of their own."""
    from markdown_it import MarkdownIt

    if len(content) > MAX_CHECKLIST_MB * 2**20:
        raise BadInput(say("The file is over the limit of {limit} MB.", limit=MAX_CHECKLIST_MB))
    lines = content.split("\n")
    owners: dict[int, int] = {}
    for token in MarkdownIt("commonmark").disable("inline").parse(content):
        if token.type == "list_item_open" and token.map and _TASK.match(lines[token.map[0]]):
            owners |= dict.fromkeys(range(*token.map), token.map[0])
    items: dict[int, list[str]] = {}
    for number, owner in sorted(owners.items()):
        items.setdefault(owner, []).append(lines[number])
    tasks = ((_TASK.match(first), first, textwrap.dedent("\n".join(rest))) for first, *rest in items.values())
    found = tuple(f"{first[box.end() :]}\n{rest}".strip() for box, first, rest in tasks if box and box["mark"] == " ")
    if not found:
        raise BadInput(say('There is no open item, such as "- [ ] Add a test".'))
    return found

"""Prompt files, and the tables that a template is filled from. A file's name says which format it is in."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from engine.files import markdown, records
from engine.files.markdown import Split
from engine.files.tables import Row, Table, read_csv
from engine.files.text import check_values, decode, read_bytes
from engine.job import template
from engine.job.message import Details, Message, from_template
from engine.job.model import MAX_TOTAL_CHARS, sendable
from engine.phrase import BadInput, Phrase, say

ESCAPED_HEADING = "prompt (escaped)"
"""Under it, a leading apostrophe only keeps a spreadsheet from running the cell as a formula."""
_FIELDS = ("prompt", "message", "text")
_HEADINGS = (*_FIELDS, *(f"{name}s" for name in _FIELDS), "提示词", "消息", "文本", ESCAPED_HEADING)
_JSON, _YAML, _WORKBOOKS = (".json", ".jsonl", ".ndjson"), (".yaml", ".yml"), (".xlsx", ".xlsm")
_SEPARATORS = {".csv": ",;\t|", ".tsv": "\t,;|"}
SHEET_SUFFIXES = (*_SEPARATORS, *_WORKBOOKS)
TABLE_SUFFIXES = (*SHEET_SUFFIXES, *_JSON, *_YAML)


@dataclass(frozen=True)
class ReadOptions:
    encoding: str | None = None
    split: Split = "dashes"
    column: str | None = None
    sheet: str | None = None


@dataclass(frozen=True)
class Prompts:
    queue: tuple[Message, ...]
    notes: tuple[Phrase, ...] = ()
    """What was guessed or left out, for the user to check."""
    columns: Row = ()

    @property
    def messages(self) -> tuple[str, ...]:
        return tuple(each.text for each in self.queue)


def read_prompts(path: Path, options: ReadOptions) -> Prompts:
    try:
        return parse_prompts(read_bytes(path), path.suffix, options)
    except BadInput as problem:
        raise problem.about(path) from None


def parse_prompts(data: bytes, suffix: str, options: ReadOptions) -> Prompts:
    if (suffix := suffix.lower()) in (*SHEET_SUFFIXES, ".xls", ".ods") or options.column is not None:
        names = _HEADINGS if options.column is None else (options.column,)
        return from_column(_table(data, suffix, options, names), options.column)
    content, notes = _text(data, suffix, options)
    if suffix in (*_JSON, *_YAML):
        finder = records.PromptFinder(_FIELDS)
        columns, rows = finder.rows(_records(content, suffix))
        found = _with_rows(columns, rows, [at for at, name in enumerate(columns) if template.key_of(name) in _FIELDS])
        return _checked(replace(found, notes=(*notes, *finder.notes.values())))
    messages, more = markdown.divide(content, options.split, markdown=suffix in (".md", ".markdown"))
    return _checked(Prompts(tuple(map(Message, messages)), notes + more))


def read_table(path: Path, options: ReadOptions, headings: Sequence[str] = _HEADINGS) -> Table:
    try:
        return _table(read_bytes(path), path.suffix.lower(), options, headings)
    except BadInput as problem:
        raise problem.about(path) from None


def prompt_column(table: Table) -> int | None:
    return table.place_of(_HEADINGS)


def from_column(table: Table, name: str | None) -> Prompts:
    """With no name, the column that is headed as prompts are, or else the only one."""
    if (place := prompt_column(table) if name is None else table.place_of([name])) is None:
        return _from_only_column(table, name)
    escaped = "'" * (template.key_of(table.columns[place]) == ESCAPED_HEADING)
    found = _with_rows(table.columns, ((row[place].removeprefix(escaped), row) for row in table.rows), [place])
    return _checked(replace(found, notes=table.notes))


def from_rows(text: str, table: Table) -> Prompts:
    """One prompt for each row."""
    if not table.columns:
        raise BadInput(say("The table for the template is empty."))
    fill, names, queue, size = template.over_columns(text, table.columns), template.names_in(text), [], 0
    for row in table.rows:
        queue.append(from_template(fill(row), Details(row=row)))
        if (size := size + len(queue[-1].text)) > MAX_TOTAL_CHARS:
            break
    places = [place for name in names if (place := table.place_of([name])) is not None]
    notes = list(table.notes)
    if not places:
        notes.append(say("The template has no column in it, so every row gives the same message."))
    if gaps := sum(any(not row[place].strip() for place in places) for row in table.rows):
        notes.append(say("The template meets an empty cell in {count} of the rows.", count=gaps))
    return _checked(Prompts(tuple(queue), tuple(notes), table.columns))


def _table(data: bytes, suffix: str, options: ReadOptions, headings: Sequence[str]) -> Table:
    if suffix in _WORKBOOKS:
        from engine.files.workbook import read_workbook  # Its library would slow every start.

        return read_workbook(data, headings, options.sheet)
    if suffix not in TABLE_SUFFIXES:
        raise BadInput(say("holdcue reads a table only from: {suffixes}.", suffixes=" ".join(TABLE_SUFFIXES)))
    content, notes = _text(data, suffix, options)
    if suffix in _SEPARATORS:
        return replace(read_csv(content, _SEPARATORS[suffix], headings), notes=notes)
    return replace(records.as_table(_records(content, suffix)), notes=notes)


def _text(data: bytes, suffix: str, options: ReadOptions) -> tuple[str, tuple[Phrase, ...]]:
    content = (text := decode(data, options.encoding)).content
    if suffix in TABLE_SUFFIXES and (fenced := re.fullmatch(r"\s*```\w*\n(.*)```\s*", content, re.DOTALL)):
        content = fenced[1]  # As copied from a chat
    check_values(content, ",[{" if suffix in _JSON else _SEPARATORS.get(suffix, ""))
    return content, text.notes


def _records(content: str, suffix: str) -> records.Records:
    names = (*_HEADINGS, "data", "rows", "items", "questions")
    if suffix in _YAML:
        return records.read_yaml(content, names)
    return records.read_json(content, lines=suffix != ".json", names=names)


def _from_only_column(table: Table, name: str | None) -> Prompts:
    columns = template.listed(table.columns)
    if name is not None:
        raise BadInput(say("There is no column {name}. The columns are: {columns}.", name=name, columns=columns))
    if len(table.columns) > 1:
        raise BadInput(
            say(
                "There are several columns, and none is headed prompt, message or text. "
                "Choose one with --column: {columns}.",
                columns=columns,
            )
        )
    note = say("No heading prompt, message or text was found, so every row is a message, the first one too.")
    cells = (cell for row in (table.columns, *table.rows) for cell in row)
    return _checked(Prompts(tuple(map(Message, cells)), (*table.notes, note)))


def _with_rows(columns: Row, prompts: Iterable[tuple[str, Row]], own: Sequence[int]) -> Prompts:
    """Each prompt keeps its row, but for the `own` columns that it came from."""
    if not (kept := [at for at in range(len(columns)) if at not in own]):
        return Prompts(tuple(Message(text) for text, _ in prompts))
    queue = tuple(Message(text, Details(row=tuple(row[at] for at in kept))) for text, row in prompts)
    return Prompts(queue, columns=tuple(columns[at] for at in kept))


def _checked(prompts: Prompts) -> Prompts:
    sendable(prompts.messages)
    return replace(prompts, queue=tuple(each for each in prompts.queue if each.text.strip()))

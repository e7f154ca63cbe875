"""A run's prompts and replies, in the format that a file's name asks for."""

import io
import json
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from engine.files.tables import as_text, write_csv
from engine.job.template import key_of
from engine.phrase import BadInput, say

_OWN_COLUMNS = ("index", "prompt", "reply", "outcome", "reading")
_CELL_CHARS = 32_000
"""Excel takes 32,767 UTF-16 units in a cell."""
_WIDTHS = {"index": 7, "prompt": 50, "reply": 90}


@dataclass(frozen=True)
class ReplyRow:
    index: int
    prompt: str
    reply: str
    outcome: str
    reading: str
    """`whole`, `partial` or `unread`."""
    cells: tuple[str, ...] = ()

    @property
    def values(self) -> tuple[str | int, ...]:
        return self.index, self.prompt, self.reply, self.outcome, self.reading, *self.cells


Record = dict[str, str | int]


def check_suffix(suffix: str) -> None:
    if suffix.lower() not in _WRITERS:
        raise BadInput(say("End the name of the replies' file in one of: {suffixes}.", suffixes=" ".join(_WRITERS)))


def render(rows: Sequence[ReplyRow], columns: Sequence[str], suffix: str) -> bytes:
    check_suffix(suffix)
    names = _distinct(columns)
    blank: Record = dict.fromkeys(names, "")
    records = [blank | dict(zip(names, row.values, strict=False)) for row in rows]
    return _WRITERS[suffix.lower()](names, records)


def _distinct(columns: Sequence[str]) -> list[str]:
    """Ours, and then the table's. One whose name is taken gets a number."""
    names = {each: each for each in _OWN_COLUMNS}
    for column in columns:
        name, number = column or "column", 1
        while key_of(name) in names:
            name = f"{column or 'column'} {(number := number + 1)}"
        names[key_of(name)] = name
    return list(names.values())


def _delimited(separator: str) -> Callable[[list[str], list[Record]], bytes]:
    def write(names: list[str], records: list[Record]) -> bytes:
        rows = ([as_text(str(cell)) for cell in row] for row in (names, *(each.values() for each in records)))
        return write_csv(rows, separator).encode()

    return write


def _json_lines(_: list[str], records: list[Record]) -> bytes:
    lines = "".join(json.dumps(each, ensure_ascii=False) + "\n" for each in records)
    return re.sub("[\x85\u2028\u2029]", lambda found: json.dumps(found[0])[1:-1], lines).encode()  # Some split there.


def _markdown(_: list[str], records: list[Record]) -> bytes:
    """Every text stands in a fence, so that none can pass for a heading or be drawn as HTML."""

    def fenced(text: object) -> str:
        fence = "`" * max([3, *(len(each) + 1 for each in re.findall("`+", str(text)))])
        return f"{fence}text\n{text}\n{fence}"

    def parts(record: Record) -> Iterator[str]:
        remark = "" if record["reading"] == "whole" else f", reply {record['reading']}"
        yield f"## {record['index']}: {record['outcome']}{remark}"
        if cells := [f"{name}: {cell}" for name, cell in record.items() if name not in _OWN_COLUMNS and cell]:
            yield from ("Row:", fenced("\n".join(cells)))
        yield from ("Prompt:", fenced(record["prompt"]), "Reply:", fenced(record["reply"]))

    return "".join(f"{part}\n\n" for record in records for part in parts(record)).encode()


def _workbook(names: list[str], records: list[Record]) -> bytes:
    """A text that is too long for a cell goes on in columns at the end."""
    import xlsxwriter

    with xlsxwriter.Workbook(data := io.BytesIO(), {"in_memory": True}) as book:
        sheet, places = book.add_worksheet("Replies"), {name: place for place, name in enumerate(names)}
        body, bold = book.add_format({"text_wrap": True, "valign": "top"}), book.add_format({"bold": True})
        for line, record in enumerate(records, 1):
            sheet.write_number(line, 0, record["index"], body)
            for name in names[1:]:
                for number, piece in enumerate(_pieces(str(record[name])), 1):
                    place = places.setdefault(name if number == 1 else f"{name}, part {number}", len(places))
                    sheet.write_string(line, place, piece, body)
        for name, place in places.items():
            sheet.write_string(0, place, name, bold)
            sheet.set_column(place, place, _WIDTHS.get(name, 14))
        sheet.freeze_panes(1, 0)
    return data.getvalue()


def _pieces(text: str) -> list[str]:
    size = _CELL_CHARS if text.isascii() or max(text) <= "\uffff" else _CELL_CHARS // 2
    return [text[start : start + size] for start in range(0, len(text), size)]


_WRITERS = {
    ".csv": _delimited(","),
    ".tsv": _delimited("\t"),
    ".jsonl": _json_lines,
    ".md": _markdown,
    ".xlsx": _workbook,
}

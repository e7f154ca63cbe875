"""A table of text: finding its heading among rows of cells, and CSV with whichever separator."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from engine.files.text import MAX_FILE_MB
from engine.job.template import key_of
from engine.phrase import BadInput, Phrase, say

Row = tuple[str, ...]

MOST_COLUMNS = 1000
MOST_CELLS = 2_000_000
HEADING_ROWS = 50
"""A heading is looked for among so many rows."""


@dataclass(frozen=True)
class Table:
    """Every row is as wide as the heading, and none is empty."""

    columns: Row
    rows: tuple[Row, ...]
    notes: tuple[Phrase, ...] = ()

    def place_of(self, names: Sequence[str]) -> int | None:
        """Of the column with the first of these names that there is."""
        keys = [key_of(each) for each in self.columns]
        return next((keys.index(key_of(name)) for name in names if key_of(name) in keys), None)


@dataclass(frozen=True)
class _Reading:
    """The filled rows under one separator, as far as the quoting makes sense."""

    rows: list[Row]
    broke_at: int | None

    def whole(self) -> list[Row]:
        if self.broke_at is not None:
            raise BadInput(say("The quotes do not pair up by line {line}.", line=self.broke_at))
        return self.rows


def read_csv(content: str, separators: str, headings: Sequence[str]) -> Table:
    """The heading is the row with one of `headings`, or else the first full one. The likeliest separator is first."""
    if declared := re.match(r'"?sep=(.)"?\n', content):  # Excel's own first line
        content, separators = content[declared.end() :], declared[1]
    absent = [each for each in separators if each not in content]  # These all read it alike.
    readings = [_read(content, separator) for separator in separators if separator not in absent[1:]]
    headed = [(each, number) for each in readings if (number := _heading(each.rows, headings)) is not None]
    if not headed:
        return table_of(_evenly_split(readings), ())

    def doubt(choice: tuple[_Reading, int]) -> tuple[bool, bool]:
        # A heading beside others settles the separator. Under a lone one, the right separator splits nothing.
        rows = choice[0].rows[choice[1] :]
        return len(rows[0]) == 1, len(rows[0]) == 1 and any(len(row) > 1 for row in rows)

    reading, number = min(headed, key=doubt)
    heading, *rows = reading.whole()[number:]
    for row in rows:
        if any(cell.strip() for cell in row[len(heading) :]):
            raise BadInput(
                say('The row "{start}" has more cells than the heading. Put its text in quotes.', start=row[0][:40])
            )
    return table_of([heading, *rows], headings)


def table_of(rows: Sequence[Row], headings: Sequence[str]) -> Table:
    """From filled rows, without the titles above the heading and the columns that are empty."""
    if (number := _heading(rows, headings)) is None:
        filled = [sum(bool(cell.strip()) for cell in row) for row in rows[:HEADING_ROWS]]
        number = next((place for place, count in enumerate(filled) if count > 1), 0)
    used = sorted({at for row in rows[number:] for at, cell in enumerate(row) if cell.strip()})
    check_size(len(rows), len(used))
    heading, *body = [tuple(row[at] if at < len(row) else "" for at in used) for row in rows[number:]] or [()]
    return Table(tuple(each.strip() for each in heading), tuple(body))


def write_csv(rows: Iterable[Sequence[str]], separator: str) -> str:
    csv.writer(text := io.StringIO(), delimiter=separator, quoting=csv.QUOTE_ALL).writerows(rows)
    return f"\ufeff{text.getvalue()}"  # Without the mark, Excel garbles Chinese.


def as_text(cell: str) -> str:
    """With an apostrophe before it, if a spreadsheet would run it as a formula."""
    return f"'{cell}" if cell.lstrip().startswith(tuple("=+-@＝＋－＠")) or cell[:1] in ("\t", "\r") else cell


def check_size(rows: int, columns: int) -> None:
    if columns > MOST_COLUMNS:
        raise BadInput(say("The table is over the limit of {limit} columns.", limit=MOST_COLUMNS))
    if rows * columns > MOST_CELLS:
        raise BadInput(say("The table is over the limit of {limit} cells.", limit=MOST_CELLS))


def _read(content: str, separator: str) -> _Reading:
    csv.field_size_limit(MAX_FILE_MB * 2**20)
    first_line = content[:1000].partition("\n")[0]
    spaced = f'{separator} "' in content or first_line.count(separator) == first_line.count(f"{separator} ") > 0
    reader = csv.reader(io.StringIO(content), delimiter=separator, strict=True, skipinitialspace=spaced)
    rows: list[Row] = []
    try:
        for row in reader:
            if "".join(row).strip():
                rows.append(tuple(row))  # The garbage collector leaves tuples of strings alone.
    except csv.Error:
        return _Reading(rows, reader.line_num)
    return _Reading(rows, None)


def _heading(rows: Sequence[Row], headings: Sequence[str]) -> int | None:
    wanted = set(map(key_of, headings))
    found = (any(key_of(cell[:300]) in wanted for cell in row[:MOST_COLUMNS]) for row in rows[:HEADING_ROWS])
    return next((number for number, is_it in enumerate(found) if is_it), None)


def _evenly_split(readings: list[_Reading]) -> list[Row]:
    widths = [(each.rows, {len(row) for row in each.rows}) for each in readings if each.broke_at is None]
    if even := next((rows for rows, found in widths if len(found) == 1 and found != {1}), None):
        return even
    likeliest = readings[0].whole()  # No separator splits every row alike, so those in the file are text.
    return next((rows for rows, found in widths if found == {1}), likeliest)

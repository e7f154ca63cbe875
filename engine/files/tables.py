"""One column out of a CSV or TSV file, whose separator is not known."""

import csv
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass

from engine.files.text import MAX_FILE_MB
from engine.phrase import BadInput, say

Row = tuple[str, ...]

_TITLE_ROWS = 20


@dataclass(frozen=True)
class Column:
    cells: tuple[str, ...]
    heading: str = ""


@dataclass(frozen=True)
class _Reading:
    """The filled rows under one separator, as far as the quoting makes sense."""

    rows: list[Row]
    broke_at: int | None

    def whole(self) -> list[Row]:
        if self.broke_at is not None:
            raise BadInput(say("The quotes do not pair up by line {line}.", line=self.broke_at))
        return self.rows


def read_column(content: str, separators: str, headings: Sequence[str]) -> Column:
    """The column under the best of the headings, or else the only one. The likeliest separator comes first."""
    if declared := re.match(r'"?sep=(.)"?\n', content):  # Excel's own first line
        content, separators = content[declared.end() :], declared[1]
    absent = [each for each in separators if each not in content]  # These all read it alike.
    readings = [_read(content, separator) for separator in separators if separator not in absent[1:]]
    headed = [(reading, *found) for reading in readings if (found := _heading(reading.rows, headings))]
    if not headed:
        return Column(_only_column(readings))

    def doubt(choice: tuple[_Reading, int, int]) -> tuple[bool, bool]:
        # A heading beside others settles the separator. Under a lone one, the right separator splits nothing.
        rows = choice[0].rows[choice[1] :]
        return len(rows[0]) == 1, len(rows[0]) == 1 and any(len(row) > 1 for row in rows)

    reading, number, column = min(headed, key=doubt)
    heading, *rows = reading.whole()[number:]
    for row in rows:
        if any(cell.strip() for cell in row[len(heading) :]):
            raise BadInput(
                say('The row "{start}" has more cells than the heading. Put its text in quotes.', start=row[0][:40])
            )
    return Column(tuple(row[column] for row in rows if column < len(row)), heading[column].strip().lower())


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


def _heading(rows: list[Row], headings: Sequence[str]) -> tuple[int, int] | None:
    """Its row and column."""
    for number, row in enumerate(rows[:_TITLE_ROWS]):
        names = [cell.strip().lower() for cell in row]
        if name := next((name for name in headings if name in names), None):
            return number, names.index(name)
    return None


def _only_column(readings: list[_Reading]) -> tuple[str, ...]:
    widths = [(each.rows, {len(row) for row in each.rows}) for each in readings if each.broke_at is None]
    rows = next((rows for rows, found in widths if len(found) == 1 and found != {1}), None)
    if rows is None:  # No separator splits every row alike, so those in the file are text.
        likeliest = readings[0].whole()
        rows = next((rows for rows, found in widths if found == {1}), likeliest)
    used = {at for row in rows for at, cell in enumerate(row) if cell.strip()}
    if len(used) > 1:
        raise BadInput(say("There are several columns, and none is headed prompt, message or text. Add that heading."))
    return tuple(row[at] for row in rows for at in used)

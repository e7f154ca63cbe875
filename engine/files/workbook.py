"""One sheet of an Excel workbook, with each cell as Excel shows it."""

import io
import itertools
import re
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import openpyxl
from openpyxl.utils.datetime import from_excel, to_excel
from openpyxl.utils.escape import unescape
from xlfmt import format_value

from engine.files.tables import HEADING_ROWS, Row, Table, check_size, table_of
from engine.files.text import unify_line_ends
from engine.job.template import key_of, listed
from engine.phrase import BadInput, say

MAX_UNPACKED_MB = 64
MAX_CELLS = 500_000
_MAX_ROWS = 1_048_576
_MAX_TAGS = 6 * MAX_CELLS
_LOCAL_FORMATS = {14: "yyyy-mm-dd", 22: "yyyy-mm-dd hh:mm", 31: 'yyyy"年"m"月"d"日"', 32: 'h"时"mm"分"'}
_LOCAL_FORMATS |= dict.fromkeys((27, 36, 50, 52, 57), 'yyyy"年"m"月"') | {30: "yyyy-mm-dd"}
_LOCAL_FORMATS |= dict.fromkeys((28, 29, 51, 53, 54, 58), 'm"月"d"日"')
"""A workbook has only the numbers of these, and Excel shows them in the way of the user's country."""


def read_workbook(data: bytes, headings: Sequence[str], sheet_name: str | None) -> Table:
    try:
        with warnings.catch_warnings(action="ignore"):  # They are about what saving would lose.
            return _read(data, headings, sheet_name)
    except BadInput:
        raise
    except Exception:  # openpyxl passes on whatever its parsers raise.
        raise BadInput(
            say("This is not an Excel workbook, or it is damaged or has a password. Save it again as .xlsx.")
        ) from None


def _read(data: bytes, headings: Sequence[str], sheet_name: str | None) -> Table:
    has_formulas = _survey(data)
    book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
    sheet = _likeliest_sheet(book, headings) if sheet_name is None else _sheet_named(book, sheet_name)
    sources = openpyxl.load_workbook(io.BytesIO(data), read_only=True)[sheet.title] if has_formulas else None
    rows: list[Row] = []
    for cells, written in zip(_rows_of(sheet), _rows_of(sources) if sources else itertools.repeat(()), strict=False):
        for cell, source in zip(cells, written, strict=False):
            if source.data_type == "f" and cell.value is None and cell.data_type != "str":
                raise BadInput(
                    say("The formula in {cell} has no result yet. Open and save the workbook.", cell=source.coordinate)
                )
        if "".join(row := tuple(_shown(cell, book.epoch) for cell in cells)).strip():
            rows.append(row)
    others = [each for each in book.sheetnames if each != sheet.title and book[each].sheet_state == "visible"]
    note = say("The sheet {name} was read. The others are: {others}.", name=sheet.title, others=listed(others))
    return replace(table_of(rows, headings), notes=(note,) * bool(others and sheet_name is None))


def _survey(data: bytes) -> bool:
    """Refuse a workbook past the limits before it is parsed. Returns whether it has formulas."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = [each for each in archive.infolist() if "/media/" not in each.filename]
        if sum(each.file_size for each in parts) > MAX_UNPACKED_MB * 2**20:
            raise BadInput(say("The workbook is over the limit of {limit} MB when unpacked.", limit=MAX_UNPACKED_MB))
        xml = b"".join(map(archive.read, parts))
    if xml.count(b"<c ") + xml.count(b"<c>") > MAX_CELLS or xml.count(b"<") > _MAX_TAGS:
        raise BadInput(say("The workbook is over the limit of {limit} cells.", limit=MAX_CELLS))
    return b"<f>" in xml or b"<f " in xml


def _likeliest_sheet(book: Any, headings: Sequence[str]) -> Any:
    """The one that was left open, unless only another has one of the headings."""
    left_open = book.active if book.active in book.worksheets else book.worksheets[0]
    wanted = set(map(key_of, headings))
    for sheet in (left_open, *(each for each in book.worksheets if each.sheet_state == "visible")):
        cells = (cell.value for row in itertools.islice(_rows_of(sheet), HEADING_ROWS) for cell in row)
        if any(isinstance(each, str) and key_of(each) in wanted for each in cells):
            return sheet
    return left_open


def _sheet_named(book: Any, name: str) -> Any:
    if found := next((each for each in book.worksheets if key_of(each.title) == key_of(name)), None):
        return found
    raise BadInput(say("There is no sheet {name}. The sheets are: {names}.", name=name, names=listed(book.sheetnames)))


def _rows_of(sheet: Any) -> Iterator[Sequence[Any]]:
    sheet.reset_dimensions()  # Some programs state them wrongly.
    cells = 0
    for row in itertools.islice(sheet.iter_rows(), _MAX_ROWS):
        check_size(cells := cells + len(row), 1)
        yield row


def _shown(cell: Any, epoch: Any) -> str:
    if (value := cell.value) is None or isinstance(value, str):
        return unify_line_ends(unescape(value or ""))
    code = _LOCAL_FORMATS.get(cell.style_array.numFmtId, cell.number_format)
    if code == "General" and type(value) in (int, float):  # Excel rounds these only to fit the column.
        return f"{value:.15g}"
    if isinstance(value, int | float) and re.search(r"(^|\])aaa", code):  # openpyxl does not take it for a date.
        value = from_excel(value, epoch)
    if not isinstance(value, int | float):
        code = _with_chinese_names(code, value)
        value, code = to_excel(value, epoch), re.sub(r"(?<=[dmy])\.", r"\\.", code, flags=re.I)  # xlfmt drops the dots.
    return str(format_value(value, code, date1904=epoch.year == 1904)).strip()


def _with_chinese_names(code: str, value: Any) -> str:
    """xlfmt knows the day of the week and the half of the day only in English."""
    if "上午/下午" in code and hasattr(value, "hour"):
        code = code.replace("上午/下午", '"下午"' if value.hour >= 12 else '"上午"')
        code = re.sub("h+", lambda hours: f'"{(value.hour - 1) % 12 + 1:0{len(hours[0])}}"', code)
        code = re.sub("m+(?=.?分)", lambda minutes: f'"{value.minute:0{len(minutes[0])}}"', code)
    if "aaa" in code and hasattr(value, "weekday"):
        day = "一二三四五六日"[value.weekday()]
        code = re.sub(r"\[\$-\w+\]", "", code).replace("aaaa", f'"星期{day}"').replace("aaa", f'"{day}"')
    return code

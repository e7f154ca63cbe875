import io
import zipfile
from datetime import date, datetime, time

import openpyxl
import pytest

from engine.files import workbook
from engine.files.prompts import ReadOptions, parse_prompts
from engine.phrase import BadInput


def saved(*rows, number_format=None, others=()):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    if number_format:
        book.active["A2"].number_format = number_format
    for name in others:
        book.create_sheet(name).append([f"from {name}"])
    book.save(data := io.BytesIO())
    return data.getvalue()


def read(data, **options):
    return parse_prompts(data, ".XLSX", ReadOptions(**options))


@pytest.mark.parametrize(
    ("value", "number_format", "shown"),
    [
        ("00501", None, "00501"),
        (501, "00000", "00501"),
        (7.0, None, "7"),
        (0.1 + 0.2, None, "0.3"),
        (13800138000, None, "13800138000"),
        (0.256, "0.0%", "25.6%"),
        (1234.5, "#,##0.00", "1,234.50"),
        (True, None, "TRUE"),
        (date(2026, 3, 4), "mm-dd-yy", "2026-03-04"),
        (date(2026, 3, 4), 'yyyy"年"m"月"d"日"', "2026年3月4日"),
        (datetime(2026, 3, 4, 5, 6), "dd.mm.yyyy hh:mm", "04.03.2026 05:06"),
        (date(2027, 1, 9), "[$-804]aaaa;@", "星期六"),
        (date(2027, 1, 9), 'm"月"d"日" "周"aaa', "1月9日 周六"),
        (datetime(2027, 1, 9, 15, 4), '上午/下午h"时"mm"分"', "下午3时04分"),
        (time(14, 5), "h:mm", "14:05"),
        ("两行_x000D_\n文字", None, "两行\n文字"),
    ],
)
def test_a_cell_reads_as_excel_shows_it(value, number_format, shown):
    assert read(saved(["Prompt"], [value], number_format=number_format)).messages == (shown,)


def test_titles_and_empty_rows_are_passed_over_and_the_other_cells_go_with_the_prompt():
    found = read(
        saved(["My questions"], [], [None, "No.", "Question"], [None, 1, "a"], [], [None, 2, "b"]), column="question"
    )
    assert (found.messages, found.columns, found.queue[1].details.row) == (("a", "b"), ("No.",), ("2",))


def test_other_sheets_are_mentioned_and_can_be_chosen():
    data = saved(["prompt"], ["a"], others=["第二"])
    assert "第二" in str(read(data).notes[0]) and read(data, sheet="第二").messages == ("from 第二",)
    with pytest.raises(BadInput, match="The sheets are: Sheet, 第二"):
        read(data, sheet="third")


def packed(content):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", content)
    return data.getvalue()


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda: saved(["prompt"], ["=A1&A1"]), "formula in A2 has no result"),
        (lambda: saved(["prompt"], ["a"])[:-200], "damaged or has a password"),
        (lambda: packed(b" " * (workbook.MAX_UNPACKED_MB * 2**20 + 1)), "64 MB when unpacked"),
        (lambda: packed(b"<c>" * (workbook.MAX_CELLS + 1)), "500,?000 cells"),
    ],
    ids=["uncomputed", "cut", "large", "many cells"],
)
def test_a_workbook_that_cannot_be_read_is_refused_with_the_cause(make, reason):
    with pytest.raises(BadInput, match=reason):
        read(make())


def test_a_cover_sheet_that_was_left_open_is_passed_over():
    book = openpyxl.Workbook()
    book.active.append(["Exported on Monday"])
    for row in (["Prompt"], ["Name a river."]):
        (book["Data"] if "Data" in book else book.create_sheet("Data")).append(row)
    book.save(data := io.BytesIO())
    assert read(data.getvalue()).messages == ("Name a river.",)

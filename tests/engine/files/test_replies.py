"""The formats of a replies file."""

import csv
import io
import json

import openpyxl
import pytest
from markdown_it import MarkdownIt

from engine.files.replies import ReplyRow, render

TEXTS = (
    '说 "好",\n  再说',
    "=1+1",
    " @a",
    "- a list",
    "<r><t>x</t></r>",
    "```\n## 2\n<b>",
    "a\u2028b",
    "_x000D_",
    "007",
)
ROWS = [ReplyRow(index, text, text, "answered", "whole", (text,)) for index, text in enumerate(TEXTS, 1)]
NAMES = ["index", "prompt", "reply", "outcome", "reading", "Reply 2"]


def cells_of(data):
    return list(openpyxl.load_workbook(io.BytesIO(data)).active.iter_rows())


@pytest.mark.parametrize(("suffix", "separator"), [(".csv", ","), (".TSV", "\t")])
def test_a_csv_has_the_mark_that_excel_needs_and_no_formula(suffix, separator):
    text = render(ROWS, ["Reply"], suffix).decode()
    heading, *rows = csv.reader(io.StringIO(text[1:], newline=""), delimiter=separator)
    assert (text[0], heading) == ("\ufeff", NAMES)
    wanted = [f"'{each}" if each in TEXTS[1:4] else each for each in TEXTS]
    assert [[row[at] for row in rows] for at in (1, 2, 5)] == [wanted] * 3


def test_a_workbook_has_every_text_exactly_and_as_text():
    heading, *rows = cells_of(render(ROWS, ["Reply"], ".xlsx"))
    assert [cell.value for cell in heading] == NAMES
    assert [(row[2].value, row[2].data_type) for row in rows] == [(text, "s") for text in TEXTS]


@pytest.mark.parametrize("letter", ["a", "😀"])
def test_a_reply_too_long_for_a_cell_goes_on_in_further_columns(letter):
    heading, row = cells_of(render([ReplyRow(1, "p", letter * 40_000, "answered", "whole")], [], ".xlsx"))
    parts = [cell.value for name, cell in zip(heading, row, strict=True) if name.value.startswith("reply")]
    assert "".join(parts) == letter * 40_000 and all(len(each.encode("utf-16-le")) <= 2 * 32_767 for each in parts)


def test_json_lines_has_one_line_for_each_reply():
    assert tuple(json.loads(line)["reply"] for line in render(ROWS, [], ".jsonl").decode().splitlines()) == TEXTS


def test_in_markdown_no_text_becomes_markup():
    tokens = MarkdownIt().parse(render(ROWS, [], ".md").decode())
    assert tuple(each.content[:-1] for each in tokens if each.type == "fence")[1::2] == TEXTS
    assert sum(each.type == "heading_open" for each in tokens) == len(TEXTS)

import json

import pytest

from engine.files.prompts import ReadOptions, read_prompts
from engine.phrase import BadInput

FIRST, SECOND = "先读一下代码，\n再写测试。", 'Keep it short; say "done", then stop.'
TEXT = f"{FIRST}\n---\n{SECOND}\n"
CELLS = f'"{FIRST}"', '"' + SECOND.replace('"', '""') + '"'


def read(tmp_path, name, content, **options):
    path = tmp_path / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_prompts(path, ReadOptions(**options))


SAVED = {
    "plain.txt": TEXT,
    "bom-crlf.txt": TEXT.replace("\n", "\r\n").encode("utf-8-sig"),
    "old-mac.txt": TEXT.replace("\n", "\r"),
    "utf16.txt": TEXT.encode("utf-16"),
    "utf16-no-mark.txt": TEXT.encode("utf-16-be"),
    "gbk.TXT": TEXT.encode("gbk"),
    "spaced.md": f"---\n\n{FIRST}\n \n---\n\n---  \n\n{SECOND}\n\n",
    "strings.json": json.dumps([FIRST, "", SECOND]),
    "objects.json": json.dumps([{"Prompt": FIRST.replace("\n", "\r\n")}, {"id": 2, "text": SECOND}]),
    "wrapped.json": json.dumps({"messages": [FIRST, {"message": SECOND}]}),
    "lines.jsonl": f"{json.dumps(FIRST)}\n\n{json.dumps({'prompt': SECOND})}\n\n",
    "fenced.jsonl": f"```json\n{json.dumps([FIRST, SECOND], indent=1)}\n```\n",
    "commas.csv": "id,PROMPT\n1,{}\n2,{}\n".format(*CELLS),
    "spaces.csv": "id, prompt\n1, {}\n2, {}\n".format(*CELLS),
    "excel.csv": "Title;\r\nNo.; Message \r\n1;{}\r\n;\r\n2;{}\r\n".format(*CELLS).encode("utf-8-sig"),
    "declared.csv": "sep=|\ntext|id\n{}|1\n{}|2\n".format(*CELLS),
    "tabs.tsv": "text\tid\n{}\t1\n{}\t2\n".format(*CELLS).encode("utf-16"),
    "headed.csv": "Prompt\n{}\n\n{}\n".format(*CELLS),
    "only-column.csv": "{}\n{}\n".format(*CELLS),
    "padded-column.csv": ";{};\n;{};\n".format(*CELLS),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_list_reads_the_same_however_it_was_saved(tmp_path, name):
    assert read(tmp_path, name, SAVED[name]).messages == (FIRST, SECOND)


def test_a_separator_inside_a_code_fence_is_text(tmp_path):
    fenced = "    indented\n````yaml\n---\n```\n---\n````\n~~~\n---\n~~~\nuse ```inline``` too"
    assert read(tmp_path, "p.md", f"{fenced}\n---\n```x```\n---\nlast").messages == (fenced, "```x```", "last")


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        ("p.txt", "a\nb", "--split lines"),
        ("p.txt", TEXT.encode("gbk"), "guessed to be GBK"),
        ("p.md", "a\n---\n```\nb\n---\nc", "line 3 is never closed"),
        ("p.csv", "a\nb\n", "the first one too"),
    ],
)
def test_a_guess_is_announced(tmp_path, name, content, said):
    assert said in " ".join(map(str, read(tmp_path, name, content).notes))


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("don’t", "cp1252"),
        ("don’t want the naïve fix", "cp1252"),
        ("café", "cp1252"),
        ("西红柿炒鸡蛋怎么做？", "gbk"),
        ("hello 世界", "gbk"),
        ("确定？", "gbk"),
        ("确定？", "utf-16"),
        ("先等待（秒）", "utf-8"),
        ("½ × ¾", "utf-8"),
        ("Fix Ã©Ã¨ here", "utf-8-sig"),
        ("# -*- coding: gbk -*-\n你好", "utf-8"),
        ("Plain words", "utf-16-le"),
        ("继续", "utf-32"),
    ],
)
def test_a_short_text_is_read_in_its_own_encoding(tmp_path, text, encoding):
    assert read(tmp_path, "p.txt", text.encode(encoding)).messages == (text,)


def test_a_clean_file_needs_no_note(tmp_path):
    assert read(tmp_path, "p.txt", TEXT).notes == ()


def test_the_options_override_the_guesses(tmp_path):
    found = read(tmp_path, "p.txt", "繁體\n\n中文\n".encode("big5"), encoding="big5", split="lines")
    assert (found.messages, found.notes) == (("繁體", "中文"), ())


def test_a_lone_column_keeps_separators_that_are_text(tmp_path):
    assert read(tmp_path, "p.csv", "id, prompt\n1, first\n").messages == ("first",)
    assert read(tmp_path, "p.csv", "prompt\nfirst, second\nthird\n").messages == ("first, second", "third")
    assert read(tmp_path, "p.csv", "prompt\nfirst; second\nthird\n").messages == ("first; second", "third")
    assert read(tmp_path, "p.csv", "first; second\nthird\n").messages == ("first; second", "third")


@pytest.mark.parametrize(
    ("name", "content", "named"),
    [
        ("p.json", '["a",\n oops]', "Line 2 is not valid JSON"),
        ("p.jsonl", '"a"\n\n{"body": "b"}', "Item 3 is not a string"),
        ("p.txt", "a long enough line\nand a stray \0.", "Line 2 holds a NUL"),
        ("p.json", "[1]", "Item 1 is not a string"),
        ("p.json", '["\\ud800"]', "broken character"),
        ("p.json", "[" * 100_000, "nested too deeply"),
        ("p.csv", "id,body\n1,a\n", "none is headed prompt"),
        ("p.csv", "id;body\n1;a\n", "none is headed prompt"),
        ("p.csv", "id,prompt\n1,cut, in two\n", "more cells than the heading"),
        ("p.csv", 'prompt\n"never closed\nb\n', "quotes do not pair up"),
        ("p.csv", 'id,prompt\n1,"never closed\n2,b\n', "quotes do not pair up"),
        ("p.txt", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\xff\xd8", "Is this a text file"),
        ("p.txt", bytes(range(1, 256)), "not text"),
        ("p.txt", "a\n---\n" * 100_001, "over the limit of 100000"),
        ("p.txt", "a" + "\n" * 2_000_001, "lines and values"),
        ("p.csv", '\\"' * 100_000 + "\n" * 2_000_001, "lines and values"),
        ("p.json", "[" + "[]," * 1_000_001 + '"a"]', "lines and values"),
    ],
    ids=lambda value: str(value)[:16],
)
def test_a_file_that_cannot_be_read_safely_is_refused(tmp_path, name, content, named):
    with pytest.raises(BadInput, match=named):
        read(tmp_path, name, content)


def test_separators_inside_a_prompt_are_not_counted_as_values(tmp_path):
    table = '1,\\"2,' * 150_000
    assert len(read(tmp_path, "p.json", "[" + ",".join([f'"{table}"'] * 8) + "]").messages) == 8

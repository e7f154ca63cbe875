"""Prompts in the shapes that other tools keep them in."""

import json

import pytest

from engine.files.prompts import ReadOptions, parse_prompts
from engine.phrase import BadInput

SYSTEM = {"role": "system", "content": "Be brief."}


def lines(make):
    return "\n".join(json.dumps(make(text)) for text in ("One?", "二？"))


def user(content):
    return {"role": "user", "content": content}


def read(name, content, **options):
    return parse_prompts(content.encode(), name[name.index(".") :], ReadOptions(**options))


SHAPES = {
    "chat.jsonl": lines(lambda text: {"messages": [SYSTEM, user(text), {"role": "assistant", "content": "Yes."}]}),
    "batch.jsonl": lines(
        lambda text: {"custom_id": "a", "body": {"messages": [user([{"type": "text", "text": text}])]}}
    ),
    "shared.json": json.dumps([{"conversations": [{"from": "human", "value": text}]} for text in ("One?", "二？")]),
    "instructions.jsonl": lines(lambda text: {"instruction": text, "input": "", "output": "Yes."}),
    "list.yaml": "- One?\n- |-\n  二？\n",
    "keyed.yml": "prompts:\n  - prompt: One?\n  - 二？\n",
    "front-matter.md": "---\ntitle: Mine\ntags: [a]\n---\nOne?\n---\n二？\n",
}


@pytest.mark.parametrize("name", SHAPES)
def test_only_the_users_prompts_are_read(name):
    assert read(name, SHAPES[name]).messages == ("One?", "二？")


def test_what_was_left_out_is_said():
    assert [str(note).split()[1] for note in read("a.jsonl", SHAPES["chat.jsonl"]).notes] == ["system", "model's"]


@pytest.mark.parametrize(
    ("name", "content", "options", "messages"),
    [
        ("a.json", '[{"instruction": "Translate", "input": "Hi"}]', {}, ("Translate\n\nHi",)),
        ("a.yaml", "- no\n- 007\n- 1.10", {}, ("no", "007", "1.10")),
        ("a.jsonl", '{"Q": "a", "prompt": "b"}', {"column": "q"}, ("a",)),
        ("a.csv", "id,问题\n1,a", {"column": "问题"}, ("a",)),
        ("a.md", "---\nTranslate: good morning\n---\nb", {}, ("Translate: good morning", "b")),
        (
            "a.md",
            "# Plan\n- [x] a\n- [ ] b\n  more\n  - [ ] c\n```\n- [ ] d\n```",
            {"split": "tasks"},
            ("b\nmore", "c"),
        ),
    ],
)
def test_the_text_is_what_its_author_meant(name, content, options, messages):
    assert read(name, content, **options).messages == messages


@pytest.mark.parametrize(
    ("name", "content", "options", "reason"),
    [
        ("a.yaml", "- Translate: good morning", {}, "Put its text in quotes"),
        ("a.yaml", "- [a", {}, "not valid YAML"),
        ("a.yaml", "[" * 5000, {}, "nested too deeply"),
        ("a.csv", "id,question\n1,a", {}, "--column: id, question"),
        ("a.csv", "id,question\n1,a", {"column": "q"}, "no column q. The columns are: id, question"),
        ("a.md", "- [x] a", {"split": "tasks"}, "no open item"),
        ("a.xls", "", {}, ".xlsx"),
    ],
    ids=range(7),
)
def test_an_unclear_file_is_refused_with_the_way_out(name, content, options, reason):
    with pytest.raises(BadInput, match=reason):
        read(name, content, **options)

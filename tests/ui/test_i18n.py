import ast
import re
import sys
from pathlib import Path

import pytest

from engine.phrase import Phrase, say
from ui.i18n import Translator, system_language, zh

ROOT = Path(__file__).parents[2]


def templates():
    """Every sentence that can reach the panel or the overlay. The command line speaks English."""
    for path in (path for package in ("engine", "ipc", "actors", "ui") for path in (ROOT / package).rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Call) and re.search(r"(^say|^self|words)$", ast.unparse(node.func)):
                assert isinstance(node.args[0], ast.Constant), f"{path}:{node.lineno} needs a literal"
                yield node.args[0].value


def test_every_sentence_has_its_chinese_and_no_translation_is_left_over():
    assert set(templates()) == set(zh.TABLE)


def test_translations_keep_their_slots():
    slots = re.compile(r"\{\w+\}").findall
    assert [english for english, chinese in zh.TABLE.items() if set(slots(english)) != set(slots(chinese))] == []


def test_states_are_translated_inside_log_lines():
    assert Translator("zh").of(say("State: {state}", state="Paused")) == "状态：已暂停"


def test_values_stay_text():
    assert str(Phrase("{a} {a.__class__} {b}", {"a": "{b}"})) == "{b} {a.__class__} {b}"


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux keeps the language in the environment")
@pytest.mark.parametrize(("lang", "language"), [("zh_CN.UTF-8", "zh"), ("de_DE.UTF-8", "en")])
def test_the_language_follows_the_system(monkeypatch, lang, language):
    for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("LANG", lang)
    assert system_language() == language

import pytest

from engine.pasting import contents, opens_picker

LIST = "Do these:\n1. Read **the** [docs](http://x)\n2. Write a summary of what you found"


@pytest.mark.parametrize(
    ("copied", "prompt", "found"),
    [
        ("\n\u200b", "one", "empty"),
        ("第一行\n\n第二行\xa0", "第一行\n第二行", "same"),
        ("onetwo\n", "one\ntwo", "joined"),
        ("???", "???", "same"),
        ("Do these:\nRead the docs\nWrite a summary of what you found", LIST, "same"),
        ("my draft one", "one", "other"),
        ("oneone", "one", "other"),
        (LIST[:-10], LIST, "other"),
        ("!!", "one", "other"),
        ("one!", "one", "other"),
        ("Do delete the old files", "Do not delete the old files", "other"),
        ("Summarise chapter 1", "Summarise chapter 12", "other"),
        ("print(1)", "```python\nprint(1)\n```", "same"),
    ],
)
def test_what_a_box_gives_back(copied, prompt, found):
    assert contents(copied, prompt) == found


def test_only_a_last_word_that_opens_a_picker_gets_a_space():
    assert all(map(opens_picker, ["see @notes", "/help", "看看@文件", "fix #12", "a\n/tmp/x"]))
    assert not any(map(opens_picker, ["see @notes now", "/help me", "and/or", "@name\n", "why?"]))

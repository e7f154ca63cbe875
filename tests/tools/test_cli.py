"""The commands that need no display."""

import json
import os
import re

import pytest
import typer

from ipc.paths import wordings_file
from tests.support.product import command
from tools.cli import app
from tools.entry import starts_a_run


@pytest.fixture(autouse=True)
def no_display(monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)


def test_help_and_version():
    listed = command("--help").stdout
    assert all(name in listed for name in ("run", "check", "status", "pause", "resume", "stop", "demo"))
    assert re.fullmatch(r"holdcue \d+\.\d+\.\d+\n", command("--version").stdout)


def test_check_prints_only_json_and_its_guesses_go_to_standard_error(tmp_path):
    (tmp_path / "p.txt").write_bytes("你好\r\n---\r\n世界".encode("gbk"))
    result = command("check", tmp_path / "p.txt", "--json")
    assert json.loads(result.stdout)["messages"] == ["你好", "世界"] and "GBK" in result.stderr


@pytest.mark.parametrize("verb", ["check", "run"])
def test_a_wrong_wording_of_the_users_is_refused_before_anything_starts(tmp_path, verb):
    (tmp_path / "job.toml").write_text('messages = ["a"]\n[hold]\nrule = "auto"', encoding="utf-8")
    wordings_file().write_text("limit = ['(']", encoding="utf-8")
    result = command(verb, tmp_path / "job.toml")
    assert result.returncode == 2 and 'wordings.toml: "(" under limit is wrong' in result.stderr


def test_a_prompt_cannot_drive_the_terminal_or_upset_an_ascii_one(tmp_path):
    (tmp_path / "p.txt").write_text("\x1b[2J你好", encoding="utf-8")
    result = command("check", tmp_path / "p.txt", env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert result.returncode == 0 and "[2J" in result.stdout and "\x1b" not in result.stdout


@pytest.mark.parametrize("verb", ["check", "run"])
@pytest.mark.parametrize(
    ("content", "cause"),
    [("messages = [' ']", "no message"), ("mesages = []", "Did you mean messages"), (None, "no such file")],
)
def test_a_bad_job_gets_one_line_and_exit_code_2(tmp_path, verb, content, cause):
    if content:
        (tmp_path / "job.toml").write_text(content)
    result = command(verb, tmp_path / "job.toml")
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (2, "", 1) and cause in result.stderr


def test_a_file_with_no_target_needs_the_panel(tmp_path):
    (tmp_path / "p.txt").write_text("one")
    result = command("run", tmp_path / "p.txt", "--no-panel")
    assert result.returncode == 2 and "no [target]" in result.stderr


def test_a_hotkey_given_before_the_command_holds_for_it(tmp_path):
    (tmp_path / "p.txt").write_text("one")
    result = command("--hotkey", "ctrl+f99", "run", tmp_path / "p.txt")
    assert result.returncode == 2 and '"f99" is not a key name' in result.stderr


def test_every_option_has_help_and_the_same_meaning_in_every_command():
    def commands(group):
        yield group
        for each in getattr(group, "commands", {}).values():
            yield from commands(each)

    helps = {}
    for each in (each for found in commands(typer.main.get_command(app)) for each in found.params):
        assert each.help, each.opts
        if each.opts[0].startswith("-"):
            assert each.opts[0].startswith("--"), each.opts
            helps.setdefault(each.opts[0], set()).add(each.help)
    assert {name for name, texts in helps.items() if len(texts) > 1} == {"--output"}


@pytest.mark.parametrize("verb", ["check", "run", "report", "replay", "trace", "loop check", "contract check"])
def test_a_missing_file_is_bad_input_in_the_same_words(tmp_path, verb):
    result = command(*verb.split(), tmp_path / "gone")
    assert result.returncode == 2 and "There is no such file." in result.stdout + result.stderr


@pytest.mark.parametrize(
    ("line", "cause"), [("doctor --hotkey zz", "zz"), ("demo --browser gone", "gone: There is no such program.")]
)
def test_a_bad_option_is_named(line, cause):
    result = command(*line.split())
    assert result.returncode == 2 and cause in result.stderr


def test_only_commands_that_go_on_to_work_the_desktop_can_be_called_off():
    starting = ["run job.toml", "--hotkey f9 run job.toml", "--hotkey=f9 demo", "loop .", "loop run ."]
    others = ["", "--hotkey f9", "add run", "loop check .", "status"]
    assert [line for line in starting + others if starts_a_run(line.split())] == starting

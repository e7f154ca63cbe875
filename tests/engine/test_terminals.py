import pytest
from msgspec import structs

from engine.terminals import is_terminal, may_hold_terminal
from tests.support.scheduler_world import WINDOW


def window(app, **fields):
    return structs.replace(WINDOW, app=app, **fields)


@pytest.mark.parametrize(
    "app", ["Xfce4-terminal", "XTerm", "org.wezfurlong.wezterm", "kitty", "WindowsTerminal", "iTerm2", "终端", "pwsh"]
)
def test_terminals(app):
    assert is_terminal(window(app))


@pytest.mark.parametrize("app", ["Mattermost", "Chromium", "Code", "Steam", "Postman"])
def test_other_programs_whatever_their_titles_and_sites(app):
    assert not is_terminal(window(app, title="terminal", class_name="console.example.com"))


def test_an_editor_may_hold_one():
    assert may_hold_terminal(window("Code")) and may_hold_terminal(window("Chromium", title="a.py - code-server"))
    assert not may_hold_terminal(window("Chromium", title="Explain this code"))

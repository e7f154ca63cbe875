"""VS Code has a chat, a terminal and an editor in one window."""

import pytest

from engine.geometry import Point
from tests.field import trial
from tests.field.model import FILE
from tests.support import screen
from tests.support.panel import open_overlay, paste_messages, point_at
from tests.support.screen import xdotool
from tests.support.vscode import vs_code
from tests.support.waiting import eventually


@pytest.mark.timeout(300)
@pytest.mark.full
def test_an_open_file_is_no_chat_box_and_stays_as_it_is(open_app, start, tmp_path):
    model, _ = open_app("vscode")

    def opened():
        screen.click(Point(150, 146))
        return xdotool("getactivewindow", "getwindowname").startswith(FILE)

    eventually(opened, "the file in the explorer")
    (job := tmp_path / "job.toml").write_text(trial.job_text(["one"], Point(700, 122)))
    start("run", job, "--no-panel", "--json").says("no chat box")
    assert xdotool("getactivewindow", "getwindowname").startswith(FILE) and not model.turns  # An edit adds a dot.


@pytest.mark.full
@pytest.mark.timeout(300)
def test_marking_asks_whether_it_is_the_terminal_and_the_job_keeps_the_answer(own_display, start, tmp_path, shot, home):
    own_display()
    with vs_code(tmp_path) as folder:
        panel = (product := start(probed=True)).window()
        paste_messages(panel, "sleep 5; echo one > log", "cat log > copy")
        overlay = open_overlay(product, panel)
        point_at(overlay, Point(700, 400))
        shot("field/vscode-question")
        point_at(overlay, Point(780, 334))
        panel.shows("target.detail", "A terminal")
        panel.click("start")
        eventually(lambda: "all sent" in panel.text("state"), panel.log, limit=90)
        assert (folder / "copy").read_text() == "one\n"
        assert '"kind":"terminal"' in (home / "drafts/draft-1.json").read_text()

"""A new user's way through the real panel, by mouse, on real apps."""

import pytest

from tests.field import trial
from tests.field.model import Reply
from tests.support.panel import open_overlay, paste_messages, point_at
from tests.support.waiting import eventually


@pytest.mark.timeout(400)
@pytest.mark.parametrize(("name", "recognised"), [("llama.cpp", "A chat box"), ("opencode", "A terminal")])
def test_write_click_once_and_start(name, recognised, open_app, start, shot, home):
    model, app = open_app(name, [Reply()] * 5)
    panel = (product := start(probed=True)).window()
    paste_messages(panel, *trial.FIVE_PROMPTS)
    point_at(open_overlay(product, panel), app.input)
    shot(f"field/{name}-outline")
    panel.shows("target.detail", recognised)
    panel.click("start")
    eventually(lambda: len(model.turns) > 2 and model.turns[2].ended, panel.log, limit=100)
    shot(f"field/{name}-running")
    eventually(lambda: panel.text("state").startswith(("Idle", "Paused")), panel.log, limit=200)
    (trace,) = home.glob("traces/*.trace")
    assert trial.judge(trial.FIVE_PROMPTS, model.turns, trial.recorded(trace)).faults == {}, panel.log()
    assert "all sent" in panel.text("state")

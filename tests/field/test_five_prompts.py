"""Given only the input point, `auto` delivers five awkward prompts to each real app."""

import pytest

from tests.field import trial
from tests.field.apps import APPS

ALWAYS = ("chainlit", "codex", "vscode")
"""With llama.cpp and opencode in test_panel.py, CI sends them to two web chats, two terminal agents and VS Code."""


@pytest.mark.timeout(400)
@pytest.mark.parametrize("name", [pytest.param(name, marks=[pytest.mark.full] * (name not in ALWAYS)) for name in APPS])
def test_each_prompt_arrives_exactly_once_and_never_early(name, open_app, tmp_path):
    model, app = open_app(name, trial.five_replies(name))
    result = trial.run(model, app, tmp_path)
    print(f"{name} {app.version}, lags: {[round(lag, 1) for lag in result.lags]}\n{result.log}")
    assert result.faults == {}

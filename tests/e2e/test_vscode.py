"""A target that is not ours: VS Code."""

import pytest

from engine.files import jobs
from engine.geometry import Point, Rect, Roi
from engine.job.model import Hold, Job, Timing
from engine.job.target import Target
from tests.support.agent import Agent
from tests.support.vscode import vs_code
from tests.support.waiting import eventually


@pytest.fixture
def workspace(own_display, tmp_path):
    own_display()
    with vs_code(tmp_path) as folder:
        yield folder


@pytest.mark.full
def test_three_commands_run_in_turn_in_its_terminal(workspace, start, tmp_path, shot):
    commands = (
        "clear; sleep 2; echo one > log; seq 100000 100020",
        "clear; sleep 2; cp log before; echo 第二条 >> log; seq 200000 200020",
        "clear; sleep 2; wc -l < log > count; seq 300000 300020",
    )
    terminal = Rect(350, 90, 1070, 780)  # The prompt moves down it, out of the usual band.
    target = Target(Roi(364, 160, 80, 240), Point(900, 200), "enter", terminal, "ctrl+shift+v")
    job = Job(commands, target, Timing(sample_hz=4), Hold(threshold=0.005))
    (tmp_path / "job.toml").write_text(jobs.dumps(job), encoding="utf-8")
    product = start("run", tmp_path / "job.toml", "--no-panel")
    code = product.exit_code(60)
    shot("vscode")
    assert code == 0 and "did not show" not in product.errors
    effects = {path.name: path.read_text(encoding="utf-8") for path in workspace.iterdir()}
    assert effects == {"log": "one\n第二条\n", "before": "one\n", "count": "2\n"}


@pytest.mark.full
def test_its_menus_are_clicked_by_text(workspace, shot):
    with Agent() as agent:

        def choose(menu, item):
            agent.does("operate", action="click", target={"text": menu, "occurrence": 1}, window="code-server")
            agent.does("wait", mode="text", text=item)
            shot(f"tools/vscode-{menu}")
            agent.does("operate", action="click", target={"text": item}, window="code-server")

        choose("File", "New Text File")
        agent.does("wait", mode="text", text="Untitled-1")
        agent.does("operate", action="paste_text", text="Saved from a menu 你好")
        choose("File", "Save")
        agent.does("wait", mode="text", text="Show Local")
        agent.does("operate", action="click", target={"text": "OK"}, window="code-server")
        eventually(
            lambda: [path.read_text(encoding="utf-8") for path in workspace.iterdir()] == ["Saved from a menu 你好"]
        )

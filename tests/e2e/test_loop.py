"""The dev loop, with the real OpenHands SDK and its real tools, and a scripted model."""

import json
import os
import re
import socket
import subprocess
import threading

import psutil
import pytest

from ipc.discovery import live_runs
from tests.support import screen
from tests.support.agent import EXAMPLES, page, received
from tests.support.dev_loop import PATIENCE_S, VERIFY, causes, git, logs, mend
from tests.support.model import KEY, Refusal, plan, shell
from tests.support.product import command, status
from tests.support.programs import installed
from tests.support.vscode import listening
from tests.support.waiting import eventually
from tools.child_program import running

pytestmark = pytest.mark.timeout(400)
SERVER_KEY = "server-key-0123"
SLOW = "(setsid sleep 700 & echo $$ $! > began); sleep 600; touch went_on"


def began(project):
    """All that SLOW has started."""
    marker = project / "began"
    eventually(lambda: marker.exists() and marker.read_text(), "the slow command", PATIENCE_S)
    shell, stray = (psutil.Process(int(each)) for each in marker.read_text().split())
    marker.unlink()
    return [shell, stray, *eventually(shell.children)]


def ended(processes):
    def lives(process):
        try:
            return process.status() != psutil.STATUS_ZOMBIE
        except psutil.Error:
            return False

    return eventually(lambda: not any(map(lives, processes)))


def worker_of(home):
    return psutil.Process(int(re.findall(r"worker is process (\d+)", (home / "logs/holdcue.log").read_text())[-1]))


def test_a_failing_test_is_mended_through_every_recovery_and_a_kill(model, project, start, headless, home, request):
    def planner(asked):
        if len(model.of("planner")) == 1:
            return plan(1, "⟦steps⟧")
        return plan(asked.cycle, f"1. Attempt {len(model.of('planner'))}")

    def executor(asked):
        attempt = int(re.findall(r"Attempt (\d+)", asked.text)[-1])
        view = ("file_editor", {"command": "view", "path": str(project / "sums.py"), "view_range": [1, 2]})
        return {
            2: [view, *shell(f"echo {asked.step} >> calls; env")] if asked.step < 12 else shell("touch 25", "touch 26"),
            3: [("finish", {"message": "Note: we default stop the agent after 25 tool calls. All is well."})],
            4: shell(SLOW),
            5: shell("cat sums.py"),
            6: shell(SLOW),
            7: [mend(project), shell(VERIFY), "It is mended."][min(asked.step, 2)],
        }[attempt]

    model.planner, model.executor = planner, executor
    first = start("loop", project, "--json", "--verify", VERIFY)
    doomed = began(project)
    assert "no sandbox" in first.errors and (status()["state"], status()["index"]) == ("Executing", 2)
    assert "already running" in command("loop", project).stderr
    first.process.kill()
    first.leaves_nothing()
    assert ended(doomed) and causes(first) == ["template", "limit"]
    assert (project / "calls").read_text().split() == list(map(str, range(12))) and not (project / "25").exists()

    second = start("loop", project, "--json", "--verify", VERIFY)
    doomed = began(project)
    worker_of(home).kill()
    assert second.exit_code(PATIENCE_S) == 0 and causes(second) == ["killed", "stuck", "dead"] and ended(doomed)
    assert f"cut off, and may be half done. terminal: {SLOW}" in second.errors and "no sandbox" not in second.errors
    assert subprocess.run(VERIFY.split(), cwd=project).returncode == 0 and not (project / "went_on").exists()

    asked = [each.text for each in model.of("planner")]
    assert "It has no PLAN" in asked[1] and "24 of its 25 tool calls" in asked[2] and "echo 11 >> calls" in asked[2]
    replanned = next(each for each in model.of("executor") if "Attempt 3" in each.text)
    assert "return a - b" in replanned.text and "[Tool calls left: 1.]" in replanned.text, "the conversation is kept"
    assert "test_sums.py\n" in asked[0] and "+    return a + b" in model.of("reflector")[-1].text
    assert "add is wrong" in asked[3] and "CUT OFF" in asked[4]
    assert [len(logs(project, kind)) for kind in ("request", "response", "error")] == [3, 6, 5]
    assert all(command("loop", "check", path).returncode == 0 for path in sorted(project.glob(".s*/*.md"))[-4:])
    assert "has been met" in command("loop", project).stderr

    report = project.parent / "report.html"
    assert command("report", "-o", report).returncode == 0
    assert all(part in report.read_text() for part in ("Completed", "file_editor: str_replace", "after stuck"))
    if folder := request.config.getoption("--shots"):
        os.makedirs(folder, exist_ok=True)  # noqa: PTH103
        command("report", "-o", f"{folder}/loop.html")
    written = [path for folder in (home, project) for path in folder.rglob("*") if path.is_file()]
    said = [command("trace", path).stdout for path in home.glob("traces/*.trace")] + [first.errors, second.errors]
    assert not [path for path in written if KEY.encode() in path.read_bytes()]
    assert all(KEY not in text for text in (*said, *(each.text for each in model.asked)))


@pytest.mark.full
def test_the_panel_pauses_it_at_once_and_takes_a_correction(model, project, start, own_display, shot):
    own_display(1100, 760)
    model.executor = lambda asked: shell(SLOW, "touch second") if asked.step < 3 else "Done as told."
    product = start("loop", project, "--json", probed=True)
    panel, doomed = product.window(), began(project)
    panel.shows("state", "Executing")
    panel.click("pause")
    panel.shows("state", "Paused")
    assert ended(doomed)
    panel.click("correction")
    screen.xdotool("type", "Use a smaller step")
    panel.shows("correction", "Use a smaller step")
    shot("loop-paused")
    panel.click("resume")
    doomed = began(project)
    resumed = model.of("executor")[-1]
    assert resumed.step == 1 and "They say: Use a smaller step" in resumed.text and "CUT OFF" in resumed.text
    assert json.loads(command("pause", "--json").stdout)["state"] == "Paused" and ended(doomed)
    assert command("add", "第二条").returncode == command("resume").returncode == 0
    doomed = began(project)
    attached = start("attach", probed=True).window("own")
    attached.shows("loop.calls", "6/25")
    shot("loop-attached")
    screen.xdotool("key", "ctrl+shift+F12")
    panel.shows("state", "Stopped")
    assert ended(doomed) and "They say: 第二条" in model.of("executor")[-1].text
    panel.hover("close")
    screen.xdotool("click", 1)
    assert product.exit_code() == 3 and not causes(product)
    assert not (project / "second").exists() and not (project / "went_on").exists()

    model.executor = lambda asked: "Done as told."
    assert start("loop", project, "--no-panel").exit_code(PATIENCE_S) == 0
    assert all(part in model.of("reflector")[0].text for part in ("Use a smaller step", "第二条"))


def test_a_bad_key_fails_at_once_and_cost_is_a_budget(model, project, start, headless):
    model.planner = lambda asked: Refusal(401)
    product = start("loop", project, "--json")
    assert product.exit_code(PATIENCE_S) == 1 and "Incorrect API key provided: [hidden]" in product.events[-1]["reason"]
    (project / ".scratchpad_logs/loop.toml").write_text(
        "cost = 3.5\n[llm]\ninput_cost_per_token = 0.001\noutput_cost_per_token = 0"
    )
    model.planner, model.executor = lambda asked: plan(1), lambda asked: shell(f"touch {asked.step}")
    product = start("loop", project, "--json")
    assert product.exit_code(PATIENCE_S) == 1 and "cost = 3.5" in product.events[-1]["reason"]
    assert sorted(path.name for path in project.glob("[0-9]")) == ["0", "1"]


def test_waiting_on_a_build_is_not_stuck_a_new_request_is_taken_up_and_a_check_may_leave_a_server(
    model, project, start, headless
):
    def executor(asked):
        if "Write the docs" in asked.text:
            return "Written."
        if asked.step == 6:
            command("loop", "init", "Write the docs", project)
            return "Built."
        return [
            ("terminal", {"command": "" if asked.step else "sleep 600", "is_input": bool(asked.step), "timeout": 0.2})
        ]

    model.executor = executor
    product = start("loop", project, "--json", "--verify", "sleep 600 & true")
    assert product.exit_code(PATIENCE_S) == 0 and not causes(product) and "Write the docs" in model.asked[-1].text
    product.leaves_nothing()


def test_another_agents_limit_gets_a_new_plan_and_a_mention_does_not(model, project, start, headless):
    message = "Note: we default stop the agent after 25 tool calls."
    (log := project / "agent.log").write_text(f"{message}\n")
    product = start("loop", project, "--json", "--follow", log)
    product.reaches("Watching")
    with log.open("a") as file:
        file.write(f'user: why does it say "{message}"\nedited sums.py\n2026-01-02 10:00:00 [warn] {message}\n')
    eventually(lambda: logs(project, "response"), limit=PATIENCE_S)
    assert command("stop").returncode == 0 and product.exit_code() == 3
    assert causes(product) == ["limit"] and "edited sums.py" in model.asked[0].text and len(model.asked) == 1


def test_an_agent_server_can_be_the_workspace(model, project, start, headless, tmp_path, monkeypatch):
    git(tmp_path, "clone", "-q", project, there := tmp_path / "there")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    program = [
        installed("The agent server", "agent-server/bin/agent-server"),
        "--host",
        "127.0.0.1",
        "--port",
        str(port),
    ]
    env = {
        "PATH": os.environ["PATH"],
        "HOME": str(tmp_path),
        "SESSION_API_KEY": SERVER_KEY,
        "TMUX_TMPDIR": str(tmp_path),
    }
    env |= {"LITELLM_LOCAL_MODEL_COST_MAP": "True", "OH_ENABLE_VSCODE": "false", "OH_PRELOAD_TOOLS": "false"}
    monkeypatch.setenv("OPENHANDS_SERVER_KEY", SERVER_KEY)
    thinking, go_on = threading.Event(), threading.Event()

    def executor(asked):
        if len(model.of("planner")) == 1:
            return shell(f"touch a{asked.step}", f"touch b{asked.step}")
        if "They say" not in asked.text:
            thinking.set()
            go_on.wait(PATIENCE_S)
            return shell("touch unwanted")
        return "Mended." if "a + b" in (there / "sums.py").read_text() else mend(there)

    model.executor = executor
    with (tmp_path / "server.log").open("wb") as output, running(program, env=env, cwd=tmp_path, output=output):
        eventually(lambda: listening(port), (tmp_path / "server.log").read_text, PATIENCE_S)
        options = ["--server", f"http://127.0.0.1:{port}", "--server-folder", there, "--tool-calls", 3]
        product = start("loop", project, "--json", "--verify", VERIFY, *options)
        assert thinking.wait(PATIENCE_S)
        assert [command(*each).returncode for each in (["pause"], ["add", "Mend it"], ["resume"])] == [0, 0, 0]
        go_on.set()
        assert product.exit_code(PATIENCE_S) == 0 and causes(product) == ["limit"]
    assert git(there, "status", "-s").split() == ["M", "sums.py", "??", "a0", "??", "b0"]
    assert "+    return a + b" in model.of("reflector")[0].text
    assert not git(project, "diff") and "no sandbox" not in product.errors and "check passes" in product.errors


def test_the_agent_can_be_given_the_desktop_tools(model, project, start, own_display):
    own_display(1100, 760)
    click = ("operate", {"action": "click", "target": {"point": {"x": 700, "y": 60}}})
    model.executor = lambda asked: [[("screenshot", {})], [click], "Seen."][asked.step]
    with page(EXAMPLES / "playground.html") as server:
        product = start("loop", project, "--no-panel", "--desktop-tools")
        assert product.exit_code(PATIENCE_S) == 0 and received(server, "click", x=700, y=60)
    assert "data:image/png;base64," in json.dumps(model.of("executor")[1].body)
    assert "Agent: click (700, 60)" in product.errors and not live_runs()


def test_a_shell_that_is_slow_to_start_loses_no_output(model, project, start, headless, tmp_path):
    (tmp_path / ".bashrc").write_text("sleep 4; PROMPT_COMMAND='sleep 0.7'\n")
    model.executor = lambda asked: "Done." if asked.step else shell("sleep 1; echo $((6 * 7007))")
    product = start("loop", project, "--cycles", 1, env=os.environ | {"HOME": str(tmp_path)})
    assert product.exit_code(PATIENCE_S) == 0 and "42042" in json.dumps(model.of("executor")[1].body)

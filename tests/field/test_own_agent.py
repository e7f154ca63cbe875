"""A dev loop whose every role is a real agent of the user's, through a limit, approvals and a kill."""

import subprocess

import pytest

from tests.field import trial
from tests.field.model import Reply
from tests.field.test_interruptions import place_of
from tests.support import screen
from tests.support.dev_loop import VERIFY, logs
from tests.support.model import reflection
from tests.support.product import command, status
from tests.support.waiting import eventually

pytestmark = pytest.mark.timeout(900)
LIMIT = "Rate limit reached for requests. Please try again in 20 minutes."


def script(project):
    def said(text):
        return Reply(text=f"```markdown\n{text}\n```", stream_s=1)

    def planned(step):
        return said(f"1. **PLAN:** {step}\n2. **EXECUTOR FOLLOW-UP CHECKLIST:** Report")

    def edit(old, new, **how):
        return Reply(command=f"sed -i 's/a [{old}] b/a {new} b/' {project}/sums.py", **how)

    first = [planned("Try a star 先改成乘号"), edit("-", "*", refusal=LIMIT), said(reflection("Use a plus"))]
    return [*first, planned("Swap the star for a plus"), edit("*", "+"), said(reflection())]


def run_through(model, project, job, start, approve):
    def held(product, cause, turns):
        def found():
            assert product.process.poll() is None, product.errors
            return len(model.turns) == turns and product.events and product.events[-1].get("paused_by") == cause

        eventually(found, lambda: product.errors, 200)
        assert status()["paused_by"] == cause

    arguments = ("loop", project, "--json", "--executor", job, "--verify", VERIFY)
    first = start(*arguments)
    held(first, "limit", 1)
    model.lift_limit()
    assert command("resume").returncode == 0
    held(first, "approval", 2)
    approve()
    held(first, "approval", 5)
    first.process.kill()
    first.leaves_nothing()

    second = start(*arguments)
    held(second, "approval", 5)
    approve()
    assert second.exit_code(200) == 0 and subprocess.run(VERIFY.split(), cwd=project).returncode == 0, second.errors
    roles = ("planner", "executor", "reflector") * 2
    assert all(f"You are the {role}" in text for role, text in zip(roles, model.received, strict=True))
    assert "先改成乘号" in model.received[1] and all(
        each in model.received[2] for each in ("+    return a * b", "add is wrong")
    )
    assert [len(logs(project, kind)) for kind in ("request", "response", "error")] == [3, 2, 0]


def test_codex_in_tmux(open_pane, project, start, tmp_path):
    model, pane = open_pane("codex", script(project))
    name, socket = pane.options[1], pane.options[3]
    (job := tmp_path / "job.toml").write_text(f'[target]\ntmux = "{name}"\ntmux_socket = "{socket}"\n')
    run_through(model, project, job, start, lambda: pane.keys("Enter"))


@pytest.mark.full
def test_the_chat_view_of_vscode(open_app, project, start, tmp_path):
    model, app = open_app("vscode", script(project))
    (job := tmp_path / "job.toml").write_text(trial.job_text((), app.input))
    run_through(model, project, job, start, lambda: screen.click(place_of("Allow")))

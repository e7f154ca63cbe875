"""A dev loop whose every role is a real agent of the user's, through a limit, approvals and a kill."""

import json
import subprocess

import pytest

from engine.loop.markdown import parse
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


def said(text):
    return Reply(text=f"```markdown\n{text}\n```", stream_s=1)


def planned(step):
    return said(f"1. **PLAN:** {step}\n2. **EXECUTOR FOLLOW-UP CHECKLIST:** Report")


def script(project):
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


def job_for(pane, folder):
    told = json.dumps(["sh", "-c", f"cat >> {folder}/told"])
    target = f'[target]\ntmux = "{pane.options[1]}"\ntmux_socket = "{pane.options[3]}"\n'
    (job := folder / "job.toml").write_text(f"on_event = {told}\n{target}")
    return job


def test_codex_in_tmux(open_pane, project, start, tmp_path):
    model, pane = open_pane("codex", script(project))
    run_through(model, project, job_for(pane, tmp_path), start, lambda: pane.keys("Enter"))
    told = [json.loads(line) for line in (tmp_path / "told").read_text().splitlines()]
    assert [each.get("paused_by") or each["outcome"] for each in told] == ["limit", *["approval"] * 3, "completed"]


@pytest.mark.full
@pytest.mark.parametrize("name", ["aider", "opencode"])
def test_no_earlier_plan_or_verdict_is_taken_for_the_new_one(name, open_pane, project, start, tmp_path):
    worked, unsure = Reply(stream_s=1), Reply(text="I need more time to judge this.", stream_s=1)
    replies = [planned("First"), worked, said(reflection()), planned("Second"), worked, unsure]
    model, pane = open_pane(name, replies)
    check = "printf 'a NUL \\000'; test -e again || ! touch again"
    product = start(
        "loop", project, "--json", "--executor", job_for(pane, tmp_path), "--verify", check, "--recoveries", 0
    )
    assert product.exit_code(400) == 1 and "not Template A" in product.events[-1]["reason"], product.errors
    assert [parse(each)["PLAN"] for each in logs(project, "response")] == ["First", "Second"] and len(model.turns) == 6


@pytest.mark.full
def test_the_chat_view_of_vscode(open_app, project, start, tmp_path):
    model, app = open_app("vscode", script(project))
    (job := tmp_path / "job.toml").write_text(trial.job_text((), app.input))
    run_through(model, project, job, start, lambda: screen.click(place_of("Allow")))

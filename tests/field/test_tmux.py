"""Real terminal agents in tmux panes, with no display and no settings."""

import json
import re

import pytest

from tests.field import trial
from tests.field.apps import TERMINAL_AGENTS
from tests.field.model import Reply, reply_text
from tests.field.test_interruptions import PROMPTS, SAYS_NO, TOO_MANY, assert_whole, pause_at, sit_out_the_limit
from tests.support.product import command
from tests.support.waiting import eventually


def only(*always):
    return [pytest.param(name, marks=[pytest.mark.full] * (name not in always)) for name in TERMINAL_AGENTS]


@pytest.fixture
def queue(start, tmp_path):
    def queue(pane, prompts, *options):
        (file := tmp_path / "prompts.json").write_text(json.dumps(prompts))
        return start("run", file, "--json", *pane.options, *options)

    return queue


@pytest.mark.timeout(400)
@pytest.mark.parametrize("name", only("codex"))
def test_each_prompt_arrives_exactly_once_and_never_early(name, open_pane, queue, tmp_path):
    model, pane = open_pane(name, trial.five_replies(name))
    product = queue(pane, trial.FIVE_PROMPTS, "--trace", trace := tmp_path / "run.trace")
    ending = trial.watch(product, model)
    result = trial.judge(trial.FIVE_PROMPTS, model.turns, trial.recorded(trace), ending)
    print(f"{name} {pane.version}, lags: {[round(lag, 1) for lag in result.lags]}")
    assert result.faults == {}
    assert "agrees with the trace" in command("replay", trace).stdout


@pytest.mark.timeout(400)
@pytest.mark.parametrize("name", only("codex"))
def test_an_approval_waits_for_a_person_and_a_limit_is_waited_out(name, open_pane, queue, tmp_path):
    touch = f"touch {(made := tmp_path / 'made')}"
    asks = Reply(text=f"Run this:\n\n```bash\n{touch}\n```\n") if name == "aider" else Reply(command=touch)
    model, pane = open_pane(name, [asks, TOO_MANY, Reply(stream_s=1)])
    product = queue(pane, PROMPTS)
    assert pause_at(product, 1)["paused_by"] == "approval" and model.received == list(PROMPTS[:1])
    pane.keys(*(each.replace("Return", "Enter") for each in SAYS_NO[name]))
    sit_out_the_limit(name, product, model)
    assert_whole(product, model)
    assert not made.exists()


@pytest.mark.timeout(400)
@pytest.mark.parametrize("name", only("codex"))
def test_a_reply_of_several_screens_is_read_whole(name, open_pane, start, tmp_path):
    texts = ["\n\n".join(map(reply_text, range(1, 9))), "好的，已经完成。ALL DONE", "First.\n\nContinue\n\nLast."]
    model, pane = open_pane(name, [Reply(text=text, stream_s=0.2) for text in texts])
    prompts = [PROMPTS[0], "Fix this:\n```python\nx = 1\n```", "continue"]
    (job := tmp_path / "job.toml").write_text(f'replies_file = "out.jsonl"\nmessages = {json.dumps(prompts)}\n')
    assert start("run", job, *pane.options).exit_code(120) == 0 and len(model.received) == 3
    rows = [json.loads(line) for line in (tmp_path / "out.jsonl").read_text().splitlines()]
    print(rows[0]["reply"])
    assert [(re.findall(r"\w+", row["reply"]), row["reading"]) for row in rows] == [
        (re.findall(r"\w+", text.replace("```python", "")), "whole") for text in texts
    ]


@pytest.mark.full
@pytest.mark.timeout(400)
@pytest.mark.parametrize("name", TERMINAL_AGENTS)
def test_after_the_agent_has_quit_nothing_runs_in_the_shell(name, open_pane, queue, tmp_path):
    model, pane = open_pane(name, [Reply(stream_s=1)])
    product = queue(pane, (PROMPTS[0], "/exit", f"touch {tmp_path / 'made'}"))
    assert "is at a shell" in pause_at(product, 2)["reason"]
    assert command("skip").returncode == 0
    assert "is at a shell" in pause_at(product, 3)["reason"]
    assert "touch" not in pane.text and not (tmp_path / "made").exists() and model.received == [PROMPTS[0]]


@pytest.mark.full
@pytest.mark.timeout(400)
@pytest.mark.parametrize("name", TERMINAL_AGENTS)
def test_after_a_kill_it_goes_on_once_the_reply_has_ended(name, open_pane, queue, tmp_path):
    model, pane = open_pane(name, [Reply(stream_s=1), Reply(silence_within_s=15), Reply(stream_s=1)])
    first = queue(pane, PROMPTS)
    first.reaches("WaitingHold", 2)
    first.close()
    eventually(lambda: len(model.turns) == 2)
    product = queue(pane, PROMPTS, "--continue", "--trace", trace := tmp_path / "run.trace")
    ending = trial.watch(product, model)
    assert trial.judge(PROMPTS, model.turns, trial.recorded(trace), ending).faults == {}

"""Queues on tmux panes, with a real tmux, no display, and agents that we made up."""

import json
import os
import shlex

import pytest

from tests.field.trial import recorded
from tests.support.product import command, status
from tests.support.tmux import pause
from tests.support.waiting import eventually

AWKWARD = ("two\n  lines; $HOME ~ #{pane_id} \\ \"quoted\" '-x'", "请用中文回答，谢谢。", "-t look at @file")


def users_own(tmux):
    windows = tmux("list-windows", "-aF", "#{window_id} #{window_active} #{window_layout}")
    return tmux("list-buffers"), windows, tmux("show-environment", "-t", "s2")


def replies(product):
    return [(each["text"], each.get("reading", "whole")) for each in product.events if each["event"] == "reply"]


@pytest.mark.parametrize("style", ["line", pytest.param("spinner", marks=pytest.mark.full)])
def test_prompts_arrive_exactly_and_replies_come_back_whole(style, tmux, pane_queue, tmp_path):
    tmux.shell()
    pane = tmux.agent(style, beside=tmux.shell())
    tmux("set-buffer", "theirs")
    before = users_own(tmux)
    messages = (*AWKWARD, "\x1b[201~\rstop\x03 long")
    product = pane_queue(pane, *messages, top="keep_replies = true", options=("--trace", trace := tmp_path / "t.trace"))
    product.reaches("WaitingHold")
    assert {each.name() for each in product.processes()} == {"holdcue", "hc-scheduler", "hc-tmux", "tmux: client"}
    assert product.exit_code(90) == 0 and product.events[-1] == {"event": "done", "outcome": "completed"}
    assert [each.rstrip() for each in pane.received] == [*AWKWARD, "␛[201~\nstop␃ long"]
    long = "\n".join(["Answer, reversed: gnol", *(f"Row {n} of a long reply, 第{n}行." for n in range(1, 81))])
    assert [replies(product)[0], replies(product)[3]] == [("Answer, reversed: 'x-'", "whole"), (long, "whole")]
    assert users_own(tmux) == before
    assert "agrees with the trace" in command("replay", trace).stdout
    assert command("report", trace, "-o", tmp_path / "r.html").returncode == 0
    assert "请用中文回答" in (tmp_path / "r.html").read_text()
    product.leaves_nothing()


@pytest.mark.full
def test_with_no_sign_of_work_a_silence_is_sat_out(tmux, pane_queue, tmp_path):
    pane = tmux.agent("mute")
    options = ("--trace", trace := tmp_path / "t.trace")
    product = pane_queue(pane, "a silence", "next", tables="[hold]\nstart_timeout_s = 4", options=options)
    eventually(lambda: pane.received == ["a silence", "next"], lambda: product.errors)
    assert command("stop").returncode == 0 and product.exit_code() != 0
    pastes = [each.time for each in recorded(trace) if getattr(each.message, "step", "") == "paste"]
    assert pastes[1] > next(each["at"] for each in pane.turns if each.get("ended"))


def test_an_approval_a_limit_a_template_and_until(tmux, pane_queue):
    pane = tmux.agent()
    later = ('{ template = "Say {{ reply }} limit" }', '{ text = "go ENOD", until = "DONE", max = 3 }')
    product = pane_queue(pane, "please ask", *later)
    assert pause(product, "Run touch made?")["paused_by"] == "approval" and pane.received == ["please ask"]
    pane.keys("n", "Enter")
    assert pause(product, "rate limit reached")["paused_by"] == "limit"
    assert product.exit_code(60) == 0 and product.events[-1] == {"event": "done", "outcome": "completed"}
    filled = "Say Answer, reversed: ksa\nRun touch made? [y/N] n limit"
    assert pane.received == ["please ask", filled, filled, "go ENOD"] and pane.turns[1]["answer"] == "n"


@pytest.mark.parametrize("launch", ["{}", "sh -c {}"], ids=["from a shell", "from a wrapper"])
def test_after_the_agent_has_quit_nothing_runs_in_the_shell(launch, tmux, pane_queue):
    pane = tmux.shell()
    wrapped = shlex.quote(f"{pane.agent_command()}; exec sh") if launch != "{}" else pane.agent_command()
    pane.keys(launch.format(wrapped), "Enter")
    pane.shows("you>")
    product = pane_queue(pane, "now quit", "touch made")
    assert pause(product, "is at a shell")["paused_by"] == "guard"
    assert command("resume").returncode == 0
    eventually(lambda: product.errors.count("is at a shell") == 2, lambda: product.errors)
    pane.start_agent()
    pause(product, "Resume accepts pane_agent")
    assert pane.received == ["now quit"] and command("resume").returncode == 0
    assert product.exit_code() == 0 and product.events[-1]["doubtful"] == [1]
    assert pane.received == ["now quit", "touch made"] and not (tmux.folder / "made").exists()


def test_copy_mode_a_person_and_a_draft_each_hold_the_run_until_they_have_gone(tmux, pane_queue):
    pane = tmux.agent()
    product = pane_queue(pane, "hold", "next", "hold on")
    pane.shows("dloh")
    tmux("copy-mode", "-t", pane.id)
    pause(product, "copy mode")
    pane.let_go()
    pane.shows("dloh\nyou>")
    pane.server("send-keys", "-X", "-t", pane.id, "cancel")
    with pane.person() as press:
        eventually(lambda: press("x") and "Someone is typing" in product.errors, lambda: product.errors)
        pause(product, "The input line holds text")
        assert pane.received == ["hold"]
        press("\x15")
        pane.shows("reversed: no")
    tmux.shell()
    tmux("kill-pane", "-t", pane.id)
    assert "--continue" in pause(product, "has gone")["reason"] and pane.received == ["hold", "next", "hold on"]


def test_a_shell_is_a_target_only_if_the_job_says_so(tmux, pane_queue):
    pane = tmux.shell()
    refused = pane_queue(pane, "touch made")
    assert refused.exit_code() == 2 and "shell = true" in refused.errors and "touch" not in pane.text
    relay = tmux.shell()
    relay.keys("""script -q /dev/null -c "PS1='❯ ' bash --norc" """, "Enter")
    relay.shows("\n❯")
    assert pane_queue(relay, "touch made").exit_code() == 2
    messages = ("sleep 2; printf slept > made", "cd /usr", f"cat {tmux.folder}/made", "echo a")
    product = pane_queue(pane, *messages, top="keep_replies = true", tables="shell = true")
    assert product.exit_code() == 0 and replies(product) == [(each, "whole") for each in ("", "", "slept", "a")]


def test_a_program_that_takes_no_paste_gets_no_prompt_of_several_lines(tmux, pane_queue):
    pane = tmux.agent("plain")
    product = pane_queue(pane, "one", "two\nlines", "three")
    assert pause(product, "takes no paste")["index"] == 2 and command("skip").returncode == 0
    assert product.exit_code() == 0 and pane.received == ["one", "three"]


def test_after_a_kill_it_goes_on_where_it_was(tmux, pane_queue):
    pane = tmux.agent()
    first = pane_queue(pane, "one", "hold", "three")
    first.reaches("WaitingHold", 2)
    first.process.kill()
    first.leaves_nothing()
    product = pane_queue(pane, "one", "hold", "three", options=["--continue"])
    product.reaches("WaitingHold", 3)
    assert pane.received == ["one", "hold"]
    pane.let_go()
    assert product.exit_code() == 0 and pane.received == ["one", "hold", "three"]


def test_screen_rules_and_a_new_chat_work_on_a_pane(tmux, pane_queue):
    pane = tmux.agent()
    tables = '[[rules]]\nwhen_pattern = "reversed: en[o]"\nsend_text = "go on"\n[new_chat]\nkeys = "ctrl+l"'
    product = pane_queue(pane, "one", "two", tables=tables)
    assert product.exit_code(60) == 0 and pane.received == ["one", "go on", "two"] and "eno" not in pane.text


def test_eight_panes_at_once_get_their_own_prompts_and_stop_together(tmux, pane_queue, start, tmp_path):
    first = tmux.agent()
    panes = [first, *(tmux.agent(("line", "spinner")[n % 2], beside=first if n < 4 else None) for n in range(7))]
    prompts = {pane: [f"first for {pane.id}", f"hold for {pane.id}", "never"] for pane in panes}
    products = [pane_queue(pane, *prompts[pane]) for pane in panes]
    for pane in panes:
        eventually(lambda pane=pane: pane.received == prompts[pane][:2], pane.name, 120)
    (other := tmp_path / "other.md").write_text("not this")
    second = command("run", other, "--tmux", first.id, "--tmux-socket", tmux.socket)
    assert second.returncode == 2 and "Another queue has that pane" in second.stderr
    runs = status()["runs"]
    assert sorted(each["target"] for each in runs) == sorted(f"tmux {pane.name} (pane_agent)" for pane in panes)
    assert command("status").stdout.count(" 2/3 (run ") == 8 and "--run" in command("stop").stderr
    stopped = json.loads(command("stop", "--all", "--json").stdout)["runs"]
    assert {each["outcome"] for each in stopped} == {"stopped"} and len(stopped) == 8
    assert {product.exit_code() for product in products} == {3}
    assert all(pane.received == prompts[pane][:2] for pane in panes)


@pytest.mark.full
def test_one_prompt_file_keeps_its_progress_for_each_pane(tmux, start, tmp_path):
    (file := tmp_path / "prompts.md").write_text("hold\n\n---\n\nlast")
    one, two = tmux.agent(), tmux.agent()
    held = start("run", file, "--json", *one.options)
    held.reaches("WaitingHold")
    held.interrupt()
    two.let_go()
    assert start("run", file, *two.options).exit_code() == 0
    product = start("run", file, "--json", "--continue", *one.options)
    product.reaches("WaitingHold", 2)
    one.let_go()
    assert product.exit_code() == 0 and one.received == two.received == ["hold", "last"]


def test_panes_are_listed_and_what_is_missing_is_named_with_its_fix(tmux, tmp_path):
    (file := tmp_path / "prompts.md").write_text("one")

    def refusal(*arguments, **options):
        result = command("run", file, *arguments, **options)
        assert result.returncode == 2
        return result.stderr + result.stdout

    assert "tmux new -s work" in refusal("--tmux", "work")
    assert "apt install tmux" in refusal("--tmux", "work", env=os.environ | {"PATH": str(tmp_path)})
    shell, pane, socket = tmux.shell(), tmux.agent(), ("--tmux-socket", tmux.socket)
    assert f"{shell.name} (bash), {pane.name} (pane_agent)" in refusal("--tmux", "nope", *socket)
    assert f"--tmux {pane.name}" in refusal("--tmux", *socket)
    listed = command("run", *socket, "--tmux")
    assert listed.returncode == 0 and listed.stdout.split("\n")[1].split()[:4] == [shell.name, shell.id, "bash", "(a"]
    as_tmux_would = command("run", "--tmux", "--json", env=os.environ | {"TMUX": f"{tmux.socket},1,0"})
    assert [each["shell"] for each in json.loads(as_tmux_would.stdout)["panes"]] == [True, False]
    assert not pane.received

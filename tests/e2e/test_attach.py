"""More UIs on a live run."""

import json
import os
import pty
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.product import COMMAND, command, status
from tests.support.screen import xdotool
from tests.support.waiting import LIMIT_S, eventually


@pytest.mark.full
def test_a_second_panel_shows_the_run_so_far_and_controls_it(chat, start, shot):
    product = start("run", chat.job("one", "two", "three"), "--json", probed=True)
    product.reaches("WaitingHold")
    attached = start("attach", probed=True)
    panel = attached.window("own")
    panel.shows("state", "Waiting for the reply")
    eventually(lambda: not panel.rect.overlap(product.window().rect))
    assert "State: Countdown" in panel.log() and not panel.rect.overlap(chat.target.roi)
    shot("attached")

    panel.click("edit")
    product.reaches("Paused")
    panel.click(panel.named(".text", "three") + ".up")
    panel.click("editor")
    panel.type("four")
    shot("queue")
    assert command("add", "第五条").stdout.startswith("Paused 1/4")
    panel.click("queue.save")
    product.window().shows("progress", "1/5")
    panel.shows("state", "Waiting for the reply")
    chat.finish()
    product.reaches("WaitingHold", 2)

    attached.process.kill()
    chat.answer(product, [2, 3, 4])
    product.reaches("WaitingHold", 5)
    assert chat.received == ["one", "three", "two", "four", "第五条"]
    again = start("attach", probed=True)
    again.window("own").click("stop")
    eventually(lambda: product.saw(outcome="stopped"))
    product.process.kill()
    assert again.exit_code() == 0


def test_a_frozen_ui_slows_nobody(chat, start):
    product = start("run", chat.job("one", "two"), "--no-panel", "--json")
    product.reaches("WaitingHold")
    watcher = start("attach", "--text")
    eventually(lambda: "Sent message 1 of 2" in "".join(watcher.output))
    watcher.processes()[0].suspend()
    chat.answer(product, [1, 2])
    assert product.exit_code() == 0
    watcher.processes()[0].resume()
    assert watcher.exit_code() == 0 and "Message 2 is done" in "".join(watcher.output)


def test_the_terminal_view_takes_commands_with_no_display_and_leaves_the_run_going(chat, start):
    product = start("run", chat.job("one", "two", "three"), "--no-panel", "--json")
    product.reaches("WaitingHold")
    ours, theirs = pty.openpty()
    os.set_blocking(ours, False)
    env = os.environ | {"DISPLAY": "", "TERM": "xterm"}
    view = subprocess.Popen([*COMMAND, "attach", "--text"], stdin=theirs, stdout=theirs, stderr=theirs, env=env)
    shown = bytearray()

    def ask(line, answer):
        def answered():
            try:
                shown.extend(os.read(ours, 1 << 20))
            except BlockingIOError:
                return False
            return answer.encode() in shown

        shown.clear()
        os.write(ours, f"{line}\n".encode())
        eventually(answered, lambda: f"{answer!r} in {shown.decode(errors='replace')[-800:]}")

    try:
        ask("", "Attached to run")
        ask("pausx\x7fe", "State: Paused")
        ask("add 第四条", "now has 4")
        ask("edit 1 too late", "already gone out")
        ask("move 4 2", "now has 4")
        ask("delete 99", "no such message")
        ask("delete 3", "now has 3")
        ask("edit 3 THREE", "now has 3")
        ask("list", "3  THREE")
        ask("resume", "State: WaitingHold")
        ask("quit", "\x1b[?25h")
        assert view.wait(LIMIT_S) == 0
    finally:
        view.kill()
        os.close(ours)
        os.close(theirs)
    chat.answer(product, [1, 2, 3])
    assert product.exit_code() == 0 and chat.received == ["one", "第四条", "THREE"]


def test_a_second_run_is_refused_until_the_first_has_died(chat, start, home):
    first = start("run", chat.job("one", "two"), "--no-panel", "--json")
    first.reaches("WaitingHold")
    second = command("run", chat.job("other"), "--no-panel")
    assert second.returncode == 2 and status()["run"] in second.stderr and str(first.process.pid) in second.stderr
    first.process.kill()
    first.leaves_nothing()
    assert list(home.glob("runs/*.json")) and "not running" in command("attach").stderr
    assert not list(home.glob("runs/*.json"))


def test_the_client_in_the_protocol_page_works(chat, start, home):
    page = (Path(__file__).parents[2] / "docs" / "protocol.md").read_text(encoding="utf-8")
    product = start("run", chat.job("one"), "--no-panel", "--json")
    product.reaches("WaitingHold")
    script = re.search(r"```python\n(.*?)```", page, re.DOTALL)[1]
    printed = subprocess.check_output([sys.executable, "-c", script, *home.glob("runs/*.json")], timeout=LIMIT_S)
    assert json.loads(printed)["state"] == "Paused" and status()["state"] == "Paused"


def test_a_recorded_run_plays_in_the_panel(chat, start, shot):
    product = start("replay", Path(__file__).parents[1] / "traces/current/continued.trace", "--panel", probed=True)
    panel = product.window("own")
    panel.click("speed100")
    panel.shows("state", "all sent")
    shot("replay")
    panel.click("seek")
    assert "all sent" not in panel.text("state") and "Message 3 is done" not in panel.log()
    panel.click("play")
    panel.shows("state", "all sent")
    assert len(product.processes()) == 1 and chat.look() and not chat.of("paste")
    xdotool("key", "alt+F4")
    assert product.exit_code() == 0

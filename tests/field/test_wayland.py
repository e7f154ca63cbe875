"""On Wayland, `holdcue` opens a desktop in a window, and a run there goes on while that window is out of sight."""

import json
import shlex
import subprocess
from contextlib import ExitStack

import pytest

from tests.field import trial
from tests.field.apps import APPS
from tests.field.model import Model, Reply
from tests.field.network import only_loopback
from tests.support import screen
from tests.support.panel import open_overlay, paste_messages, point_at
from tests.support.product import command
from tests.support.waiting import eventually
from tests.support.wayland import compositor
from tools.demo.browser import FLAGS, find_browser

WINDOW = "holdcue desktop (main)"


@pytest.fixture
def sway(monkeypatch, tmp_path):
    browser = tmp_path / "chromium"
    browser.write_text(f'#!/bin/sh\nexec {shlex.join([find_browser(), *FLAGS])} "$@"\n')
    browser.chmod(0o700)
    for name, value in {"LANGUAGE": "en", "HOLDCUE_BROWSER": str(browser)}.items():
        monkeypatch.setenv(name, value)
    # An X server in another network namespace would take over the socket of a display that is in use.
    with compositor() as started:
        try:
            yield started
        finally:
            command("desktop", "end", "main")


def xclip(env, *options, **settings):
    return subprocess.run(["xclip", "-selection", "clipboard", *options], env=env, check=True, **settings).stdout


@pytest.mark.timeout(400)
def test_one_command_leads_to_a_run_that_leaves_the_user_their_desktop(
    sway, start, monkeypatch, tmp_path, home, request
):
    product = start(probed=True, env=sway.env)
    product.says("works in a window of its own")
    for name, value in json.loads(command("desktop", "list", "--json").stdout)["env"].items():
        monkeypatch.setenv(name, value)
    panel = product.window()
    eventually(lambda: screen.xdotool("search", "--onlyvisible", "--class", "chromium"), "the user's browser")

    xclip(sway.env, input="我的密码".encode(), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    eventually(lambda: screen.clipboard() == "我的密码", "what was copied outside")

    monkeypatch.delenv("HOLDCUE_BROWSER")
    prompts = trial.FIVE_PROMPTS[1:3]
    with ExitStack() as stack:
        with only_loopback():  # The panel's probe is outside.
            model = stack.enter_context(Model([Reply(stream_s=1)] * 2))
            app = stack.enter_context(APPS["llama.cpp"](model, tmp_path / "app", False))
            box = app.input
        panel.frames()
        paste_messages(panel, *prompts)
        point_at(open_overlay(product, panel), box)
        panel.shows("target.detail", "A chat box")
        panel.click("start")
        if folder := request.config.getoption("--shots"):
            eventually(lambda: len(model.turns) == 2, limit=100)
            subprocess.run(["grim", f"{folder}/wayland.png"], env=sway.env, check=True)
        sway.order("workspace", 2)
        assert not sway.window(WINDOW)["visible"]
        pointer = subprocess.check_output(["xdotool", "getmouselocation"], env=sway.env)
        eventually(lambda: model.turns, panel.log, limit=60)
        eventually(lambda: panel.text("state").startswith(("Idle", "Paused")), panel.log, limit=100)
        (trace,) = home.glob("traces/*.trace")
        assert trial.judge(prompts, model.turns, trial.recorded(trace)).faults == {}, panel.log()
    assert subprocess.check_output(["xdotool", "getmouselocation"], env=sway.env) == pointer
    assert xclip(sway.env, "-out", capture_output=True).decode() == "我的密码"

    assert sway.window(WINDOW)["type"] == "floating_con", "tiling would resize it"
    sway.order("[class=Xephyr]", "kill")  # As its close button does
    eventually(lambda: not command("desktop", "list").stdout)
    product.leaves_nothing()


@pytest.mark.full
@pytest.mark.timeout(300)
@pytest.mark.parametrize("arguments", [("demo",), ("doctor", "--live", "--json")], ids=lambda each: each[0])
def test_the_demo_and_doctor_work_in_a_window_and_close_it(sway, arguments):
    result = command(*arguments, env=sway.env, limit=250)
    assert result.returncode == 0 and '"warning"' not in result.stdout, result.stdout + result.stderr
    eventually(lambda: not sway.window("holdcue desktop"))

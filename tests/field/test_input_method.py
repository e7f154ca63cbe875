"""A run and the panel with fcitx5 switched to pinyin, as a Chinese user leaves it."""

import json
import os
import subprocess
from contextlib import ExitStack
from dataclasses import replace

import pytest

from tests.field import batch, launching, trial
from tests.field.launching import launched, write
from tests.field.model import Reply
from tests.support.screen import click, xdotool
from tests.support.waiting import eventually

PROFILE = """
[Groups/0]
Name=Default
Default Layout=us
DefaultIM=pinyin
[Groups/0/Items/0]
Name=keyboard-us
[Groups/0/Items/1]
Name=pinyin
[GroupOrder]
0=Default
"""


@pytest.fixture
def pinyin(monkeypatch, tmp_path_factory):
    """Call it once the display is up. Every program started afterwards uses the input method."""
    folder = tmp_path_factory.mktemp("ime")
    write(folder / "home/.config/fcitx5/profile", PROFILE)
    write(folder / "home/.config/fcitx5/config", "[Behavior]\nActiveByDefault=True\nShareInputState=All\n")
    env = {"DBUS_SESSION_BUS_ADDRESS": f"unix:path={folder}/bus", "XMODIFIERS": "@im=fcitx", "GTK_IM_MODULE": "fcitx"}
    with ExitStack() as stack:

        def start():
            stack.enter_context(launched(["dbus-daemon", "--session", f"--address=unix:path={folder}/bus"], folder))
            eventually((folder / "bus").exists)
            stack.enter_context(launched(["fcitx5", "--disable=cloudpinyin"], folder, env))
            eventually(lambda: b"fcitx" in subprocess.check_output(["xprop", "-root", "XIM_SERVERS"]))
            for name, value in env.items():
                monkeypatch.setenv(name, value)
            monkeypatch.setattr(launching, "INHERITED", (*launching.INHERITED, *env))

        yield start


@pytest.mark.timeout(400)
@pytest.mark.parametrize("name", ["llama.cpp", pytest.param("codex", marks=pytest.mark.full)])
def test_prompts_arrive_and_replies_are_read(name, open_app, pinyin, tmp_path):
    texts = ["First reply.", *batch.AWKWARD[3:4], "The last reply."]
    model, app = open_app(name, [Reply(text=each, stream_s=1) for each in texts], first=pinyin)
    click(app.input)
    xdotool("type", "--delay", 200, "nihao ")
    xdotool("sleep", 1, "key", "Return")
    eventually(lambda: model.turns and model.turns[0].ended)
    assert model.received == ["你好"]
    prompts = trial.FIVE_PROMPTS[1:3]
    job = batch.job(
        tmp_path, replace(app, input=app.box().centre) if app.box else app, f"messages = {json.dumps(prompts)}"
    )
    ending, log = batch.run(model, job)
    assert trial.judge(prompts, model.turns[1:], trial.recorded(tmp_path / "run.trace"), ending).faults == {}, log
    assert "The last reply" in (tmp_path / "replies.csv").read_text(encoding="utf-8-sig")


def test_chinese_can_be_typed_into_the_panel(own_display, pinyin, start, shot):
    own_display()
    pinyin()
    panel = start(probed=True, env=os.environ | {"LANG": "C.UTF-8"}).window()
    panel.click("editor")
    eventually(lambda: panel.widget("editor")["active"])
    panel.keys(*"nihap", "BackSpace", "o")
    shot("panel-pinyin")
    panel.keys("space")
    panel.shows("editor", "你好")
    panel.keys(*"x", "BackSpace", *"y", "Escape", *"oka", "BackSpace", "Return")  # All for the input method
    panel.shows("editor", "ok")
    panel.keys("BackSpace", "Return")
    eventually(lambda: panel.text("editor") == "你好o\n", lambda: repr(panel.text("editor")))

"""The real panel and overlay under `auto`, and the settings that a job brings."""

import json

import pytest

from engine.files import jobs
from engine.geometry import Point
from engine.job.screen_rule import ScreenRule
from tests.support import screen
from tests.support.panel import await_overlay, open_overlay, paste_messages, point_at
from tests.support.screen import xdotool
from tests.support.waiting import eventually


def drafted(home):
    return json.loads((home / "drafts/draft-1.json").read_bytes())["job"]


@pytest.mark.full
def test_a_new_user_clicks_once_and_can_point_again_in_mid_run(chat, start, shot, home):
    chat.reset(centred=True, enterSends=True, corner=True)
    panel = (product := start(probed=True)).window()
    paste_messages(panel, "第一条", "two", "three")
    panel.shows("target.detail", "Click once")
    shot("auto-new")
    overlay = open_overlay(product, panel)
    point_at(overlay, Point(300, 300))
    shot("auto-overlay-no-box")
    point_at(overlay, chat.target.input)
    shot("auto-overlay-outline")
    panel.shows("target.detail", f"A chat box at {chat.target.input}")
    panel.click("send.button")
    shot("auto-setup")
    assert not chat.of("click")

    panel.click("start")
    chat.gets(1)
    panel.shows("state", "Waiting for the reply")
    shot("auto-running")
    chat.finish()
    chat.gets(2)
    eventually(lambda: "does not look ready" in panel.text("now.text"), limit=60)
    panel.shows("drift.then.caption", "Expected")
    shot("auto-alarm")
    panel.click("pause")  # Or the alarm would end as the page changes.
    chat.reset(centred=True, corner=True, dark=True, replyMs=1500)
    point_at(open_overlay(product, panel, "point"), chat.target.input)
    eventually(lambda: "all sent" in panel.text("state"), panel.log, limit=60)
    clicked = [each["on"] for each in chat.of("click") if each["on"]]  # Those that read a reply are on the margin.
    assert chat.received == ["three"] and clicked.count("send") == 1 and set(clicked) == {"box", "send"}
    eventually(lambda: drafted(home)["target"]["input"]["x"] == chat.target.input.x)

    panel.click("back")
    open_overlay(product, panel)
    shot("auto-overlay-review")
    xdotool("key", "Return")
    eventually(lambda: panel.widget("start").get("enabled"))
    panel.click("language")
    shot("auto-setup-chinese")


def test_while_the_overlay_loads_the_page_gets_no_click(chat, start, shot):
    panel = (product := start(probed=True)).window()
    panel.hover("mark")
    xdotool("click", 1)
    (overlay := product.child("overlay")).suspend()
    panel.shows("cover", "Getting ready")
    eventually(lambda: panel.rect.contains(chat.target.input))
    panel.frames(4)
    shot("auto-cover")
    screen.click(chat.target.input)
    panel.frames(4)
    overlay.resume()
    await_overlay(product)
    xdotool("key", "Escape")
    assert chat.look() and not chat.of("click")


def test_every_setting_in_force_shows_and_can_be_removed(chat, start, shot, home, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rules = (ScreenRule("tool call limit", click_text="Continue"),)
    chat.job("one", guard=False, drift=True, rules=rules, on_event=("true",), hold={"hits": 5})
    panel = (product := start(probed=True)).window()
    panel.click("load")
    panel.fill("file.name", "job.toml")
    eventually(lambda: (home / "drafts/draft-1.json").exists() and not drafted(home)["guard"])
    product.close()

    panel = start(probed=True).window()
    panel.shows("extra.rules", "tool call limit")
    panel.frames(5)
    shot("settings-in-force")
    for name in ("guard", "drift", "rules", "on_event", "hits"):
        panel.click(f"extra.{name}")
    panel.click("save")
    panel.fill("file.name", "plain")
    panel.shows("why", "Saved")
    plain = jobs.load(tmp_path / "plain.toml").job
    assert (plain.guard, plain.drift, plain.rules, plain.on_event, plain.hold.hits) == (True, False, (), (), 2)


def test_a_job_with_no_target_keeps_its_own_rule(chat, start, tmp_path):
    (tmp_path / "j.toml").write_text('messages = ["one"]\n[hold]\nrule = "change"\n')
    start("run", tmp_path / "j.toml", probed=True).window().shows(
        "rule.hint", "Goes on when the watched region changes"
    )


def test_marks_redone_through_continue_are_saved(chat, start, home):
    first = start("run", chat.job("one", "two"), "--no-panel", "--json")
    first.reaches("WaitingHold")
    first.interrupt()
    assert first.exit_code() == 3
    chat.finish()
    panel = (product := start(probed=True)).window()
    panel.click("offer")
    overlay = open_overlay(product, panel, "go.on")
    point_at(overlay, moved := chat.target.input.moved(40, 0))
    point_at(overlay, chat.target.send)
    xdotool("key", "Return")
    chat.gets(2)
    eventually(lambda: drafted(home)["target"]["input"] == {"x": moved.x, "y": moved.y})

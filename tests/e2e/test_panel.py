"""The real panel and overlay, by mouse and keys."""

import subprocess

import pytest
from Xlib.display import Display

from engine.files import jobs
from engine.geometry import Point, Rect
from engine.job.model import Timing
from tests.support import screen
from tests.support.panel import open_overlay, point_at
from tests.support.product import status
from tests.support.screen import xdotool
from tests.support.waiting import eventually

LONG = "Go through every module in the project, explain what it is for, and say which parts you would merge or split."


def write(panel, *messages):
    for message in messages:
        panel.type(message)
        panel.keys("ctrl+Return")


def test_the_whole_journey(chat, start, shot):
    product = start(probed=True)
    panel = product.window()
    panel.shows("why", "Write at least one message")
    panel.click("rule.change")
    assert not panel.widget("start")["enabled"] and "leave the target window alone" in panel.text("notice")
    panel.click("editor")
    panel.type("first line")
    panel.keys("Return")
    write(panel, "second line")
    screen.copy("第二条\t带制表符 🙂")
    eventually(lambda: panel.widget("editor")["active"])
    panel.keys("ctrl+v")
    panel.shows("messages.count", "2 to send")
    panel.shows("why", "Mark the target first")

    overlay = open_overlay(product, panel)
    shot("overlay-input")
    point_at(overlay, chat.target.input)
    point_at(overlay, chat.target.send)
    shot("overlay-suggestion")
    xdotool("key", "Return")
    panel.shows("target.detail", f"Input {chat.target.input} · Send {chat.target.send} · Region 48×48")
    panel.click("threshold.calibrate")
    panel.shows("threshold.note", "0.005")
    panel.fill("sample_hz", "5")
    shot("setup")
    assert not chat.of("click")

    panel.click("start")
    panel.shows("state", "Starting in")
    shot("countdown")
    panel.shows("state", "Waiting for the reply")
    assert (panel.rect.right, panel.rect.bottom) == (1440 - 12 - 1, 900 - 12 - 5)  # openbox's borders
    panel.click("pause")
    panel.shows("state", "Paused")
    shot("paused")
    chat.finish()
    assert panel.text("progress") == "1/2" and len(chat.received) == 1
    panel.click("resume")
    panel.shows("progress", "2/2")
    panel.shows("state", "Waiting for the reply")
    shot("running")
    chat.finish()
    panel.shows("state", "all sent")
    assert chat.received == ["first line\nsecond line", "第二条\t带制表符 🙂"]
    assert "State: Paused" in panel.log() and "hits 2/2" in panel.log()

    # The marks are offered for the next run, and not used until confirmed.
    panel.click("back")
    panel.shows("why", "Confirm the last marks")
    assert not panel.widget("start")["enabled"]
    open_overlay(product, panel)
    shot("overlay-review")
    xdotool("key", "Return")
    panel.click("start")
    panel.shows("state", "Waiting for the reply")
    panel.click("stop")
    panel.shows("state", "stopped")
    chat.finish()
    assert len(chat.received) == 3 and status()["outcome"] == "stopped"
    xdotool("key", "alt+F4")
    assert product.exit_code() == 0
    product.leaves_nothing()


@pytest.mark.full
def test_editing_loses_no_text_even_to_a_crash(chat, start, shot):
    product = start(probed=True)
    panel = product.window()
    panel.click("editor")
    write(panel, "one", "two", "three")
    panel.type(LONG)
    panel.shows("reader.text", LONG)
    shot("long-message")
    panel.keys("Escape")
    assert panel.text("editor") == LONG
    panel.scroll("open.hint", -10)
    panel.click(panel.named(".text", "three") + ".up")
    panel.click(panel.named(".text", "one") + ".delete")
    panel.shows("messages.count", "3 to send")
    panel.click("undo")
    panel.click(panel.named(".text", "three") + ".add")
    panel.type("inserted")
    panel.click("language")
    panel.shows("start", "开始")
    shot("setup-chinese")
    product.child("panel").kill()
    assert product.exit_code() == 1 and "panel died" in product.errors

    panel = start(probed=True).window()
    panel.shows("start", "开始")
    shown = [panel.text("editor")]
    for _ in range(4):
        panel.click("editor")
        panel.keys("ctrl+Return")
        shown.append(panel.text("editor"))
    assert shown == ["one", "three", "inserted", "two", LONG]


def test_the_overlay_spans_two_monitors_and_takes_a_dragged_circle(own_display, start, shot, home):
    own_display(2000, 900)
    for name, geometry, output in (("A", "1200/300x900/200+0+0", "screen"), ("B", "800/200x700/200+1200+0", "none")):
        subprocess.run(["xrandr", "--setmonitor", name, geometry, output], check=True, capture_output=True)
    product = start(probed=True)
    panel = product.window()
    panel.click("rule.change")
    open_overlay(product, panel)
    xdotool("key", "Escape")
    panel.shows("target.state", "Not marked yet")

    overlay = open_overlay(product, panel)
    assert overlay.rect == Rect(0, 0, 2000, 900)
    point_at(overlay, Point(1500, 600))
    overlay.keys("ctrl+Return", "Tab")
    for move in (("mousemove", 1700, 400, "mousedown", 1), ("mousemove", 1600, 340), ("mouseup", 1)):
        xdotool(*move)
        overlay.frames()
    shot("overlay-circle")
    xdotool("key", "Return")
    panel.shows("target.detail", "Input (1500, 600) · Send Ctrl+Enter · Region 100×60")
    marked = '"roi":{"x":1600,"y":340,"width":100,"height":60,"shape":"circle"}'
    eventually(lambda: any(marked in path.read_text() for path in home.glob("drafts/draft-1.json")))


def test_the_panel_stays_on_top_and_clear_of_a_chat_box_in_the_corner(chat, start, shot):
    chat.reset(corner=True, dark=True)
    product = start("run", chat.job("one", "two"), "--json", probed=True)
    panel = product.window()
    chat.answer(product, [1])
    product.reaches("WaitingHold", 2)
    shot("corner")
    frame = panel.rect
    assert frame.bottom + 5 + 12 == chat.target.roi.y and frame.right == 1440 - 12 - 1
    assert "The panel slid" in panel.log()
    root = (x := Display()).screen().root
    stack = root.get_full_property(x.get_atom("_NET_CLIENT_LIST_STACKING"), 0).value
    assert xdotool("getwindowname", stack[-1]) == "holdcue panel"
    assert xdotool("getactivewindow", "getwindowname") == "Practice chat"
    chat.finish()
    panel.shows("state", "all sent")
    assert chat.received == ["one", "two"] and product.process.poll() is None


def test_a_threshold_typed_in_mid_run_wins(chat, start):
    product = start("run", chat.job("one", timing=Timing(0.2, 0.4, 5), hold={"threshold": 0.9}), "--json", probed=True)
    panel = product.window()
    chat.answer(product, [1])
    eventually(lambda: sum(event.get("diff", 0) > 0.1 for event in product.events) > 2)
    panel.fill("live_threshold", "0.05")
    panel.shows("state", "all sent")


def test_a_prompt_file_opens_the_panel_for_calibration_and_spares_the_draft(chat, start, tmp_path, home):
    (home / "drafts").mkdir(parents=True)
    draft = '{"version": 1, "job": {"messages": ["my own draft"], "hold": {"rule": "settle"}}}'
    (home / "drafts" / "draft-1.json").write_text(draft)
    (tmp_path / "p.md").write_text("one\n---\ntwo\n---\nthree\n")
    panel = start("run", tmp_path / "p.md", probed=True).window()
    panel.shows("messages.count", "3 to send")
    panel.shows("why", "Mark the target first")
    panel.shows("rule.hint", "For terminals")  # The rule last chosen
    panel.click("editor")
    panel.type("four")
    eventually(lambda: any("my own draft" in path.read_text() for path in home.glob("drafts/earlier-*.toml")))


def test_with_the_sampler_frozen_the_panel_still_draws_and_stops(chat, start):
    product = start("run", chat.job("one", "two"), "--json", probed=True)
    panel = product.window()
    product.reaches("WaitingHold")
    panel.hover("stop")
    product.child("sampler").suspend()
    panel.frames(10)
    xdotool("click", 1)
    panel.shows("state", "stopped")
    product.interrupt()
    assert product.exit_code() == 3 and chat.received == ["one"]
    product.leaves_nothing()


def test_the_hotkey_stops_a_run_whose_panel_is_frozen(chat, start):
    product = start("run", chat.job("one", "two"), "--json")
    product.reaches("WaitingHold")
    product.child("panel").suspend()
    assert xdotool("getactivewindow", "getwindowname") == "Practice chat"
    xdotool("key", "ctrl+shift+F12")
    eventually(lambda: product.saw(event="done", outcome="stopped"))


def test_the_run_ends_with_the_panel_that_launched_it(chat, start):
    product = start("run", chat.job("one", "two"), "--json")
    product.reaches("WaitingHold")
    product.child("panel").kill()
    assert product.exit_code() == 1 and product.saw(outcome="failed") and chat.received == ["one"]
    product.leaves_nothing()


@pytest.mark.full
def test_ready_is_taught_saved_with_the_job_and_run(chat, start, shot, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    chat.reset(enterSends=True)
    (tmp_path / "提示.csv").write_bytes("序号;Prompt\r\n1;第一条\r\n2;=1+1\r\n".encode("gbk"))
    product = start(probed=True)
    panel = product.window()
    panel.click("load")
    panel.click(panel.named("", "提示.csv"))
    shot("open")
    panel.click("file.go")
    panel.shows("sheet.2.text", "=1+1")
    panel.click("sheet.save")
    panel.shows("why", "guessed to be GBK")
    panel.click("rule.ready")
    overlay = open_overlay(product, panel)
    point_at(overlay, chat.target.input)
    point_at(overlay, chat.target.send)
    xdotool("key", "Return")
    panel.shows("target.state", "Practice chat")
    panel.click("teach.idle")
    panel.shows("rule.hint", "start a reply by hand")
    panel.click("teach.busy")
    panel.shows("rule.hint", "look the same")
    screen.click(chat.target.input)
    xdotool("type", "x")
    xdotool("key", "Return")
    chat.gets(1)
    panel.click("teach.busy")
    panel.shows("rule.hint", "Good:")
    chat.finish()
    shot("ready")
    for name in ("job", "out.csv"):
        panel.click("save")
        panel.fill("file.name", name)
        panel.shows("why", f"Saved {name}")
    assert "'=1+1" in (tmp_path / "out.csv").read_text(encoding="utf-8")
    saved = jobs.load(tmp_path / "job.toml").job
    assert saved.messages == jobs.load(tmp_path / "out.csv").job.messages == ("第一条", "=1+1")
    assert saved.hold.rule == "ready" and saved.looks.busy and saved.target.window.title == "Practice chat"

    panel.click("start")
    panel.shows("now.text", 'The target window is "Practice chat"')
    shot("ready-countdown")
    panel.shows("plot.hits", "Busy")
    panel.click("after")
    shot("ready-running")
    chat.finish()
    panel.shows("now.text", "Paused after the message")
    panel.click("resume")
    chat.gets(3)
    panel.shows("plot.hits", "Busy")
    panel.click("skip")
    panel.shows("state", "Finished: 1 skipped")
    assert chat.received == ["x", "第一条", "=1+1"]
    panel.click("back")
    panel.click("clear")
    panel.click("load")
    panel.fill("file.name", "job.toml")
    panel.shows("messages.count", "2 to send")
    panel.click("language")
    shot("ready-chinese")


def test_ten_thousand_messages_need_no_more_widgets_than_ten(chat, start, tmp_path):
    (tmp_path / "p.txt").write_text("\n".join(f"message {number}" for number in range(1, 10_001)))
    panel = start("run", tmp_path / "p.txt", "--split", "lines", probed=True).window()
    panel.shows("messages.count", "10000 to send")
    panel.scroll("open.hint", 60)
    widgets = panel.look()["widgets"]
    numbers = [int(each["text"]) for name, each in widgets.items() if name[:4] == "card" and name.endswith(".number")]
    assert min(numbers) > 20 and len(widgets) < 250


def test_a_panel_that_nobody_is_at_draws_only_for_news_and_still_takes_a_sudden_click(chat, start):
    product = start("run", chat.job("one", timing=Timing(0.2, 0.4, 1)), "--json", probed=True)
    product.reaches("WaitingHold")
    panel = product.window()

    def frames_a_sample():
        first, samples = panel.look()["frame"], len(product.output)
        eventually(lambda: len(product.output) >= samples + 3)
        return (panel.look()["frame"] - first) / (len(product.output) - samples)

    eventually(lambda: frames_a_sample() < 2)
    window, (x, y, width, height) = panel.rect, panel.widget("stop")["rect"]
    xdotool("mousemove", int(window.x + x + width / 2), int(window.y + y + height / 2), "click", 1, "mousemove", 5, 300)
    eventually(lambda: product.saw(outcome="stopped"))

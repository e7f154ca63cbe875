"""screenshot, operate and wait, against real Chromium and a GTK dialog."""

import json
import signal
import subprocess
from datetime import datetime
from pathlib import Path

import psutil
import pytest
from PIL import Image

from engine.geometry import Rect
from ipc.discovery import live_runs
from tests.support import screen
from tests.support.accessible import CHROMIUM_FLAG, GtkApp
from tests.support.agent import EXAMPLES, Agent, code_of, once, page, received
from tests.support.product import COMMAND, command, status
from tests.support.waiting import eventually
from tools.desktops.xvfb import virtual_display

BLANK = {"x": 700, "y": 60}
"""On the playground, with nothing there."""


@pytest.fixture(scope="module")
def playground_server():
    with virtual_display(1280, 760) as display, pytest.MonkeyPatch.context() as patch:
        for name, value in display.env.items():
            patch.setenv(name, value)
        with page(EXAMPLES / "playground.html") as server:
            patch.undo()
            yield server, display


@pytest.fixture
def playground(playground_server, monkeypatch):
    server, display = playground_server
    for name, value in display.env.items():
        monkeypatch.setenv(name, value)
    server.events.clear()
    screen.xdotool("mousemove", BLANK["x"], BLANK["y"], "click", 1, "key", "F5")
    received(server, "loaded")
    server.events.clear()
    yield server
    eventually(lambda: not screen.keys_down(), screen.keys_down)


def test_the_tour_does_every_action_and_the_page_receives_each(playground, shot, tmp_path):
    screen.copy("the user's")
    with (EXAMPLES / "tour.jsonl").open("rb") as tour:
        result = subprocess.run([*COMMAND, "tool", "-"], stdin=tour, capture_output=True, check=True, timeout=150)
    shot("tools/tour")
    answers = [json.loads(line) for line in result.stdout.splitlines()]
    assert [each for each in answers if not each["ok"]] == [] and len(answers) == 19
    received(playground, "finished")
    presses = [(each["on"], each["button"], each["shift"]) for each in playground.of("mousedown")]
    assert presses == [
        *[("save", 0, False), ("confirm", 2, False), ("edit-2", 0, True), ("save-as", 0, False), ("save-as", 0, False)],
        *[("edit-1", 0, False), ("card", 0, False), ("note", 0, False), ("load", 0, False)],
    ]
    first, target = playground.of("mousedown")[0], answers[1]["resolved_target"]
    assert (first["x"], first["y"], "ocr") == (target["x"], target["y"], target["source"])
    assert received(playground, "mouseup", on="confirm")[0]["ms"] - playground.of("mousedown")[1]["ms"] >= 190
    assert received(playground, "dblclick", on="save-as") and received(playground, "click", on="edit-1")
    assert received(playground, "drop", on="zone") and sum(each["deltaY"] for each in playground.of("wheel")) == 240
    assert playground.of("input")[-1]["value"] == "第一行\nsecond lineOK" and received(
        playground, "keydown", key="a", ctrl=True
    )
    assert answers[15]["post_wait_ms"] == 100 and Image.open(answers[15]["screenshot"]["path"]).size == (1280, 760)
    assert answers[16]["changed"] and answers[18]["waited_ms"] == 100 <= answers[18]["elapsed_ms"]
    assert screen.clipboard() == "the user's" and not live_runs()

    recorded = [json.loads(line) for line in command("trace").stdout.splitlines()]
    assert sum(each["type"] == "answered" for each in recorded) == 19 and command("replay").returncode == 0
    assert command("report", "-o", tmp_path / "calls.html").returncode == 0
    assert "19 tool calls" in (tmp_path / "calls.html").read_text(encoding="utf-8")


def test_a_batch_hovers_triple_clicks_types_and_scrolls_sideways_and_stops_at_a_failure(playground):
    steps = [
        {"action": "type", "target": {"text": "Write a note"}, "text": (typed := "Hi, 世界! Ünï?\nsecond")},
        {"action": "triple_click", "target": {"text": "Drop zone"}},
        {"action": "scroll", "target": BLANK, "mouse": {"scroll_delta_x": 240}},
        {"action": "move", "target": [300, 200]},
        {"tool": "screenshot", "region": {"x": 1200, "y": -50, "width": 500, "height": 100}},
        {"action": "click", "target": {"text": "No such label"}},
        {"action": "click", "target": {"text": "Load report"}},
    ]
    answer = once("batch", steps=steps)
    assert (code_of(answer), answer["failed_step"], len(answer["results"])) == ("TARGET_NOT_FOUND", 6, 6), answer
    assert answer["results"][4]["bounds"] == {"x": 1200, "y": 0, "width": 80, "height": 50}
    assert received(playground, "input", value=typed) and received(playground, "click", on="zone", detail=3)
    assert received(playground, "wheel")[0]["deltaX"] > 0 and screen.xdotool("getmouselocation").startswith(
        "x:300 y:200"
    )
    assert "load" not in [each["on"] for each in playground.of("mousedown")]


def test_a_hundred_screenshots_show_the_screen_and_unnamed_ones_are_pruned(playground, home, tmp_path):
    with Agent() as agent:
        region = {"x": 10, "y": 20, "width": 300, "height": 200}
        named = agent.does("screenshot", mode="region", region=region, save_path=str(tmp_path / "新/a.png"))
        pixels = screen.grab()[0].bgra[20:220, 10:310, 2::-1].tobytes()
        assert named["bounds"] == region and Image.open(tmp_path / "新/a.png").tobytes() == pixels
        assert datetime.fromisoformat(named["timestamp"]).utcoffset().total_seconds() == 0
        assert named["monitors"] == [{"id": 1, "x": 0, "y": 0, "width": 1280, "height": 760, "primary": True}]
        for number in range(100):
            answer = agent.does("screenshot", **({"mode": "monitor", "monitor_id": 1} if number % 2 else {}))
            assert Image.open(answer["path"]).crop((10, 20, 310, 220)).tobytes() == pixels
        for _ in range(110):
            last = agent.does("screenshot", region=region)["path"]
        assert len(list((home / "screenshots").iterdir())) == 200 and Path(last).exists()
        assert code_of(agent.call("screenshot", monitor_id=2)) == "INVALID_REQUEST"
        assert code_of(agent.call("screenshot", region=region | {"x": 1300})) == "OFF_SCREEN"
        assert code_of(agent.call("screenshot", save_path=str(tmp_path / "新/a.png/b.png"))) == "SAVE_FAILED"


def test_rounds_of_screenshot_operate_and_wait(playground, size):
    labels = [("Save", "save"), ("确定", "confirm"), ("Save as", "save-as")] * 67
    with Agent() as agent:
        for label, _ in (rounds := labels[: size(15, 200)]):
            agent.does("screenshot")
            agent.does("operate", action="click", target={"text": label})
            agent.does("wait", mode="settle", quiet_ms=100)
    assert [each["on"] for each in received(playground, "click", len(rounds))] == [id for _, id in rounds]


def test_nothing_moves_unless_one_target_stands_out(playground):
    with Agent() as agent:
        tie = agent.click("Edit")
        assert code_of(tie) == "AMBIGUOUS_TARGET" and len(candidates := tie["error"]["candidates"]) == 2
        assert code_of(agent.click("Load")) == "AMBIGUOUS_TARGET"
        assert "Save" in agent.click("Savee")["error"]["nearest"]
        assert code_of(agent.click("Edit", occurrence=3)) == "TARGET_NOT_FOUND"
        drag = {"action": "drag", "target": {"text": "Save"}}
        assert code_of(agent.call("operate", **drag, to={"point": {"x": 1280, "y": 5}})) == "OFF_SCREEN"
        assert code_of(agent.call("operate", **drag, to={"text": "Nowhere"})) == "TARGET_NOT_FOUND"
        assert code_of(agent.call("operate", action="click", target={"point": BLANK}, window="x")) == "WINDOW_NOT_FOUND"
        assert screen.xdotool("getmouselocation").startswith("x:700 y:60 ") and playground.events == []
        assert agent.click("Edit", candidates=candidates, occurrence=2)["resolved_target"]["source"] == "candidates"
        assert agent.click("Save", point=BLANK)["ok"] and agent.click("Edit", near={"x": 0, "y": 0})["ok"]
    assert [each["on"] for each in received(playground, "click", 3)] == ["edit-2", "save", "edit-1"]


def test_a_lone_button_on_an_empty_screen_is_found(own_display):
    own_display()
    with page(Path(__file__).parents[1] / "support/pages/busy.html") as server, Agent() as agent:
        agent.does("operate", action="click", target={"text": "Start building"})
        assert len(received(server, "click")) == 1


def test_waits_end_on_what_they_watch_or_time_out(playground):
    with Agent() as agent:
        box = agent.does("wait", mode="text", text="Load report")["matches"][0]["box"]
        result = box | {"x": box["x"] + 130, "width": 200}
        for request in ({"mode": "change"}, {"mode": "settle", "must_change": True}, {"mode": "text", "text": "Ready"}):
            assert code_of(agent.call("wait", **request, region=result, timeout_ms=300)) == "TIMEOUT"
        assert agent.does("wait", mode="settle", region=result, quiet_ms=100)["changed"] is False
        agent.click("Load report")
        assert agent.does("wait", mode="change", region=result)["diff"] >= 0.02
        agent.does("wait", mode="settle", region=result, quiet_ms=1000)
        received(playground, "finished")
        assert agent.does("wait", mode="text", text="Ready", region=result, timeout_ms=0)["matches"]


@pytest.mark.parametrize("how", [pytest.param("command", marks=pytest.mark.full), "hotkey"])
def test_stop_cuts_off_a_hold_and_outlives_the_supervisor_until_resume(playground, how):
    click = {"action": "click", "target": {"point": BLANK}}
    with Agent() as agent:
        agent.ask("operate", **click, mouse={"hold_ms": 60_000})
        received(playground, "mousedown")
        assert code_of(once("operate", **click)) == "BUSY"
        command("stop") if how == "command" else screen.xdotool("key", "ctrl+shift+F12")
        assert code_of(agent.answer()) == "STOPPED" and received(playground, "mouseup")
        assert code_of(agent.call("operate", **click)) == "STOPPED" and agent.call("screenshot")["ok"]
    eventually(lambda: not live_runs())
    assert once("operate", **click)["exit"] == 3
    assert command("resume").returncode == 0 and once("operate", **click)["exit"] == 0
    assert len(received(playground, "mousedown", 2)) == 2
    # Between two commands there is no supervisor to hear it.
    assert command("stop").returncode == 0 and code_of(once("operate", **click)) == "STOPPED"


@pytest.mark.full
def test_stopping_a_queue_locks_the_tools_only_until_it_has_been_continued_to_its_end(chat, start):
    move, job = {"action": "key_tap", "keyboard": {"keys": "shift"}}, chat.job("one", "two")
    assert once("operate", **move)["ok"]
    eventually(lambda: not live_runs())
    first = start("run", job, "--no-panel", "--json")
    first.reaches("WaitingHold")
    assert command("stop").returncode == 0 and first.exit_code() == 3 and code_of(once("operate", **move)) == "STOPPED"
    eventually(lambda: not live_runs())
    chat.finish()
    chat.answer(second := start("run", job, "--continue", "--no-panel", "--json"), [2])
    assert second.exit_code() == 0 and once("operate", **move)["ok"]


@pytest.mark.parametrize("end", [None, signal.SIGKILL, signal.SIGINT])
def test_what_is_held_is_let_go_when_the_client_goes(playground, end):
    with Agent() as agent:
        agent.does("operate", action="key_down", keyboard={"keys": "shift"})
        agent.does("operate", action="mouse_down", target={"point": BLANK})
        assert len(screen.keys_down()) == 2
        started = psutil.Process(agent.process.pid).children(recursive=True)
        if end:
            agent.ask("operate", action="key_tap", keyboard={"keys": "f8", "hold_ms": 60_000})
            received(playground, "keydown", key="F8")
            agent.process.send_signal(end)
    eventually(lambda: not screen.keys_down() and not live_runs())
    eventually(lambda: not [each for each in started if each.is_running() and each.status() != psutil.STATUS_ZOMBIE])


def test_a_client_keeps_its_supervisor_when_the_one_that_started_it_leaves(playground):
    with Agent() as second:
        with Agent() as first:
            first.does("wait", ms=0)
            second.does("operate", action="key_down", keyboard={"keys": "shift"})
            (run,) = live_runs()
        assert live_runs() == [run] and screen.keys_down()
        psutil.Process(run.pid).kill()
        eventually(lambda: not screen.keys_down())
        assert second.does("screenshot") and live_runs()[0] != run


@pytest.mark.full
def test_a_frozen_or_killed_locator_delays_no_stop_and_comes_back(playground):
    with Agent() as agent:
        agent.does("wait", ms=0)
        children = psutil.Process(live_runs()[0].pid).children
        assert "hc-locator" not in [each.name() for each in children()]
        assert agent.click("Save")["ok"]
        (locator,) = [each for each in children() if each.name() == "hc-locator"]
        locator.suspend()
        agent.ask("operate", action="click", target={"text": "Save as"})
        eventually(lambda: command("trace").stdout.count('"called"') == 3)
        assert command("stop").returncode == 0 and code_of(agent.answer()) == "STOPPED"
        locator.kill()
        assert command("resume").returncode == 0 and agent.click("确定")["ok"]
    assert [each["on"] for each in received(playground, "click", 2)] == ["save", "confirm"]


def test_the_panel_shows_calls_is_never_a_target_and_stops_and_resumes_them(playground, start, shot):
    panel = start(probed=True).window()
    eventually(status)
    with Agent() as agent:
        assert agent.click("Save")["ok"]
        panel.shows("state", "An agent is at work")
        eventually(lambda: 'click "Save"' in panel.log())
        assert code_of(agent.click("Stop")) == "TARGET_NOT_FOUND"
        centre = panel.rect.centre
        assert (
            code_of(agent.call("operate", action="click", target={"point": {"x": centre.x, "y": centre.y}}))
            == "OWN_WINDOW"
        )
        panel.frames()
        shot("tools/panel")
        panel.click("stop")
        panel.shows("state", "Agents are stopped")
        shot("tools/panel-stopped")
        assert code_of(agent.click("Save")) == "STOPPED"
        panel.click("resume")
        panel.shows("state", "An agent is at work")
        assert code_of(agent.call("operate", action="key_tap", keyboard={"keys": "space"})) == "OWN_WINDOW"
        assert agent.does("operate", action="key_tap", keyboard={"keys": "f8"}, window="playground")
        assert not agent.does(
            "wait", mode="settle", quiet_ms=600, region={"x": 700, "y": 200, "width": 580, "height": 560}
        )["changed"]
    assert received(playground, "keydown", key="F8") and status()["state"] == "Idle"


def test_while_a_queue_runs_operate_is_busy_and_looking_still_works(chat, start):
    product = start("run", chat.job("one"), "--no-panel", "--json")
    product.reaches("WaitingHold")
    assert code_of(once("operate", action="click", target={"point": BLANK})) == "BUSY" and once("screenshot")["ok"]
    chat.finish()
    assert product.exit_code() == 0 and command("replay").returncode == 0


def test_buttons_are_asked_of_the_accessibility_tree_in_chromium_and_gtk(accessible, tmp_path, shot):
    app, place = GtkApp(tmp_path), Rect(0, 0, 760, 700)
    with page(EXAMPLES / "playground.html", CHROMIUM_FLAG, place=place) as server, app.shown(), Agent() as agent:

        def press(name, window, **more):
            answer = agent.call(
                "operate", action="click", target={"type": "button", "text": name, **more}, window=window
            )
            return code_of(answer) or answer["resolved_target"]["source"]

        assert [press(name, "Greeter") for name in ("Preferences", "Greet", "取消")] == ["accessibility"] * 3
        assert agent.click("Greet all")["ok"] and press("Locked", "Greeter") == "TARGET_NOT_FOUND"
        app.gets("clicked", "Greet all")
        assert [each[1] for each in app.events[1:]] == ["icon", "Greet", "取消", "Greet all"]
        shot("tools/gtk")
        assert [press(name, "playground") for name in ("Settings", "Edit", "Publish", "Drop zone")] == [
            *("accessibility", "AMBIGUOUS_TARGET", "TARGET_NOT_FOUND", "ocr")
        ]
        assert press("Edit", "playground", occurrence=2) == "accessibility"
        assert [each["on"] for each in received(server, "click", 3)] == ["gear", "zone", "edit-2"]
        outside = {"point": {"x": 1000, "y": 700}}
        assert code_of(agent.call("operate", action="click", target=outside, window="playground")) == "LOST_FOCUS"
        screen.xdotool("search", "--name", "Greeter", "windowminimize", "--sync")
        assert press("Greet", "Greeter") == "accessibility"


def test_a_scaled_gtk_window_is_clicked_where_it_is_drawn(accessible, tmp_path):
    app = GtkApp(tmp_path)
    with app.shown(GDK_SCALE="2"):
        answer = once("operate", action="click", target={"type": "button", "text": "Preferences"})
        assert answer["resolved_target"]["source"] == "accessibility"
        app.gets("clicked", "icon")


LOOKS = [(scale, theme) for scale in (1, 1.25, 1.5) for theme in ("light", "dark")]


@pytest.mark.parametrize(("scale", "theme"), LOOKS)
def test_labels_are_clicked_right_and_never_wrong(own_display, size, shot, scale, theme):
    if (scale, theme) not in size([(1.25, "dark")], LOOKS):
        pytest.skip("only with --full")
    own_display(int(800 * scale), int(520 * scale))
    labels_page = Path(__file__).parents[1] / "support/pages/labels.html"
    with page(labels_page, f"--force-device-scale-factor={scale}", query=f"?{theme}") as server, Agent() as agent:
        labels = server.of("loaded")[0]["labels"]
        clicked = [label for label in labels if agent.click(label)["ok"]]
        shot(f"tools/labels-{theme}-{scale}")
        print(f"{theme} {scale}: {len(clicked)} of {len(labels)}, not {set(labels) - set(clicked)}")
        assert [each["on"] for each in received(server, "click", len(clicked))] == clicked
        assert len(labels) >= 100 and len(clicked) >= 0.98 * len(labels)

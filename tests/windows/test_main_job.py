"""The main job on Windows, through the real processes, into a Tk window. In CI this runs under Wine."""

import ctypes
import json
import os
import re
import subprocess
import sys
import threading
from ctypes import wintypes
from pathlib import Path
from types import SimpleNamespace

import mss
import psutil
import pytest

from actors import desktop
from actors.desktop.win32.api import Input, KeyInput, user32
from engine.files import jobs
from engine.geometry import Point, Roi
from engine.job.model import Hold, Job, Timing
from engine.job.target import Target
from tests.support.probed import Probed
from tests.support.product import Product, command, status
from tests.support.waiting import eventually

desktop.current().prepare_process()
WINDOWS, HANDS = desktop.current().windows(), desktop.current().input_device()
SCALE = WINDOWS.monitors()[0].scale


class Holdcue(Product):
    def children(self):
        log = (Path(os.environ["HOLDCUE_HOME"]) / "logs" / "holdcue.log").read_text(encoding="utf-8")
        return {
            name: int(pid) for name, pid in re.findall(r'"actor": "(\w+)", "event": "Started as process (\d+)', log)
        }

    def processes(self):
        return set(self.children().values()) & set(psutil.pids())

    def close(self):
        self.process.kill()
        self.process.wait()


class Panel(Probed):
    def __init__(self, product, title="holdcue panel", other=None):
        found = eventually(
            lambda: [each for each in WINDOWS.titled(title) if each.pid != other], lambda: product.errors
        )
        super().__init__(product.probe_folder, found[0].pid)
        self.id = found[0].id

    @property
    def window(self):
        return WINDOWS.find(self.id)

    def click(self, name):
        def reached():
            (x, y, width, height), origin = self.widget(name)["rect"], self.window.content
            for nudge in (1, 0):
                HANDS.move(Point(int(origin.x + x + width / 2) + nudge, int(origin.y + y + height / 2)))
            self.frames()
            return self.widget(name)["hovered"]

        eventually(lambda: self.widget(name).get("enabled") and reached(), f"the pointer to be over {name}")
        tap(HANDS.button_code())
        self.frames(4)

    def click_at(self, at):
        def reached():  # Wine hears late of a window that opened under the pointer, and puts the pointer back there.
            HANDS.move(at)
            self.frames(6)
            origin, (x, y) = self.window.content, self.look()["pointer"]
            return WINDOWS.pointer() == at == Point(origin.x + int(x), origin.y + int(y))

        eventually(reached, f"the pointer to be at {at}")
        tap(HANDS.button_code())
        self.frames(4)


def tap(*codes):
    for code in codes:
        HANDS.press(code)
    for code in reversed(codes):
        HANDS.release(code)


def shot(request, name):
    if folder := request.config.getoption("--shots"):
        with mss.MSS() as camera:
            camera.shot(output=f"{folder}/windows-{name}-{SCALE:g}.png")


@pytest.fixture
def start():
    started = []
    yield lambda *arguments: started.append(Holdcue(*arguments, probed=True)) or started[-1]
    for product in started:
        print(product.errors[-3000:])
        product.close()
    eventually(lambda: not WINDOWS.titled("holdcue panel"))


@pytest.fixture
def chat(tmp_path):
    pipe, events = subprocess.PIPE, []
    process = subprocess.Popen([sys.executable, Path(__file__).with_name("tk_chat.py")], stdin=pipe, stdout=pipe)
    x, y = json.loads(process.stdout.readline()).values()
    threading.Thread(target=events.extend, args=(map(json.loads, process.stdout),), daemon=True).start()
    target = Target(Roi(x + 440, y + 150, 60, 60), Point(x + 200, y + 100), Point(x + 470, y + 180))

    def job(*messages, rule="change"):
        made = Job(messages, target, Timing(0.5, 0.5, 5), Hold(rule, hold_s=0.6, start_timeout_s=4))
        (tmp_path / "job.toml").write_text(jobs.dumps(made), encoding="utf-8")
        return tmp_path / "job.toml"

    def finish():
        process.stdin.write(b"\n")
        process.stdin.flush()

    yield SimpleNamespace(job=job, target=target, finish=finish, received=lambda: [each["text"] for each in events])
    process.kill()
    process.wait()


def test_the_scale_is_the_one_that_was_set_up():
    assert float(os.environ.get("EXPECTED_SCALE", SCALE)) == SCALE


def test_chinese_arrives_with_pause_attach_stop_and_the_panels_snap(chat, start, request):
    messages = ["第一条：你好\n第二行\tend", "two 🙂", "never"]
    desktop.current().clipboard().write("我的剪贴板")
    product = start("run", chat.job(*messages), "--json")
    panel = Panel(product)
    product.reaches("WaitingHold")
    frame, area = panel.window.frame, WINDOWS.monitors()[0].work_area
    assert (area.right - frame.right, area.bottom - frame.bottom) == (12, 12)
    assert panel.window.content.width == round(372 * SCALE) and 'window is "聊天 chat"' in product.errors
    panel.click("pause")
    product.reaches("Paused")
    chat.finish()
    attached = Panel(second := start("attach"), other=panel.pid)
    attached.shows("state", "Paused")
    shot(request, "attached")
    assert chat.received() == messages[:1] and status()["state"] == "Paused"
    attached.click("resume")
    product.reaches("WaitingHold", 2)
    second.close()
    panel.click("stop")
    eventually(lambda: product.saw(outcome="stopped"))
    eventually(lambda: desktop.current().clipboard().read() == "我的剪贴板")
    assert chat.received() == messages[:2] and command("replay").returncode == 0


def test_ready_the_hotkey_and_no_orphans(chat, start):
    job = chat.job("one", "two", "three", rule="ready")
    product = start("run", job, "--no-panel", "--json")
    product.says("The reply has started")
    tap(*map(HANDS.key_code, ("ctrl", "shift", "f12")))
    assert product.exit_code() == 3
    chat.finish()
    product = start("run", job, "--no-panel", "--json", "--continue")
    product.says("The reply has started")
    assert len(product.processes()) == 6
    product.process.kill()
    product.leaves_nothing()
    assert chat.received() == ["one", "two"] and "not running" in command("status").stderr


def test_typed_chinese_stays_chinese_and_the_overlay_marks_exact_pixels(chat, start, request):
    panel = Panel(product := start())
    panel.click("editor")
    eventually(lambda: panel.widget("editor")["active"])
    for unit in memoryview("你好é🙂".encode("utf-16-le")).cast("H"):
        for flags in (4, 6):  # As Unicode, down and up
            event = Input(kind=1)
            event.event.key = KeyInput(0, unit, flags)
            user32.SendInput(1, event, ctypes.sizeof(event))
    panel.shows("editor", "你好é🙂")
    ctypes.windll.user32.SendMessageW(wintypes.HWND(panel.id), 0x286, ord("世"), 1)  # WM_IME_CHAR
    panel.shows("editor", "你好é🙂世")
    panel.click("language")
    shot(request, "setup")

    panel.click("rule.change")
    panel.click("mark")
    overlay = Panel(product, "holdcue overlay")
    assert overlay.window.content == WINDOWS.monitors()[0].bounds
    for at in chat.target.points:
        overlay.click_at(at)
    shot(request, "overlay")
    tap(HANDS.key_code("enter"))
    panel.shows("target.detail", f"{chat.target.input} · 发送 {chat.target.send}")
    panel.click("start")
    eventually(lambda: chat.received() == ["你好é🙂世"], lambda: panel.log())


def test_doctor_proves_it():
    result = command("doctor", "--live", "--json", limit=170)
    verdicts = {each["name"]: each["verdict"] for each in json.loads(result.stdout)["checks"]}
    assert result.returncode == 0 and verdicts["clicks 1"] == verdicts["paste 1"] == "ok", result.stdout

"""Private desktops, and contract suites spread over them."""

import json
import os
import socket
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import PIL.Image
import psutil
import pytest

from engine.files import jobs
from engine.geometry import Rect
from engine.job.model import Hold, Job
from engine.pixels.measures import Image
from tests.support.accessible import GTK_APP
from tests.support.cases import run_cases, write
from tests.support.chat import QUICK
from tests.support.phone import Remote
from tests.support.product import command
from tests.support.waiting import LIMIT_S, eventually
from tools.child_program import running
from tools.demo.browser import FLAGS, find_browser
from tools.demo.chat import PracticeChat
from tools.demo.locate import find_target

pytestmark = pytest.mark.timeout(400)


def listed():
    return {each["name"]: each for each in map(json.loads, command("desktop", "list", "--json").stdout.splitlines())}


@pytest.fixture
def desktops(monkeypatch):
    monkeypatch.delenv("DISPLAY")

    def start(name, *arguments):
        result = command("desktop", "start", name, *arguments)
        assert result.returncode == 0, result.stderr

    yield start
    for name in listed():
        assert command("desktop", "end", name).returncode == 0


def on(name, *program, **options):
    return subprocess.run(program, env=os.environ | listed()[name]["env"], timeout=LIMIT_S, **options)


def marks(name, chat):
    def seen():
        path = json.loads(command("tool", "screenshot", "--desktop", name).stdout)["path"]
        rgba = np.asarray(PIL.Image.open(path).convert("RGBA"))
        return find_target(Image(np.ascontiguousarray(rgba[..., [2, 1, 0, 3]])), Rect(0, 0, 900, 600))

    chat.order("markers", on=True)
    target = eventually(seen)
    chat.order("markers", on=False)
    return target


@pytest.mark.full
def test_four_queues_run_at_once_and_a_memory_hog_harms_none(desktops, start, tmp_path):
    with ExitStack() as stack:
        chats = {name: stack.enter_context(PracticeChat()) for name in ("a", "b", "c", "丁")}
        for name, chat in chats.items():
            browser = [
                find_browser(),
                f"--app={chat.url(replyMs=None, centred=False, enterSends=False)}",
                "--user-data-dir=$HOLDCUE_DESKTOP_DIR/profile",
            ]
            desktops(name, "--size", "900x600", "--", *browser, "--start-maximized", "--no-sandbox", *FLAGS)
        assert all(chat.wait(lambda chat=chat: chat.of("loaded"), 4 * LIMIT_S) for chat in chats.values())
        target, runs, quiet = marks("a", chats["a"]), {}, subprocess.DEVNULL
        for name in chats:
            on(name, "xclip", "-selection", "clipboard", input=f"{name}'s own".encode(), stdout=quiet, stderr=quiet)
            job = Job(tuple(f"{name} 第{n}条" for n in (1, 2, 3)), target, QUICK, Hold("ready", hold_s=0.4))
            (path := tmp_path / f"{name}.toml").write_text(jobs.dumps(job), encoding="utf-8")
            runs[name] = start("run", path, "--desktop", name, "--json")
        for run in runs.values():
            run.reaches("WaitingHold")
        assert json.loads(command("status", "--desktop", "b", "--json").stdout)["index"] == 1
        assert "desktop 丁" in command("status").stderr

        hog = "import time; time.sleep(1); kept = [b'x' * 2**24 for _ in range(100)]"  # 1.6 GB, if nothing stops it
        desktops("hog", "--memory", "200M", "--cpus", "0.5", "--", sys.executable, "-c", hog)
        assert eventually(lambda: listed()["hog"]["app_exit"] is not None) and listed()["hog"]["app_exit"] in (-9, 1)
        print(listed()["hog"]["limits"])
        for index in (1, 2, 3):
            for name, chat in chats.items():
                runs[name].reaches("WaitingHold", index)
                chat.order("finish")
        for name, chat in chats.items():
            assert runs[name].exit_code() == 0 and chat.received == [f"{name} 第{n}条" for n in (1, 2, 3)]
            assert (
                on(name, "xclip", "-selection", "clipboard", "-o", capture_output=True).stdout.decode()
                == f"{name}'s own"
            )
    a, b = listed()["a"]["env"], listed()["b"]["env"]
    assert subprocess.run(
        ["xdotool", "getmouselocation"], env=os.environ | a | {"XAUTHORITY": b["XAUTHORITY"]}, capture_output=True
    ).returncode


def test_one_is_viewed_worked_and_ended_with_all_that_is_on_it(desktops, start, tmp_path):
    desktops("one", "--", *GTK_APP, tmp_path / "gtk.log")
    assert "already up" in command("desktop", "start", "one").stderr
    assert "no program" in command("desktop", "start", "two", "--", "no-such-app").stderr
    assert command("desktop", "start", "../x").returncode == command("status", "--desktop", "two").returncode == 2
    eventually(lambda: (tmp_path / "gtk.log").exists())
    viewer = Remote(start("desktop", "view", "one"))
    assert viewer.frame(view="screen")[0]["size"] == [1440, 900]
    click = {"action": "click", "target": {"type": "button", "text": "Greet"}}
    answer = json.loads(command("tool", "operate", json.dumps(click), "--desktop", "one").stdout)
    assert answer["resolved_target"]["source"] == "accessibility"
    record = json.loads((Path(os.environ["HOLDCUE_HOME"]) / "desktops/one.json").read_text())
    family = psutil.Process(record["pid"]).children(recursive=True)
    assert viewer.request("/api/stream?view=off")[0] == 204
    eventually(lambda: command("status", "--desktop", "one").returncode == 1)
    assert command("desktop", "end", "one").returncode == 0 and not listed() and viewer.product.exit_code() == 0
    desktops("two", "--memory", "200M", "--", "sleep", "600")
    record = json.loads((file := Path(os.environ["HOLDCUE_HOME"]) / "desktops/two.json").read_text())
    left = [file, Path(record["env"]["XDG_RUNTIME_DIR"]), *map(Path, record["groups"])]
    assert all(each.exists() for each in left) and bool(record["groups"]) == ("(cgroup)" in record["limits"])
    family += (owner := psutil.Process(record["pid"])).children()
    owner.kill()
    eventually(lambda: not [each for each in family if each.is_running() and each.status() != "zombie"])
    eventually(lambda: not any(each.exists() for each in left), left)


def test_a_suite_is_spread_over_a_local_worker_and_a_gateway(tmp_path, monkeypatch):
    monkeypatch.delenv("DISPLAY")
    (suite := tmp_path / "suite").mkdir()
    (suite / "gtk_app.py").write_bytes(Path(GTK_APP[1]).read_bytes())
    controls = {"greet": {"windowId": "main", "uia": {"automationId": "greet_button"}}}
    windows = {"main": {"titleContains": "Greeter"}}
    write(suite / "app.json", contractVersion="1.0.0", app={"name": "Greeter"}, windows=windows, controls=controls)
    for number in range(6):
        step = {"click": "greet", "assert": {"windowTitleContains": "never" if number % 2 else "greeted"}}
        launch = [GTK_APP[0], "gtk_app.py", "$HOLDCUE_DESKTOP_DIR/gtk.log"]
        write(suite / f"case{number}.json", contract="app.json", launch=launch, timeoutMs=1500, steps=[step])
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    (elsewhere := tmp_path / "elsewhere").mkdir()
    server = [sys.executable, "-u", "-m", "execnet.script.socketserver", f"127.0.0.1:{port}"]
    with (tmp_path / "gateway.log").open("wb") as log, running(server, cwd=elsewhere, output=log):
        eventually(lambda: "Accept loop" in (tmp_path / "gateway.log").read_text())
        gateway = f"socket=127.0.0.1:{port}"
        run = run_cases(
            suite, "-n", 1, "--tx", gateway, "--evidence", tmp_path / "out", "--junit", tmp_path / "junit.xml"
        )
    assert (run.exit, run.last["passed"], run.last["failed"]) == (1, 3, 3), run.last
    failed = [each for each in run.cases if not each["ok"]]
    assert {each["worker"] for each in failed} == {"gw0", "gw1"} and 'tests="6"' in (tmp_path / "junit.xml").read_text()
    assert all(Path(each["evidence"], "step-1-after.png").is_relative_to(tmp_path / "out") for each in failed)
    assert (tmp_path / "out/report.html").read_text().count("data:image/png") == 6
    assert "could not be used" in run_cases(suite, "--tx", gateway).last["error"]["message"]

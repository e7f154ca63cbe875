"""Controlling a run from the command line, and what happens when it cannot run."""

import os
import signal
import stat
import subprocess
import sys
from pathlib import Path

import pytest
from msgspec import structs

from engine.geometry import Point
from engine.job.model import Timing
from tests.support import screen
from tests.support.product import COMMAND, command, status
from tools.demo.run import PROMPTS


def assert_refused(product, cause, code=2):
    assert product.exit_code() == code and product.output == []
    assert cause in product.errors and product.errors.count("\n") == 1
    product.leaves_nothing()


def test_status_pause_resume_and_stop(chat, start, home):
    product = start("run", chat.job("one", "two", "three"), "--no-panel", "--json")
    product.reaches("WaitingHold")
    assert status().items() >= {"state": "WaitingHold", "index": 1, "total": 3}.items()
    (connection,) = home.glob("runs/*.json")
    assert stat.S_IMODE(connection.stat().st_mode) == 0o600
    assert command("pause").stdout.startswith("Paused 1/3")
    chat.finish()
    assert status()["state"] == "Paused" and chat.received == ["one"]
    assert command("resume", "--run", "nonesuch").returncode == 2
    assert command("resume", "--run", status()["run"]).returncode == 0
    product.reaches("WaitingHold", 2)
    assert command("stop").returncode == 0
    assert product.exit_code() == 3 and chat.received == ["one", "two"]
    gone = command("status")
    assert (gone.returncode, gone.stderr) == (1, "holdcue: holdcue is not running.\n")


def test_ctrl_c_is_a_stop(chat, start):
    product = start("run", chat.job("one", timing=Timing(countdown_s=60)), "--no-panel", "--json")
    product.reaches("Countdown")
    product.interrupt()
    assert product.exit_code() == 3 and product.events[-1] == {"event": "done", "outcome": "stopped"}
    product.leaves_nothing()
    assert chat.look() and not chat.of("click")


@pytest.mark.parametrize("panel", [[], ["--no-panel"]], ids=["panel", "no panel"])
def test_a_job_off_the_desktop_clicks_nothing(chat, start, panel):
    job = chat.job("one", target=structs.replace(chat.target, send=Point(5000, 10)))
    product = start("run", job, "--json", *panel)
    assert product.exit_code() == 2 and product.output == []
    assert (
        product.errors
        == "holdcue: The send point (5000, 10) is not on the desktop. Recalibrate it by marking the target again.\n"
    )
    product.leaves_nothing()
    assert chat.look() and not chat.of("click")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"DISPLAY": ""}, "DISPLAY is not set"),
        ({"DISPLAY": "", "WAYLAND_DISPLAY": "wayland-0"}, "Wayland"),
        ({"XDG_SESSION_TYPE": "wayland"}, "Wayland"),
        ({"DISPLAY": "nonsense"}, "does not answer"),
        ({"PATH": str(Path(sys.executable).parent)}, "xclip is missing"),
        ({"HOLDCUE_HOTKEY": "ctrl+f13"}, "not a key name"),
    ],
)
def test_a_machine_that_cannot_run_it_says_why(chat, start, change, cause):
    assert_refused(start("run", chat.job("one"), env=os.environ | change), cause)


def test_a_display_that_is_already_dead(chat, own_display, start):
    server = own_display().server
    server.terminate()
    server.wait()
    assert_refused(start(), "does not answer")


@pytest.mark.parametrize("panel", [[], ["--no-panel"]], ids=["panel", "no panel"])
def test_a_display_that_dies_in_mid_run(chat, own_display, start, panel):
    job = chat.job("one", timing=Timing(countdown_s=60))
    server = own_display().server
    product = start("run", job, "--json", *panel)
    product.reaches("Countdown")
    server.terminate()
    assert product.exit_code() == 1 and product.saw(event="done", outcome="failed")
    assert product.errors.endswith("holdcue: The connection to the display was lost.\n")
    product.leaves_nothing()


def test_no_child_outlives_a_killed_supervisor(chat, start):
    screen.copy("mine")
    product = start("run", chat.job("one", "two"), "--json")
    product.reaches("WaitingHold")
    product.process.kill()
    product.leaves_nothing()
    assert screen.clipboard() == "mine"


@pytest.mark.full
def test_the_demo_makes_its_own_display_and_says_what_the_page_received(start, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    product = start("demo", env=os.environ | {"DISPLAY": ""})
    assert product.exit_code(120) == 0
    said = "".join(product.output)
    assert "received 3 of 3" in said and all(line in said for prompt in PROMPTS for line in prompt.split("\n"))
    assert (tmp_path / "holdcue-demo.png").read_bytes().startswith(b"\x89PNG")
    product.leaves_nothing()


def test_ctrl_c_ends_a_plain_command_as_stopped():
    with subprocess.Popen([*COMMAND, "add", "-"], stdin=subprocess.PIPE, stderr=subprocess.PIPE, bufsize=0) as adding:
        adding.stdin.write(b"x" * 2**18)  # More than the pipe holds, so the command is reading when this returns.
        adding.send_signal(signal.SIGINT)
        adding.stdin.close()
        assert adding.wait() == 3 and b"Traceback" not in adding.stderr.read()


def test_inspecting_with_no_display_is_refused_as_running_is(monkeypatch):
    monkeypatch.delenv("DISPLAY")
    inspected, opened = command("contract", "inspect"), command()
    assert (inspected.returncode, inspected.stderr) == (2, opened.stderr) and "display" in opened.stderr

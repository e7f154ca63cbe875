"""`holdcue doctor` on a real display."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.product import command
from tests.support.screen import xdotool
from tests.support.waiting import eventually


def verdicts(result):
    return {each["name"]: each["verdict"] for each in json.loads(result.stdout)["checks"]}


def two_monitors(own_display):
    own_display(1600, 800)
    for name, geometry, output in (("A", "900/9x800/8+0+0", "screen"), ("B", "700/7x600/6+900+100", "none")):
        subprocess.run(["xrandr", "--setmonitor", name, geometry, output], check=True, capture_output=True)


@pytest.mark.timeout(300)
def test_doctor_proves_each_monitor_the_main_job_and_the_hotkey(own_display, start, home, tmp_path, monkeypatch):
    (tmp_path / "tools.py").write_text("raise SystemExit(9)")  # The user's own, which is none of ours
    monkeypatch.chdir(tmp_path)
    two_monitors(own_display)
    monkeypatch.setenv("OPENAI_API_KEY", "sk-private")
    product = start("doctor", "--live")
    eventually(lambda: "Now press Ctrl+Shift+F12" in product.errors, lambda: "".join(product.output), limit=150)
    xdotool("key", "ctrl+shift+F12")
    assert product.exit_code() == 0 and not list(home.glob("traces/*"))
    report = Path(product.output[-1].strip()).read_text(encoding="utf-8")
    passed = set(re.findall(r"^ok +(\w+(?: \d)?) ", report, re.MULTILINE))
    assert {"capture 1", "clicks 2", "paste 2", "gl", "fonts", "dpi", "chat", "replies", "hotkey"} <= passed, report
    assert "Sent message 2 of 2" in report and not re.search("^note|^FAIL|sk-private|Practice", report, re.MULTILINE)


@pytest.mark.parametrize(
    ("change", "name", "verdict", "fix"),
    [
        ({"DISPLAY": ""}, "display", "failed", "desktop session"),
        ({"DISPLAY": "", "WAYLAND_DISPLAY": "wayland-0"}, "wayland", "failed", "--tmux"),
        ({"XDG_SESSION_TYPE": "wayland", "PATH": ""}, "wayland", "failed", "apt install xserver-xephyr openbox"),
        ({"PATH": str(Path(sys.executable).parent)}, "clipboard", "failed", "apt install xclip"),
        ({"HOLDCUE_HOME": "/dev/null/home"}, "folders", "failed", "HOLDCUE_HOME"),
        ({"__GLX_VENDOR_LIBRARY_NAME": "none", "LIBGL_DRIVERS_PATH": "/none"}, "gl", "warning", "--no-panel"),
    ],
)
def test_doctor_gives_the_fix(change, name, verdict, fix):
    result = command("doctor", "--json", env=os.environ | change)
    assert (verdicts(result)[name], result.returncode) == (verdict, int(verdict == "failed")) and fix in result.stdout

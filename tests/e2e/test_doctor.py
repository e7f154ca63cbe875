"""`holdcue doctor` on a real display."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.product import command


def verdicts(result):
    return {each["name"]: each["verdict"] for each in json.loads(result.stdout)["checks"]}


def two_monitors(own_display):
    own_display(1600, 800)
    for name, geometry, output in (("A", "900/9x800/8+0+0", "screen"), ("B", "700/7x600/6+900+100", "none")):
        subprocess.run(["xrandr", "--setmonitor", name, geometry, output], check=True, capture_output=True)


def test_doctor_proves_each_monitor_and_leaves_no_trace(own_display, home, tmp_path, monkeypatch):
    (tmp_path / "tools.py").write_text("raise SystemExit(9)")  # The user's own, which is none of ours
    monkeypatch.chdir(tmp_path)
    two_monitors(own_display)
    result = command("doctor", "--live", "--json")
    assert result.returncode == 0 and set(verdicts(result).values()) == {"ok"}, result.stdout
    assert {"capture 1", "clicks 2", "paste 2", "gl", "fonts", "dpi", "extras"} <= verdicts(result).keys()
    assert not list(home.glob("traces/*"))


@pytest.mark.parametrize(
    ("change", "name", "verdict", "fix"),
    [
        ({"DISPLAY": ""}, "display", "failed", "desktop session"),
        ({"XDG_SESSION_TYPE": "wayland"}, "wayland", "failed", "Log in with X11"),
        ({"PATH": str(Path(sys.executable).parent)}, "clipboard", "failed", "apt install xclip"),
        ({"HOLDCUE_HOME": "/dev/null/home"}, "folders", "failed", "HOLDCUE_HOME"),
        ({"__GLX_VENDOR_LIBRARY_NAME": "none", "LIBGL_DRIVERS_PATH": "/none"}, "gl", "warning", "--no-panel"),
    ],
)
def test_doctor_gives_the_fix(change, name, verdict, fix):
    result = command("doctor", "--json", env=os.environ | change)
    assert (verdicts(result)[name], result.returncode) == (verdict, int(verdict == "failed")) and fix in result.stdout

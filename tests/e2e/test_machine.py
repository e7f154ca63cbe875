"""doctor, scales, permissions and the system's editor, on a real display."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from Xlib import Xatom
from Xlib.display import Display

from engine.geometry import Rect
from tests.support.agent import Agent
from tests.support.product import command
from tests.support.screen import xdotool
from tests.support.waiting import eventually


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


def test_the_panel_follows_the_scale_and_keeps_its_text(own_display, start, shot):
    own_display(2560, 1800)
    panel = start(probed=True).window()
    panel.click("editor")
    panel.type("kept")
    display = Display()
    for dpi in (120, 144, 192, 96):
        display.screen().root.change_property(Xatom.RESOURCE_MANAGER, Xatom.STRING, 8, b"Xft.dpi:\t%d\n" % dpi)
        display.sync()
        eventually(lambda dpi=dpi: panel.widget("start").get("rect", [0] * 4)[3] == 40 * dpi / 96)
        panel.frames(5)
        shot(f"scale-{dpi}")
        assert (
            abs(panel.rect.width - 580 * dpi / 96) < 2 and panel.rect.right <= 2560 and panel.text("editor") == "kept"
        )
    display.close()


def test_missing_permissions_are_listed_and_hold_start_until_granted(chat, start, shot, tmp_path):
    (denied := tmp_path / "denied").write_text("Screen Recording\nAccessibility")
    env = os.environ | {"PROBE_DENIED": str(denied)}
    refused = start("run", chat.job("one"), probed=True, env=env)
    assert refused.exit_code() == 2 and "iTerm lacks permission for: Screen Recording, Accessibility" in refused.errors
    panel = start(probed=True, env=env).window()
    panel.shows("permission1.how", "iTerm")
    panel.shows("why", "Grant the permissions")
    panel.click("permission1")
    shot("permissions")
    eventually(lambda: (tmp_path / "denied.asked").read_text() == "Accessibility")
    denied.write_text("")
    panel.shows("why", "Write at least one message")


def test_a_message_can_be_edited_in_the_systems_editor(chat, start):
    script = "import sys; open(sys.argv[1], 'a', encoding='utf-8').write(' 加上中文' + chr(10))"
    panel = start(probed=True, env=os.environ | {"HOLDCUE_EDITOR": f'"{sys.executable}" -c "{script}"'}).window()
    panel.click("editor")
    panel.type("start")
    panel.click("outside")
    eventually(lambda: panel.text("editor") == "start 加上中文")


def test_where_a_window_cannot_span_monitors_the_overlay_visits_each(own_display, start):
    two_monitors(own_display)
    product = start(probed=True, env=os.environ | {"PROBE_ONE_MONITOR": ""})
    (panel := product.window()).click("rule.change")
    panel.click("mark")
    overlay = product.window("overlay")
    eventually(lambda: xdotool("getactivewindow", "getwindowname") == "holdcue overlay")
    overlay.keys("space")
    eventually(lambda: overlay.rect == Rect(900, 100, 700, 600))
    for x in (1000, 1200):
        xdotool("mousemove", x, 500)
        overlay.frames()
        xdotool("click", 1)
        overlay.frames(4)
    xdotool("key", "Return")
    panel.shows("target.detail", "Input (1000, 500) · Send (1200, 500)")


def test_the_whole_desktop_is_captured_after_it_has_grown(own_display):
    def resize(size):
        subprocess.run(["xrandr", "--output", "screen", "--off", "--fb", size], check=True, capture_output=True)

    own_display(1600, 800)
    resize("800x600")
    with Agent() as agent:
        assert agent.does("screenshot")["width"] == 800
        resize("1600x800")
        assert agent.does("screenshot")["width"] == 1600

"""Several monitors, and changes of scale and size."""

import os
import subprocess

import pytest
from Xlib import Xatom
from Xlib.display import Display

from engine.geometry import Rect
from tests.support.agent import Agent
from tests.support.screen import xdotool
from tests.support.waiting import eventually


def two_monitors(own_display):
    own_display(1600, 800)
    for name, geometry, output in (("A", "900/9x800/8+0+0", "screen"), ("B", "700/7x600/6+900+100", "none")):
        subprocess.run(["xrandr", "--setmonitor", name, geometry, output], check=True, capture_output=True)


@pytest.mark.full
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

"""Working the real panel and overlay by mouse and keys."""

from tests.support import screen
from tests.support.screen import xdotool
from tests.support.waiting import eventually


def open_overlay(product, panel, button="mark"):
    panel.click(button)
    return await_overlay(product)


def await_overlay(product):
    overlay = product.window("overlay")
    eventually(lambda: xdotool("getactivewindow", "getwindowname") == "holdcue overlay")
    overlay.frames()
    return overlay


def point_at(overlay, at):
    xdotool("mousemove", at.x, at.y)
    overlay.frames()
    xdotool("click", 1)
    overlay.frames(4)


def paste_messages(panel, *messages):
    panel.click("editor")
    for count, message in enumerate(messages, 1):
        screen.copy(message)
        eventually(lambda: panel.widget("editor")["active"])
        panel.keys("ctrl+v")
        panel.shows("messages.count", f"{count} to send")
        panel.keys("ctrl+Return")

"""Without Screen Recording, capture shows only wallpaper. Without Accessibility, input is dropped."""

import functools
import os
import re
import subprocess
import sys

import HIServices
import Quartz

from engine.diagnostics import Permission

SCREEN, INPUT = "Screen Recording", "Accessibility"
_PANES = {SCREEN: "Privacy_ScreenCapture", INPUT: "Privacy_Accessibility"}
_MOST_ANCESTORS = 30


def missing() -> tuple[Permission, ...]:
    granted = {SCREEN: Quartz.CGPreflightScreenCaptureAccess(), INPUT: HIServices.AXIsProcessTrusted()}
    return tuple(Permission(name, launching_app()) for name, held in granted.items() if not held)


def ask(name: str) -> None:
    """Asking is what puts the app in the pane's list."""
    if name == SCREEN:
        Quartz.CGRequestScreenCaptureAccess()
    elif name == INPUT:
        HIServices.AXIsProcessTrustedWithOptions({HIServices.kAXTrustedCheckOptionPrompt: True})
    else:
        return
    pane = f"x-apple.systempreferences:com.apple.preference.security?{_PANES[name]}"
    subprocess.run(["/usr/bin/open", pane], capture_output=True, check=False)


@functools.cache
def launching_app() -> str:
    """A grant belongs to the outermost app among our ancestors: the terminal or IDE.

    An app may disclaim what it starts, as Claude Desktop does. Then it belongs to the program that was started.
    """
    listing = subprocess.run(["/bin/ps", "-Ao", "pid=,ppid=,comm="], capture_output=True, text=True, errors="replace")
    processes = {
        int(pid): (int(parent), path) for pid, parent, path in re.findall(r"(\d+) +(\d+) (.*)", listing.stdout)
    }
    pid, app, below = os.getppid(), os.environ.get("TERM_PROGRAM", "Terminal"), sys.executable
    for _ in range(_MOST_ANCESTORS):
        pid, path = processes.get(pid, (0, ""))
        if path.endswith("/disclaimer"):
            return os.path.realpath(below)
        below = path
        if (bundle := re.search(r"([^/]+)\.app/", path)) and bundle[1] != "Python":
            app = bundle[1]
    return app

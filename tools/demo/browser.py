"""Opening a page in Chrome, Edge or Chromium, with a profile of its own."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from engine.geometry import Rect
from engine.phrase import BadInput, say
from tools.child_program import running, sandbox_flags

_NAMES = ("google-chrome", "google-chrome-stable", "chromium", "chromium-browser", "microsoft-edge", "chrome", "msedge")
_INSTALLED = (
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "${PROGRAMFILES}/Google/Chrome/Application/chrome.exe",
    "${LOCALAPPDATA}/Google/Chrome/Application/chrome.exe",
    "${PROGRAMFILES(X86)}/Microsoft/Edge/Application/msedge.exe",
)
FLAGS = (
    "--no-first-run",
    "--no-default-browser-check",
    "--password-store=basic",
    "--use-mock-keychain",
    "--force-color-profile=srgb",
    "--disable-features=Translate",
    # This browser is for one page on loopback, and talks to nobody else.
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--disable-breakpad",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    # Without this, a bar that warns of the flags above would shift the page.
    "--test-type",
)


def find_browser(named: str | None = None) -> str:
    candidates = [named] if named else [*_NAMES, *map(os.path.expandvars, _INSTALLED)]
    if found := next(filter(None, map(shutil.which, candidates)), None):
        return found
    if named:
        raise BadInput(say("There is no such program.")).about(named)
    raise BadInput(say("Chrome, Edge or Chromium was not found. Install one, or give its path with --browser."))


@contextmanager
def open_page(browser: str, url: str, place: Rect | None = None, *flags: str) -> Iterator[subprocess.Popen[bytes]]:
    """A window with no tabs or address bar, maximised unless it is given a place."""
    where = [f"--window-position={place.x},{place.y}", f"--window-size={place.width},{place.height}"] if place else []
    with tempfile.TemporaryDirectory(prefix="holdcue-browser-", ignore_cleanup_errors=True) as profile:
        command = [browser, f"--app={url}", f"--user-data-dir={Path(profile)}", *(where or ["--start-maximized"])]
        with running([*command, *FLAGS, *sandbox_flags(), *flags]) as process:
            yield process

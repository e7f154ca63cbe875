"""A web chat in a maximised Chromium."""

import os
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

from engine.geometry import Rect
from tests.field.launching import START_LIMIT_S, App, free_port, launched
from tests.support.vscode import allowing_clipboard, listening
from tests.support.waiting import eventually
from tools.demo.browser import FLAGS, find_browser

_DESKTOP_RECT = """element => {
    const box = element.getBoundingClientRect(), side = (outerWidth - innerWidth) / 2;
    const x = screenX + side + box.x, y = screenY + outerHeight - innerHeight - side + box.y;
    return [x, y, box.width, box.height].map(each => Math.round(each * devicePixelRatio));
}"""


@contextmanager
def web_chat(url, selector, version, folder, dark, prepare=lambda page: None):
    """`selector` finds the input element. `prepare` does what a first visit needs, on a Playwright page."""
    port, profile = free_port(), folder / "profile"
    flags = [f"--user-data-dir={allowing_clipboard(url, profile)}", f"--remote-debugging-port={port}", *FLAGS]
    flags += ["--force-dark-mode"] * dark + ["--no-sandbox"] * (os.geteuid() == 0)

    def box():
        with _attached(port) as page:
            return Rect(*page.locator(selector).first.evaluate(_DESKTOP_RECT))

    with launched(
        [find_browser(os.environ.get("HOLDCUE_BROWSER")), f"--app={url}", "--start-maximized", *flags], folder
    ):
        eventually(lambda: listening(port), "Chromium", START_LIMIT_S)
        with _attached(port) as page:
            prepare(page)
            element = page.locator(selector).first
            element.click(trial=True)  # Waits until it is enabled, still and uncovered, and does not click.
            place = Rect(*element.evaluate(_DESKTOP_RECT))
        yield App(place.centre, version, box)


@contextmanager
def _attached(port):
    """Only for a moment, so that the page runs as it does for a user."""
    with sync_playwright() as playwright:
        context = playwright.chromium.connect_over_cdp(f"http://127.0.0.1:{port}", no_defaults=True).contexts[0]
        context.set_default_timeout(START_LIMIT_S * 1000)
        yield context.pages[0] if context.pages else context.wait_for_event("page")

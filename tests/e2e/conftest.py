"""A real display and a real browser, one of each for every test worker."""

import os
from contextlib import ExitStack, suppress
from pathlib import Path

import pytest

from engine.geometry import Rect
from tests.support import screen
from tests.support.accessible import accessibility_bus
from tests.support.chat import Chat
from tests.support.phone import chromium
from tests.support.product import Product
from tests.support.tmux import pane_queue, tmux  # noqa: F401
from tools.demo.browser import find_browser, open_page
from tools.demo.chat import PracticeChat
from tools.desktops.xvfb import virtual_display


@pytest.fixture(scope="session", autouse=True)
def display():
    with virtual_display(1440, 900) as display, pytest.MonkeyPatch.context() as patch:
        for name, value in {**display.env, "LANGUAGE": "en"}.items():
            patch.setenv(name, value)
        patch.delenv("HOLDCUE_HOTKEY", raising=False)
        yield display


@pytest.fixture
def own_display(monkeypatch):
    """For a test that changes or breaks its display. Takes a width and a height."""
    with ExitStack() as stack:

        def start(width=1440, height=900):
            made = stack.enter_context(virtual_display(width, height))
            for name, value in made.env.items():
                monkeypatch.setenv(name, value)
            return made

        yield start


@pytest.fixture(scope="session")
def chat_server(display):
    with PracticeChat() as server, open_page(find_browser(os.environ.get("HOLDCUE_BROWSER")), server.url()):
        assert server.wait(lambda: server.of("loaded"), 60)
        yield server


@pytest.fixture
def chat(chat_server, tmp_path):
    return Chat(chat_server, tmp_path).reset()


@pytest.fixture
def windowed(own_display, tmp_path):
    """A chat of its own that is not maximised."""
    own_display()
    with PracticeChat() as server, open_page(find_browser(), server.url(), Rect(100, 100, 900, 600)) as browser:
        assert server.wait(lambda: server.of("loaded"), 60)
        chat = Chat(server, tmp_path).reset()
        chat.browser, chat.window = browser, screen.xdotool("getactivewindow")
        yield chat


@pytest.fixture
def accessible(own_display, monkeypatch, tmp_path_factory):
    """A display of its own, whose applications can be asked for their accessibility trees."""
    own_display(1100, 760)
    with accessibility_bus(tmp_path_factory.mktemp("a"), monkeypatch):
        yield


@pytest.fixture
def start(shot, request):
    """Start a long holdcue command. Whatever is left of it is killed afterwards."""
    started = []

    def start(*arguments, **options):
        started.append(Product(*arguments, **options))
        return started[-1]

    yield start
    with suppress(Exception):  # Some tests have ended their display.
        shot(f"end/{request.node.name}")
    for product in started:
        print(product.errors[-3000:])
        product.close()


@pytest.fixture
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def picture(request):
    """Keep a screenshot of the phone, if --shots asks for them."""

    def picture(page, name):
        if folder := request.config.getoption("--shots"):
            page.screenshot(path=f"{folder}/phone-{name}.png")

    return picture


@pytest.fixture
def shot(request):
    """Keep a screenshot, if --shots asks for them."""

    def shot(name):
        if folder := request.config.getoption("--shots"):
            path = Path(folder) / f"{name}.png"
            path.parent.mkdir(parents=True, exist_ok=True)
            screen.save_screen(path)

    return shot

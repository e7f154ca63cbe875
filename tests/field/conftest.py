"""Each test has a display or a tmux server of its own, no network but loopback, and one real app."""

from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.e2e.conftest import own_display, shot, start  # noqa: F401
from tests.field.apps import APPS
from tests.field.model import Model
from tests.field.network import only_loopback
from tests.support import screen
from tests.support.tmux import tmux  # noqa: F401


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    """Keep the screen as a test left it: in the folder of --shots, or after a failure in the test's own."""
    report = yield
    if call.when == "call" and getattr(item, "shows_app", False):
        shots = item.config.getoption("--shots")
        if shots or report.failed:
            folder = Path(shots) / "field" if shots else item.funcargs["tmp_path"]
            folder.mkdir(parents=True, exist_ok=True)
            screen.save_screen(path := folder / f"{item.name}.png")
            report.sections.append(("Screenshot", str(path)))
    return report


@pytest.fixture
def open_app(own_display, monkeypatch, tmp_path_factory, request):  # noqa: F811
    """open_app(name, script) gives the Model and the App. Call it once. `first` is called before the app starts."""
    monkeypatch.setenv("LANGUAGE", "en")
    monkeypatch.delenv("HOLDCUE_HOTKEY", raising=False)
    with ExitStack() as stack:

        def open_app(name, script=(), dark=False, size=(1440, 900), first=lambda: None, **options):
            own_display(*size)
            request.node.shows_app = True
            screen.xdotool("mousemove", size[0] - 1, size[1] - 1)  # It starts in the middle, where chats have buttons.
            stack.enter_context(only_loopback())
            first()
            model = stack.enter_context(Model(script))
            return model, stack.enter_context(APPS[name](model, tmp_path_factory.mktemp("app"), dark, **options))

        yield open_app


@pytest.fixture
def open_pane(tmux, tmp_path_factory):  # noqa: F811
    """open_pane(name, script) gives the Model and the Pane of a terminal agent. There is no display."""
    with ExitStack() as stack:
        stack.enter_context(only_loopback())

        def open_pane(name, script=()):
            model = stack.enter_context(Model(script))
            return model, stack.enter_context(APPS[name](model, tmp_path_factory.mktemp("app"), tmux=tmux))

        yield open_pane

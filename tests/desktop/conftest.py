"""The back ends under test: this system's own, for real, and macOS against its fakes."""

import contextlib
import subprocess
import sys
from types import SimpleNamespace

import pytest

from actors import desktop
from engine.geometry import Rect
from tests.support.mac import DISPLAYS, Mac
from tests.support.waiting import LIMIT_S
from tools.desktops.xvfb import virtual_display
from tools.doctor.practice_client import PracticeWindow


def forget_macos():
    for name in [name for name in sys.modules if name.startswith("actors.desktop.macos")]:
        del sys.modules[name]


@pytest.fixture
def mac(monkeypatch):
    forget_macos()
    monkeypatch.setitem(desktop._BACK_ENDS, sys.platform, "actors.desktop.macos")
    yield Mac(monkeypatch)
    forget_macos()


@pytest.fixture(scope="module")
def own_monitors():
    """On Linux, a display of our own with two. Elsewhere they are whatever the machine has."""
    if sys.platform != "linux":
        yield None
        return
    with virtual_display(1600, 800) as display, pytest.MonkeyPatch.context() as patch:
        for name, value in display.env.items():
            patch.setenv(name, value)
        for name, geometry, output in (("A", "900/9x800/8+0+0", "screen"), ("B", "700/7x600/6+900+100", "none")):
            subprocess.run(["xrandr", "--setmonitor", name, geometry, output], check=True, capture_output=True)
        yield [Rect(0, 0, 900, 800), Rect(900, 100, 700, 600)]


@pytest.fixture(params=[sys.platform, "pretend macOS"])
def system(request):
    with contextlib.ExitStack() as stack:

        def open_real(origin, title):
            window = stack.enter_context(PracticeWindow(origin, title))
            assert window.wait(lambda: window.shown, 2 * LIMIT_S)
            return window

        if request.param == sys.platform:
            bounds, open_window = request.getfixturevalue("own_monitors"), open_real
        else:
            bounds, open_window = list(DISPLAYS.values()), request.getfixturevalue("mac").open
        desktop.current().prepare_process()
        yield SimpleNamespace(back_end=desktop.current(), bounds=bounds, open=open_window)

import os
import signal
import sys

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.register_profile("brief", settings.get_profile("seeded"), max_examples=10)
settings.load_profile("brief" if "WINEPREFIX" in os.environ else "seeded")

pytest_plugins = ["tests.support.dev_loop", "tests.support.inbox"]
LINUX_ONLY = ["e2e", "bench", "field"]
collect_ignore = {"linux": ["windows"], "win32": LINUX_ONLY}.get(sys.platform, [*LINUX_ONLY, "windows"])


def pytest_addoption(parser):
    parser.addoption("--full", action="store_true", help="run the long tests at the sizes that the docs quote")
    parser.addoption("--refresh-traces", action="store_true", help="record tests/traces anew, and what they replay as")
    parser.addoption("--shots", metavar="DIR", help="save screenshots of the windows under test there")


def pytest_configure():
    """A shell starts a background job with Ctrl+C ignored, and the programs under test would inherit that."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_runtest_setup(item):
    if item.get_closest_marker("full") and not item.config.getoption("--full"):
        pytest.skip("only with --full")


def pytest_collection_modifyitems(items):
    """The Wine tests take longest, so they start first, and together so that one worker's prefix serves them."""
    items.sort(key=lambda item: "test_under_wine" not in item.name)


@pytest.fixture
def size(request):
    """size(quick, full): how many rounds a long test makes."""
    return lambda quick, full: full if request.config.getoption("--full") else quick


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOLDCUE_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")  # Test traffic stays on loopback.
    # Tests must not notify the developer's desktop, or keep it awake.
    for bus in ("SESSION", "SYSTEM"):
        monkeypatch.setenv(f"DBUS_{bus}_BUS_ADDRESS", f"unix:path={tmp_path}/no-bus")
    return tmp_path / "home"

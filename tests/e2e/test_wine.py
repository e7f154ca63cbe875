"""The real Windows build under Wine: Windows Python runs the tests that depend on the platform."""

import os
from pathlib import Path

import pytest

from tests.support.wine import Wine

MAIN_JOB = "tests/windows/test_main_job.py"
CONTRACTS = "tests/windows/test_contracts.py"
AUTO = "tests/windows/test_auto.py"
PANEL = "scale or chinese"
# These read or write files. The rest of tests/engine is pure logic.
ENGINE_FILES = [f"tests/engine/{name}" for name in ("files", "contract", "loop", "queue/test_screen_rules.py")]
PURE = [
    "tests/ipc/test_fuzz.py",
    "tests/ui/panel/test_entries.py",
    "tests/desktop/test_macos.py",
    "tests/tools/test_replay.py",
    "tests/tools/remote/test_streaming.py",
]


def part(name, *arguments, without=(), dpi=96, limit_s=400, full=False):
    arguments += tuple(f"--ignore={path}" for path in without)
    return pytest.param(arguments, dpi, id=name, marks=[pytest.mark.timeout(limit_s), *[pytest.mark.full] * full])


def parts():
    if named := os.environ.get("HOLDCUE_WINE_TESTS", "").split():
        return [part(f"named-{dpi}dpi", *named, dpi=dpi, limit_s=900) for dpi in (96, 144)]
    return [
        part("panel-96dpi", MAIN_JOB, "-k", PANEL, full=True),
        part("panel-144dpi", MAIN_JOB, "-k", PANEL, dpi=144, full=True),
        part("main-job", MAIN_JOB, "-k", f"not ({PANEL})"),
        part("contracts", CONTRACTS, limit_s=500),
        part("auto", AUTO),
        part("windows", "tests/windows", without=[MAIN_JOB, CONTRACTS, AUTO]),
        part("desktop", "tests/desktop", without=PURE),
        part("commands", "tests/tools", without=PURE, full=True),
        part("bus-and-files", "tests/ipc", "tests/actors", "tests/ui", *ENGINE_FILES, without=PURE),
    ]


@pytest.fixture(scope="module")
def wine(tmp_path_factory):
    return Wine(tmp_path_factory.mktemp("wine"))


@pytest.mark.parametrize(("arguments", "dpi"), parts())
def test_under_wine(wine, own_display, request, arguments, dpi):
    own_display(1920, 1200)
    if shots := request.config.getoption("--shots"):
        arguments += (f"--shots=Z:{Path(shots).resolve()}",)
    assert wine.pytest(arguments, dpi) == 0

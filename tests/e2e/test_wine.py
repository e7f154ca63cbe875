"""The real Windows build under Wine: Windows Python runs the suite there."""

import os
import subprocess
import threading
from pathlib import Path

import pytest

from tests.support.needs import installed
from tests.support.waiting import LIMIT_S

WINE = Path("/usr/lib/wine/wine64")
ROOT = Path(__file__).parents[2]
CJK_FONT = "/usr/share/fonts/opentype/noto/NotoSansCJK-Regular.ttc"


@pytest.mark.timeout(900)
@pytest.mark.parametrize(
    ("dpi", "tests"),
    [(96, ["tests"]), (144, ["tests/windows/test_main_job.py", "-k", "scale or chinese"])],
    ids=["everything at 96 DPI", "the main job at 144 DPI"],
)
def test_under_wine(own_display, tmp_path, request, dpi, tests):
    wine, python = installed("Wine", WINE), installed("Windows Python", "windows/python.exe")
    own_display(1920, 1200)
    env = os.environ | {"WINEPREFIX": str(tmp_path / "wine"), "WINEDEBUG": "-all", "LC_ALL": "C.UTF-8"}
    env |= {"WINEDLLOVERRIDES": "mscoree,mshtml=", "WINESERVER": str(server := WINE.with_name("wineserver64"))}
    for name in ("PYTHONPATH", "PYTEST_XDIST_WORKER", "PYTEST_CURRENT_TEST", "PYTHONDONTWRITEBYTECODE"):
        env.pop(name, None)

    def run(*arguments):
        # Python dies under Wine if its output is a plain file. Wine's own services keep a pipe open until it is ended.
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        process, output = subprocess.Popen(arguments, cwd=ROOT, env=env, **pipes), []
        reader = threading.Thread(target=output.extend, args=(process.stdout,), daemon=True)
        reader.start()
        try:
            return process.wait()
        finally:
            subprocess.run([server, "-k"], env=env, check=False)
            reader.join(LIMIT_S)
            print(b"".join(output).decode(errors="replace"))

    def quietly(*arguments):
        subprocess.run([wine, *arguments], env=env, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)

    try:
        quietly("winecfg", "-v", "win10")
        # Without the second, Wine starts every process DPI aware.
        for name, value in (("LogPixels", dpi), ("DpiScalingVer", 4096)):
            quietly("reg", "add", r"HKCU\Control Panel\Desktop", "/v", name, "/t", "REG_DWORD", "/d", str(value), "/f")
        subprocess.run([server, "-w"], env=env, check=True)
        (tmp_path / "wine/drive_c/windows/Fonts/msyh.ttc").symlink_to(CJK_FONT)
        env |= {
            "WINEDLLOVERRIDES": "ucrtbase=n,b;mscoree,mshtml,winedbg.exe=",
            "PYTHONUTF8": "1",
            "EXPECTED_SCALE": str(dpi / 96),
        }
        env |= {"HOLDCUE_TEST_PATIENCE": "60"}
        env |= {"PYTHONPATH": f"Z:{ROOT}", "WINEPATH": f"Z:{Path(python).parent}/Library/bin"}
        env |= {"TCL_LIBRARY": f"Z:{Path(python).parent}/Library/lib/tcl8.6"}  # The built-in path has no drive.
        options = [
            *(os.environ.get("HOLDCUE_WINE_TESTS", "").split() or tests),
            "-q",
            "--tb=short",
            "-p",
            "no:cacheprovider",
        ]
        options += [f"--shots=Z:{Path(shots).resolve()}"] if (shots := request.config.getoption("--shots")) else []
        assert run(wine, python, "-m", "pytest", *options) == 0
    finally:
        subprocess.run([server, "-k"], env=env, check=False)

"""Windows Python under Wine, in a prefix of its own."""

import os
import subprocess
import threading
from pathlib import Path

from tests.support.programs import installed
from tests.support.waiting import LIMIT_S

ROOT = Path(__file__).parents[2]
CJK_FONT = "/usr/share/fonts/opentype/noto/NotoSansCJK-Regular.ttc"
NOT_INHERITED = ("PYTHONPATH", "PYTEST_XDIST_WORKER", "PYTEST_CURRENT_TEST", "PYTHONDONTWRITEBYTECODE")


class Wine:
    """Nothing runs between calls, so each may be on another display."""

    def __init__(self, prefix):
        self._wine = Path(installed("Wine", "/usr/lib/wine/wine64"))
        self._server = self._wine.with_name("wineserver64")
        self._python = Path(installed("Windows Python", "windows/python.exe"))
        self._prefix = prefix
        self._configure("winecfg", "-v", "win10")
        (prefix / "drive_c/windows/Fonts/msyh.ttc").symlink_to(CJK_FONT)
        self._set_desktop("DpiScalingVer", 4096)  # Without it, Wine starts every process DPI aware.
        self._dpi = 96

    def pytest(self, arguments, dpi):
        """Runs pytest in the checkout, prints its output and returns its exit code."""
        if dpi != self._dpi:
            self._set_desktop("LogPixels", dpi)
            self._dpi = dpi
        library = f"Z:{self._python.parent}/Library"
        env = self._env() | {
            "WINEDLLOVERRIDES": "ucrtbase=n,b;mscoree,mshtml,winedbg.exe=",
            "WINEPATH": f"{library}/bin",
            "TCL_LIBRARY": f"{library}/lib/tcl8.6",  # The built-in path has no drive.
            "PYTHONPATH": f"Z:{ROOT}",
            "PYTHONUTF8": "1",
            "EXPECTED_SCALE": str(dpi / 96),
            "HOLDCUE_TEST_PATIENCE": "120",
        }
        command = [self._wine, self._python, "-m", "pytest", *arguments, "-q", "--tb=short", "-p", "no:cacheprovider"]
        # Python dies under Wine if its output is a plain file. Wine's own services keep a pipe open until it is ended.
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        process, output = subprocess.Popen(command, cwd=ROOT, env=env, **pipes), []
        reader = threading.Thread(target=output.extend, args=(process.stdout,), daemon=True)
        reader.start()
        try:
            return process.wait()
        finally:
            self._end()
            reader.join(LIMIT_S)
            print(b"".join(output).decode(errors="replace"))

    def _env(self):
        return {name: value for name, value in os.environ.items() if name not in NOT_INHERITED} | {
            "WINEPREFIX": str(self._prefix),
            "WINESERVER": str(self._server),
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": "mscoree,mshtml=",
            "LC_ALL": "C.UTF-8",
        }

    def _set_desktop(self, name, value):
        self._configure("reg", "add", r"HKCU\Control Panel\Desktop", "/v", name, "/t", "REG_DWORD", "/d", value, "/f")

    def _configure(self, *arguments):
        """Waits for Wine to shut down, since it reads its settings when it starts."""
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        try:
            subprocess.run([self._wine, *map(str, arguments)], env=self._env(), check=True, **quiet)
            subprocess.run([self._server, "-w"], env=self._env(), check=True)
        finally:
            self._end()

    def _end(self):
        """Ends the processes of this prefix."""
        subprocess.run([self._server, "-k"], env=self._env(), check=False)

"""The command that opens the user's browser on a private desktop."""

import contextlib
import os
import shutil
import subprocess
from pathlib import Path

from tools.child_program import sandbox_flags

_BROWSERS = ("google-chrome", "chromium", "microsoft-edge", "brave-browser", "vivaldi", "firefox", "firefox-esr")


def browser_command(folder: Path) -> tuple[str, ...]:
    """Empty if there is none. Without a profile of its own, it would open a window in the copy that is running."""
    names = (os.environ.get("HOLDCUE_BROWSER", ""), *_default_browser(), *_BROWSERS, "chromium-browser")
    if (program := next(filter(None, map(shutil.which, names)), None)) is None:
        return ()
    (profile := folder / f"profile-{Path(program).name}").mkdir(parents=True, exist_ok=True)
    if "firefox" in Path(program).name:
        return program, "--no-remote", "--profile", str(profile)
    flags = ("--ozone-platform=x11", "--start-maximized", "--no-first-run", "--no-default-browser-check")
    # The desktop has no keyring of its own, and the browser would ask to make one.
    return program, f"--user-data-dir={profile}", "--password-store=basic", *flags, *sandbox_flags()


def _default_browser() -> list[str]:
    with contextlib.suppress(OSError, subprocess.SubprocessError):
        entry = subprocess.run(["xdg-settings", "get", "default-web-browser"], capture_output=True, timeout=5).stdout
        return [name for name in _BROWSERS if name.encode() in entry.lower()]
    return []

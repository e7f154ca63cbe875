"""Keeping a Mac awake, and its notifications."""

import subprocess

import Foundation

# The words are arguments, never part of the script.
# Until Script Editor is allowed to notify, nothing shows and nothing says so. The beep needs no permission.
_SCRIPT = ("on run argv", "display notification (item 2 of argv) with title (item 1 of argv)", "beep", "end run")
_LIMIT_S = 5.0


class MacSession:
    def __init__(self) -> None:
        self._activity: object = None

    def keep_awake(self, wanted: bool) -> None:
        process = Foundation.NSProcessInfo.processInfo()
        if wanted and self._activity is None:
            options = Foundation.NSActivityUserInitiated | Foundation.NSActivityIdleDisplaySleepDisabled
            self._activity = process.beginActivityWithOptions_reason_(options, "Sending queued prompts")
        elif not wanted and self._activity is not None:
            process.endActivity_(self._activity)
            self._activity = None

    def notify(self, title: str, text: str) -> bool:
        command = ["/usr/bin/osascript", *(part for line in _SCRIPT for part in ("-e", line)), "--", title, text]
        try:
            subprocess.run(command, capture_output=True, timeout=_LIMIT_S, check=True)
        except (OSError, ValueError, subprocess.SubprocessError):
            return False
        return True

    def close(self) -> None:
        self.keep_awake(False)

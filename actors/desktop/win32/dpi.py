"""DPI awareness. Without it, Windows rescales a process's coordinates on each monitor that is not at 100%."""

import sys

assert sys.platform == "win32"

from actors.desktop.win32.api import user32
from engine.diagnostics import Finding
from engine.phrase import Phrase, say

_PER_MONITOR_V2, _PER_MONITOR = -4, -3
_AWARE_OF_EACH_MONITOR = 2


def become_aware() -> Finding:
    """It can be set only once, and mss would set the older kind, so this comes first. The finding is read back."""
    if not hasattr(user32, "SetProcessDpiAwarenessContext"):
        return Finding("dpi", "failed", say("holdcue needs Windows 10, version 1703 or later."))
    if not user32.SetProcessDpiAwarenessContext(_PER_MONITOR_V2):
        user32.SetProcessDpiAwarenessContext(_PER_MONITOR)
    context = user32.GetThreadDpiAwarenessContext()
    if user32.AreDpiAwarenessContextsEqual(context, _PER_MONITOR_V2):
        return Finding("dpi", "ok", Phrase("Per-Monitor V2"))
    if user32.GetAwarenessFromDpiAwarenessContext(context) == _AWARE_OF_EACH_MONITOR:
        fallback = say("Per-Monitor-V2 DPI awareness was refused, so the older kind is used. Clicks are still exact.")
        return Finding("dpi", "warning", fallback)
    unaware = say(
        "Windows is scaling this process, so clicks would miss. Turn off the high DPI override of {program}.",
        program=sys.executable,
    )
    return Finding("dpi", "failed", unaware)

"""The checks that touch nothing."""

import subprocess
import sys
from collections.abc import Iterator

from actors import desktop
from engine import extras
from engine.diagnostics import Finding
from engine.geometry import Monitor
from engine.phrase import Phrase, Problem, say
from ipc.paths import folder, write_whole
from ui.widgets.fonts import has_chinese, system_font

_OPEN_LIMIT_S = 30


def examine() -> Iterator[Finding]:
    try:
        desktop.current().prepare_process()
        own = list(desktop.current().examine())
    except Problem as problem:
        own = [Finding("display", "failed", problem.phrase)]
    yield from own
    if not any(each.verdict == "failed" and each.name in ("display", "wayland") for each in own):
        yield _permissions()
        yield from _monitors(desktop.current().windows().monitors())
        if all(each.name != "clipboard" for each in own):
            yield _clipboard()
        yield _graphics()
    yield _fonts()
    yield _folders()
    yield _extras()


def _permissions() -> Finding:
    if missing := desktop.current().missing_permissions():
        return Finding("permissions", "failed", desktop.how_to_grant(missing))
    return Finding("permissions", "ok", say("None is missing"))


def _monitors(monitors: tuple[Monitor, ...]) -> Iterator[Finding]:
    if not monitors:
        yield Finding("monitors", "failed", say("No monitor is connected. Connect one, or wake it."))
    for number, each in enumerate(monitors, 1):
        detail = say(
            "{bounds}, at {scale}, work area {area}",
            bounds=str(each.bounds),
            scale=f"{each.scale:.0%}",
            area=str(each.work_area),
        )
        yield Finding(f"monitor {number}", "ok", detail)


def _clipboard() -> Finding:
    try:
        desktop.current().clipboard().read()
    except Problem as problem:
        return Finding("clipboard", "failed", problem.phrase)
    return Finding("clipboard", "ok", say("It can be read"))


def _graphics() -> Finding:
    """In a process of its own, because Dear PyGui aborts where it cannot draw."""
    try:
        command = [sys.executable, "-P", "-m", "tools.doctor.practice_window", "--probe"]
        subprocess.run(command, capture_output=True, timeout=_OPEN_LIMIT_S, check=True)
    except subprocess.SubprocessError:
        fix = {
            "win32": "Install the Visual C++ Redistributable (for MSVCP140.dll) and the graphics driver",
            "darwin": "It needs Metal",
        }.get(sys.platform, "It needs OpenGL 3, as from: sudo apt install libgl1 libgl1-mesa-dri")
        return Finding(
            "gl", "warning", say("The panel cannot open. {fix}. `run --no-panel` works without it.", fix=fix)
        )
    return Finding("gl", "ok", say("A window opens and draws"))


def _fonts() -> Finding:
    if (font := system_font()) and has_chinese():
        return Finding("fonts", "ok", say("A font with Chinese was found"))
    fix = (
        "sudo apt install fontconfig fonts-noto-cjk"
        if sys.platform == "linux"
        else "add Chinese in the system's settings"
    )
    missing = "No font has Chinese" if font else "No font was found"
    return Finding(
        "fonts",
        "warning",
        say("{missing}, so the panel would draw it as ?. To fix it: {fix}", missing=missing, fix=fix),
    )


def _folders() -> Finding:
    try:
        write_whole(probe := folder("traces") / "doctor", b"x")
        probe.unlink()
    except Problem as problem:
        return Finding("folders", "failed", problem.phrase)
    except OSError as error:
        reason = say("Traces cannot be written: {reason}. Make room, or set HOLDCUE_HOME.", reason=str(error.strerror))
        return Finding("folders", "failed", reason)
    return Finding("folders", "ok", say("Traces can be written"))


def _extras() -> Finding:
    if absent := extras.absent():
        advice = say('Not installed: {names}. To add them: uv tool install ".[all]"', names=", ".join(absent))
        return Finding("extras", "warning", advice)
    return Finding("extras", "ok", Phrase("All are installed"))

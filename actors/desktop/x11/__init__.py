"""The X11 back end."""

import contextlib
import os
import re
import shutil
import threading
from collections.abc import Callable, Iterator

from actors.desktop import Accessibility, Clipboard, InputDevice, Presses, Screen, Session, Windows
from actors.desktop.own_input import OwnInput
from engine.diagnostics import Finding, Permission
from engine.phrase import BadInput, Phrase, say


def prepare_process() -> Phrase | None:
    """X11 gives every process physical pixels, so there is nothing to ask for."""
    return None


def display_name() -> str:
    # ":0", ":0.0" and "unix:0" are one display.
    return re.sub(r"^unix|\.\d+$", "", os.environ.get("DISPLAY", ""))


def examine() -> Iterator[Finding]:
    wayland_only = os.environ.get("WAYLAND_DISPLAY") and not os.environ.get("DISPLAY")
    if wayland_only or os.environ.get("XDG_SESSION_TYPE") == "wayland":
        yield _wayland()
        return
    from actors.desktop.x11.connection import connect

    try:
        with contextlib.closing(connect()) as display:
            extensions = set(display.list_extensions())
    except BadInput as problem:
        yield Finding("display", "failed", problem.phrase)
        return
    if missing := {"XTEST", "RECORD", "XInputExtension"} - extensions:
        yield Finding(
            "display", "failed", say("The X server lacks the {name} extension, which holdcue needs.", name=min(missing))
        )
    else:
        yield Finding("display", "ok", Phrase("X11, {name}", {"name": display_name()}))
    yield _wayland() if "XWAYLAND" in extensions else Finding("wayland", "ok", Phrase("Not in use"))
    yield Finding("dpi", "ok", Phrase("X11 has only physical pixels"))
    if not shutil.which("xclip"):
        yield Finding(
            "clipboard",
            "failed",
            say("The clipboard tool xclip is missing. Install it, as with: sudo apt install xclip"),
        )


def missing_permissions() -> tuple[Permission, ...]:
    return ()


def ask_permission(name: str) -> None:
    """X11 needs none."""


def held_hotkey() -> str:
    return ""


def listen(chord: tuple[str, ...], pressed: Callable[[], None]) -> threading.Thread:
    from pynput import keyboard

    listener = keyboard.GlobalHotKeys({"+".join(key if len(key) == 1 else f"<{key}>" for key in chord): pressed})
    listener.start()
    listener.wait()
    return listener


def screen() -> Screen:
    from actors.desktop.capture import MssScreen

    return MssScreen()


def windows() -> Windows:
    from actors.desktop.x11.ewmh import X11Windows

    return X11Windows()


def input_device() -> InputDevice:
    from actors.desktop.x11.xtest import X11InputDevice

    return X11InputDevice()


def presses(own: OwnInput) -> Presses:
    from actors.desktop.x11.raw_presses import X11Presses

    return X11Presses(own)


def clipboard() -> Clipboard:
    from actors.desktop.x11.xclip import X11Clipboard

    return X11Clipboard()


def accessibility() -> Accessibility:
    from actors.desktop.x11.atspi import AtSpi

    return AtSpi()


def open_session() -> Session:
    from actors.desktop.x11.session import X11Session

    return X11Session()


def _wayland() -> Finding:
    fix = say(
        "Wayland lets no program see or work other windows. Run `holdcue`, which opens a desktop of its own in a "
        "window. Open a saved job in its panel, or close the panel and add `--desktop main` to your command. "
        "An agent in tmux needs only --tmux."
    )
    return Finding("wayland", "failed", fix)

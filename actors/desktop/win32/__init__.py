"""The Windows back end."""

import sys
import threading
from collections.abc import Callable, Iterator

from actors.desktop import Accessibility, Clipboard, InputDevice, Presses, Screen, Session, Windows
from actors.desktop.own_input import OwnInput
from engine.diagnostics import Finding, Permission
from engine.phrase import Phrase, say

assert sys.platform == "win32"


def prepare_process() -> Phrase | None:
    from actors.desktop.win32 import dpi

    finding = dpi.become_aware()
    return None if finding.verdict == "ok" else finding.detail


def display_name() -> str:
    from actors.desktop.win32.session import session_id

    return f"session {session_id()}"


def examine() -> Iterator[Finding]:
    from actors.desktop.win32 import dpi, session

    if session.session_id() == 0:
        yield Finding(
            "display", "failed", say("This is a service's session, which has no desktop. Log in, and run it there.")
        )
    elif session.locked():
        yield Finding("display", "warning", say("The screen is locked."))
    else:
        yield Finding("display", "ok", Phrase(f"Windows, {display_name()}"))
    yield dpi.become_aware()


def missing_permissions() -> tuple[Permission, ...]:
    return ()


def ask_permission(name: str) -> None:
    """Windows needs none."""


def screen() -> Screen:
    from actors.desktop.capture import MssScreen

    return MssScreen()


def windows() -> Windows:
    from actors.desktop.win32.screens import Win32Windows

    return Win32Windows()


def input_device() -> InputDevice:
    from actors.desktop.win32.sendinput import Win32InputDevice

    return Win32InputDevice()


def presses(own: OwnInput) -> Presses:
    from actors.desktop.win32.last_input import Win32Presses

    return Win32Presses(own)


def clipboard() -> Clipboard:
    from actors.desktop.win32.clip import Win32Clipboard

    return Win32Clipboard()


def accessibility() -> Accessibility:
    from actors.desktop.xa11y_tree import Xa11y

    return Xa11y()


def open_session() -> Session:
    from actors.desktop.win32.session import Win32Session

    return Win32Session()


def held_hotkey() -> str:
    return ""


def listen(chord: tuple[str, ...], pressed: Callable[[], None]) -> threading.Thread:
    from actors.desktop.win32.hotkey import start_listening

    return start_listening(chord, pressed)

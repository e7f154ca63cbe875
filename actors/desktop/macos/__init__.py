"""The macOS back end. Its coordinates are points, from the top left of the main display."""

import threading
from collections.abc import Callable, Iterator

from actors.desktop import Accessibility, Clipboard, InputDevice, Presses, Screen, Session, Windows
from actors.desktop.own_input import OwnInput
from engine.diagnostics import Finding, Permission
from engine.phrase import Phrase, say

_activities: list[object] = []


def prepare_process() -> Phrase | None:
    """Hold off App Nap, which would slow a process that has no window in sight."""
    import Foundation

    options = Foundation.NSActivityUserInitiatedAllowingIdleSystemSleep
    _activities.append(Foundation.NSProcessInfo.processInfo().beginActivityWithOptions_reason_(options, "holdcue"))
    return None


def display_name() -> str:
    return "console"


def examine() -> Iterator[Finding]:
    import Quartz

    if Quartz.CGSessionCopyCurrentDictionary() is None:
        yield Finding(
            "display", "failed", say("There is no desktop session here. Over SSH, use `holdcue attach --text`.")
        )
    else:
        yield Finding("display", "ok", Phrase("macOS"))
    unseen = say(
        "macOS does not say whether it shows them. If `holdcue notify` shows none, open Script Editor, "
        'run: display notification "x", and allow it.'
    )
    yield Finding("notices", "warning", unseen)


def missing_permissions() -> tuple[Permission, ...]:
    from actors.desktop.macos.permissions import missing

    return missing()


def ask_permission(name: str) -> None:
    from actors.desktop.macos.permissions import ask

    ask(name)


def screen() -> Screen:
    from actors.desktop.macos.capture import MacScreen

    return MacScreen()


def windows() -> Windows:
    from actors.desktop.macos.screens import MacWindows

    return MacWindows()


def input_device() -> InputDevice:
    from actors.desktop.macos.events import MacInputDevice

    return MacInputDevice()


def presses(own: OwnInput) -> Presses:
    from actors.desktop.macos.press_counters import MacPresses

    return MacPresses(own)


def clipboard() -> Clipboard:
    from actors.desktop.macos.pasteboard import MacClipboard

    return MacClipboard()


def accessibility() -> Accessibility:
    from actors.desktop.xa11y_tree import Xa11y

    return Xa11y()


def open_session() -> Session:
    from actors.desktop.macos.session import MacSession

    return MacSession()


def held_hotkey() -> str:
    return "Ctrl+Option+Cmd (1 s)"


def listen(chord: tuple[str, ...], pressed: Callable[[], None]) -> threading.Thread:
    from actors.desktop.macos.hotkey import start_listening

    return start_listening(chord, pressed)

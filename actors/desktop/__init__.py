"""What differs by operating system, behind one interface. `current()` picks the back end."""

import importlib
import sys
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, cast

from actors.desktop.own_input import OwnInput
from engine.diagnostics import Finding, Permission
from engine.geometry import Monitor, Point, Rect, Window
from engine.guard import WindowsSeen
from engine.keys import Button, Shortcuts
from engine.locating.elements import Element, Query
from engine.phrase import BadInput, Phrase, Problem, say

if TYPE_CHECKING:
    from mss.screenshot import ScreenShot

_BACK_ENDS = {"linux": "actors.desktop.x11", "win32": "actors.desktop.win32", "darwin": "actors.desktop.macos"}

ClipboardItems = tuple[Mapping[str, bytes], ...]
"""Each thing on a clipboard, in each of its formats, by the system's own names. Only macOS has more than one thing."""


class DisplayLost(Problem):
    def __init__(self) -> None:
        super().__init__(say("The connection to the display was lost."))


class CaptureRefused(Exception):
    """The system gives no picture for now, as behind a UAC prompt."""

    def __init__(self, cause: str, pause_reason: Phrase | None = None) -> None:
        super().__init__(cause)
        self.pause_reason = pause_reason or say(
            "The screen cannot be captured for now ({reason}). The run goes on when it can.", reason=cause
        )


class NoAnswer(Exception):
    """An accessibility tree, or the element that was asked about, is not there."""


class Screen(Protocol):
    def grab(self, rect: Rect) -> "ScreenShot":
        """With a whole number of pixels to each coordinate. Raises CaptureRefused."""

    def reopen(self) -> None:
        """After the monitors have changed. On X11 its buffer fits only the desktop that it started with."""


class Windows(Protocol):
    def monitors(self) -> tuple[Monitor, ...]:
        """As they are now, never cached. The main one comes first."""

    def under(self, points: Sequence[Point]) -> tuple[Window | None, ...]:
        """Each different window that a click at these points would reach, in their order."""

    def find(self, id: int) -> Window | None:
        """Even if it is minimised."""

    def showing(self, *, or_minimised: bool = False) -> tuple[Window, ...]:
        """Applications' windows, floating ones too, topmost first. Not those that let every click through."""

    def popups(self) -> tuple[Window, ...]:
        """Open menus and lists, which are windows of their own."""

    def titled(self, title: str) -> tuple[Window, ...]: ...

    def focused(self) -> int:
        """The id of the window that keys would reach, or 0."""

    def activate(self, id: int) -> None:
        """Ask for a window to be restored, raised and focused. `focused` says whether it was."""

    def swallows_click(self, at: Point) -> Window | None:
        """The window there, if a click would only activate it."""

    def answers(self, id: int, within_s: float) -> bool | None:
        """Whether its program still handles events. None if it cannot be asked."""

    def pointer(self) -> Point: ...

    def locked(self) -> bool: ...


class Session(Protocol):
    """The user's login session. Use it from one thread."""

    def keep_awake(self, wanted: bool) -> None:
        """Call again every half minute while it is wanted. It lapses with the process."""

    def notify(self, title: str, text: str) -> bool:
        """Returns whether the system took it."""

    def close(self) -> None: ...


class InputDevice(Protocol):
    """Each call has reached the system by the time it returns."""

    paste_chord: tuple[str, ...]
    shortcuts: Shortcuts

    def move(self, to: Point) -> None: ...

    def button_code(self, button: Button = "left") -> int: ...

    def key_code(self, name: str, chord: Sequence[str] = ()) -> int:
        """The code of a key of `engine.keys`, under the layout in use now and with the rest of its chord down."""

    def character_codes(self, character: str) -> tuple[int, ...]:
        """The keys to hold down together for it, whatever its script and the layout."""

    def press(self, code: int, nth: int = 1) -> None:
        """`nth` counts the presses of a double or triple click."""

    def release(self, code: int) -> None: ...

    def scroll(self, *, up: bool, sideways: bool = False) -> None:
        """One notch, where the pointer is. Sideways, up is to the left."""


class Presses(Protocol):
    def by_others(self) -> bool:
        """Whether a key or a button has been pressed since the last call, other than by a run's own gestures."""


class Node(Protocol):
    """An element of an accessibility tree. Each call is a question to its application, and may raise NoAnswer."""

    def control_type(self) -> str: ...

    def is_hidden(self) -> bool:
        """And so is all that it holds."""

    def is_vast(self) -> bool:
        """It has more children than can be asked for, as a spreadsheet has. `children` then gives those in sight."""

    def facts(self) -> Element:
        """With no box or value."""

    def extents(self) -> Rect | None:
        """In the tree's own units, or None if it is hidden."""

    def value(self) -> str | None: ...

    def parent(self) -> "Node | None": ...

    def children(self) -> "Sequence[Node]": ...

    def shortlist(self, query: Query, *, hidden: bool = False) -> "Sequence[Node] | None":
        """Of a web page: the descendants that may match, showing or hidden, if that can be had without a walk."""

    def invoke(self, check: Callable[[], None]) -> bool:
        """Returns whether it has such an action. `check` is called at the last moment, and may raise."""

    def set_value(self, text: str, check: Callable[[], None]) -> bool:
        """And give it the focus, as typing would. Returns whether it took the text."""


class Accessibility(Protocol):
    def windows_of(self, pid: int) -> Sequence[Node]: ...


class Clipboard(Protocol):
    def read(self) -> str | None:
        """None if it holds no text, or its owner does not answer in time."""

    def read_html(self) -> str | None:
        """What a browser has copied, with its markup."""

    def write(self, text: str) -> None: ...

    def write_files(self, paths: Sequence[Path]) -> None: ...

    def write_selection(self, text: str) -> None:
        """Only X11 has a primary selection."""

    def clear(self) -> None: ...

    def save(self) -> ClipboardItems | None:
        """What `write` could not bring back, such as an image or files. None if it has some that cannot be had."""

    def restore(self, items: ClipboardItems) -> None: ...


class Desktop(Protocol):
    """A back end is a module with these functions. Each imports only what it needs.

    No submodule may share a function's name, since importing it would replace the function.
    """

    def prepare_process(self) -> Phrase | None:
        """Called first in every process, before anything captures, injects or draws. Returns a warning to log."""

    def display_name(self) -> str:
        """The same for every process that shares one mouse."""

    def examine(self) -> Iterator[Finding]:
        """Whether a run can work here, apart from permissions."""

    def missing_permissions(self) -> tuple[Permission, ...]: ...

    def ask_permission(self, name: str) -> None:
        """Open the place where the user can grant it."""

    def held_hotkey(self) -> str:
        """The name of a second way to stop that `listen` hears, if the system needs one."""

    def listen(self, chord: tuple[str, ...], pressed: Callable[[], None]) -> threading.Thread:
        """Watch for a hotkey, in a thread that ends only if the display does."""

    def screen(self) -> Screen: ...

    def windows(self) -> Windows: ...

    def input_device(self) -> InputDevice: ...

    def presses(self, own: OwnInput) -> Presses: ...

    def clipboard(self) -> Clipboard: ...

    def open_session(self) -> Session: ...

    def accessibility(self) -> Accessibility: ...


def current() -> Desktop:
    if sys.platform not in _BACK_ENDS:
        raise BadInput(say("holdcue has no back end for {platform}.", platform=sys.platform))
    return cast(Desktop, importlib.import_module(_BACK_ENDS[sys.platform]))


def check() -> None:
    """Raise BadInput, with the fix, unless the machine is fit for a run."""
    for finding in current().examine():
        if finding.verdict == "failed":
            raise BadInput(finding.detail)


def how_to_grant(missing: Sequence[Permission]) -> Phrase:
    return say(
        "{app} lacks permission for: {names}. Grant it in System Settings > Privacy & Security, then restart it.",
        app=missing[0].app,
        names=", ".join(each.name for each in missing),
    )


def sight_of(windows: Windows, points: Sequence[Point], known: int, *, focus: bool) -> WindowsSeen:
    """Asking for the `focus` takes several round trips on X11, and only keys depend on it."""
    under = windows.under(points)
    window = next((each for each in under if each and each.id == known), None) or windows.find(known)
    return WindowsSeen(under, window, windows.focused() if focus else 0, windows.locked())

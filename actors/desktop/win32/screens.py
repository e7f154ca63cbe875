"""Monitors and windows, in physical pixels."""

import ctypes
import itertools
import sys
from collections.abc import Sequence
from ctypes.wintypes import DWORD, POINT, RECT, UINT

assert sys.platform == "win32"

from actors.desktop.hit_test import stops_clicks
from actors.desktop.win32 import session
from actors.desktop.win32.api import EachMonitor, EachWindow, MonitorInfo, dwmapi, kernel32, shcore, user32
from actors.desktop.win32.processes import program_of
from engine.geometry import Monitor, Point, Rect, Window

_ROOT = 2
_PRIMARY = 1
_FRAME_BOUNDS, _CLOAKED = 9, 14
_EXTENDED_STYLE = -20
_LAYERED = 0x80000
_CLICK_THROUGH = 0x20 | _LAYERED
_RESTORE = 9
_TIMED_OUT = 1460
_TITLE_CHARS, _CLASS_CHARS = 200, 257
_NULL_MESSAGE, _ABORT_IF_HUNG = 0, 2


class Win32Windows:
    def monitors(self) -> tuple[Monitor, ...]:
        found: list[tuple[bool, Monitor]] = []

        def note(handle: int, *_: object) -> bool:
            info, dpi = MonitorInfo(size=ctypes.sizeof(MonitorInfo)), UINT(96)
            if user32.GetMonitorInfoW(handle, info):
                shcore.GetDpiForMonitor(handle, 0, dpi, UINT())
                monitor = Monitor(_rect(info.monitor), _rect(info.work), dpi.value / 96)
                found.append((not info.flags & _PRIMARY, monitor))
            return True

        user32.EnumDisplayMonitors(None, None, EachMonitor(note), 0)
        return tuple(monitor for _, monitor in sorted(found, key=lambda each: each[0]))

    def under(self, points: Sequence[Point]) -> tuple[Window | None, ...]:
        # WindowFromPoint passes over a disabled window, such as the owner of a dialog, though it covers the point.
        stack = _visible()
        disabled = (self.find(each) for each in stack if not user32.IsWindowEnabled(each) and _takes_clicks(each))
        covers = [window for window in disabled if window and window.showing]

        def top(point: Point) -> int:
            hit = top_window_at(point)
            above = stack[: stack.index(hit)] if hit in stack else [] if hit else stack
            return next((each.id for each in covers if each.id in above and each.frame.contains(point)), hit)

        return tuple(map(self.find, dict.fromkeys(map(top, points))))

    def find(self, id: int) -> Window | None:
        client, frame, cloaked = RECT(), RECT(), DWORD()
        if not (user32.IsWindow(id) and user32.GetClientRect(id, client)):
            return None
        user32.MapWindowPoints(id, None, client, 2)  # Unlike ClientToScreen, it allows for a mirrored window.
        # GetWindowRect includes the invisible borders that are there for resizing.
        if dwmapi.DwmGetWindowAttribute(id, _FRAME_BOUNDS, ctypes.byref(frame), ctypes.sizeof(frame)):
            user32.GetWindowRect(id, frame)
        dwmapi.DwmGetWindowAttribute(id, _CLOAKED, ctypes.byref(cloaked), 4)  # As on another virtual desktop
        showing = bool(user32.IsWindowVisible(id)) and not user32.IsIconic(id) and not cloaked.value
        pid = owner_of(id)
        user32.GetClassNameW(id, kind := ctypes.create_unicode_buffer(_CLASS_CHARS), _CLASS_CHARS)
        return Window(id, pid, program_of(pid), _title(id), _rect(client), _rect(frame), showing, kind.value)

    def showing(self, *, or_minimised: bool = False) -> tuple[Window, ...]:
        stack = _visible()
        found = (window for window in map(self.find, filter(_takes_clicks, stack)) if window and window.frame.area)
        return tuple(
            window
            for window in found
            if (window.showing and not _is_clear(window, stack)) or (or_minimised and user32.IsIconic(window.id))
        )

    def popups(self) -> tuple[Window, ...]:
        above = itertools.takewhile(lambda each: each.id != self.focused(), self.showing())
        return tuple(each for each in above if not each.title and "tooltip" not in each.class_name.lower())

    def titled(self, title: str) -> tuple[Window, ...]:
        named = (self.find(each) for each in _visible() if _title(each) == title)
        return tuple(window for window in named if window and window.showing)

    def focused(self) -> int:
        return int(user32.GetForegroundWindow() or 0)

    def activate(self, id: int) -> None:
        if user32.IsHungAppWindow(id):  # These calls would wait for it.
            return
        if user32.IsIconic(id):
            user32.ShowWindowAsync(id, _RESTORE)
        # Only a thread that shares the foreground's input may move the foreground.
        front = self.focused()
        ours, theirs = kernel32.GetCurrentThreadId(), user32.GetWindowThreadProcessId(front, None)
        willing = theirs and theirs != ours and not user32.IsHungAppWindow(front)
        attached = willing and user32.AttachThreadInput(ours, theirs, True)
        user32.SetForegroundWindow(id)
        user32.BringWindowToTop(id)
        if attached:
            user32.AttachThreadInput(ours, theirs, False)

    def swallows_click(self, at: Point) -> Window | None:
        return None

    def answers(self, id: int, within_s: float) -> bool | None:
        ctypes.set_last_error(0)
        if user32.SendMessageTimeoutW(id, _NULL_MESSAGE, 0, 0, _ABORT_IF_HUNG, max(int(within_s * 1000), 1), None):
            return True
        # An elevated window refuses the message, and a closed one cannot take it.
        return False if ctypes.get_last_error() in (0, _TIMED_OUT) and user32.IsWindow(id) else None

    def pointer(self) -> Point:
        return pointer()

    def locked(self) -> bool:
        return session.locked()


def pointer() -> Point:
    at = POINT()
    user32.GetCursorPos(at)  # It fails behind a lock screen, which the guard reports.
    return Point(at.x, at.y)


def top_window_at(point: Point) -> int:
    """0 for the bare desktop."""
    top = user32.GetAncestor(user32.WindowFromPoint(POINT(point.x, point.y)), _ROOT)
    return 0 if top in (None, user32.GetDesktopWindow(), user32.GetShellWindow()) else int(top)


def owner_of(window: int) -> int:
    pid = DWORD()
    user32.GetWindowThreadProcessId(window, pid)
    return pid.value


def _visible() -> list[int]:
    found: list[int] = []

    def note(window: int, _: int) -> bool:
        if user32.IsWindowVisible(window) and window != user32.GetShellWindow():
            found.append(window)
        return True

    user32.EnumWindows(EachWindow(note), 0)
    return found


def _takes_clicks(window: int) -> bool:
    return bool(user32.GetWindowLongW(window, _EXTENDED_STYLE) & _CLICK_THROUGH != _CLICK_THROUGH)


def _is_clear(window: Window, stack: list[int]) -> bool:
    """Clicks pass through the clear pixels of a layered window, whatever its other styles."""
    layered = user32.GetWindowLongW(window.id, _EXTENDED_STYLE) & _LAYERED and user32.IsWindowEnabled(window.id)
    return bool(layered) and not stops_clicks(window, stack, top_window_at)


def _title(window: int) -> str:
    text = ctypes.create_unicode_buffer(_TITLE_CHARS)
    user32.InternalGetWindowText(window, text, _TITLE_CHARS)  # It sends no message, so a hung window cannot hang us.
    return text.value.encode(errors="replace").decode()  # The cut may have split a surrogate pair.


def _rect(rect: RECT) -> Rect:
    return Rect(rect.left, rect.top, rect.right - rect.left, rect.bottom - rect.top)

"""Displays and windows. Quartz measures from the top left, and AppKit from the bottom left."""

import contextlib
from collections.abc import Iterator, Sequence
from typing import Any

import AppKit
import HIServices
import objc
import Quartz

from actors.desktop.hit_test import stops_clicks
from engine.geometry import Monitor, Point, Rect, Window

_MOST_DISPLAYS = 32
_TITLE_CHARS = 200
_LOWEST_KEY_WINDOW = 50
"""Browsers put status bubbles and tooltips in windows of their own, above the real one."""
_ANSWER_S = 1.0
_MENU_LAYER = 101
_SYSTEM_LAYERS = range(20, 26)
"""The Dock, the menu bar and its items."""


@contextlib.contextmanager
def _fresh() -> Iterator[None]:
    """With no event loop, AppKit's answers would go stale and its objects would pile up. Also a decorator."""
    with objc.autorelease_pool():
        AppKit.NSRunLoop.currentRunLoop().runUntilDate_(AppKit.NSDate.date())
        yield


class MacWindows:
    def __init__(self) -> None:
        HIServices.AXUIElementSetMessagingTimeout(HIServices.AXUIElementCreateSystemWide(), _ANSWER_S)  # For all
        if AppKit.NSApp() is None:  # It connects us to the window server. Prohibited keeps us out of the Dock.
            AppKit.NSApplication.sharedApplication().setActivationPolicy_(
                AppKit.NSApplicationActivationPolicyProhibited
            )

    @_fresh()
    def monitors(self) -> tuple[Monitor, ...]:
        _, displays, _ = Quartz.CGGetActiveDisplayList(_MOST_DISPLAYS, None, None)
        screens = {screen.deviceDescription()["NSScreenNumber"]: screen for screen in AppKit.NSScreen.screens()}
        found = []
        for display in displays or ():
            bounds = work_area = _rect(Quartz.CGDisplayBounds(display))
            if display in screens:
                seen = _rect(screens[display].visibleFrame())
                work_area = (
                    Rect(seen.x, _main_height() - seen.bottom, seen.width, seen.height).overlap(bounds) or bounds
                )
            found.append(Monitor(bounds, work_area))
        return tuple(dict.fromkeys(found))  # Mirrored displays share their bounds.

    @_fresh()
    def under(self, points: Sequence[Point]) -> tuple[Window | None, ...]:
        return tuple(dict.fromkeys(map(self.find, dict.fromkeys(map(_number_at, points)))))

    @_fresh()
    def find(self, id: int) -> Window | None:
        if not 0 < id < 2**32:
            return None
        # The first is quick, but Apple defines it only together with other options.
        for option, relative in ((Quartz.kCGWindowListOptionIncludingWindow, id), (Quartz.kCGWindowListOptionAll, 0)):
            for info in _listed(option, relative):
                if info["kCGWindowNumber"] == id:
                    return _window(info) if info["kCGWindowLayer"] >= 0 else None  # Below 0 is the desktop.
        return None

    @_fresh()
    def showing(self, *, or_minimised: bool = False) -> tuple[Window, ...]:
        every = _listed(Quartz.kCGWindowListOptionAll) if or_minimised else ()
        away = (info for info in every if info.get("kCGWindowName") and not info.get("kCGWindowIsOnscreen"))
        stack = [info for info in _on_screen() if info["kCGWindowLayer"] not in _SYSTEM_LAYERS]
        numbers = [info["kCGWindowNumber"] for info in stack]
        solid = (
            info for info in stack if info["kCGWindowLayer"] == 0 or stops_clicks(_window(info), numbers, _number_at)
        )
        return tuple(map(_window, (*solid, *(info for info in away if info["kCGWindowLayer"] == 0))))

    @_fresh()
    def popups(self) -> tuple[Window, ...]:
        return tuple(_window(info) for info in _on_screen() if info["kCGWindowLayer"] == _MENU_LAYER)

    @_fresh()
    def titled(self, title: str) -> tuple[Window, ...]:
        return tuple(_window(info) for info in _on_screen() if info.get("kCGWindowName") == title)

    @_fresh()
    def focused(self) -> int:
        if not (pid := _focused_process()):
            return 0
        own = [_window(info) for info in _on_screen() if info["kCGWindowOwnerPID"] == pid]
        # The window list has only an order, in which a floating window would pass for the focused one.
        frame = _frame_of(_attribute(HIServices.AXUIElementCreateApplication(pid), "AXFocusedWindow"))
        likely = [each for each in own if each.frame == frame] or own
        return next((window.id for window in likely if window.frame.height >= _LOWEST_KEY_WINDOW), 0)

    @_fresh()
    def activate(self, id: int) -> None:
        if (window := self.find(id)) is None:
            return
        app = HIServices.AXUIElementCreateApplication(window.pid)
        HIServices.AXUIElementSetAttributeValue(app, "AXFrontmost", True)
        # Accessibility does not know windows by their numbers, and some apps add their own name to the title.
        placed = [each for each in _attribute(app, "AXWindows") or () if _frame_of(each) == window.frame]
        titled = [each for each in placed if str(_attribute(each, "AXTitle")).startswith(window.title)]
        for element in (titled or placed)[:1]:
            HIServices.AXUIElementSetAttributeValue(element, "AXMinimized", False)
            HIServices.AXUIElementPerformAction(element, "AXRaise")

    @_fresh()
    def swallows_click(self, at: Point) -> Window | None:
        """A floating window takes its first click, and so do menus and the Dock."""
        number = _number_at(at)
        info = next((each for each in _on_screen() if each["kCGWindowNumber"] == number), None)
        return _window(info) if info and info["kCGWindowLayer"] == 0 and self.focused() != number else None

    @_fresh()
    def answers(self, id: int, within_s: float) -> bool | None:
        if (window := self.find(id)) is None:
            return None
        HIServices.AXUIElementSetMessagingTimeout(app := HIServices.AXUIElementCreateApplication(window.pid), within_s)
        error = HIServices.AXUIElementCopyAttributeValue(app, "AXWindows", None)[0]
        return {0: True, HIServices.kAXErrorCannotComplete: False}.get(error)

    def pointer(self) -> Point:
        return pointer()

    @_fresh()
    def locked(self) -> bool:
        session = Quartz.CGSessionCopyCurrentDictionary() or {}
        away = session.get("CGSSessionScreenIsLocked") or not session.get("kCGSSessionOnConsoleKey")
        return bool(away or Quartz.CGDisplayIsAsleep(Quartz.CGMainDisplayID()))


def pointer() -> Point:
    at = Quartz.CGEventGetLocation(Quartz.CGEventCreate(None))
    return Point(int(at.x // 1), int(at.y // 1))


def _number_at(point: Point) -> int:
    """The window list cannot tell which windows let clicks through, and the Dock's spans the whole screen."""
    at = point.x + 0.5, _main_height() - point.y - 0.5
    return int(AppKit.NSWindow.windowNumberAtPoint_belowWindowWithWindowNumber_(at, 0))


def _focused_process() -> int:
    """Not NSWorkspace's frontmost application, which changes only while a main run loop runs."""
    if (app := _attribute(HIServices.AXUIElementCreateSystemWide(), "AXFocusedApplication")) is not None:
        return int(HIServices.AXUIElementGetPid(app, None)[1])
    # That has no answer while some apps are in front, such as a browser with its accessibility off.
    stack = [info for info in _on_screen() if info["kCGWindowLayer"] not in _SYSTEM_LAYERS]
    floating = [info for info in stack if info["kCGWindowLayer"] > 0]
    first = [info for info in stack if info["kCGWindowLayer"] == 0][:1]
    pids = dict.fromkeys(int(info["kCGWindowOwnerPID"]) for info in (*first, *floating))
    return next((pid for pid in pids if _attribute(HIServices.AXUIElementCreateApplication(pid), "AXFrontmost")), 0)


def _attribute(element: Any, name: str) -> Any:
    return None if element is None else HIServices.AXUIElementCopyAttributeValue(element, name, None)[1]


def _frame_of(element: Any) -> Rect | None:
    origin, size = _attribute(element, "AXPosition"), _attribute(element, "AXSize")
    if origin is None or size is None:
        return None
    origin = HIServices.AXValueGetValue(origin, HIServices.kAXValueCGPointType, None)[1]
    size = HIServices.AXValueGetValue(size, HIServices.kAXValueCGSizeType, None)[1]
    return Rect(round(origin.x), round(origin.y), round(size.width), round(size.height))


def _listed(option: int, window: int = 0) -> list[Any]:
    return list(Quartz.CGWindowListCopyWindowInfo(option, window) or ())


def _on_screen() -> list[Any]:
    listed = _listed(Quartz.kCGWindowListOptionOnScreenOnly | Quartz.kCGWindowListExcludeDesktopElements)
    return [info for info in listed if info.get("kCGWindowAlpha", 1) > 0]


def _window(info: Any) -> Window:
    """macOS gives only the frame, and a title only with Screen Recording."""
    frame = Rect(*(round(info["kCGWindowBounds"][key]) for key in ("X", "Y", "Width", "Height")))
    app, title = (str(info.get(key) or "")[:_TITLE_CHARS] for key in ("kCGWindowOwnerName", "kCGWindowName"))
    number, pid = int(info["kCGWindowNumber"]), int(info["kCGWindowOwnerPID"])
    return Window(number, pid, app, title, frame, frame, bool(info.get("kCGWindowIsOnscreen")))


def _main_height() -> int:
    return _rect(Quartz.CGDisplayBounds(Quartz.CGMainDisplayID())).height


def _rect(rect: Any) -> Rect:
    return Rect(round(rect.origin.x), round(rect.origin.y), round(rect.size.width), round(rect.size.height))

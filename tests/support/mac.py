"""A pretend Mac behind strict fakes of pyobjc.

The fakes have only the calls and constants that the back end needs, with the arguments of pyobjc's own
metadata. Anything else raises. It has two Retina displays with the P3 profile, one at a negative origin.
"""

import contextlib
import os
import subprocess
import sys
import threading
from dataclasses import dataclass, field
from types import SimpleNamespace as Space

import mss
import numpy as np

from engine.geometry import Point, Rect
from tools.doctor import practice_window

DISPLAYS = {1: Rect(0, 0, 1440, 900), 2: Rect(-1280, -200, 1280, 800)}
VISIBLE = {1: Rect(0, 70, 1440, 805), 2: Rect(-1280, 300, 1280, 775)}  # From the bottom left
COMMAND = 1 << 20
MODIFIERS = (55, 56, 58, 59)
TEXT = "public.utf8-plain-text"
MOUSE_EVENTS = {1: "LeftMouseDown", 2: "LeftMouseUp", 3: "RightMouseDown", 4: "RightMouseUp", 6: "LeftMouseDragged"}
MOUSE_EVENTS |= {7: "RightMouseDragged", 25: "OtherMouseDown", 26: "OtherMouseUp", 27: "OtherMouseDragged"}
LAYOUTS = {"us": {9: "v", 0: "a"}, "dvorak": {47: "v", 9: "k", 0: "a"}, "russian": {9: "м", 0: "ф"}}


NOMINAL_RESOLUTION = 1 << 4
SRGB_TO_P3 = np.array([[0.8225, 0.1774, 0], [0.0332, 0.9669, 0], [0.0171, 0.0724, 0.9108]])
FROM_VS_CODE = (
    "/Library/Python.app/Contents/MacOS/Python",
    "-zsh",
    "/Applications/Visual Studio Code.app/Contents/Frameworks/Code Helper.app/x",
    "/Applications/Visual Studio Code.app/Contents/MacOS/Electron",
)


def in_p3(rgb):
    """As a capture reads an sRGB colour."""
    shares = np.asarray(rgb) / 255
    linear = np.where(shares <= 0.04045, shares / 12.92, ((shares + 0.055) / 1.055) ** 2.4) @ SRGB_TO_P3.T
    encoded = np.where(linear <= 0.0031308, linear * 12.92, 1.055 * linear ** (1 / 2.4) - 0.055)
    return (encoded.clip(0, 1) * 255).round().astype(np.uint8)


@dataclass
class MacWindow:
    """It answers as tools.doctor.practice_client.PracticeWindow does."""

    mac: "Mac"
    number: int
    title: str
    place: Rect
    layer: int = 0
    click_through: bool = False
    clicks: list = field(default_factory=list)
    text: str = ""

    def at(self, part):
        return Rect(self.place.x + part.x, self.place.y + part.y, part.width, part.height)

    def close(self):
        self.mac.windows[:] = [each for each in self.mac.windows if each is not self]

    def info(self):
        bounds = dict(zip(("X", "Y", "Width", "Height"), map(float, _numbers(self.place)), strict=True))
        info = {"Number": self.number, "OwnerPID": 500 + self.number, "OwnerName": "Pad", "Bounds": bounds}
        info |= {"Layer": self.layer, "Alpha": 1.0, "IsOnscreen": True}
        info |= {"Name": self.title} if self.mac.may_record else {}
        return {f"kCGWindow{key}": value for key, value in info.items()}


def _set_text(event, length, text, /):
    assert length == len(text.encode("utf-16-le")) // 2
    event.text = text


def _numbers(rect):
    return rect.x, rect.y, rect.width, rect.height


def _cg_rect(rect):
    x, y, width, height = map(float, _numbers(rect))
    return Space(origin=Space(x=x, y=y), size=Space(width=width, height=height))


class Mac:
    def __init__(self, monkeypatch):
        self.may_record = self.trusted = True
        self.locked, self.layout, self.ancestors = False, "us", FROM_VS_CODE
        self.may_monitor_input = self.names_focused_app = self.obeys_activation = True
        self.not_stalled = threading.Event()
        self.not_stalled.set()
        self._mss = Space(kCGWindowImageNominalResolution=NOMINAL_RESOLUTION, IMAGE_OPTIONS=3 | NOMINAL_RESOLUTION)
        self.windows = [
            MacWindow(self, 1, "Dock", DISPLAYS[1], layer=20, click_through=True),
            MacWindow(self, 2, "Desktop", DISPLAYS[1], layer=-2147483603),
        ]
        self.pointer, self._arriving, self.front = Point(5, 5), None, None
        self.down, self.flags, self.pasteboard, self._cleared = set(), 0, None, False
        self.items, self.counts = [], dict.fromkeys((1, 3, 10, 25), 0)
        self.activities, self.ran, self.asked, self.posted = [], [], [], []
        modules = {"Quartz": self._quartz(), "AppKit": self._app_kit(), "HIServices": self._accessibility()}
        modules |= {"Foundation": self._foundation(), "objc": Space(autorelease_pool=contextlib.nullcontext)}
        modules["pynput._util.darwin"] = Space(
            keycode_context=lambda: contextlib.nullcontext((40, b"layout")),
            keycode_to_string=lambda context, code, modifiers, /: LAYOUTS[self.layout].get(code, ""),
        )
        for name, module in modules.items():
            monkeypatch.setitem(sys.modules, name, module)
        monkeypatch.setitem(sys.modules, "mss.darwin", self._mss)
        monkeypatch.setattr(mss, "darwin", self._mss, raising=False)
        monkeypatch.setattr(mss, "MSS", lambda: Space(grab=self._grab))
        monkeypatch.setattr(os, "getppid", lambda: 80)
        monkeypatch.setattr(subprocess, "run", self._run)

    def open(self, origin, title):
        number = 10 + len(self.windows) + max(each.number for each in self.windows)
        self.windows.insert(
            1,
            window := MacWindow(
                self, number, title, Rect(origin.x, origin.y, practice_window.WIDTH, practice_window.HEIGHT)
            ),
        )
        self.front = window
        return window

    def _hit(self, at):
        return next((each for each in self.windows if each.place.contains(at) and not each.click_through), None)

    def _raise(self, window):
        if not self.obeys_activation:
            return
        window.close()
        self.windows.insert(1, window)
        self.front = window

    def _grab(self, area):
        self.not_stalled.wait()
        times = 1 if self._mss.IMAGE_OPTIONS & NOMINAL_RESOLUTION else 2
        pixels = np.full((times * area["height"], times * area["width"], 4), 90, np.uint8)
        whole = Rect(area["left"], area["top"], area["width"], area["height"])
        for window in reversed(self.windows) if self.may_record else ():
            if window.layer == 0 and (part := window.at(practice_window.MARKER).overlap(whole)):
                x, y, width, height = (times * each for each in _numbers(part.moved(-whole.x, -whole.y)))
                pixels[y : y + height, x : x + width, 2::-1] = in_p3(practice_window.MARKER_RGB)
        return Space(raw=bytearray(pixels.tobytes()), width=pixels.shape[1], height=pixels.shape[0])

    def _run(self, command, **options):
        assert command[0] in ("/usr/bin/open", "/usr/bin/osascript", "/bin/ps") and not options.get("shell")
        self.ran.append(command)
        return Space(stdout="".join(f"   {80 - up}  {79 - up} {path}\n" for up, path in enumerate(self.ancestors)))

    def _post(self, tap, event, /):
        assert tap == 0
        if not self.trusted:
            return  # Silently, as macOS does
        self.posted.append(event)
        kind = 10 if event.kind == "key" and event.down and event.code not in MODIFIERS else event.kind
        if kind in self.counts:
            self.counts[kind] += 1
        if event.kind in (5, 6, 7, 27):
            self._arriving = event.at
        elif event.kind == 1 and (window := self._hit(event.at)):
            assert event.fields[1] in (1, 2) and event.flags == 0
            if window is self.front or window.layer:  # As in Chromium, a first click only activates.
                window.clicks.append(event.at)
            self._raise(window)
        elif event.kind == "key":
            self.flags = event.flags
            (self.down.add if event.down else self.down.discard)(event.code)
            pastes = LAYOUTS[self.layout].get(event.code) in ("v", "м") and event.flags == COMMAND
            if event.down and pastes and self.front:
                self.front.text += self.pasteboard
            elif event.down and self.front:
                self.front.text += getattr(event, "text", "")

    def _location(self, event, /):
        """It lags a move."""
        at, self.pointer, self._arriving = self.pointer, self._arriving or self.pointer, None
        return Space(x=float(at.x), y=float(at.y))

    def _list(self, option, number, /):
        assert option in (0, 8, 17) and bool(number) == (option == 8)
        listed = (w for w in self.windows if (w.number == number if option == 8 else option == 0 or w.layer >= 0))
        return tuple(window.info() for window in listed)

    def _quartz(self):
        return Space(
            kCGWindowListOptionAll=0,
            kCGWindowListOptionOnScreenOnly=1,
            kCGWindowListOptionIncludingWindow=8,
            kCGWindowListExcludeDesktopElements=16,
            kCGEventFlagMaskShift=1 << 17,
            kCGEventFlagMaskControl=1 << 18,
            kCGEventFlagMaskAlternate=1 << 19,
            kCGEventFlagMaskCommand=COMMAND,
            kCGEventFlagMaskNumericPad=1 << 21,
            kCGEventFlagMaskSecondaryFn=1 << 23,
            **{f"kCGEvent{name}": kind for kind, name in MOUSE_EVENTS.items()},
            kCGMouseEventDeltaX=4,
            kCGMouseEventDeltaY=5,
            kCGScrollEventUnitLine=1,
            CGEventCreateScrollWheelEvent2=lambda source, unit, count, y, x, z, /: Space(kind="wheel", lines=y),
            kCGEventMouseMoved=5,
            kCGEventKeyDown=10,
            CGEventSourceCounterForEventType=lambda state, kind, /: {0: self.counts}[state][kind],
            kCGMouseEventClickState=1,
            kCGHIDEventTap=0,
            kCGEventSourceStateCombinedSessionState=0,
            CGMainDisplayID=lambda: 1,
            CGGetActiveDisplayList=lambda most, displays, count, /: (0, tuple(DISPLAYS), len(DISPLAYS)),
            CGDisplayBounds=lambda display, /: _cg_rect(DISPLAYS[display]),
            CGDisplayIsAsleep=lambda display, /: 0,
            CGSessionCopyCurrentDictionary=lambda: (
                {"kCGSSessionOnConsoleKey": True} | ({"CGSSessionScreenIsLocked": True} if self.locked else {})
            ),
            CGPreflightScreenCaptureAccess=lambda: self.may_record,
            CGRequestScreenCaptureAccess=lambda: self.asked.append("screen"),
            CGWindowListCopyWindowInfo=self._list,
            CGEventCreate=lambda source, /: Space(),
            CGEventGetLocation=self._location,
            CGEventCreateMouseEvent=lambda source, kind, at, button, /: Space(kind=kind, at=Point(*at), fields={}),
            CGEventCreateKeyboardEvent=lambda source, code, down, /: Space(kind="key", code=code, down=down),
            CGEventSetIntegerValueField=lambda event, name, value, /: event.fields.update({name: value}),
            CGEventKeyboardSetUnicodeString=_set_text,
            CGEventSetFlags=lambda event, flags, /: setattr(event, "flags", flags),
            CGEventPost=self._post,
            CGEventSourceFlagsState=lambda state, /: self.flags,
            CGEventSourceKeyState=lambda state, code, /: self.may_monitor_input and code in self.down,
        )

    def _app_kit(self):
        def number_at(at, below, /):
            hit = self._hit(Point(int(at[0] // 1), int((DISPLAYS[1].height - at[1]) // 1)))
            return hit.number if hit else 0

        def clear():
            self.pasteboard, self.items, self._cleared = None, [], True

        def put(text, kind, /):
            assert self._cleared and kind == TEXT
            self.pasteboard, self.items, self._cleared = text, [{TEXT: text.encode()}], False

        def item(formats):
            def set_data(data, kind, /):
                assert isinstance(data, bytes) and "." in kind
                formats[kind] = data

            return Space(
                formats=formats, types=lambda: list(formats), dataForType_=formats.get, setData_forType_=set_data
            )

        def write(items, /):
            assert self._cleared
            self.items, self._cleared = [each.formats for each in items], False
            self.pasteboard = next((each[TEXT].decode() for each in self.items if TEXT in each), None)

        def screen(number):
            return Space(
                deviceDescription=lambda: {"NSScreenNumber": number}, visibleFrame=lambda: _cg_rect(VISIBLE[number])
            )

        def string(kind, /):
            found = (each[kind].decode() for each in self.items if kind in each)
            return self.pasteboard if kind == TEXT else next(found, None)

        at_launch = Space(processIdentifier=lambda: 77)  # With no run loop, it never changes.
        board = Space(stringForType_=string, clearContents=clear, setString_forType_=put)
        board.pasteboardItems, board.writeObjects_ = lambda: [item(each) for each in self.items], write
        return Space(
            NSApp=lambda: None,
            NSApplicationActivationPolicyProhibited=2,
            NSApplication=Space(sharedApplication=lambda: Space(setActivationPolicy_=lambda policy, /: True)),
            NSDate=Space(date=object),
            NSRunLoop=Space(currentRunLoop=lambda: Space(runUntilDate_=lambda date, /: None)),
            NSScreen=Space(screens=lambda: [screen(number) for number in DISPLAYS]),
            NSWindow=Space(windowNumberAtPoint_belowWindowWithWindowNumber_=number_at),
            NSWorkspace=Space(sharedWorkspace=lambda: Space(frontmostApplication=lambda: at_launch)),
            NSPasteboard=Space(generalPasteboard=lambda: board),
            NSPasteboardItem=Space(alloc=lambda: Space(init=lambda: item({}))),
            NSPasteboardTypeString=TEXT,
        )

    def _accessibility(self):
        def value(element, name, out, /):
            values = {
                "AXWindows": lambda: element.windows,
                "AXFocusedApplication": lambda: self.front if self.names_focused_app else None,
                "AXFrontmost": lambda: self.front in element.windows,
                "AXFocusedWindow": lambda: self.front,
                "AXTitle": lambda: f"{element.title} - Pad",
                "AXPosition": lambda: {1: _cg_rect(element.place).origin},
                "AXSize": lambda: {2: _cg_rect(element.place).size},
            }
            return 0, values[name]()

        return Space(
            kAXTrustedCheckOptionPrompt="AXTrustedCheckOptionPrompt",
            AXIsProcessTrusted=lambda: self.trusted,
            AXIsProcessTrustedWithOptions=lambda options, /: self.asked.append(*options),
            AXUIElementCreateApplication=lambda pid, /: Space(
                windows=[w for w in self.windows if w.number == pid - 500]
            ),
            AXUIElementGetPid=lambda app, out, /: (0, 500 + app.number),
            kAXErrorCannotComplete=-25204,
            kAXValueCGPointType=1,
            kAXValueCGSizeType=2,
            AXValueGetValue=lambda boxed, kind, out, /: (True, boxed[kind]),
            AXUIElementCreateSystemWide=object,
            AXUIElementSetMessagingTimeout=lambda element, seconds, /: 0,
            AXUIElementCopyAttributeValue=value,
            AXUIElementSetAttributeValue=lambda element, name, value, /: ("AXFrontmost", "AXMinimized").index(name),
            AXUIElementPerformAction=lambda element, action, /: {"AXRaise": self._raise}[action](element),
        )

    def _foundation(self):
        def begin(options, reason, /):
            self.activities.append(options)
            return options

        process = Space(beginActivityWithOptions_reason_=begin, endActivity_=self.activities.remove)
        return Space(
            NSActivityUserInitiated=0xFFFFFF,
            NSActivityUserInitiatedAllowingIdleSystemSleep=0xEFFFFF,
            NSActivityIdleDisplaySleepDisabled=1 << 40,
            NSProcessInfo=Space(processInfo=lambda: process),
        )

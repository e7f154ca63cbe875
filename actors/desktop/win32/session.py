"""The login session: whether it is locked, keeping it awake, and notifications."""

import ctypes
import os
import sys
import time
from ctypes.wintypes import DWORD, HANDLE, LONG, LPCWSTR, UINT, WCHAR

assert sys.platform == "win32"

from actors.desktop.win32.api import kernel32, user32, wtsapi32

_CONTINUOUS, _SYSTEM_REQUIRED, _DISPLAY_REQUIRED = 0x80000000, 0x1, 0x2
_CURRENT_SESSION, _SESSION_INFO_EX = 0xFFFFFFFF, 25
_ACTIVE, _LOCK = 0, 0
_READ_OBJECTS, _NAME = 0x1, 2
_ADD, _MODIFY, _DELETE = 0, 1, 2
_WITH_ICON_TIP_AND_BALLOON = 0x2 | 0x4 | 0x10
_INFORMATION_ICON = 32516
_MESSAGE_ONLY = -3
"""As a parent. Such a window gets no broadcasts, which would wait for a thread that reads no messages."""
_SIMPLE_REASON, _DISPLAY_AND_SYSTEM = 1, (0, 1)
_SHOWN_FOR_S = 3.0


class _Reason(ctypes.Structure):
    """REASON_CONTEXT, with room for the larger member of its union."""

    _fields_ = (("version", DWORD), ("flags", DWORD), ("text", LPCWSTR), ("rest", HANDLE * 2))


class _SessionInfo(ctypes.Structure):
    """The start of WTSINFOEXW."""

    _fields_ = (("level", DWORD), ("padding", DWORD), ("id", DWORD), ("state", LONG), ("flags", LONG))


class _TrayIcon(ctypes.Structure):
    """NOTIFYICONDATAW."""

    _fields_ = (
        *(("size", DWORD), ("window", HANDLE), ("id", UINT), ("flags", UINT), ("message", UINT), ("icon", HANDLE)),
        *(("tip", WCHAR * 128), ("state", DWORD), ("state_mask", DWORD), ("text", WCHAR * 256), ("version", UINT)),
        *(("title", WCHAR * 64), ("balloon_flags", DWORD), ("guid", DWORD * 4), ("balloon_icon", HANDLE)),
    )


def session_id() -> int:
    found = DWORD()
    kernel32.ProcessIdToSessionId(os.getpid(), found)
    return found.value


def locked() -> bool:
    """Also when it is disconnected, or a UAC prompt or a screen saver has the input."""
    return _session_is_away() or _input_desktop().lower() != "default"


def _session_is_away() -> bool:
    buffer, size = ctypes.c_void_p(), DWORD()
    if not wtsapi32.WTSQuerySessionInformationW(None, _CURRENT_SESSION, _SESSION_INFO_EX, buffer, size):
        return False
    info = ctypes.cast(buffer, ctypes.POINTER(_SessionInfo))[0]
    away = bool(info.state != _ACTIVE or info.flags == _LOCK)
    wtsapi32.WTSFreeMemory(buffer)
    return away


def _input_desktop() -> str:
    name = ctypes.create_unicode_buffer(64)
    if desktop := user32.OpenInputDesktop(0, False, _READ_OBJECTS):
        user32.GetUserObjectInformationW(desktop, _NAME, name, ctypes.sizeof(name), None)
        user32.CloseDesktop(desktop)
    return name.value


class Win32Session:
    def __init__(self) -> None:
        self._shell = ctypes.WinDLL("shell32")
        self._icon: _TrayIcon | None = None
        self._shown_until = 0.0
        self._request: int | None = None

    def keep_awake(self, wanted: bool) -> None:
        kernel32.SetThreadExecutionState(_CONTINUOUS | (_SYSTEM_REQUIRED | _DISPLAY_REQUIRED) * wanted)
        # That does not hold off the screen saver, or the lock that follows it. A power request does.
        if wanted and self._request is None:
            self._request = kernel32.PowerCreateRequest(ctypes.byref(_Reason(0, _SIMPLE_REASON, "holdcue")))
            for kind in _DISPLAY_AND_SYSTEM:
                kernel32.PowerSetRequest(self._request, kind)
        elif not wanted and self._request is not None:
            for kind in _DISPLAY_AND_SYSTEM:
                kernel32.PowerClearRequest(self._request, kind)
            kernel32.CloseHandle(self._request)
            self._request = None

    def notify(self, title: str, text: str) -> bool:
        if self._icon is None:
            window = user32.CreateWindowExW(0, "STATIC", "holdcue", 0, 0, 0, 0, 0, _MESSAGE_ONLY, None, None, None)
            self._icon = _TrayIcon(ctypes.sizeof(_TrayIcon), window, 1, _WITH_ICON_TIP_AND_BALLOON, tip="holdcue")
            self._icon.icon = user32.LoadIconW(None, _INFORMATION_ICON)
        # One character may take two of these units.
        self._icon.title, self._icon.text = title[:31], text[:127]
        # The icon may be gone, as after Explorer restarts.
        taken = any(self._shell.Shell_NotifyIconW(action, ctypes.byref(self._icon)) for action in (_MODIFY, _ADD))
        self._shown_until = time.monotonic() + _SHOWN_FOR_S * taken
        return taken

    def close(self) -> None:
        self.keep_awake(False)
        if self._icon:
            time.sleep(max(self._shown_until - time.monotonic(), 0))  # The notification goes with its icon.
            self._shell.Shell_NotifyIconW(_DELETE, ctypes.byref(self._icon))
            user32.DestroyWindow(self._icon.window)

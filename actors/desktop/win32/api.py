"""The Win32 functions in use, with their types. Without those, ctypes cuts a handle to 32 bits."""

import ctypes
import sys
from ctypes import POINTER, c_int, c_size_t, c_void_p
from ctypes.wintypes import BOOL, DWORD, HANDLE, LONG, LPARAM, LPCWSTR, LPWSTR, POINT, RECT, SHORT, UINT, WCHAR, WORD
from typing import Any

assert sys.platform == "win32"


class MonitorInfo(ctypes.Structure):
    _fields_ = (("size", DWORD), ("monitor", RECT), ("work", RECT), ("flags", DWORD))


class LastInput(ctypes.Structure):
    _fields_ = (("size", UINT), ("tick", DWORD))


class MouseInput(ctypes.Structure):
    _fields_ = (("dx", LONG), ("dy", LONG), ("data", DWORD), ("flags", DWORD), ("time", DWORD), ("extra", c_size_t))


class KeyInput(ctypes.Structure):
    _fields_ = (("key", WORD), ("scan", WORD), ("flags", DWORD), ("time", DWORD), ("extra", c_size_t))


class _Either(ctypes.Union):
    _fields_ = (("mouse", MouseInput), ("key", KeyInput))


class Input(ctypes.Structure):
    _fields_ = (("kind", DWORD), ("event", _Either))


EachWindow = ctypes.WINFUNCTYPE(BOOL, HANDLE, LPARAM)
EachMonitor = ctypes.WINFUNCTYPE(BOOL, HANDLE, HANDLE, POINTER(RECT), LPARAM)


def _library(name: str, **functions: tuple[Any, ...]) -> Any:
    """Each function's result type comes first. The library object is our own, so mss and pynput keep their types."""
    library = ctypes.WinDLL(name, use_last_error=True)
    for function, (result, *arguments) in functions.items():
        if found := getattr(library, function, None):
            found.restype, found.argtypes = result, arguments
    return library


user32 = _library(
    "user32",
    AreDpiAwarenessContextsEqual=(BOOL, HANDLE, HANDLE),
    AttachThreadInput=(BOOL, DWORD, DWORD, BOOL),
    BringWindowToTop=(BOOL, HANDLE),
    CloseClipboard=(BOOL,),
    CloseDesktop=(BOOL, HANDLE),
    CreateWindowExW=(HANDLE, DWORD, LPCWSTR, LPCWSTR, DWORD, *[c_int] * 4, HANDLE, HANDLE, HANDLE, c_void_p),
    DestroyWindow=(BOOL, HANDLE),
    EmptyClipboard=(BOOL,),
    EnumDisplayMonitors=(BOOL, HANDLE, c_void_p, EachMonitor, LPARAM),
    EnumWindows=(BOOL, EachWindow, LPARAM),
    GetAncestor=(HANDLE, HANDLE, UINT),
    GetAsyncKeyState=(SHORT, c_int),
    GetAwarenessFromDpiAwarenessContext=(c_int, HANDLE),
    GetClassNameW=(c_int, HANDLE, LPWSTR, c_int),
    GetClientRect=(BOOL, HANDLE, POINTER(RECT)),
    GetClipboardData=(HANDLE, UINT),
    GetClipboardSequenceNumber=(DWORD,),
    GetCursorPos=(BOOL, POINTER(POINT)),
    GetDesktopWindow=(HANDLE,),
    GetForegroundWindow=(HANDLE,),
    GetKeyboardLayout=(HANDLE, DWORD),
    GetLastInputInfo=(BOOL, POINTER(LastInput)),
    GetMonitorInfoW=(BOOL, HANDLE, POINTER(MonitorInfo)),
    GetShellWindow=(HANDLE,),
    GetSystemMetrics=(c_int, c_int),
    GetThreadDpiAwarenessContext=(HANDLE,),
    GetUserObjectInformationW=(BOOL, HANDLE, c_int, c_void_p, DWORD, c_void_p),
    GetWindowLongW=(LONG, HANDLE, c_int),
    GetWindowRect=(BOOL, HANDLE, POINTER(RECT)),
    GetWindowThreadProcessId=(DWORD, HANDLE, POINTER(DWORD)),
    InternalGetWindowText=(c_int, HANDLE, LPWSTR, c_int),
    IsClipboardFormatAvailable=(BOOL, UINT),
    IsHungAppWindow=(BOOL, HANDLE),
    IsIconic=(BOOL, HANDLE),
    IsWindow=(BOOL, HANDLE),
    IsWindowEnabled=(BOOL, HANDLE),
    IsWindowVisible=(BOOL, HANDLE),
    LoadIconW=(HANDLE, HANDLE, c_void_p),
    MapVirtualKeyExW=(UINT, UINT, UINT, HANDLE),
    MapWindowPoints=(c_int, HANDLE, HANDLE, POINTER(RECT), UINT),
    OpenClipboard=(BOOL, HANDLE),
    OpenInputDesktop=(HANDLE, DWORD, BOOL, DWORD),
    RegisterClipboardFormatW=(UINT, LPCWSTR),
    SendInput=(UINT, UINT, POINTER(Input), c_int),
    SendMessageTimeoutW=(LPARAM, HANDLE, UINT, LPARAM, LPARAM, UINT, UINT, c_void_p),
    SetClipboardData=(HANDLE, UINT, HANDLE),
    SetCursorPos=(BOOL, c_int, c_int),
    SetForegroundWindow=(BOOL, HANDLE),
    SetProcessDpiAwarenessContext=(BOOL, HANDLE),
    ShowWindowAsync=(BOOL, HANDLE, c_int),
    VkKeyScanExW=(SHORT, WCHAR, HANDLE),
    WindowFromPoint=(HANDLE, POINT),
)
kernel32 = _library(
    "kernel32",
    CloseHandle=(BOOL, HANDLE),
    GetCurrentThreadId=(DWORD,),
    GetTickCount=(DWORD,),
    GlobalAlloc=(HANDLE, UINT, c_size_t),
    GlobalFree=(HANDLE, HANDLE),
    GlobalLock=(c_void_p, HANDLE),
    GlobalSize=(c_size_t, HANDLE),
    GlobalUnlock=(BOOL, HANDLE),
    OpenProcess=(HANDLE, DWORD, BOOL, DWORD),
    PowerClearRequest=(BOOL, HANDLE, c_int),
    PowerCreateRequest=(HANDLE, c_void_p),
    PowerSetRequest=(BOOL, HANDLE, c_int),
    ProcessIdToSessionId=(BOOL, DWORD, POINTER(DWORD)),
    QueryFullProcessImageNameW=(BOOL, HANDLE, DWORD, LPWSTR, POINTER(DWORD)),
    SetThreadExecutionState=(DWORD, DWORD),
)
advapi32 = _library(
    "advapi32",
    GetSidSubAuthority=(POINTER(DWORD), c_void_p, DWORD),
    GetTokenInformation=(BOOL, HANDLE, c_int, c_void_p, DWORD, POINTER(DWORD)),
    OpenProcessToken=(BOOL, HANDLE, DWORD, POINTER(HANDLE)),
)
dwmapi = _library("dwmapi", DwmGetWindowAttribute=(LONG, HANDLE, DWORD, c_void_p, DWORD))
shcore = _library("shcore", GetDpiForMonitor=(LONG, HANDLE, c_int, POINTER(UINT), POINTER(UINT)))
wtsapi32 = _library(
    "wtsapi32",
    WTSFreeMemory=(None, c_void_p),
    WTSQuerySessionInformationW=(BOOL, HANDLE, DWORD, c_int, POINTER(c_void_p), POINTER(DWORD)),
)

"""This process's window on Windows: placing it by its content, and letting it take Chinese.

Dear PyGui's window and message loop are ANSI, which turns typed Chinese into "?". So the window gets
a Unicode procedure of ours in front of its own, and a hook takes each character out of the queue
before that loop can convert it.
"""

import atexit
import ctypes
import os
import sys
from ctypes import POINTER, c_int, c_ssize_t, c_void_p
from ctypes.wintypes import DWORD, HWND, LPARAM, LPCWSTR, MSG, POINT, RECT, UINT, WPARAM

import dearpygui.dearpygui as dpg

from engine.geometry import Rect
from engine.own_windows import UNLIMITED, Limits

assert sys.platform == "win32"

_Procedure = ctypes.WINFUNCTYPE(c_ssize_t, HWND, UINT, WPARAM, LPARAM)
_Hook = ctypes.WINFUNCTYPE(c_ssize_t, c_int, WPARAM, POINTER(MSG))
_user32 = ctypes.WinDLL("user32")
for _name, _result, *_arguments in (
    ("CallNextHookEx", c_ssize_t, c_void_p, c_int, WPARAM, POINTER(MSG)),
    ("CallWindowProcW", c_ssize_t, c_void_p, HWND, UINT, WPARAM, LPARAM),
    ("DefWindowProcW", c_ssize_t, HWND, UINT, WPARAM, LPARAM),
    ("FindWindowExW", HWND, HWND, HWND, LPCWSTR, LPCWSTR),
    ("GetWindowLongPtrA", c_void_p, HWND, c_int),
    ("SetWindowLongPtrW", c_void_p, HWND, c_int, _Procedure),
    ("SetWindowsHookExW", c_void_p, c_int, _Hook, c_void_p, DWORD),
):
    getattr(_user32, _name).restype, getattr(_user32, _name).argtypes = _result, _arguments

_WINDOW_PROCEDURE = -4
_GET_MESSAGE_HOOK, _REMOVED = 3, 1
_NULL, _CHAR, _IME_COMPOSITION, _IME_CHAR = 0x0, 0x102, 0x10F, 0x286
_NO_Z_ORDER, _NO_ACTIVATE, _SHOW = 0x4, 0x10, 0x40
_ANY_PROCESS = -1


class Win32Viewport:
    def __init__(self, title: str) -> None:
        self._title = title
        self._window: HWND | None = None
        self._wanted: tuple[Rect, Limits, Limits] | None = None
        self._callbacks: list[object] = []
        """Windows holds only their addresses."""

    def show(self) -> None:
        dpg.setup_dearpygui()
        dpg.show_viewport()
        window, pid = None, DWORD()
        while pid.value != os.getpid() and (window := _user32.FindWindowExW(None, window, None, self._title)):
            thread = _user32.GetWindowThreadProcessId(HWND(window), ctypes.byref(pid))
        self._window = HWND(window)
        if not _user32.IsWindowUnicode(self._window):  # Or its procedure would come as a handle, not an address.
            self._take_unicode(self._window, thread)
        dpg.render_dearpygui_frame()  # It applies its own idea of the place in its first frame.
        if self._wanted:
            self.move(*self._wanted)
        _user32.SetForegroundWindow(self._window)

    def content(self) -> Rect:
        if self._window is None:
            return self._wanted[0] if self._wanted else Rect(0, 0, 1, 1)
        client, origin = RECT(), POINT()
        _user32.GetClientRect(self._window, ctypes.byref(client))
        _user32.ClientToScreen(self._window, ctypes.byref(origin))
        return Rect(origin.x, origin.y, client.right, client.bottom)

    def move(self, content: Rect, smallest: Limits = (1, 1), largest: Limits = UNLIMITED) -> None:
        self._wanted = (content, smallest, largest)
        if self._window is None:
            dpg.configure_viewport(0, x_pos=content.x, y_pos=content.y, width=content.width, height=content.height)
            return
        if _user32.IsIconic(self._window) or _user32.IsZoomed(self._window):
            _user32.ShowWindow(self._window, 4)  # Restored, without the focus
        for _ in range(2):  # On a monitor of another scale, the borders change.
            now, outer = self.content(), RECT()
            _user32.GetWindowRect(self._window, ctypes.byref(outer))
            wider, taller = outer.right - outer.left - now.width, outer.bottom - outer.top - now.height
            limits = (smallest[0] + wider, smallest[1] + taller, largest[0] + wider, largest[1] + taller)
            dpg.configure_viewport(
                0, **dict(zip(("min_width", "min_height", "max_width", "max_height"), limits, strict=True))
            )
            place = (
                content.x + outer.left - now.x,
                content.y + outer.top - now.y,
                content.width + wider,
                content.height + taller,
            )
            _user32.SetWindowPos(self._window, None, *place, _NO_Z_ORDER | _NO_ACTIVATE | _SHOW)

    def hide(self, beyond: Rect) -> None:
        _user32.AllowSetForegroundWindow(_ANY_PROCESS)  # Or the overlay would open without the keyboard.
        _user32.ShowWindow(self._window, 0)

    def hidden(self) -> bool:
        return not _user32.IsWindowVisible(self._window)

    def _take_unicode(self, window: HWND, thread: int) -> None:
        # Called by its bare address, so that Windows converts nothing. ImGui asks the window which kind it is.
        bare = _Procedure(_user32.GetWindowLongPtrA(window, _WINDOW_PROCEDURE))

        def procedure(handle: int, message: int, word: int, long: int) -> int:
            if message in (_CHAR, _IME_CHAR):
                return int(bare(handle, _CHAR, word, long))
            if message == _IME_COMPOSITION:
                return int(_user32.DefWindowProcW(handle, message, word, long))
            return int(_user32.CallWindowProcW(earlier, handle, message, word, long))

        def hook(code: int, removal: int, queued: "ctypes._Pointer[MSG]") -> int:
            found = queued[0]
            if code >= 0 and removal & _REMOVED and found.hWnd == window.value and found.message in (_CHAR, _IME_CHAR):
                bare(window, _CHAR, found.wParam, found.lParam)
                found.message = _NULL
            return int(_user32.CallNextHookEx(None, code, removal, queued))

        self._callbacks = [ours := _Procedure(procedure), hooked := _Hook(hook)]
        earlier = _user32.SetWindowLongPtrW(window, _WINDOW_PROCEDURE, ours)
        hook_handle = _user32.SetWindowsHookExW(_GET_MESSAGE_HOOK, hooked, None, thread)
        # Windows must not call into Python once that has shut down.
        atexit.register(_user32.UnhookWindowsHookEx, c_void_p(hook_handle))
        atexit.register(_user32.DestroyWindow, window)

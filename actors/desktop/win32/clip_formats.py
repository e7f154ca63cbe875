"""Reading and writing what the Windows clipboard holds besides plain text."""

import contextlib
import ctypes
import struct
import sys
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

assert sys.platform == "win32"

from actors.desktop import ClipboardItems
from actors.desktop.win32.api import kernel32, user32

_STANDARD = {"CF_DIB": 8, "CF_UNICODETEXT": 13, "CF_HDROP": 15}
_IMAGES = ("CF_DIB", "PNG")
"""Windows makes the other bitmap formats from the first."""
_OTHERS = (
    *("CF_UNICODETEXT", "HTML Format", "Rich Text Format", "CF_HDROP", "Preferred DropEffect"),
    # A password manager's, which keep its text out of the clipboard's history.
    *("ExcludeClipboardContentFromMonitorProcessing", "CanIncludeInClipboardHistory", "CanUploadToCloudClipboard"),
)
_MOVEABLE = 0x2


class Busy(Exception):
    """Another program has the clipboard open."""


def save() -> ClipboardItems | None:
    """Not every format, since an owner may take long to make each. A spreadsheet would draw its cells."""
    with _opened():
        names = _OTHERS if user32.IsClipboardFormatAvailable(_number("CF_UNICODETEXT")) else (*_IMAGES, *_OTHERS)
        offered = [name for name in names if user32.IsClipboardFormatAvailable(_number(name))]
        if "CF_HDROP" not in offered and user32.IsClipboardFormatAvailable(_number("FileGroupDescriptorW")):
            return None  # Files in a mail or an archive, which only their program can give.
        if offered in ([], ["CF_UNICODETEXT"]):
            return ()
        formats = {name: data for name in offered if (data := _get(name))}
        return (formats,) if formats else None


def read_html() -> str | None:
    with _opened():
        data = _get("HTML Format") or b""
    _, opening, markup = data.rstrip(b"\0").partition(b"<")  # A header with offsets comes first.
    return (opening + markup).decode(errors="replace") or None


def file_list(paths: Sequence[Path]) -> bytes:
    """A DROPFILES, which says that wide names follow it."""
    return struct.pack("<5I", 20, 0, 0, 0, 1) + "".join(f"{each}\0" for each in (*paths, "")).encode("utf-16-le")


def restore(formats: Mapping[str, bytes]) -> None:
    # With no window to own it, the clipboard takes no data.
    owner = user32.CreateWindowExW(0, "STATIC", None, 0, 0, 0, 0, 0, None, None, None, None)
    try:
        with _opened(owner):
            user32.EmptyClipboard()
            for name, data in formats.items():
                _set(name, data)
    finally:
        user32.DestroyWindow(owner)


@contextlib.contextmanager
def _opened(owner: int | None = None) -> Iterator[None]:
    if not user32.OpenClipboard(owner):
        raise Busy
    try:
        yield
    finally:
        user32.CloseClipboard()


def _number(name: str) -> int:
    return _STANDARD.get(name) or int(user32.RegisterClipboardFormatW(name))


def _get(name: str) -> bytes | None:
    if not ((handle := user32.GetClipboardData(_number(name))) and (address := kernel32.GlobalLock(handle))):
        return None
    try:
        return ctypes.string_at(address, kernel32.GlobalSize(handle))
    finally:
        kernel32.GlobalUnlock(handle)


def _set(name: str, data: bytes) -> None:
    if not (handle := kernel32.GlobalAlloc(_MOVEABLE, len(data))):
        return
    ctypes.memmove(kernel32.GlobalLock(handle), data, len(data))
    kernel32.GlobalUnlock(handle)
    if not user32.SetClipboardData(_number(name), handle):  # Otherwise the memory is now the system's.
        kernel32.GlobalFree(handle)

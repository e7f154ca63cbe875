"""The X11 clipboard. What we put on it lives in an xclip process, which ends when something else is copied."""

import subprocess
from collections.abc import Sequence
from pathlib import Path

import pyperclip
from Xlib import X
from Xlib.protocol import request

from actors.desktop import ClipboardItems
from actors.desktop.x11.connection import connect, connected

_READ_LIMIT_S = 1.0
_SAVE_LIMIT_S, _PAGE_LIMIT_S = 2.0, 15.0
_XCLIP = ("xclip", "-selection", "clipboard")
_FILE_MANAGERS = ("x-special/gnome-copied-files", "x-special/mate-copied-files")
_FILES, _TEXT, _HTML = "text/uri-list", "UTF8_STRING", "text/html"


class X11Clipboard:
    def __init__(self) -> None:
        pyperclip.set_clipboard("xclip")

    def read(self) -> str | None:
        # Not pyperclip.paste(), which waits for ever on a frozen owner and raises on an image.
        try:
            return _output(_READ_LIMIT_S).decode()
        except (subprocess.SubprocessError, UnicodeDecodeError):
            return None

    def read_html(self) -> str | None:
        try:
            offered = _HTML in _output(_PAGE_LIMIT_S, "-target", "TARGETS").decode(errors="replace").splitlines()
            return _output(_PAGE_LIMIT_S, "-target", _HTML).decode(errors="replace") if offered else None
        except subprocess.SubprocessError:
            return None

    def write_files(self, paths: Sequence[Path]) -> None:
        self.restore(({_FILES: "".join(f"{each.as_uri()}\r\n" for each in paths).encode()},))

    def save(self) -> ClipboardItems | None:
        try:
            targets = _output(_READ_LIMIT_S, "-target", "TARGETS").decode(errors="replace").splitlines()
        except subprocess.CalledProcessError:  # It is empty.
            return ()
        except subprocess.TimeoutExpired:
            return None
        if (best := _best_of(targets)) is None:
            return ()
        try:
            data = _output(_SAVE_LIMIT_S, "-target", best)
        except subprocess.SubprocessError:
            return None
        is_link = best == _FILES and _TEXT in targets and b"file:" not in data
        return () if is_link else ({best: data},)

    def restore(self, items: ClipboardItems) -> None:
        ((target, data),) = items[0].items()
        quiet = subprocess.DEVNULL  # It would keep a pipe open.
        subprocess.run([*_XCLIP, "-target", target], input=data, stdout=quiet, stderr=quiet, check=False)

    def write(self, text: str) -> None:
        pyperclip.copy(text)

    def write_selection(self, text: str) -> None:
        pyperclip.copy(text, primary=True)  # type: ignore[call-arg]

    @connected()
    def clear(self) -> None:
        display = connect()
        clipboard = display.get_atom("CLIPBOARD")
        request.SetSelectionOwner(display=display.display, window=X.NONE, selection=clipboard, time=X.CurrentTime)
        display.sync()
        display.close()


def _output(limit_s: float, *options: str) -> bytes:
    return subprocess.run([*_XCLIP, "-out", *options], capture_output=True, timeout=limit_s, check=True).stdout


def _best_of(targets: list[str]) -> str | None:
    """xclip can offer only one. Files come with their names as text, and text may come with a picture of it."""
    wanted = [*_FILE_MANAGERS, _FILES]
    if _TEXT not in targets:
        others = [each for each in targets if "/" in each and not each.startswith("text/plain")]
        images = [each for each in others if each.startswith("image/")]
        wanted = [*_FILE_MANAGERS, "image/png", _FILES, *images, *others]
    return next((each for each in wanted if each in targets), None)

"""The X11 clipboard. Text on it lives in an xclip process, which ends when something else is copied."""

import subprocess

import pyperclip
from Xlib import X
from Xlib.protocol import request

from actors.desktop.x11.connection import connect, connected

_READ_LIMIT_S = 1.0


class X11Clipboard:
    def __init__(self) -> None:
        pyperclip.set_clipboard("xclip")

    def read(self) -> str | None:
        # Not pyperclip.paste(), which waits for ever on a frozen owner and raises on an image.
        command = ["xclip", "-selection", "clipboard", "-out"]
        try:
            result = subprocess.run(command, capture_output=True, timeout=_READ_LIMIT_S, check=True)
            return result.stdout.decode()
        except (subprocess.SubprocessError, UnicodeDecodeError):
            return None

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

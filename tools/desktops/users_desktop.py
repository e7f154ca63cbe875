"""What a private desktop in a window takes from the user's own: its scale, its clipboard and its input method."""

import contextlib
import os
import shutil
import subprocess
import time

from Xlib import Xatom
from Xlib.error import XError

from actors.desktop.x11.connection import connect, connected, discard_events

_INPUT_METHODS = {"@im=fcitx": ("fcitx5", "--disable=wayland,waylandim"), "@im=ibus": ("ibus-daemon", "--xim")}
_READ_LIMIT_S = _READ_EVERY_S = 1.0


class UsersDesktop:
    """Make it before this process moves to the private one."""

    def __init__(self) -> None:
        self._display, self._env = connect(), dict(os.environ)
        self._next_read, self._copied = 0.0, b""

    @connected()
    def share_scale(self) -> None:
        """Apps and the panel read Xft.dpi from this property."""
        if found := self._display.screen().root.get_full_property(Xatom.RESOURCE_MANAGER, Xatom.STRING):
            private = connect()
            private.screen().root.change_property(Xatom.RESOURCE_MANAGER, Xatom.STRING, 8, found.value)
            private.sync()
            private.close()

    def input_method(self) -> tuple[str, ...]:
        """The command for a second copy of it, if the user has one."""
        command = _INPUT_METHODS.get(self._env.get("XMODIFIERS", "").removesuffix("5"), ())
        return command if command and shutil.which(command[0]) else ()

    def share_clipboard(self, title: str) -> None:
        """While the window with that title has the focus, text that the user has copied outside can be pasted inside.

        Nothing goes the other way, so a run never takes the user's clipboard.
        """
        if time.monotonic() < self._next_read or not self._focused_title().startswith(title):
            return
        self._next_read = time.monotonic() + _READ_EVERY_S
        xclip, quiet = ["xclip", "-selection", "clipboard"], subprocess.DEVNULL
        try:
            text = subprocess.check_output([*xclip, "-out"], env=self._env, stderr=quiet, timeout=_READ_LIMIT_S)
        except (OSError, subprocess.SubprocessError):
            return
        if text != self._copied:  # Or it would replace what has been copied inside since.
            self._copied = text
            subprocess.run(xclip, input=text, stdout=quiet, stderr=quiet, check=False)

    @connected()
    def _focused_title(self) -> str:
        discard_events(self._display)
        with contextlib.suppress(XError):
            focus = self._display.get_input_focus().focus
            return "" if isinstance(focus, int) else str(focus.get_wm_name() or "")
        return ""

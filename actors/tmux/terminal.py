"""One pane, through a control client: capturing it, and typing in it."""

import contextlib
import os
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass

from actors.tmux.control_client import Command, CommandFailed, ControlClient, Lost, attach
from engine.keys import MODIFIERS
from engine.panes.screen import Screen, parse
from engine.pasting import for_terminal
from engine.protocol.panes import Pane, Trouble

TYPING_S = 3.0
_TROUBLES: dict[str, Trouble] = {
    "pane_dead": "dead",
    "pane_in_mode": "mode",
    "pane_input_off": "input_off",
    "pane_synchronized": "synchronized",
}
_FIELDS = (
    *_TROUBLES,
    *("session_id", "pane_pid", "pane_tty", "pane_width", "alternate_on", "bracket_paste_flag"),
    *("cursor_flag", "cursor_x", "cursor_y", "pane_title"),
)
_FORMAT = "|".join(f"#{{{name}}}" for name in _FIELDS)
_KEYS = {"esc": "Escape", "backspace": "BSpace", "insert": "IC", "delete": "DC", "page_up": "PPage"}
_KEYS |= {"page_down": "NPage", "ctrl": "C-", "alt": "M-", "cmd": "M-", "shift": "S-"}
_PASTE_BEGINS, _PASTE_ENDS = "\x1b[200~", "\x1b[201~"
_MUCH_OUTPUT = 2**15
_DRAIN_S = 0.05


@dataclass(frozen=True)
class Capture:
    screen: Screen
    trouble: Trouble
    pid: int = 0
    """Of the pane's first process."""
    bracketed_paste: bool | None = None
    """Older versions of tmux do not tell."""


class Terminal:
    def __init__(self, pane: Pane, on_output: Callable[[bytes], None]) -> None:
        self._pane, self._on_output = pane, on_output
        self._client: ControlClient | None = None
        self._last: tuple[object, Screen] = (None, parse([""], 1, None))

    def drain(self) -> bool:
        """Returns whether there is more. tmux holds a program up while its only client does not read."""
        until = time.monotonic() + _DRAIN_S
        try:
            while self._client and self._client.read() >= _MUCH_OUTPUT:
                if time.monotonic() >= until:
                    return True
        except Lost:
            self.close()
        return False

    def capture(self) -> Capture:
        for _ in range(2):  # `tmux attach -d` detaches us too.
            with contextlib.suppress(Lost, CommandFailed):
                return self._capture()
        return Capture(self._last[1], "gone")

    def scrollback(self, rows: int | None, last: int) -> list[str]:
        """From so many rows above the screen, or all, to its row `last`. Rows that tmux has wrapped are one."""
        start = "-" if rows is None else str(-rows)
        return self._run(("capture-pane", "-pJ", "-S", start, "-E", str(last), "-t", self._pane.id))[0].split("\n")

    def is_typed_in(self) -> bool:
        """Whether a person's client has this pane in front, and has just had input."""
        with contextlib.suppress(Lost, CommandFailed):
            clients = self._run(("list-clients", "-F", "#{client_control_mode} #{pane_id} #{client_activity}"))[0]
            times = (line.split()[2] for line in clients.splitlines() if line.startswith(f"0 {self._pane.id} "))
            return any(time.time() - int(each) < TYPING_S for each in times)
        return False

    def paste(self, text: str, *, force_brackets: bool = False) -> None:
        """Through a named buffer of our own, which is gone at once and never reaches the clipboard."""
        name, pane = f"holdcue-{os.getpid()}", self._pane.id
        fill = ("set-buffer", "-b", name, "--", for_terminal(text))
        paste = ("paste-buffer", "-d" if force_brackets else "-dp", "-b", name, "-t", pane)
        begin, end = (("send-keys", "-t", pane, "-l", each) for each in (_PASTE_BEGINS, _PASTE_ENDS))
        try:
            self._run(fill, *((begin, paste, end) if force_brackets else (paste,)))
        except CommandFailed:
            self._run(("delete-buffer", "-b", name))
            raise

    def write(self, text: str) -> None:
        """As keys, since a menu takes no paste."""
        self._run(("send-keys", "-t", self._pane.id, "-l", "--", for_terminal(text).replace("\n", " ")))

    def press(self, keys: tuple[str, ...]) -> None:
        modifiers, key = [each for each in keys if each in MODIFIERS], keys[-1]
        if "shift" in modifiers and (key == "tab" or (len(key) == 1 and key.isalpha())):
            modifiers.remove("shift")
            key = "BTab" if key == "tab" else key.upper()
        name = "".join(_KEYS.get(each, each) for each in (*modifiers, key))
        self._run(("send-keys", "-t", self._pane.id, "--", name))

    def close(self) -> None:
        if self._client:
            self._client.close()
        self._client = None

    def _capture(self) -> Capture:
        pane = self._pane.id
        text, state = self._run(("capture-pane", "-peN", "-t", pane), ("display-message", "-p", "-t", pane, _FORMAT))
        said = dict(zip(_FIELDS, state.split("|", len(_FIELDS) - 1), strict=True))
        if self._client and said["session_id"] != self._client.session:  # It has been moved out of our hearing.
            self.close()
        cooked = _is_cooked(said["pane_tty"])
        if (text, state, cooked) != self._last[0]:
            cursor = (int(said["cursor_x"]), int(said["cursor_y"])) if said["cursor_flag"] == "1" else None
            width, alternate, title = int(said["pane_width"]), said["alternate_on"] == "1", said["pane_title"]
            screen = parse(text.split("\n"), width, cursor, cooked=cooked, alternate=alternate, title=title)
            self._last = ((text, state, cooked), screen)
        trouble: Trouble = next((trouble for name, trouble in _TROUBLES.items() if said[name] not in ("0", "")), "")
        bracketed = {"1": True, "0": False}.get(said["bracket_paste_flag"])
        return Capture(self._last[1], trouble, int(said["pane_pid"]), bracketed)

    def _run(self, *commands: Command) -> list[str]:
        try:
            self._client = self._client or attach(self._pane, self._on_output)
            return self._client.run(*commands)
        except Lost:
            self.close()
            raise


def _is_cooked(tty: str) -> bool:
    if sys.platform != "win32":
        import termios

        with contextlib.suppress(OSError, termios.error):
            handle = os.open(tty, os.O_RDONLY | os.O_NOCTTY | os.O_NONBLOCK)
            try:
                return bool(termios.tcgetattr(handle)[3] & termios.ICANON)
            finally:
                os.close(handle)
    return False

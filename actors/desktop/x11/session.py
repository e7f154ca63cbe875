"""The desktop session, over D-Bus: notifications, staying awake, and the screen's lock.

Desktops offer different services, or none, so every call may go unanswered.
"""

import contextlib
import html
import math
import os
import time
from typing import Any

USERS_BUS = "HOLDCUE_USERS_BUS"
"""On a private desktop that has a window, the address of the session bus that shows notifications."""
_ANSWER_S = 1.0
_LOCK_EVERY_S = 0.5
_RETRY_S = 30.0
_NOTIFICATIONS = ("/org/freedesktop/Notifications", "org.freedesktop.Notifications", "org.freedesktop.Notifications")
_LOGIN = ("/org/freedesktop/login1", "org.freedesktop.login1", "org.freedesktop.login1.Manager")
_SAVERS = tuple(
    (f"/org/{name}/ScreenSaver", f"org.{name}.ScreenSaver", f"org.{name}.ScreenSaver")
    for name in ("freedesktop", "gnome", "cinnamon", "mate", "xfce")
)


class _Bus:
    def __init__(self, kind: str) -> None:
        self._kind = kind
        self._connection: Any = None

    def call(self, service: tuple[str, str, str], method: str, signature: str = "", *body: object) -> Any:
        """The answer's values, or None."""
        import jeepney
        from jeepney.io.blocking import open_dbus_connection

        message = jeepney.new_method_call(jeepney.DBusAddress(*service), method, signature or None, body)
        if service in _SAVERS:  # Asking must not start a screen saver.
            message.header.flags |= jeepney.MessageFlag.no_auto_start
        try:
            self._connection = self._connection or open_dbus_connection(self._kind, self._kind == "SYSTEM", _ANSWER_S)
            answer = self._connection.send_and_get_reply(message, timeout=_ANSWER_S)
        except (OSError, KeyError, ValueError, RuntimeError):
            self.close()
            return None
        return answer.body if answer.header.message_type == jeepney.MessageType.method_return else None

    def close(self) -> None:
        connection, self._connection = self._connection, None
        if connection:
            with contextlib.suppress(OSError):
                connection.close()


class ScreenLock:
    """A lock screen that the compositor draws is no window, so only the session knows of it."""

    def __init__(self) -> None:
        self._bus = _Bus("SESSION")
        self._savers = _SAVERS
        self._active, self._ask_at = False, -math.inf

    def active(self) -> bool:
        if time.monotonic() >= self._ask_at:
            began, answer = time.monotonic(), None
            for saver in self._savers:
                if (answer := self._bus.call(saver, "GetActive")) or time.monotonic() - began > _ANSWER_S:
                    break
            self._savers, self._active = ((saver,), bool(answer[0])) if answer else (_SAVERS, False)
            self._ask_at = time.monotonic() + (_LOCK_EVERY_S if answer else _RETRY_S)
        return self._active


class X11Session:
    def __init__(self) -> None:
        self._address = os.environ.get(USERS_BUS) or "SESSION"
        self._bus = _Bus(self._address)
        self._held: contextlib.ExitStack | None = None
        self._display: Any = None
        """Kept while awake, since each closed connection leaves 250 kB that is collected only minutes later."""

    def keep_awake(self, wanted: bool) -> None:
        if not wanted:
            held, self._held, self._display = self._held, None, None
            if held:
                held.close()
            return
        if self._held is None:
            self._held, why = contextlib.ExitStack(), "Sending queued prompts"
            session, system = _Bus(self._address), _Bus("SYSTEM")
            # The first lasts as long as its connection, and the second as long as its file descriptor.
            session.call(_SAVERS[0], "Inhibit", "ss", "holdcue", why)
            self._held.callback(session.close)
            if answer := system.call(_LOGIN, "Inhibit", "ssss", "idle:sleep", "holdcue", why, "block"):
                self._held.callback(answer[0].close)
            system.close()
        if os.environ.get("DISPLAY"):  # A queue on a tmux pane needs none, and is spared the library.
            self._reset_screen_saver(self._held)

    def _reset_screen_saver(self, held: contextlib.ExitStack) -> None:
        """X's own, and its power saving."""
        from Xlib import X

        from actors.desktop.x11.connection import connect, connected, discard_events

        with connected():
            if self._display is None:
                self._display = connect()
                held.callback(connected()(self._display.close))
            self._display.force_screen_saver(X.ScreenSaverReset)
            self._display.sync()
            discard_events(self._display)

    def notify(self, title: str, text: str) -> bool:
        details: tuple[object, ...] = (
            "holdcue",
            0,
            "",
            title,
            html.escape(text, quote=False),
            [],
            {},
            -1,
        )  # The body is markup.
        return self._bus.call(_NOTIFICATIONS, "Notify", "susssasa{sv}i", *details) is not None

    def close(self) -> None:
        self.keep_awake(False)
        self._bus.close()

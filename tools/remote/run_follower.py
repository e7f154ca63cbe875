"""Following the holdcue of a display or a pane, from one run to the next."""

import contextlib
import threading
import time
from collections.abc import Callable

from engine.errors import Code, Failure
from engine.phrase import Problem, say
from ipc import discovery
from ipc.bus.client import Client
from ipc.bus.ui_client import UiClient
from ipc.discovery import Connection
from ipc.messages.system import Pong
from ipc.run_state import RunState
from tools.remote.live_picture import LivePicture

_LOOK_EVERY_S = 0.3
_UNWATCHED_S = 5.0


class RunFollower:
    def __init__(self, display: str, desktop: str) -> None:
        self.version = 1
        """It goes up whenever there is news."""
        self._display, self._desktop, self._lock = display, desktop, threading.Lock()
        self._run_state, self._live, self._watched_until = RunState(), False, 0.0
        threading.Thread(target=self._follow, daemon=True).start()

    def find(self) -> Connection:
        if found := discovery.run_on(self._display, self._desktop):
            return found
        raise Failure(Code.UNAVAILABLE, say("holdcue is not running."))

    def look(
        self, describe: Callable[[RunState, bool], dict[str, object]], *, closely: bool = True
    ) -> dict[str, object]:
        """`describe` is told whether the state is of a holdcue that answers. `closely` keeps its picture fresh."""
        with self._lock:
            self._watched_until = time.monotonic() + _UNWATCHED_S if closely else self._watched_until
            return describe(self._run_state, self._live) | {"version": self.version}

    def _follow(self) -> None:
        while True:
            with contextlib.suppress(Problem), Client(self.find()) as client:
                picture = LivePicture(bus := UiClient(client, pictures=True))
                while not (bus.closing or bus.silent):
                    bus.wait(_LOOK_EVERY_S)
                    with self._lock:
                        news = [each for each in bus.drain() if not isinstance(each.message, Pong)]
                        for envelope in news:
                            picture.on_message(envelope)
                        if news and bus.current:
                            self._run_state, self._live, self.version = bus.run_state, True, self.version + 1
                        if time.monotonic() < self._watched_until:
                            picture.refresh()
            with self._lock:
                self.version, self._live = self.version + self._live, False
            time.sleep(_LOOK_EVERY_S)

"""Following a display's holdcue, from one run to the next."""

import contextlib
import threading
import time
from collections.abc import Callable

from engine.failures import Code, Failure
from engine.phrase import Problem, say
from ipc import connection
from ipc.board import Board
from ipc.client import Client
from ipc.connection import Connection
from ipc.link import Link
from ipc.messages import Pong
from tools.remote.live_picture import LivePicture

_LOOK_EVERY_S = 0.3
_UNWATCHED_S = 5.0


class Follower:
    def __init__(self, display: str, desktop: str) -> None:
        self.version = 1
        """It goes up whenever there is news."""
        self._display, self._desktop, self._lock = display, desktop, threading.Lock()
        self._board, self._live, self._watched_until = Board(), False, 0.0
        threading.Thread(target=self._follow, daemon=True).start()

    def find(self) -> Connection:
        if found := connection.run_on(self._display, self._desktop):
            return found
        raise Failure(Code.UNAVAILABLE, say("holdcue is not running."))

    def look(self, describe: Callable[[Board, bool], dict[str, object]]) -> dict[str, object]:
        """`describe` is told whether the board is of a holdcue that answers."""
        with self._lock:
            self._watched_until = time.monotonic() + _UNWATCHED_S
            return describe(self._board, self._live) | {"version": self.version}

    def _follow(self) -> None:
        while True:
            with contextlib.suppress(Problem), Client(self.find()) as client:
                picture = LivePicture(link := Link(client, pictures=True))
                while not (link.closing or link.silent):
                    link.wait(_LOOK_EVERY_S)
                    with self._lock:
                        news = [each for each in link.drain() if not isinstance(each.message, Pong)]
                        for envelope in news:
                            picture.hear(envelope)
                        if news and link.current:
                            self._board, self._live, self.version = link.board, True, self.version + 1
                        if time.monotonic() < self._watched_until:
                            picture.refresh()
            with self._lock:
                self.version, self._live = self.version + self._live, False
            time.sleep(_LOOK_EVERY_S)

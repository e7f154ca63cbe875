"""Keeping the machine awake while a queue or a dev loop runs."""

import contextlib
import queue
import threading

from actors import desktop
from engine.loop.messages import LoopStatus
from engine.phrase import Problem
from engine.protocol.base import BusMessage
from engine.protocol.commands import Finished, Started

_RENEW_EVERY_S = 30.0


class KeepAwake:
    """It asks the system from a thread, so that a slow answer holds nothing up."""

    def __init__(self) -> None:
        self._wanted = False
        self._changes: queue.SimpleQueue[bool] = queue.SimpleQueue()
        self._thread = threading.Thread(target=self._work, daemon=True)

    def on_message(self, message: BusMessage) -> None:
        if isinstance(message, Started | Finished | LoopStatus):
            wanted = isinstance(message, Started) or message.outcome is None
            if wanted != self._wanted:
                self._wanted = wanted
                self._changes.put(wanted)
                if self._thread.ident is None:
                    self._thread.start()

    def close(self) -> None:
        """A request also lapses with the process."""
        self._changes.put(False)

    def _work(self) -> None:
        session, awake = desktop.current().open_session(), False
        while True:
            with contextlib.suppress(queue.Empty):
                awake = self._changes.get(timeout=_RENEW_EVERY_S if awake else None)
            with contextlib.suppress(Problem):  # A lost display is the supervisor's to report.
                session.keep_awake(awake)

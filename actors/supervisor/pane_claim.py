"""Finding a job's tmux pane as it starts, and keeping other queues off it until it ends."""

import contextlib

from msgspec import structs

from engine.phrase import BadInput, Phrase
from engine.protocol.events import Start
from ipc import discovery


class PaneClaim:
    def __init__(self, own_place: str) -> None:
        """A supervisor that was launched for a pane has that one already."""
        self._own_place, self._held = own_place, contextlib.ExitStack()
        self.refusal: Phrase | None = None
        """Of the last Start."""

    def take(self, start: Start) -> Start:
        """With its pane, or with none if that cannot be had."""
        self.release()
        pane = self.refusal = None
        if start.job.target and start.job.pane:
            from actors.tmux import server  # It loads psutil.

            try:
                if (place := discovery.pane_place(found := server.find_pane(start.job.target))) != self._own_place:
                    self._held.enter_context(discovery.claim_display(place))
                pane = found
            except BadInput as problem:
                self.refusal = problem.phrase
        return structs.replace(start, pane=pane)

    def release(self) -> None:
        self._held.close()

"""A trace as a RunState that can be moved through time. It reads the file as it goes."""

import bisect
from collections.abc import Iterator
from dataclasses import dataclass

from ipc.messages.system import Envelope, Snapshot
from ipc.run_state import RunState
from ipc.trace.reader import Trace

_BOOKMARK_EVERY = 2000
_BETWEEN_CONTINUATIONS_S = 2.0
"""Stands in for the hours that may have passed."""


@dataclass(frozen=True)
class _Bookmark:
    position: float
    shift: float | None
    """A record's time, less its position."""
    offset: int
    run_state: Snapshot


class Playback:
    def __init__(self, trace: Trace) -> None:
        self._trace = trace
        self.run_state = RunState(trace.header.run)
        self.position, self.speed, self.playing = 0.0, 1.0, True
        self._bookmarks = [_Bookmark(0.0, None, trace.start, self.run_state.snapshot())]
        self.length = 0.0
        for count, (position, shift, envelope) in enumerate(self._read(self._bookmarks[0]), 1):
            self.length = position
            self.run_state.apply(envelope.message, envelope.time)
            if count % _BOOKMARK_EVERY == 0:
                self._bookmarks.append(_Bookmark(self.length, shift, trace.offset, self.run_state.snapshot()))
        self.seek(0.0)

    def advance(self, seconds: float) -> None:
        if self.playing:
            self._play_to(self.position + seconds * self.speed)
            self.playing = self.position < self.length

    def seek(self, position: float) -> None:
        place = bisect.bisect_right(self._bookmarks, max(position, 0), key=lambda each: each.position) - 1
        self.run_state.apply(self._bookmarks[place].run_state)
        self._rest = self._read(self._bookmarks[place])
        self._next = next(self._rest, None)
        self._play_to(position)

    def toggle(self) -> None:
        if self.position >= self.length:
            self.seek(0.0)
        self.playing = not self.playing

    def _play_to(self, position: float) -> None:
        self.position = min(max(position, 0.0), self.length)
        while self._next and self._next[0] <= self.position:
            self.run_state.apply(self._next[2].message, self._next[2].time)
            self._next = next(self._rest, None)

    def _read(self, since: _Bookmark) -> Iterator[tuple[float, float, Envelope]]:
        position, shift = since.position, since.shift
        for entry in self._trace.read(since.offset):
            if not isinstance(entry, Envelope):
                position, shift = position and position + _BETWEEN_CONTINUATIONS_S, None
                continue
            shift = entry.time - position if shift is None else shift
            position = max(position, entry.time - shift)
            yield position, shift, entry

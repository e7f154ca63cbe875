"""Presses of keys and buttons, from the session's event counters. They do not say which key it was."""

import Quartz

from actors.desktop.own_input import OwnInput, PressTally

_KINDS = (
    Quartz.kCGEventKeyDown,
    Quartz.kCGEventLeftMouseDown,
    Quartz.kCGEventRightMouseDown,
    Quartz.kCGEventOtherMouseDown,
)


class MacPresses:
    def __init__(self, own: OwnInput) -> None:
        self._tally, self._count = PressTally(lambda: own.chords), _count()

    def by_others(self) -> bool:
        before, self._count = self._count, _count()
        return self._tally.has_others((self._count - before) % 2**32)


def _count() -> int:
    state = Quartz.kCGEventSourceStateCombinedSessionState
    return sum(int(Quartz.CGEventSourceCounterForEventType(state, kind)) for kind in _KINDS)

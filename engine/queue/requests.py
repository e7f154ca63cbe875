"""What a run's coroutine can await. The scheduler drives it by hand, so there is no event loop and no real time."""

from collections.abc import Generator
from dataclasses import dataclass
from typing import Generic, TypeVar

from engine.notices.model import Tail, TailQuery
from engine.protocol.commands import Action, Probe, Step
from engine.protocol.events import Done, Reading, Score, WindowInfo
from engine.protocol.panes import PaneInfo, PaneQuery

_Answer = TypeVar("_Answer")


class Request(Generic[_Answer]):
    def __await__(self) -> Generator["Request[_Answer]", _Answer, _Answer]:
        return (yield self)


class Sleep(Request[None]):
    """Until the run's `due`."""


@dataclass
class Act(Request[Done]):
    """One gesture. It returns once that has happened, however often it was refused before."""

    step: Step
    action: Action


@dataclass
class Measure(Request[Score]):
    """One frame, scored."""

    probe: Probe


@dataclass
class ReadTail(Request[Tail | None]):
    """The end of the transcript. It returns once that has been read."""

    query: TailQuery


@dataclass
class FindText(Request[Reading]):
    """Where a text is in the window."""

    text: str


@dataclass
class Locate(Request[WindowInfo]):
    """Which windows are where."""

    listing: bool = False


@dataclass
class LookAtPane(Request[PaneInfo]):
    """Its id is filled in when it is asked."""

    query: PaneQuery


class Disturbed(Exception):
    """Raised at an await inside `Run.undisturbed`, in place of a request that has not happened."""

"""Scanning the target window in a run: how long it has been still, leaving out the places that always move."""

import itertools
from typing import Literal

from msgspec import structs

from engine.geometry import Point, Rect, Roi, enclosing
from engine.job.target import Kind
from engine.job.window_references import WindowReferences
from engine.protocol.commands import Probe, WindowRecognised
from engine.protocol.scans import Purpose, Scan, Scanning
from engine.queue.requests import Measure
from engine.queue.run import Run
from engine.queue.watch import Stopwatch
from engine.queue.window_guard import WindowGuard

ALARM_S = 20.0
"""A window that is still but not ready for this long gets a person's attention."""
ONE_PLACE_ALARM_S = 300.0
"""And so does one in which only the same places, or only small ones, have moved."""
_BUSY_EVERY_S = 1.0
_PIXELS_A_SECOND = 5_000_000
_KEEN_EVERY_S = (0.23, 0.31, 0.37)
"""Uneven, or a spinner might always be caught in the same position."""
_MOST_PLACES = 32
_RESTED_S = 10.0
_FORGOTTEN_S = 4.0
"""What moved once, some time ago, does not always move."""
_PARAGRAPH_PX = 40_000


class WindowScans:
    def __init__(self, run: Run, guard: WindowGuard, looks: WindowReferences) -> None:
        self._run, self._guard = run, guard
        self.looks = looks
        self.kind: Kind | None = None
        self.last = Scan()
        self.busy_buttons: set[int] = set()
        """The looks that the button has had while a reply came."""
        self.still_for = 0.0
        self.same_places_for = 0.0
        """How long it is since anything moved in a new place."""
        self.share_moving = 0.0
        """Of the scans in that time."""
        self.little_moved_for = 0.0
        """How long it is since anything as large as a paragraph moved."""
        self._places: dict[Rect, float] = {}
        """With when each last moved."""
        self._lately: list[tuple[float, Rect]] = []
        self._moves = self._large_moves = self._spreads = self._streak = 0
        self._counts = (0, 0)
        self._still, self._confined, self._little = Stopwatch(run), Stopwatch(run), Stopwatch(run)
        self._restless_at: dict[Rect, float] = {}
        self._keen = itertools.cycle(_KEEN_EVERY_S)

    @property
    def area(self) -> Rect:
        return self._guard.area

    @property
    def places(self) -> tuple[Rect, ...]:
        """Where it has moved lately, from the window's top left."""
        # An avatar may go on moving in one corner of a place that a whole paragraph made.
        parts = ([each for _, each in self._lately if place.grown(12).overlap(each)] for place in self._places)
        return tuple(dict.fromkeys(enclosing(each) for each in parts if each)) or tuple(self._places)

    def remember(self, **changes: object) -> None:
        self.looks = structs.replace(self.looks, **changes)
        self._run.emit(WindowRecognised(self.looks))

    def leave_out_moving_places(self) -> None:
        """With room beside them for a clock's slower digits."""
        wider = (Rect(each.x - 64, each.y - 10, each.width + 128, each.height + 20) for each in self.places)
        self.remember(restless=(*self.looks.restless, *wider)[-_MOST_PLACES:])
        self.forget_places()

    def forget_places(self) -> None:
        self._places, self._spreads, self._large_moves = {}, self._spreads + 1, self._large_moves + 1

    def in_window(self, rect: Rect) -> Rect:
        return rect.moved(-self.area.x, -self.area.y)

    def next_in(self, *, keen: bool, tireless: bool = False) -> float:
        """A window that is plainly busy is looked at less often, and a large one less still."""
        rest = max(_BUSY_EVERY_S, self._guard.area.area / _PIXELS_A_SECOND)
        return next(self._keen) if keen and (tireless or self._streak < 2) else rest

    async def look(self, purpose: Purpose = "", show: Literal["", "live", "now"] = "live") -> Scan:
        run, guard = self._run, self._guard
        window, pane_only = (
            guard.window.id if guard.window else 0,
            self.kind == "terminal" and not guard.is_terminal_window,
        )
        asked = Scanning(self.kind, window, guard.input, guard.scale, purpose, self._button(), pane_only)
        scan = (await Measure(Probe(Roi.of(guard.area), show=show, scan=asked))).scan or Scan()
        self.last = scan = structs.replace(scan, moved=self._without_restless(scan.moved))
        self._note(scan.moved)
        run.box_in_sight = scan.box if self.kind != "terminal" or scan.ready else None
        if scan.box:
            guard.found_box(scan.box, scan.clicks)
        return scan

    def _button(self) -> Point | None:
        marks = self._run.marks
        at = marks.button_hint
        return at and at.moved(self._guard.input.x - marks.input.x, self._guard.input.y - marks.input.y)

    def _without_restless(self, moved: tuple[Rect, ...]) -> tuple[Rect, ...]:
        """A place that has come to rest was not one that always moves, and may have been a spinner."""
        clock, restless = self._run.clock, self.looks.restless
        self._restless_at = {
            place: clock if any(map(place.overlap, moved)) else self._restless_at.get(place, clock)
            for place in restless
        }
        if (kept := tuple(each for each in restless if clock - self._restless_at[each] < _RESTED_S)) != restless:
            self.remember(restless=kept)
        return tuple(each for each in moved if not any(place.encloses(each) for place in restless))

    def _note(self, moved: tuple[Rect, ...]) -> None:
        self._moves, self._streak = self._moves + bool(moved), self._streak + 1 if moved else 0
        self.still_for = self._still.lasted(self._moves)
        self._large_moves += any(each.area > _PARAGRAPH_PX for each in moved)
        self.little_moved_for, clock = self._little.lasted(self._large_moves), self._run.clock
        self._lately = [
            *(each for each in self._lately if clock - each[0] < _FORGOTTEN_S),
            *((clock, m) for m in moved),
        ]
        self._places |= {place: clock for place in self._places if any(map(place.grown(12).overlap, moved))}
        if new := [each for each in moved if not any(place.grown(12).encloses(each) for place in self._places)]:
            places = {place: at for place, at in self._places.items() if clock - at < _FORGOTTEN_S}
            places |= dict.fromkeys(new, clock)
            self._places = places if len(places) <= _MOST_PLACES else {enclosing(places): clock}
            self._spreads, self._counts = self._spreads + 1, (0, 0)
        self.same_places_for = self._confined.lasted(self._spreads)
        self._counts = (self._counts[0] + bool(moved), self._counts[1] + 1)
        self.share_moving = self._counts[0] / self._counts[1]

"""The guard in a run: adopting the window, pausing when it is not there, and lifting that pause."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from msgspec import structs

from engine import guard, terminals
from engine.geometry import Point, Rect, Roi, Window, monitor_at
from engine.input_timing import AFTER_CLICK_S
from engine.job.target import Identity, Kind
from engine.own_windows import PANEL_TITLE
from engine.phrase import Phrase, say
from engine.protocol.base import BusMessage
from engine.protocol.commands import Activate, Click, Gesture, Probe, Read, WindowAdopted, WindowQuery
from engine.protocol.events import Refused, WindowInfo
from engine.queue.requests import Act, Locate
from engine.queue.run import PauseState, Run

LOOK_EVERY_S = 0.25
SHORTEST_COUNTDOWN_S = 0.5
"""An uncovered window needs a moment to repaint."""


class WindowGuard:
    gesture_type: type[Gesture] = Gesture
    read_type: type[Read] = Read
    """They decide which actor is asked."""

    def __init__(self, run: Run, *, follows: bool) -> None:
        """With `follows`, the marks move with the window, and a window that has moved is no reason to pause."""
        self._run, self.follows = run, follows
        self.input = run.marks.input
        """Where the input point is now."""
        self.box: Rect | None = None
        self.window: Window | None = None
        self.adopted: Identity | None = None
        self.panels: tuple[Rect, ...] = ()
        self.lookalike: Window | None = None
        """Like the marked window but for its title or its page. Resume accepts it."""
        self.refocused = False
        """The target has been given the focus once more already."""
        self._screens: tuple[Rect, ...] = ()
        self._place: Rect | None = None
        """Where the window has been followed to."""
        self._first_place: Rect | None = None
        self._page = guard.PageTerms()
        self._is_changing_page = False

    @property
    def area(self) -> Rect:
        """What can be seen of the target window."""
        screen = monitor_at(self.input, self._run.context.monitors).bounds
        return (self.window and self.window.content.overlap(screen)) or screen

    @property
    def kind(self) -> Kind:
        return self._run.marks.kind or ("terminal" if self.is_terminal_window else "chat")

    @property
    def is_terminal_window(self) -> bool:
        """Not a terminal inside another program."""
        return self.window is not None and terminals.is_terminal(self.window)

    @property
    def title(self) -> str:
        return self.window.title if self.window else ""

    @property
    def scale(self) -> float:
        return monitor_at(self.input, self._run.context.monitors).scale

    def survey(self, id: int, *, listing: bool = False) -> BusMessage:
        if not (self._run.job.guard or listing):
            return WindowQuery(id, self.input)
        marked = self.adopted or self._run.marks.window
        return WindowQuery(id, self.input, self._points, marked.id if marked else 0, listing=self.follows or listing)

    def followed(self, probe: Probe) -> Probe:
        if not probe.scan:
            return probe
        scan = structs.replace(probe.scan, window=self.window.id if self.window else 0, at=self.input)
        return structs.replace(probe, region=Roi.of(self.area), scan=scan)

    def found_box(self, box: Rect, clicks: tuple[Point, ...]) -> None:
        self.box = box
        if clicks and not box.contains(self.input):
            self.input = clicks[0]
            self._announce()

    def with_window(self, mark: Point) -> Point:
        """Where a point of the job is now. It keeps its distance from the window's nearest corner."""
        marked = self._run.marks.window
        if not (self.follows and self.window and (was := (marked and marked.place) or self._first_place)):
            return mark
        now = self.window.content
        across = now.x - was.x if mark.x < was.centre.x else now.right - was.right
        return mark.moved(across, now.y - was.y if mark.y < was.centre.y else now.bottom - was.bottom)

    @contextmanager
    def changing_page(self) -> Iterator[None]:
        """We have asked for another page. Whichever is there afterwards is the run's."""
        self._is_changing_page = True
        self._announce()
        try:
            yield
        finally:
            self._is_changing_page, self._page = False, structs.replace(self._page, serial=self._page.serial + 1)
            self._announce()

    async def bring_to_front(self) -> None:
        """A job that names no window has whichever is at its input point."""
        scene = await Locate(listing=True)
        if marked := self._marked:
            window = guard.still_open(marked, scene.sight) or guard.successor(marked, scene.windows)
        else:
            window = scene.window
        if window and window.title != PANEL_TITLE:
            await Act("raise", Activate(window.id))
            await self._run.sleep(SHORTEST_COUNTDOWN_S)

    async def take_focus(self, clicks: tuple[Point, ...]) -> None:
        """For keys. `clicks` are places in the input box."""
        if self.window and self.is_terminal_window:
            await Act("focus", Activate(self.window.id))
        elif not self._run.has_focus:
            await Act("focus", Click(next(iter(clicks), self.input)))
            await self._run.sleep(AFTER_CLICK_S)

    def accept(self) -> None:
        """The user has resumed the guard's pause."""
        if self.lookalike:
            self.adopt(self.lookalike)

    def marked_again(self) -> None:
        self.input, self.window, self.adopted, self.box = self._run.marks.input, None, None, None
        self._place = None
        self._look_silently()

    def obstructed(self, reason: Phrase) -> None:
        if self.follows and not self._run.pause_state:
            self._look_silently(reason)
        else:
            self.hold(reason)

    async def glance(self) -> None:
        """In the countdown: name the window that is there."""
        run, window = self._run, (await Locate()).window
        if window and window.title != PANEL_TITLE and (self.window is None or window.id != self.window.id):
            if not (run.job.guard and run.marks.window) or window.id == run.marks.window.id:
                run.note(say('The target window is "{title}"', title=window.title))
            self.window = window

    async def locate(self) -> None:
        """Before each message. Returns once the window is as it should be."""
        while True:
            scene = await Locate()
            if self._follow(scene):
                continue
            if self._run.job.guard and (reason := self._examine(scene)):
                self.hold(reason)
            if not self._run.pause_state:
                self.window = self.window if self.follows and self.adopted else scene.window
                self.panels = tuple(panel.frame for panel in scene.panels)
                return

    def hold(self, reason: Phrase, *, needs_focus: bool = False) -> None:
        """A pause of the user's own stays theirs."""
        pause_state, now = self._run.pause_state, self._run.context.now
        if pause_state is None or pause_state.by == "guard":
            at, needs_focus = (pause_state.at, pause_state.needs_focus) if pause_state else (now, needs_focus)
            self._run.pause_state = PauseState(at, "guard", reason, now + LOOK_EVERY_S, needs_focus=needs_focus)

    def refused(self, answer: Refused) -> None:
        if answer.unfocused and not self.refocused:
            self._run.note(say("The target window lost the focus, so the input point is clicked again."))
            self.refocused = True
            self._run.disturb()
        elif answer.unfocused:
            self.hold(_unfocused(), needs_focus=True)
        elif answer.reason:
            self.obstructed(answer.reason)
        elif answer.retitled and not self._run.pause_state:
            self._look_silently()

    def screens_changed(self) -> Phrase | None:
        changed = self.adopted and self._screens != tuple(monitor.bounds for monitor in self._run.context.monitors)
        return say("The monitors have changed. The run goes on when the window is in its place.") if changed else None

    def recheck(self, scene: BusMessage) -> bool:
        """While the guard's pause lasts, with the answer to its survey. Returns whether the pause is over."""
        assert isinstance(scene, WindowInfo)
        run = self._run
        if self._follow(scene):
            run.pause_state = (
                replace(run.pause_state, reason=None) if run.pause_state and run.pause_state.silent else run.pause_state
            )
            return False
        reason = self._examine(scene) if run.job.guard else None
        self.window = self.window or scene.window
        if (pause_state := run.pause_state) is None or pause_state.by != "guard":
            return False
        if not reason and pause_state.needs_focus and self.adopted and scene.sight.focus != self.adopted.id:
            reason = _unfocused()
        if reason := reason or (pause_state.reason if pause_state.silent else None):
            self.hold(reason)
            return False
        return self._lift(pause_state, say("The target window is back, so the run goes on after a countdown."))

    def adopt(self, window: Window) -> None:
        run = self._run
        if self.window is None or self.window.id != window.id or (run.marks.window and not self._place):
            run.note(say('Only "{title}" will get input', title=window.title))
        new_page = window is self.lookalike or self.adopted is None or self.adopted.id != window.id
        self.window, self.adopted, self.lookalike = window, Identity.of(window), None
        if new_page:
            part = self._title_part if self._title_part in window.title else ""
            self._page = guard.PageTerms(self._page.serial + 1, self.kind == "terminal", part)
        self._screens = self._screens or tuple(monitor.bounds for monitor in run.context.monitors)
        self._first_place = self._first_place or window.content
        self._announce()

    def _lift(self, pause_state: PauseState, news: Phrase) -> bool:
        run, now = self._run, self._run.context.now
        if pause_state.silent:
            return True
        if pause_state.lifts_at is None:
            run.note(news)
        lifts_at = pause_state.lifts_at or now + max(run.job.timing.countdown_s, SHORTEST_COUNTDOWN_S)
        run.pause_state = replace(pause_state, lifts_at=lifts_at, next_look=min(now + LOOK_EVERY_S, lifts_at))
        return now >= lifts_at

    def _announce(self) -> None:
        if self.adopted:
            terms = None if self._is_changing_page else self._page
            self._run.emit(WindowAdopted(self.adopted, self._points, self.follows, terms))

    @property
    def _title_part(self) -> str:
        """One that was written by hand. A window that was pointed at has an id, and may rename itself."""
        marked = self._run.marks.window
        return marked.title if marked and not marked.id else ""

    @property
    def _points(self) -> tuple[Point, ...]:
        if not self.follows:
            return guard.guarded_points(self._run.marks)
        return (self.input, self.area.centre) if self.adopted else (self.input,)

    @property
    def _marked(self) -> Identity | None:
        marked = self.adopted or self._run.marks.window
        return structs.replace(marked, place=self._place) if marked and self._place else marked

    def _look_silently(self, reason: Phrase | None = None) -> None:
        """The reason stands unless the window turns out to have moved."""
        now = self._run.context.now
        self._run.pause_state = PauseState(now, "guard", reason, now, silent=True)

    def _follow(self, scene: WindowInfo) -> bool:
        """Move the input point with the marked window, or to its successor. If it has moved, the scene is stale."""
        if not (self.follows and (marked := self._marked) and (was := marked.place)):
            return False
        window = guard.still_open(marked, scene.sight) or guard.successor(marked, scene.windows)
        if window is None or not window.showing or window.content == was:
            return False
        screen = monitor_at(window.content.centre, self._run.context.monitors).bounds
        self.input = guard.carried(self.input, was, window.content, screen)
        self._place, self.box = window.content, None
        if self.adopted and self.adopted.id == window.id:
            self.adopt(window)
        self._run.disturb()
        return True

    def _examine(self, scene: WindowInfo) -> Phrase | None:
        sight, marked, there = (
            guard.past_panel(scene.sight) if self.follows else scene.sight,
            self._marked,
            scene.window,
        )
        self.lookalike = None
        if not self.adopted:  # The sampler may still be watching for the page from before the box was pointed at again.
            sight = structs.replace(sight, page_left=None)
        if reason := self.screens_changed():
            return reason
        if marked and (window := guard.still_open(marked, sight)):
            if not (reason := guard.objection(marked, sight)) and not self.adopted:
                self.adopt(window)
            self.lookalike = None if sight.page_left is None else window
            return reason
        if dark := guard.darkness(sight):
            return guard.objection(self.adopted, sight) if self.adopted else dark
        if there and there.title == PANEL_TITLE:
            return say('The target window is covered by "{title}". Uncover it, and the run goes on.', title=there.title)
        if marked is None and there is None:
            # Whatever turned up there later, with nobody watching, could be anything.
            self._run.pause(say("There is no window at the input point. Put the chat there, then resume."))
            return None
        if there is None or (marked and not guard.resembles(marked, there)):
            assert marked
            if self.adopted:
                return guard.objection(marked, sight)
            return say(
                'The marked window "{title}" is not in its place. Put it back, and the run goes on.',
                title=marked.title or marked.app,
            )
        if any(other is None or other.id != there.id for other in sight.under):
            return say(
                "The watched region and the marked points are not all on one window. "
                "Uncover them, or stop and mark them again."
            )
        if marked and not (marked.title == there.title if marked.id else marked.title in there.title):
            self.lookalike = there
            return say(
                'The window there is "{now}", not "{then}". Resume accepts it.', now=there.title, then=marked.title
            )
        self.adopt(there)
        return None


def _unfocused() -> Phrase:
    return say("Another window keeps the keyboard's focus. Click the target window.")

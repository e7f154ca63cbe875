"""The sampler: the only process that captures the screen."""

import contextlib
import time
from collections.abc import Sequence

from msgspec import structs
from mss.screenshot import ScreenShot

from actors import desktop
from actors.base import Actor, ActorContext
from actors.desktop import CaptureRefused, sight_of
from actors.sampler.page_watch import PageWatch
from engine.errors import Code
from engine.geometry import Monitor, Point, Rect, enclosing, monitor_at, on_desktop
from engine.guard import WindowsSeen, darkness, objection, past_panel
from engine.own_windows import PANEL_TITLE, hiding
from engine.phrase import Phrase, say
from engine.protocol.commands import (
    Capture,
    Finished,
    Gesture,
    Interrupted,
    Photograph,
    Read,
    WindowAdopted,
    WindowQuery,
)
from engine.protocol.events import CaptureFailed, Failed, Obstructed, Screens, WindowInfo
from engine.protocol.scans import Surroundings
from ipc.bus.client import Client
from ipc.bus.routes import Role
from ipc.messages.system import Envelope, Frame, Photo, Screenshot, Shot, WindowPicture
from ipc.messages.tools import ListWindows, OcrRequest, WindowList
from ipc.shared_frames import FrameWriter

_MONITORS_EVERY_S = 5.0
"""They are also read before each message, for a picture of the whole desktop, and when a grab fails."""
_HOVER_PX = 8


class _OffDesktop(Exception):
    def __init__(self) -> None:
        super().__init__("the region is no longer on the desktop")


class Sampler(Actor):
    def __init__(self, bus: Client, context: ActorContext) -> None:
        super().__init__(bus, context)
        self._windows = desktop.current().windows()
        self._screen = desktop.current().screen()
        self._is_refused = False
        """The system refused the last capture."""
        self._monitors: tuple[Monitor, ...] = ()
        self._adopted: WindowAdopted | None = None
        self._frozen: tuple[Shot, ScreenShot] | None = None
        self._frames, self._shots, self._pages = FrameWriter(2), FrameWriter(2), FrameWriter(3)
        self._page_watch = PageWatch(
            self._windows, desktop.current().presses(context.own_input), self._grab_part, bus.send
        )
        self._check_monitors()

    def on_message(self, envelope: Envelope) -> None:
        match envelope.message:
            case WindowAdopted() as adopted:
                self._adopted = adopted
                self._page_watch.adopt(adopted)
                self._look_at_page()
            case Interrupted(choices=choices):
                self._page_watch.note_approval(choices)
            case Gesture() as gesture:
                # The input actor is waiting for the person to rest. It must know by then if they changed the page.
                if self._page_watch.note_presses():
                    self._look_at_page()
                self._page_watch.note_gesture(gesture)
            case Finished():
                self._adopted = None
                self._page_watch.end()
            case Capture() | WindowQuery() | Screenshot() | Read() as request:
                self._answer(request, for_run=envelope.sender == Role.SCHEDULER)
            case Photograph() as request:
                self._photograph(request)
            case ListWindows(id):
                windows = self._windows
                listed = windows.showing(or_minimised=True)
                self.bus.send(WindowList(id, listed, windows.focused(), windows.popups(), windows.pointer()))

    def _answer(self, request: Capture | WindowQuery | Screenshot | Read, *, for_run: bool) -> None:
        try:
            match request:
                case Capture():
                    self._capture(request)
                case WindowQuery():
                    self._survey(request, for_run=for_run)
                case Screenshot():
                    self._shoot(request)
                case Read():
                    self._read(request, for_run=for_run)
        except (CaptureRefused, _OffDesktop) as error:
            self._check_monitors()
            if for_run and isinstance(error, CaptureRefused):
                locked = darkness(WindowsSeen(locked=self._windows.locked()))
                self.bus.send(Obstructed(request.id, locked or error.pause_reason))
            elif isinstance(request, Capture | WindowQuery):
                self.bus.send(CaptureFailed(request.id, str(error)))
            else:
                reason = say("The screen could not be captured: {reason}.", reason=str(error))
                self.bus.send(Failed(request.id, Code.CAPTURE_FAILED, reason))

    def _shoot(self, request: Screenshot) -> None:
        if request.freeze == "give" and self._frozen:
            (message, shot), self._frozen = self._frozen, None
            return self._send(structs.replace(message, id=request.id), shot)
        if request.region is None:
            self._check_monitors()
        shot = self._grab(bounds := self._clipped(request.region))
        loan = self._shots.put_frame(shot.raw) if request.borrows else None
        windows = () if request.bare else self._windows.showing()
        message = Shot(request.id, bounds, shot.width, shot.height, windows, loan)
        if request.freeze == "keep":
            self._frozen = structs.replace(message, loan=None), shot
        return self._send(message, shot)

    def _read(self, request: Read, *, for_run: bool) -> None:
        before = self._windows.showing()  # And after, as a window may move during the grab.
        shot, reason = self._grab_target(bounds := self._clipped(request.region), guarded=request.guarded)
        if reason:
            self.bus.send(Obstructed(request.id, reason))
        else:
            hidden = (*hiding(before, request.window), *hiding(self._windows.showing(), request.window))
            if hidden and not for_run:  # A tool may be looking for an item of a menu.
                menus = [each.frame for each in self._windows.popups()]
                hidden = tuple(each for each in hidden if each not in menus)
            self._send(
                OcrRequest(request, bounds, shot.width, shot.height, hidden, self._pages.put_frame(shot.raw)), shot
            )

    def _photograph(self, request: Photograph) -> None:
        with contextlib.suppress(CaptureRefused, _OffDesktop):
            shot, reason = self._grab_target(bounds := self._clipped(request.region), guarded=request.guarded)
            if not reason:
                hidden = tuple(hiding(self._windows.showing(), request.window))
                return self.bus.send(Photo(request.index, bounds, shot.width, shot.height, hidden), shot.raw)
        return self.bus.send(WindowPicture(request.index))

    def _clipped(self, region: Rect | None) -> Rect:
        whole = enclosing(monitor.bounds for monitor in self._monitors)
        if bounds := whole.overlap(region or whole):
            return bounds
        raise _OffDesktop

    def _grab_target(self, region: Rect, *, guarded: bool) -> tuple[ScreenShot, Phrase | None]:
        """With the guard's objection. It looks after the grab, so that a window that came up during it is seen."""
        shot = self._grab(region)
        if not (guarded and (adopted := self._adopted)):
            return shot, None
        sight = self._with_page(self._sight(adopted.points, adopted.window.id, region.centre, shot, focus=False))
        if self._objection(sight) is None and self._page_watch.waited:
            shot = self._grab(region)
            sight = self._sight(adopted.points, adopted.window.id, region.centre, shot, focus=False)
        return shot, self._objection(sight)

    def _objection(self, sight: WindowsSeen) -> Phrase | None:
        assert self._adopted
        return objection(self._adopted.window, past_panel(sight) if self._adopted.follows else sight)

    def _with_page(self, sight: WindowsSeen) -> WindowsSeen:
        """A page can be judged only in a window that is in its place and in sight."""
        if self._adopted is None or sight.known is None or self._objection(sight):
            return sight
        return structs.replace(sight, page_left=self._page_watch.page_left(sight.known))

    def _look_at_page(self) -> None:
        if adopted := self._adopted:
            self._with_page(sight_of(self._windows, adopted.points, adopted.window.id, focus=False))

    def _grab_part(self, region: Rect) -> tuple[Rect, ScreenShot] | None:
        with contextlib.suppress(CaptureRefused, _OffDesktop):
            return (bounds := self._clipped(region)), self._grab(bounds)
        return None

    def _capture(self, request: Capture) -> None:
        probe = request.probe
        if not on_desktop(probe.region, self._monitors):
            raise _OffDesktop
        shot, reason = self._grab_target(probe.region, guarded=request.guarded)
        if reason:
            self.bus.send(Obstructed(request.id, reason))
            return
        hovered = probe.notice_hover and probe.region.grown(_HOVER_PX).contains(self._windows.pointer())
        around = self._surroundings(probe.scan.window) if probe.scan else None
        loan = self._frames.put_frame(shot.raw)
        self._send(Frame(request.id, probe, shot.width, shot.height, hovered, loan, around), shot)

    def _surroundings(self, window: int) -> Surroundings:
        showing = self._windows.showing()
        title = next((each.title for each in showing if each.id == window), "")
        return Surroundings(hiding(showing, window), self._windows.pointer(), title)

    def _send(self, message: Frame | Shot | OcrRequest, shot: ScreenShot) -> None:
        self.bus.send(message, None if message.loan else shot.raw)

    def _survey(self, request: WindowQuery, *, for_run: bool) -> None:
        self._check_monitors()
        panels = self._windows.titled(PANEL_TITLE)
        if not all(on_desktop(point.around(0), self._monitors) for point in (request.at, *request.points)):
            self.bus.send(WindowInfo(request.id, None, panels))
        elif request.points:
            sight = self._sight(request.points, request.known, request.at, self._grab(request.at.around(0)), focus=True)
            sight = self._with_page(sight)
            windows = self._windows.showing() if request.listing else ()
            self.bus.send(WindowInfo(request.id, sight.under[0], panels, sight, windows))
        else:
            if for_run and self._is_refused:  # Its pause lasts for as long as this fails.
                self._grab(request.at.around(0))
            self.bus.send(WindowInfo(request.id, self._windows.under([request.at])[0], panels))

    def _sight(self, points: Sequence[Point], known: int, at: Point, part: ScreenShot, *, focus: bool) -> WindowsSeen:
        """`part` is some of the screen around `at`. Only if that is black is the whole monitor looked at."""
        black = _is_black(part) and _is_black(self._grab(monitor_at(at, self._monitors).bounds))
        return structs.replace(sight_of(self._windows, points, known, focus=focus), black=black)

    def on_tick(self) -> float:
        if time.monotonic() >= self._next_check:
            self._page_watch.note_presses()  # Or they would pile up between runs.
            self._check_monitors()
        return self._next_check - time.monotonic()

    def _check_monitors(self) -> None:
        self._next_check = time.monotonic() + _MONITORS_EVERY_S
        monitors = self._windows.monitors()  # Sleeping displays may not be listed.
        if monitors and monitors != self._monitors:
            self._screen.reopen()
            self._monitors = monitors
            self.bus.send(Screens(monitors))

    def _grab(self, rect: Rect) -> ScreenShot:
        self._is_refused = True
        shot = self._screen.grab(rect)
        self._is_refused = False
        return shot


def _is_black(shot: ScreenShot) -> bool:
    pixels = shot.width * shot.height
    return not any(shot.raw[:3]) and all(shot.raw[channel::4].count(0) == pixels for channel in range(3))


def main(bus: Client, context: ActorContext) -> None:
    Sampler(bus, context).run()

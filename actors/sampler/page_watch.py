"""The sampler's side of the page check: it gives `engine.page_check` titles, pictures and presses."""

import time
import zlib
from collections.abc import Callable

from mss.screenshot import ScreenShot

from actors.desktop import Presses, Windows
from engine.geometry import Rect, Window
from engine.own_windows import hiding
from engine.page_check import SETTLE_S, PageCheck, PageSample, Rows, Verdict, strip
from engine.protocol.base import BusMessage
from engine.protocol.commands import Copy, Gesture, WindowAdopted
from ipc.messages.system import Titles

_AROUND_LABELS_PX = 20


class PageWatch:
    def __init__(
        self,
        windows: Windows,
        presses: Presses,
        grab: Callable[[Rect], tuple[Rect, ScreenShot] | None],
        send: Callable[[BusMessage], None],
    ) -> None:
        """`grab` gives as much of a region as is on the desktop."""
        self._windows, self._presses, self._grab, self._send = windows, presses, grab, send
        self._adopted: WindowAdopted | None = None
        self._check: PageCheck | None = None
        self._across = 0
        self._choices: Rect | None = None
        self._told: tuple[int, ...] | None = None
        self._last: tuple[list[int], Rows] = ([], Rows())
        self.waited = False
        """The last call of `page_left` took so long that a frame from before it is stale."""

    def adopt(self, adopted: WindowAdopted) -> None:
        before, self._adopted = self._adopted, adopted
        marked, terms = adopted.window, adopted.page
        if terms is None or marked.place is None or not adopted.points:
            return self.end()
        if self._check is None or before is None or (before.window.id, before.page) != (marked.id, terms):
            self._presses.by_others()  # Start or Resume was pressed.
            window = self._windows.find(marked.id)
            self._check = PageCheck(terms, window.title if window else marked.title)
        elif (was := before.window.place) and (was.width, was.height) == (marked.place.width, marked.place.height):
            return None  # The strip stays where it is in the window, so that its rows can be compared.
        else:
            self._check.resized()
        self._across = adopted.points[0].x - marked.place.x
        return self._tell()

    def end(self) -> None:
        self._adopted = self._check = None
        self._tell()

    def note_presses(self) -> bool:
        """Returns whether a person may just have changed the page."""
        if self._presses.by_others() and self._check:
            if self._choices and self._choices.contains(self._windows.pointer()):
                self._choices = None  # It was the answer.
            else:
                self._check.pressed(time.monotonic())
        return self._check is not None and self._check.is_touched(time.monotonic())

    def note_approval(self, choices: Rect | None) -> None:
        self._choices = choices and choices.grown(_AROUND_LABELS_PX)
        if self._check:
            self._check.asks = choices is not None

    def note_gesture(self, gesture: Gesture) -> None:
        self.note_approval(None)
        if self._check and isinstance(gesture.action, Copy):
            self._check.copied(gesture.action.text)
        elif self._check and gesture.step == "send":
            self._check.sending(gesture.index, time.monotonic())

    def page_left(self, window: Window) -> str | None:
        """The title of the run's page, if the window shows another. A doubt takes SETTLE_S to settle."""
        self.waited = False
        self.note_presses()
        if (check := self._check) is None or not check.needs_look(window.title, time.monotonic()):
            return None
        if (verdict := self._look(check, window)) is Verdict.UNSURE:
            time.sleep(SETTLE_S)
            verdict, self.waited = self._look(check, self._windows.find(window.id) or window), True
        return None if verdict is Verdict.SAME else check.title

    def _look(self, check: PageCheck, window: Window) -> Verdict:
        rows = self._rows(window)
        focused = self.note_presses() and self._windows.focused() == window.id
        verdict = check.look(PageSample(time.monotonic(), window.title, rows, focused))
        self._tell()
        return verdict

    def _rows(self, window: Window) -> Rows:
        """Without those that another window lies over."""
        assert self._adopted and self._adopted.page
        terminal = self._adopted.page.terminal
        region = strip(window.content, self._across, self._adopted.points[0], whole_height=terminal)
        if not (grabbed := region and self._grab(region)):
            return Rows()
        bounds, shot = grabbed
        pixels, stride = memoryview(shot.raw), 4 * shot.width
        hashes = [zlib.crc32(pixels[start : start + stride]) for start in range(0, len(pixels), stride)]
        if hashes != self._last[0]:  # Listing the windows costs more than all the rest.
            covers = [each for each in hiding(self._windows.showing(), window.id) if each.overlap(bounds)]
            places = (bounds.y + row * bounds.height // shot.height for row in range(shot.height))
            clear = (not any(cover.y <= y < cover.bottom for cover in covers) for y in places)
            self._last = hashes, Rows(each for each, shows in zip(hashes, clear, strict=True) if shows)
        return self._last[1]

    def _tell(self) -> None:
        keys = self._check.keys(time.monotonic()) if self._check else None
        if keys != self._told:
            self._told = keys
            self._send(Titles(keys))

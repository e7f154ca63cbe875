"""Scanning a whole window: what has moved, and where its input box or line is. It loads OpenCV."""

import zlib
from dataclasses import dataclass

import cv2
import numpy as np
from msgspec import structs

from engine.geometry import Point, Rect
from engine.job.window_references import WindowReferences
from engine.pixels import cutouts, input_box, input_line, margin, movement
from engine.pixels.cutouts import bounds, crop
from engine.pixels.measures import Image, Pixels
from engine.pixels.view import View
from engine.protocol.scans import TITLE, Scan, Scanning, Surroundings

cv2.setNumThreads(1)  # Its pool of threads costs more than it saves on pictures of this size.

_SHADOW_PX = 12
_SHOWN_PX = 260
_FEWEST_ROWS = 6


@dataclass(frozen=True)
class _Frame:
    view: View
    around: Surroundings

    @property
    def hidden(self) -> list[Rect]:
        origin = self.view.bounds
        return [each.grown(_SHADOW_PX).moved(-origin.x, -origin.y) for each in self.around.hidden]


class Scanner:
    def __init__(self, looks: WindowReferences) -> None:
        self._last: _Frame | None = None
        self._baseline: _Frame | None = None
        self._box: Rect | None = None
        self._pane: Rect | None = None
        self._found_at_rest = False
        self._button: Pixels | None = None
        """As it was in the baseline."""
        self._old_chat: tuple[Rect, set[int]] = (Rect(0, 0, 0, 0), set())
        """Where the transcript was, and its rows."""
        self.learn(looks)

    def learn(self, looks: WindowReferences) -> None:
        self._looks, self._pane = looks, self._pane if looks.line else None
        self._known: tuple[float, list[input_box.KnownBox]] | None = None
        self._recognised: Scan | None = None
        """What was found in the last frame, in the window's own coordinates."""

    def scan(self, asked: Scanning, view: View, around: Surroundings) -> Scan:
        frame, last = _Frame(view, around), self._last
        moved = self._moved(frame, last, asked)
        if last is None or last.view.image.bgra.shape != view.image.bgra.shape:
            self._pane = self._box = None
        elif asked.purpose != "learn" and self._still_holds(frame, last, moved):
            return self._answer(frame, asked, moved)
        at = (asked.at or view.bounds.centre).moved(-view.bounds.x, -view.bounds.y)
        if asked.kind == "chat":
            self._recognised = self._scan_chat(frame, asked, at)
        elif asked.kind == "terminal":
            busy = any(not any(place.encloses(each) for place in self._looks.restless) for each in moved)
            self._recognised = Scan() if busy and not asked.purpose else self._scan_terminal(frame, asked, at)
        self._found_at_rest = not moved and asked.purpose != "learn"
        return self._answer(frame, asked, moved)

    def _still_holds(self, frame: _Frame, last: _Frame, moved: tuple[Rect, ...]) -> bool:
        """Whether what was recognised in the last frame is true of this one. Recognising is the costly part."""
        if self._recognised is None or frame.around.hidden != last.around.hidden:
            return False
        now, then, button = frame.view.image.bgra, last.view.image.bgra, self._recognised.button
        if not moved:  # What was found in a moving picture may have been half drawn.
            return self._found_at_rest and movement.is_same(now, then, bounds(now), step=1)
        self._found_at_rest = False
        if self._box and button and not any(each.overlap(self._box.grown(8)) for each in moved):
            return movement.is_same(now, then, _scaled(button, frame.view.density), step=1)
        return False

    def _answer(self, frame: _Frame, asked: Scanning, moved: tuple[Rect, ...]) -> Scan:
        moved = self._moved(frame, self._baseline, asked) if asked.purpose == "compare" else moved
        found = self._for_purpose((asked.kind and self._recognised) or Scan(), frame, asked)
        self._recognised = self._recognised and structs.replace(self._recognised, box_look=None, line_look=None)
        self._last, self._baseline = frame, frame if asked.purpose == "baseline" else self._baseline
        return self._on_desktop(structs.replace(found, moved=moved, restored=self._restored(frame, moved)), frame)

    def _for_purpose(self, found: Scan, frame: _Frame, asked: Scanning) -> Scan:
        if asked.purpose in ("baseline", "compare") and (button := found.button):
            image = frame.view.in_points().bgra
            self._button = crop(image, button).copy() if asked.purpose == "baseline" else self._button
            changed = self._button is not None and cutouts.find(self._button, image, button.grown(8)) is None
            return structs.replace(found, button_changed=changed)
        if asked.purpose == "new_chat":
            column, rows = self._old_chat
            gone = len(rows - _rows(frame, column))
            return structs.replace(found, chat_gone=gone >= max(_FEWEST_ROWS, len(rows) / 2))
        if asked.purpose not in ("margin", "old_chat"):
            return found
        image, origin = frame.view.in_points().bgra, frame.view.bounds
        at = (asked.at or origin.centre).moved(-origin.x, -origin.y)
        if (box := found.box) is None:
            if asked.kind or not (unfollowed := input_box.box_at_or_below(image, at, asked.scale)):
                return found
            box, found = unfollowed.box, structs.replace(found, clicks=tuple(unfollowed.clicks))
        if asked.purpose == "margin":
            return structs.replace(found, margin=margin.margin_beside(image, box, frame.hidden, asked.scale))
        column = Rect(box.x, 0, box.width, box.y)  # What was there before the last paste may be in a new chat too.
        self._old_chat = column, _rows(frame, column) - (_rows(self._baseline, column) if self._baseline else set())
        return found

    def comparison(self) -> tuple[Image | None, Image]:
        """What was expected, and what the last frame has in its place."""
        assert self._last
        seen, looks = self._last.view.in_points().bgra, self._looks
        look = looks.line or (looks.boxes[-1] if looks.boxes else looks.marked)
        expected = cutouts.unpack(look.picture) if look else None
        if looks.line and self._pane:
            pane = crop(seen, self._pane)
            seen = crop(pane, input_line.last_lines(pane, looks.line.picture.height))
        elif expected is not None and self._box:  # The end with the button
            expected, seen = expected[:, -_SHOWN_PX:], crop(seen, self._box.grown(8))[:, -_SHOWN_PX:]
        return None if expected is None else Image(np.dstack([expected, expected[..., 0]])), Image(seen)

    def _moved(self, frame: _Frame, last: _Frame | None, asked: Scanning) -> tuple[Rect, ...]:
        now, origin, density = frame.view.image.bgra, frame.view.bounds, frame.view.density
        if last is None:
            return ()
        if last.view.image.bgra.shape != now.shape:
            return (Rect(0, 0, origin.width, origin.height),)
        hidden = [_scaled(each, density) for each in (*frame.hidden, *last.hidden)]
        places = [_scaled(each, 1 / density) for each in movement.moved(now, last.view.image.bgra, hidden)]
        if asked.kind == "terminal" and (asked.pane_only or asked.purpose == "compare"):
            return tuple(filter(self._pane_in(frame, asked).overlap, places))
        if asked.kind == "terminal":  # Some agents show that they work only there.
            return (*places, *[TITLE] * (frame.around.title != last.around.title))
        pointers = [at.moved(-origin.x, -origin.y) for each in (frame, last) if (at := each.around.pointer)]
        return tuple(each for each in places if not movement.is_hover(each, pointers))

    def _pane_in(self, frame: _Frame, asked: Scanning) -> Rect:
        if self._pane is None:
            origin = frame.view.bounds
            at = (asked.at or origin.centre).moved(-origin.x, -origin.y)
            self._pane = input_line.pane_at(frame.view.in_points().bgra, at, asked.scale)
        return self._pane

    def _restored(self, frame: _Frame, moved: tuple[Rect, ...]) -> tuple[Rect, ...]:
        if self._baseline is None:
            return ()
        now, then, density = frame.view.image.bgra, self._baseline.view.image.bgra, frame.view.density
        small = (each for each in moved if each != TITLE and each.area <= 40_000)
        return tuple(each for each in small if movement.is_same(now, then, _scaled(each, density)))

    def _scan_chat(self, frame: _Frame, asked: Scanning, at: Point) -> Scan:
        image, origin, scale = frame.view.in_points().bgra, frame.view.bounds, asked.scale
        if known := self._known_boxes(scale):
            found = input_box.find_box(image, known, scale, self._box)
        else:
            found = input_box.box_at(image, at, scale, asked.button and asked.button.moved(-origin.x, -origin.y))
        if found is None:
            self._box = None
            return Scan()
        self._box, look = found.box, input_box.look_of(image, found, scale) if asked.purpose == "learn" else None
        clicks = tuple(each for each in found.clicks if not any(cover.contains(each) for cover in frame.hidden))
        if not clicks:  # It is of no use where it cannot be clicked.
            return Scan()
        return Scan((), (), found.box, clicks, found.ready, found.button, found.button_look, box_look=look)

    def _known_boxes(self, scale: float) -> list[input_box.KnownBox]:
        if self._known is None or self._known[0] != scale:
            looks = [(each, True) for each in self._looks.boxes] + [(self._looks.marked, False)]
            self._known = (
                scale,
                [
                    input_box.KnownBox(look, picture, scale, ready=ready)
                    for look, ready in looks
                    if look and (picture := cutouts.unpack(look.picture)) is not None
                ],
            )
        return self._known[1]

    def _scan_terminal(self, frame: _Frame, asked: Scanning, at: Point) -> Scan:
        image, pane = frame.view.in_points().bgra, self._pane_in(frame, asked)
        now = _uncovered(image, pane, frame.hidden)
        if asked.purpose == "learn" and (before := self._baseline) and before.view.bounds == frame.view.bounds:
            hidden = [*frame.hidden, *before.hidden]
            then, now = (_uncovered(each, pane, hidden) for each in (before.view.in_points().bgra, image))
            return Scan(line_look=input_line.learn_line(then, now, at.moved(-pane.x, -pane.y), asked.scale))
        if self._looks.line and (text := input_line.find_line(now, self._looks.line)):
            line = text.moved(pane.x, pane.y)
            return Scan(box=line, clicks=(Point(line.x + line.height, line.centre.y),), ready=True)
        if (marked := self._looks.pane) and not self._looks.line:
            return Scan(pane_gone=not input_line.is_like(input_line.pane_look(image, at, asked.scale), marked))
        return Scan()

    def _on_desktop(self, scan: Scan, frame: _Frame) -> Scan:
        x, y, pointer = frame.view.bounds.x, frame.view.bounds.y, frame.around.pointer
        box, button, strip = (each and each.moved(x, y) for each in (scan.box, scan.button, scan.margin))
        clicks, hovered = (
            (each.moved(x, y) for each in scan.clicks),
            button and pointer and button.grown(8).contains(pointer),
        )
        return structs.replace(scan, box=box, button=button, clicks=tuple(clicks), hovered=bool(hovered), margin=strip)


def _rows(frame: _Frame, column: Rect) -> set[int]:
    """The hash of each different row of pixels, wherever it has scrolled to."""
    pixels = crop(frame.view.in_points().bgra, column).copy()
    for cover in frame.hidden:
        crop(pixels, cover.moved(-column.x, -column.y))[:] = 0
    return set(map(zlib.crc32, pixels))


def _uncovered(image: Pixels, pane: Rect, hidden: list[Rect]) -> Pixels:
    """The pane, with the columns that lie under other windows blank. Text scrolls through those, and they stay."""
    pixels = crop(image, pane).copy()
    for cover in filter(None, (each.overlap(pane) for each in hidden)):
        rows = bounds(pixels) if cover.width < 0.6 * pane.width else cover.moved(-pane.x, -pane.y)
        crop(pixels, Rect(cover.x - pane.x, rows.y, cover.width, rows.height))[:] = pixels[-1, 0]
    return pixels


def _scaled(rect: Rect, by: float) -> Rect:
    return Rect(int(rect.x * by), int(rect.y * by), max(round(rect.width * by), 1), max(round(rect.height * by), 1))

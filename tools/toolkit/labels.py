"""Finding a label by OCR, and choosing among matches of any kind."""

import time
from collections.abc import Sequence

import msgspec

from engine.errors import Code, Failure
from engine.geometry import Point, Window
from engine.locating.best_match import CLEARLY_NEARER_PX, choose, distance, rivals
from engine.locating.matching import Match
from engine.phrase import say
from engine.protocol.events import Reading
from tools.toolkit import windows
from tools.toolkit.client import ToolClient
from tools.toolkit.coordinates import region_on_screen

_FRESH_S = 0.1
"""A reading that took longer than this may be of a screen that has since changed."""
_READINGS = 4
_MOST_LISTED = 30


def described(match: Match) -> dict[str, object]:
    """It can be given back as a candidate."""
    centre, box = match.box.centre, msgspec.to_builtins(match.box)
    return {"text": match.text, "x": centre.x, "y": centre.y, "box": box, "confidence": match.confidence}


def read_window(
    client: ToolClient, window: Window | None, texts: Sequence[str], *, lines: bool = False, afresh: bool = False
) -> Reading:
    """With its open menus. With no window, the whole desktop."""
    if window is None:
        return client.read(region_on_screen(None, client.monitors), texts, lines=lines, afresh=afresh)
    listed = client.windows()
    reading = client.read(windows.with_popups(window, listed), texts, window, lines=lines, afresh=afresh)
    places = [window.content, *windows.popups_of(window, listed)]

    def its_own(matches: Sequence[Match]) -> tuple[Match, ...]:
        return tuple(each for each in matches if any(place.contains(each.box.centre) for place in places))

    return msgspec.structs.replace(reading, found=tuple(map(its_own, reading.found)), lines=its_own(reading.lines))


def by_text(
    client: ToolClient, text: str, window: Window | None, near: Point | None = None, occurrence: int | None = None
) -> Match:
    last, doubted = None, False
    for _ in range(_READINGS):
        began = time.monotonic()
        reading = read_window(client, window, [text])
        if not (doubted or choose(reading.found[0], near, occurrence)):
            # A patch that was reread by itself may have run two labels together.
            doubted, reading = True, read_window(client, window, [text], afresh=True)
        match = choose(reading.found[0], near, occurrence)
        if time.monotonic() - began < _FRESH_S or (last and _same_place(last[0], match)):
            return one_of(reading.found[0], text, near, occurrence, reading.nearest)
        last = (match,)
    raise Failure(Code.TARGET_MOVING, say('"{text}" keeps moving, so nothing was clicked.', text=text))


def one_of(
    matches: Sequence[Match], text: str, near: Point | None, occurrence: int | None, nearest: Sequence[str] = ()
) -> Match:
    if chosen := choose(matches, near, occurrence):
        return chosen
    best = rivals(matches)
    candidates = [described(match) for match in best[:_MOST_LISTED]]
    if not best:
        raise Failure(Code.TARGET_NOT_FOUND, say('"{text}" was not found.', text=text), nearest=list(nearest))
    if occurrence:
        reason = say('"{text}" is there only {count} times.', text=text, count=len(best))
        raise Failure(Code.TARGET_NOT_FOUND, reason, candidates=candidates)
    reason = say('"{text}" is there {count} times. Choose with near or occurrence.', text=text, count=len(best))
    if len(best) == 1:
        reason = say(
            '"{text}" is only part of "{label}". If that is the one, give all of it.', text=text, label=best[0].text
        )
    raise Failure(Code.AMBIGUOUS_TARGET, reason, candidates=candidates)


def _same_place(a: Match | None, b: Match | None) -> bool:
    return distance(a, b.box.centre) <= CLEARLY_NEARER_PX if a and b else a is b

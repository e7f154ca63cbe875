"""From a target to one point on the screen, or to the reason why there is none."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

import msgspec

from engine.errors import Code, Failure
from engine.geometry import Point, Rect, Window
from engine.locating.best_match import CLEARLY_NEARER_PX, choose, distance, rivals
from engine.locating.elements import Query
from engine.locating.matching import Match, fit_of
from engine.own_windows import OWN_TITLES, hiding
from engine.phrase import say
from engine.toolkit.requests import Aimed, Candidate
from engine.toolkit.strokes import Raise
from tools.toolkit.client import ToolClient
from tools.toolkit.coordinates import Coordinates, on_screen, region_on_screen

_FRESH_S = 0.1
"""A reading that took longer than this may be of a screen that has since changed."""
_READINGS = 4
_MOST_LISTED = 30


@dataclass(frozen=True)
class Found:
    at: Point
    source: str
    match: Match | None = None

    def json(self) -> dict[str, object]:
        return {**(described(self.match) if self.match else {}), "x": self.at.x, "y": self.at.y, "source": self.source}


def described(match: Match) -> dict[str, object]:
    """It can be given back as a candidate."""
    centre, box = match.box.centre, msgspec.to_builtins(match.box)
    return {"text": match.text, "x": centre.x, "y": centre.y, "box": box, "confidence": match.confidence}


def window_titled(client: ToolClient, title: str) -> Window:
    windows = [each for each in client.windows().windows if each.title and each.title not in OWN_TITLES]
    exact = [each for each in windows if each.title.casefold() == title.casefold()]
    found = exact or [each for each in windows if title.casefold() in each.title.casefold()]
    titles = [each.title for each in found or windows][:_MOST_LISTED]
    if len(found) > 1:
        raise Failure(
            Code.AMBIGUOUS_TARGET, say('Several windows have "{title}" in their title.', title=title), windows=titles
        )
    if not found:
        raise Failure(Code.WINDOW_NOT_FOUND, say('No window has "{title}" in its title.', title=title), windows=titles)
    return found[0]


def raised(client: ToolClient, window: Window) -> Window:
    """As it is once it has been restored and brought to the front."""
    client.operate([Raise()], window)
    return next((each for each in client.windows().windows if each.id == window.id), window)


def check_points(client: ToolClient, aimed: Aimed, space: Coordinates) -> None:
    if aimed.point and _is_point(aimed):
        on_screen(space.point(aimed.point), client.monitors)


def resolve(client: ToolClient, aimed: Aimed, space: Coordinates, window: Window | None) -> Found:
    if aimed.point and _is_point(aimed):
        return Found(space.point(aimed.point), "point")
    near = aimed.near
    anchor = by_text(client, near, window).box.centre if isinstance(near, str) else near and space.point(near)
    if aimed.candidates:
        source, matches = "candidates", [match for each in aimed.candidates if (match := _given(each, aimed, space))]
    else:
        source, matches = "accessibility", _buttons(client, aimed.text or "", window) if aimed.type == "button" else []
    if matches or aimed.candidates:
        match = _one_of(matches, aimed.text or "", anchor, aimed.occurrence)
    else:
        source, match = "ocr", by_text(client, aimed.text or "", window, anchor, aimed.occurrence)
    return Found(on_screen(match.box.centre, client.monitors), source, match)


def by_text(
    client: ToolClient, text: str, window: Window | None, near: Point | None = None, occurrence: int | None = None
) -> Match:
    region, last = window.content if window else region_on_screen(None, client.monitors), None
    doubted = False
    for _ in range(_READINGS):
        began = time.monotonic()
        reading = client.read(region, [text], window)
        if not (doubted or choose(reading.found[0], near, occurrence)):
            # A patch that was reread by itself may have run two labels together.
            doubted, reading = True, client.read(region, [text], window, afresh=True)
        match = choose(reading.found[0], near, occurrence)
        if time.monotonic() - began < _FRESH_S or (last and _same_place(last[0], match)):
            return _one_of(reading.found[0], text, near, occurrence, reading.nearest)
        last = (match,)
    raise Failure(Code.TARGET_MOVING, say('"{text}" keeps moving, so nothing was clicked.', text=text))


def _is_point(aimed: Aimed) -> bool:
    return aimed.type == "point" or not (aimed.text or aimed.candidates)


def _same_place(a: Match | None, b: Match | None) -> bool:
    return distance(a, b.box.centre) <= CLEARLY_NEARER_PX if a and b else a is b


def _buttons(client: ToolClient, name: str, window: Window | None) -> list[Match]:
    """In the window that was named, or else the one in front. Empty if its tree cannot say."""
    listed = client.windows()
    showing = [each for each in listed.windows if each.showing]
    others = [each for each in showing if each.title not in OWN_TITLES]
    window = window or next((each for each in others if each.id == listed.focus), next(iter(others), None))
    try:
        found = window and client.inspect(window, Query(name=name, control_type="Button"))
    except Failure as failure:
        if failure.code is Code.UNAVAILABLE:
            return []
        raise
    if not (window and found and found.complete):
        return []
    covers = hiding(showing, window.id)
    boxes = [
        (each, each.box) for each in found.elements if each.box and not any(c.contains(each.box.centre) for c in covers)
    ]
    if boxes and not any(element.enabled for element, _ in boxes):
        raise Failure(Code.TARGET_NOT_FOUND, say('The button "{text}" is disabled.', text=name))
    return [Match(element.name, box) for element, box in boxes if element.enabled]


def _given(candidate: Candidate, aimed: Aimed, space: Coordinates) -> Match | None:
    fit = fit_of(aimed.text, candidate.text) if aimed.text and candidate.text else "whole"
    box = candidate.box or Rect(candidate.x or 0, candidate.y or 0, candidate.width, candidate.height)
    box = space.point(candidate.point or box.centre).around(0) if candidate.point or box.area <= 1 else space.rect(box)
    return fit and Match(candidate.text or aimed.text or "", box, candidate.confidence, fit)


def _one_of(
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

"""From a target to one point on the screen, or to the reason why there is none."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from engine.errors import Code, Failure
from engine.files.text import reason_of
from engine.geometry import Point, Rect, Window
from engine.locating.elements import Element, Query, is_a, is_called, reachable
from engine.locating.fields import field_beside
from engine.locating.matching import Match, fit_of
from engine.phrase import say
from engine.toolkit.requests import Aimed, Candidate
from tools.toolkit import windows
from tools.toolkit.client import ToolClient
from tools.toolkit.coordinates import Coordinates, on_screen
from tools.toolkit.labels import by_text, described, one_of

_LARGEST_PICTURE_MB = 8


@dataclass(frozen=True)
class Found:
    at: Point
    type: str
    source: str
    match: Match | None = None

    def json(self) -> dict[str, object]:
        place = {"x": self.at.x, "y": self.at.y, "type": self.type, "source": self.source}
        return {**(described(self.match) if self.match else {}), **place}


def check_points(client: ToolClient, aimed: Aimed, space: Coordinates) -> None:
    if aimed.point:
        on_screen(space.point(aimed.point), client.monitors)


def resolve(
    client: ToolClient, aimed: Aimed, space: Coordinates, window: Window | None, *, for_text: bool = False
) -> Found:
    """The target's unused fields have been taken out. `for_text`, a caption stands for its field."""
    if aimed.point:
        return Found(space.point(aimed.point), "point", "point")
    near, text = aimed.near, aimed.text or ""
    anchor = by_text(client, near, window).box.centre if isinstance(near, str) else near and space.point(near)
    fields = _fields(client, window) if for_text and text and not aimed.candidates else []
    if aimed.ref:
        from tools.toolkit.read import find_again

        source, match = find_again(client, aimed.ref)
    elif aimed.image:
        name = Path(aimed.image).name
        source, match = "image", one_of(_pictured(client, aimed.image, window), name, anchor, aimed.occurrence)
    elif aimed.candidates:
        matches = [given for each in aimed.candidates if (given := _given(each, aimed, space))]
        source, match = "candidates", one_of(matches, text, anchor, aimed.occurrence)
    elif matches := _usable(_fields_called(client, text, fields, window), text) or (
        _buttons(client, text, window) if aimed.type == "button" else []
    ):
        source, match = "accessibility", one_of(matches, text, anchor, aimed.occurrence)
    else:
        source, match = "ocr", by_text(client, text, window, anchor, aimed.occurrence)
        match = _to_type_in(client, match, fields) if for_text else match
    return Found(on_screen(match.box.centre, client.monitors), aimed.kind, source, match)


def _fields_called(client: ToolClient, name: str, fields: list[Element], window: Window | None) -> list[Element]:
    """By their own names, or else by a text of the tree that stands beside them."""
    if (named := [each for each in fields if is_called(each, name)]) or not fields:
        return named
    captions, boxes = _elements(client, window, Query(name=name, control_type="Text"))[1], _boxes(fields)
    beside = [field_beside(each, boxes) for each in _boxes(captions)]
    return [each for each in fields if each.box in beside]


def _to_type_in(client: ToolClient, match: Match, fields: list[Element]) -> Match:
    """A click on a caption would leave the focus where it was, and the text would go there."""
    if field := field_of(client, match.box, _boxes(fields)):
        _usable([each for each in fields if each.box == field], match.text)
        return Match(match.text, field, match.confidence)
    if match.text.rstrip().endswith((":", "：")) and not any(
        each.contains(match.box.centre) for each in _boxes(fields)
    ):
        reason = say('No field was found beside "{text}". Aim at the field by a point.', text=match.text)
        raise Failure(Code.TARGET_NOT_FOUND, reason)
    return match


def _boxes(elements: Sequence[Element]) -> list[Rect]:
    return [each.box for each in elements if each.box]


def field_of(client: ToolClient, caption: Rect, known: Sequence[Rect] = ()) -> Rect | None:
    """If no fields are `known` from a tree, they are looked for in the pixels of the caption's window."""
    if known:
        return field_beside(caption, known)
    from engine.pixels.fields import fields_in

    window = next(
        (each for each in client.windows().windows if each.showing and each.frame.contains(caption.centre)), None
    )
    view = client.shot(window.frame if window else None)[0]
    seen = fields_in(view.in_points().bgra, caption.height)
    return field_beside(caption, [each.moved(view.bounds.x, view.bounds.y) for each in seen])


def _elements(client: ToolClient, window: Window | None, query: Query) -> tuple[list[Element], list[Element]]:
    """Those in sight, and of them those that a click would reach. None if the window's tree cannot say."""
    listed = client.windows()
    try:
        found = (window := window or windows.in_front(listed)) and client.inspect(window, query, hidden_too=False)
    except Failure as failure:
        if failure.code is Code.UNAVAILABLE:
            return [], []
        raise
    if not (window and found and found.complete):
        return [], []
    placed = [each for each in found.elements if each.box]
    return placed, reachable(placed, windows.covers_of(window, listed), windows.popups_of(window, listed))


def _fields(client: ToolClient, window: Window | None) -> list[Element]:
    return _elements(client, window, Query(control_type="Field"))[1]


def _buttons(client: ToolClient, name: str, window: Window | None) -> list[Match]:
    """A true button comes before a tab or a link of its name."""
    placed, reached = _elements(client, window, Query(name=name, control_type="Pressable"))
    if placed and not reached and client.windows().popups:
        raise Failure(Code.TARGET_NOT_FOUND, say('"{text}" is under an open menu. Press esc first.', text=name))
    return _usable([each for each in reached if is_a(each.control_type, "Button")] or reached, name)


def _usable(elements: Sequence[Element], name: str) -> list[Match]:
    if elements and not any(each.enabled for each in elements):
        raise Failure(Code.TARGET_NOT_FOUND, say('"{text}" is disabled.', text=name))
    return [Match(each.name or each.label, each.box) for each in elements if each.enabled and each.box]


def _pictured(client: ToolClient, file: str, window: Window | None) -> list[Match]:
    from engine.own_windows import hiding
    from engine.pixels import picture_search

    try:
        with Path(file).expanduser().open("rb") as opened:
            picture = picture_search.decode(opened.read(_LARGEST_PICTURE_MB * 2**20))
    except (OSError, ValueError, RuntimeError) as error:
        raise Failure(
            Code.INVALID_REQUEST, say("The image cannot be read: {reason}.", reason=reason_of(error))
        ) from None
    if picture is None or picture_search.is_plain(picture):
        reason = say(
            "The image must be a PNG or JPEG of up to {limit} MB, and not of one colour.", limit=_LARGEST_PICTURE_MB
        )
        raise Failure(Code.INVALID_REQUEST, reason)
    view, showing = client.shot(windows.with_popups(window, client.windows()) if window else None)
    view = view.without(hiding(showing))
    found = picture_search.find_all(picture, view.in_points().bgra)
    return [Match(Path(file).name, box.moved(view.bounds.x, view.bounds.y), likeness) for box, likeness in found]


def _given(candidate: Candidate, aimed: Aimed, space: Coordinates) -> Match | None:
    fit = fit_of(aimed.text, candidate.text) if aimed.text and candidate.text else "whole"
    box = candidate.box or Rect(candidate.x or 0, candidate.y or 0, candidate.width, candidate.height)
    box = space.point(candidate.point or box.centre).around(0) if candidate.point or box.area <= 1 else space.rect(box)
    return fit and Match(candidate.text or aimed.text or "", box, candidate.confidence, fit)

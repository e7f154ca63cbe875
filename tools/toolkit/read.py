"""The read tool: a window's text and elements, each with a reference that `operate` takes."""

import time
from collections.abc import Iterable

from engine.errors import Code, Failure
from engine.geometry import Rect, Window
from engine.locating import references
from engine.locating.elements import WORKED, Element, Query, is_a, reachable
from engine.locating.lines import in_rows
from engine.locating.matching import Match
from engine.phrase import say
from engine.toolkit.requests import ReadRequest
from tools.toolkit import labels, windows
from tools.toolkit.client import ToolClient
from tools.toolkit.coordinates import Coordinates, region_on_screen

_LISTED = (*WORKED, "Text", "DataItem", "HeaderItem", "Table", "Image", "ProgressBar")
_HOLDING_TEXT = ("Edit", "Table")
_MOST_VALUE_CHARS = 200
"""In the list of elements. `text` has the rest."""


def read(client: ToolClient, request: ReadRequest, space: Coordinates) -> dict[str, object]:
    began, region = time.monotonic(), request.region and region_on_screen(space.rect(request.region), client.monitors)
    window = _window(client, request.window, region)
    elements, complete = _elements(client, window) if window else ({}, True)
    elements = {ref: each for ref, each in elements.items() if not region or region.contains(_box(each).centre)}
    # A text box gives all its text or none, so for a region only a table will do.
    whole = [each for each in elements.values() if not (region and each.control_type == "Edit")]
    by_ocr = not _gives_its_text(whole, region or (window.content if window else None))
    by_ocr = by_ocr if request.ocr is None else request.ocr
    if not by_ocr:
        lines = {}
    elif window and not region:
        lines = _lines(client, window)
    else:
        seen = client.read(
            region_on_screen(region, client.monitors), [], window if request.window else None, lines=True
        )
        lines = {str(place): each for place, each in enumerate(seen.lines)}
    texts = [(each.text, each.box) for each in lines.values()] if by_ocr else _texts(elements.values())
    listed = [_described(ref, each) for ref, each in elements.items()]
    boxes = [_box(each) for each in elements.values() if each.control_type not in _HOLDING_TEXT]
    for ref, line in lines.items():
        if not any(box.contains(line.box.centre) for box in boxes):
            at = {"x": line.box.centre.x, "y": line.box.centre.y}
            listed.append(
                ({"ref": ref} if references.origin_of(ref) else {}) | {"type": "Text", "name": line.text, **at}
            )
    return {
        "window": window and windows.described(window, client.windows()),
        "text": "\n".join("\t".join(text for text, _ in row) for row in in_rows(texts, lambda each: each[1])),
        "source": "ocr" if by_ocr else "accessibility",
        "elements": listed,
        "complete": complete,
        "elapsed_ms": round((time.monotonic() - began) * 1000, 1),
    }


def window_of(client: ToolClient, ref: str) -> Window:
    if (origin := references.origin_of(ref)) is None:
        raise Failure(Code.INVALID_REQUEST, say('"{ref}" is no ref. Take one from the answer of read.', ref=ref))
    if (window := next((each for each in client.windows().windows if each.id == origin[0]), None)) is None:
        raise Failure(Code.WINDOW_NOT_FOUND, say("The window was closed."))
    return window


def find_again(client: ToolClient, ref: str) -> tuple[str, Match]:
    """With its source."""
    window, listed = window_of(client, ref), client.windows()
    if references.origin_of(ref) == (window.id, True):
        if line := _lines(client, window).get(ref):
            return "ocr", line
    elif element := _elements(client, window)[0].get(ref):
        name = element.name or element.label or element.control_type
        if not element.enabled:
            raise Failure(Code.TARGET_NOT_FOUND, say('"{text}" is disabled.', text=name))
        if not reachable([element], windows.covers_of(window, listed), windows.popups_of(window, listed)):
            raise Failure(Code.TARGET_NOT_FOUND, say('"{text}" is under a menu or another window.', text=name))
        return "accessibility", Match(name, _box(element))
    raise Failure(Code.TARGET_NOT_FOUND, say("What {ref} stood for has gone or changed. Read again.", ref=ref))


def _window(client: ToolClient, title: str | None, region: Rect | None) -> Window | None:
    if title:
        return windows.in_sight(client, windows.window_titled(client, title))
    listed = client.windows()
    if region is None:
        return windows.in_front(listed)
    return next((each for each in listed.windows if each.showing and each.frame.contains(region.centre)), None)


def _elements(client: ToolClient, window: Window) -> tuple[dict[str, Element], bool]:
    """By their references, and whether that is all of them."""
    try:
        found = client.inspect(window, Query())
    except Failure as failure:
        if failure.code is Code.UNAVAILABLE:
            return {}, True
        raise
    placed = [each for each in found.elements if each.box and each.control_type in _LISTED]
    placed = [each for row in in_rows(placed, _box) for each in row]
    things = [(_identity(each), _box(each)) for each in placed]
    return dict(zip(references.references(window, things, from_ocr=False), placed, strict=True)), found.complete


def _identity(element: Element) -> str:
    """A field stays itself as it is typed in. A cell with other content is another row's."""
    content = "" if is_a(element.control_type, "Field") else element.value
    return f"{element.control_type} {element.automation_id} {element.name} {element.label} {content}"


def _lines(client: ToolClient, window: Window) -> dict[str, Match]:
    lines = labels.read_window(client, window, [], lines=True).lines
    things = [(each.text, each.box) for each in lines]
    return dict(zip(references.references(window, things, from_ocr=True), lines, strict=True))


def _gives_its_text(elements: Iterable[Element], place: Rect | None) -> bool:
    """Most of it is a text box or a table, whose content the tree has exactly."""
    parts = (place and _box(each).overlap(place) for each in elements if each.control_type in _HOLDING_TEXT)
    return place is not None and any(part and part.area >= place.area / 2 for part in parts)


def _texts(elements: Iterable[Element]) -> list[tuple[str, Rect]]:
    """Each with the place of its first line."""
    shown = (each for each in elements if each.control_type not in ("Button", "Image", "Table"))
    texts = (
        ((each.value or "") if each.control_type == "Edit" else each.value or each.name, _box(each)) for each in shown
    )
    return [(text, Rect(box.x, box.y, box.width, min(box.height, 40))) for text, box in texts if text.strip()]


def _described(ref: str, element: Element) -> dict[str, object]:
    name, at = (element.name or element.label).strip(), _box(element).centre
    value = element.value if element.value != name and (element.value or element.control_type == "Edit") else None
    facts = {"ref": ref, "type": element.control_type, "name": name, "x": at.x, "y": at.y}
    optional = {
        "label": element.label if element.label != name else None,
        "value": value and value[:_MOST_VALUE_CHARS],
        "checked": element.checked,
        "enabled": None if element.enabled else False,
        "focused": element.focused or None,
    }
    return facts | {key: each for key, each in optional.items() if each is not None and (each or key != "label")}


def _box(element: Element) -> Rect:
    assert element.box
    return element.box

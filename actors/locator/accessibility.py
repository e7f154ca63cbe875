"""Searching one window's accessibility tree, within limits. An unbounded walk can freeze an application."""

import contextlib
import time
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from msgspec import structs

from actors.desktop import Accessibility, NoAnswer, Node
from engine.geometry import Rect, Window
from engine.locating.elements import MOST_ELEMENTS, Element, Query, lies_on_path, may_be

MOST_NODES = 5000
LIMIT_S = 5.0
_HIDDEN_LIMIT_S = 1.0
_DEEPEST = 100
_POPPING_UP = ("Menu", "MenuItem", "MenuBar", "ComboBox")
"""What they hold lies outside them."""


@dataclass
class Search:
    found: list[tuple[Node, Element]] = field(default_factory=list)
    complete: bool = True
    """False if a limit ended it, so that there may be more."""


def search(system: Accessibility, window: Window, query: Query) -> Search:
    """Raises NoAnswer if the window has no tree."""
    root, scale = _root_of(system, window)
    listed = root.shortlist(query)
    result = _among(_walk(root) if listed is None else listed, query, window, scale, LIMIT_S)
    if result.complete and not result.found and query != Query():  # To tell what is out of sight from what is gone
        result.found = _among(root.shortlist(query, hidden=True) or (), query, window, scale, _HIDDEN_LIMIT_S).found
    return result


def _among(nodes: Iterable[Node], query: Query, window: Window, scale: float, limit_s: float) -> Search:
    result, deadline = Search(), time.monotonic() + limit_s
    for count, node in enumerate(nodes):
        if count >= MOST_NODES or len(result.found) >= MOST_ELEMENTS or time.monotonic() > deadline:
            result.complete = False
            break
        with contextlib.suppress(NoAnswer):  # It went as we looked.
            if may_be(query, element := node.facts()) and (placed := _place(node, element, query, window, scale)):
                result.found.append((node, placed))
    return result


def _root_of(system: Accessibility, window: Window) -> tuple[Node, float]:
    """Trees do not know windows by their ids. Also gives what the tree's units are in ours."""
    fitting: list[tuple[bool, int, int, Node, float]] = []
    for node in system.windows_of(window.pid):
        if (box := node.extents()) and box.width > 0:
            scale = max(round(window.content.width / box.width * 4) / 4, 1.0)
            centre, wanted = _scaled(box, scale).centre, window.frame.centre
            apart = abs(centre.x - wanted.x) + abs(centre.y - wanted.y)
            if apart <= 40 * scale:
                fitting.append((not node.facts().name.startswith(window.title), apart, len(fitting), node, scale))
    if not fitting:
        raise NoAnswer("the window has no accessibility tree")
    return min(fitting)[3:]


def _walk(root: Node) -> Iterator[Node]:
    waiting = deque(root.children())
    while waiting:
        yield (node := waiting.popleft())
        with contextlib.suppress(NoAnswer):
            waiting.extend(node.children())


def _place(node: Node, element: Element, query: Query, window: Window, scale: float) -> Element | None:
    """With its box and value, or None if it is not on the query's path."""
    ancestors: list[Node] = []
    # Listing a whole window cannot afford each element's ancestors.
    while query != Query() and len(ancestors) < _DEEPEST and (parent := (ancestors or [node])[0].parent()):
        ancestors.insert(0, parent)
    if query.path and not lies_on_path(query, [each.facts() for each in ancestors]):
        return None
    box = node.extents()
    in_sight = box and box.area and _is_within(box, ancestors)
    box = _scaled(box, scale) if box and in_sight else None
    return structs.replace(element, box=box if box and window.frame.contains(box.centre) else None, value=node.value())


def _is_within(box: Rect, ancestors: list[Node]) -> bool:
    """An element that is scrolled out of sight may claim to be showing."""
    for each in reversed(ancestors):
        if (frame := each.extents()) and frame.area and not frame.contains(box.centre):
            return each.facts().control_type in _POPPING_UP
    return True


def _scaled(box: Rect, scale: float) -> Rect:
    return Rect(*(round(each * scale) for each in (box.x, box.y, box.width, box.height)))

"""Searching one window's accessibility tree, within limits. An unbounded walk can freeze an application."""

import contextlib
import functools
import time
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from msgspec import structs

from actors.desktop import Accessibility, NoAnswer, Node
from engine.geometry import Point, Rect, Window
from engine.locating.elements import MOST_ELEMENTS, Element, Query, is_a, lies_on_path, may_be

MOST_NODES = 5000
LIMIT_S = 5.0
_HIDDEN_LIMIT_S = 1.0
_DEEPEST = 100
_MOST_SHIFT_PX = 80
_POPPING_UP = ("Menu", "MenuItem", "MenuBar", "ComboBox")
"""What they hold lies outside them."""
_IN_VAST_ONES = ("", "DataItem", "ListItem", "TreeItem", "Text")
_UNSHIFTED = Point(0, 0)


@dataclass
class Search:
    found: list[tuple[Node, Element]] = field(default_factory=list)
    complete: bool = True
    """False if a limit ended it, so that there may be more."""


class _Visit:
    """A node, with the way that led to it. Each thing is asked of its application once, and only if it is needed."""

    def __init__(self, node: Node, above: "_Visit | None", *, in_page: bool = False, is_cell: bool = False) -> None:
        self.node, self.above, self.in_page, self.is_cell = node, above, in_page, is_cell

    @functools.cached_property
    def kind(self) -> str:
        return self.node.control_type()

    @functools.cached_property
    def _reported(self) -> Rect | None:
        return self.node.extents()

    @functools.cached_property
    def _shift(self) -> Point:
        """A toolkit inside another may not know of the outer one's bars. That shows where it fills its parent."""
        if self.above is None or self.in_page:
            return self.above._shift if self.above else _UNSHIFTED
        own, outer = self._reported, self.above.box
        if own and outer and own.area and (own.width, own.height) == (outer.width, outer.height):
            shift = Point(outer.x - own.x, outer.y - own.y)
            if abs(shift.x) + abs(shift.y) <= _MOST_SHIFT_PX and self.above.kind not in _POPPING_UP:
                return shift
        return self.above._shift

    @property
    def box(self) -> Rect | None:
        return self._reported and self._reported.moved(self._shift.x, self._shift.y)

    def ancestors(self) -> "list[_Visit]":
        """From the window inwards."""
        found, visit = [], self.above
        while visit:
            found.append(visit)
            visit = visit.above
        return found[::-1]


def search(system: Accessibility, window: Window, query: Query, *, hidden_too: bool = True) -> Search:
    """Raises NoAnswer if the window has no tree."""
    root, scale = _root_of(system, window)
    result = _among(_walk(root, query, hidden=False), query, window, scale, LIMIT_S)
    if hidden_too and result.complete and not result.found and query != Query():  # Out of sight is not gone.
        hidden = _among(_walk(root, query, hidden=True), query, window, scale, _HIDDEN_LIMIT_S)
        result.found = [(node, structs.replace(element, box=None)) for node, element in hidden.found]
    return result


def _among(visits: Iterable[_Visit | None], query: Query, window: Window, scale: float, limit_s: float) -> Search:
    result, deadline = Search(), time.monotonic() + limit_s
    for count, visit in enumerate(visits):
        if visit is None or count >= MOST_NODES or len(result.found) >= MOST_ELEMENTS or time.monotonic() > deadline:
            result.complete = False
            break
        with contextlib.suppress(NoAnswer):  # It went as we looked.
            if query.control_type and not is_a(visit.kind, query.control_type):
                continue
            if visit.is_cell and query == Query() and not visit.node.value():
                continue
            if may_be(query, element := visit.node.facts()) and (
                placed := _place(visit, element, query, window, scale)
            ):
                result.found.append((visit.node, placed))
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


def _walk(root: Node, query: Query, *, hidden: bool) -> Iterator[_Visit | None]:
    """Only a web page is searched by its own application, which in a spreadsheet would go through every cell.

    None says that it is too deep to go on.
    """
    waiting, vast = deque([_Visit(root, None)]), list[_Visit]()
    while waiting:
        visit = waiting.popleft()
        with contextlib.suppress(NoAnswer):
            if visit.above and not hidden and (visit.node.is_hidden() or _is_folded_bar(visit)):
                continue
            if visit.above:
                yield visit
            if visit.node.is_vast():
                vast.append(visit)
            elif visit.kind == "Document" and (listed := visit.node.shortlist(query, hidden=hidden)) is not None:
                yield from (_Visit(each, visit, in_page=True) for each in listed)
            elif len(visit.ancestors()) > _DEEPEST:
                yield None
            else:
                waiting.extend(_Visit(each, visit) for each in visit.node.children())
    for visit in vast if query.control_type in _IN_VAST_ONES and not (hidden or query.automation_id) else ():
        with contextlib.suppress(NoAnswer):
            yield from (_Visit(each, visit, is_cell=True) for each in visit.node.children())


def _is_folded_bar(visit: _Visit) -> bool:
    """An app that has handed its menus to the system's toolkit may still list its own."""
    return visit.kind == "MenuBar" and not (visit.box and visit.box.area)


def _place(visit: _Visit, element: Element, query: Query, window: Window, scale: float) -> Element | None:
    """With its box and value, or None if it is not on the query's path."""
    # Listing a whole page cannot afford each element's ancestors.
    ancestors = _ancestors_in_page(visit) if visit.in_page and query != Query() else visit.ancestors()
    if query.path and not lies_on_path(query, [each.node.facts() for each in ancestors]):
        return None
    kinds = [each.kind for each in ancestors]
    in_popup = "Menu" in kinds or ("ComboBox" in kinds and "List" in kinds)
    box = visit.box
    box = _scaled(box, scale) if box and box.area and _is_within(box, ancestors) else None
    in_sight = box and (in_popup or window.frame.contains(box.centre))
    return structs.replace(element, box=box if in_sight else None, value=visit.node.value(), in_popup=in_popup)


def _ancestors_in_page(visit: _Visit) -> list[_Visit]:
    assert visit.above
    nodes: list[Node] = []
    while len(nodes) < _DEEPEST and (parent := (nodes or [visit.node])[0].parent()):
        nodes.insert(0, parent)
    return [_Visit(each, visit.above, in_page=True) for each in nodes]


def _is_within(box: Rect, ancestors: list[_Visit]) -> bool:
    """An element that is scrolled out of sight may claim to be showing. In GTK a page belongs to its tab."""
    for each in reversed(ancestors):
        if each.kind != "TabItem" and (frame := each.box) and frame.area and not frame.contains(box.centre):
            return each.kind in _POPPING_UP
    return True


def _scaled(box: Rect, scale: float) -> Rect:
    return Rect(*(round(each * scale) for each in (box.x, box.y, box.width, box.height)))

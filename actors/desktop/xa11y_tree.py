"""UI Automation on Windows and AX on macOS, through xa11y."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import xa11y

from actors.desktop import NoAnswer, Node
from engine.geometry import Rect
from engine.locating.elements import Element, Query, control_type_numbered, control_type_of


@contextlib.contextmanager
def _asking() -> Iterator[None]:
    try:
        yield
    except xa11y.XA11yError as error:
        raise NoAnswer(str(error)) from None


class Xa11y:
    @_asking()
    def windows_of(self, pid: int) -> Sequence[Node]:
        return [_Node(each) for each in xa11y.App.by_pid(pid, timeout=0).children()]


class _Node:
    def __init__(self, element: Any) -> None:
        self._element = element

    def control_type(self) -> str:
        return control_type_numbered(self._element.raw.get("control_type_id")) or control_type_of(self._element.role)

    def is_hidden(self) -> bool:
        """What is off the screen may hold a menu that is on it."""
        return False

    def is_vast(self) -> bool:
        """xa11y gives no count without fetching the children."""
        return False

    def facts(self) -> Element:
        element = self._element
        # On Windows, stable_id is not the AutomationId.
        windows = "control_type_id" in element.raw
        identifier = element.raw.get("automation_id") if windows else element.stable_id
        return Element(
            self.control_type(),
            element.name or "",
            identifier or "",
            enabled=element.enabled,
            label="" if element.name else element.description or "",
            checked=None if element.checked is None else element.checked == "on",
            focused=element.focused,
        )

    def extents(self) -> Rect | None:
        box = self._element.bounds
        return Rect(box.x, box.y, box.width, box.height) if box and self._element.visible else None

    def value(self) -> str | None:
        return None if self._element.value is None else str(self._element.value)

    @_asking()
    def parent(self) -> Node | None:
        return None if (parent := self._element.parent()) is None else _Node(parent)

    @_asking()
    def children(self) -> Sequence[Node]:
        return [_Node(each) for each in self._element.children()]

    def shortlist(self, query: Query, *, hidden: bool = False) -> None:
        """xa11y's own search has no limit, and an unbounded walk can freeze an application."""

    @_asking()
    def invoke(self, check: Callable[[], None]) -> bool:
        if "press" not in self._element.actions:
            return False
        check()
        self._element.press()
        return True

    @_asking()
    def set_value(self, text: str, check: Callable[[], None]) -> bool:
        try:
            check()
            self._element.focus()
            check()
            self._element.set_value(text)
        except (xa11y.ActionNotSupportedError, xa11y.PlatformError):  # macOS gives the second.
            return False
        return True

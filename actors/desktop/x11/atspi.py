"""AT-SPI, spoken directly over D-Bus. xa11y is several times slower here, and does not give an HTML id."""

import contextlib
import functools
import os
import re
from collections.abc import Callable, Sequence
from typing import Any

from jeepney import DBusAddress, DBusErrorResponse, new_method_call
from jeepney.auth import AuthenticationError
from jeepney.io.blocking import open_dbus_connection
from jeepney.wrappers import unwrap_msg

from actors.desktop import NoAnswer, Node
from engine.geometry import Point, Rect
from engine.locating.elements import MOST_VALUE_CHARS, WORKED, Element, Query, control_type_of

_ANSWER_S = 2.0
_ATSPI = "org.a11y.atspi"
_ROOT = "/org/a11y/atspi/accessible/root"
_EDITABLE, _ENABLED, _SENSITIVE, _SHOWING = 1 << 7, 1 << 8, 1 << 24, 1 << 25
_FOCUSABLE, _READ_ONLY = 1 << 11, 1 << 43
_MATCH_ALL, _MATCH_ANY, _MATCH_NONE = 1, 2, 3
_IN_TREE_ORDER, _ON_SCREEN = 1, 0
_CHECKED, _FOCUSED, _PRESSED, _MANAGES_DESCENDANTS = 1 << 4, 1 << 12, 1 << 20, 1 << 31
_ROLES_OF = {"Button": (43, 62, 129), "Field": (11, 40, 52, 61, 79)}
_ROLES_OF["Pressable"] = (*_ROLES_OF["Button"], 7, 8, 33, 35, 37, 44, 45, 88, 130)
_LABELLED_BY = 2
_MOST_CHILDREN, _MOST_IN_A_LINE = 300, 100
_PRESSES = ("click", "press", "jump", "toggle", "check", "uncheck")
_FAILURES = (OSError, ValueError, KeyError, RuntimeError, DBusErrorResponse, AuthenticationError)


class AtSpi:
    def __init__(self) -> None:
        self._connection: Any = None

    def windows_of(self, pid: int) -> Sequence[Node]:
        self._connect()
        bus = ("org.freedesktop.DBus", "/org/freedesktop/DBus", "org.freedesktop.DBus")
        windows: list[Node] = []
        for app in _Node(self, f"{_ATSPI}.Registry", _ROOT).children():
            with contextlib.suppress(NoAnswer):
                if self.call(*bus, "GetConnectionUnixProcessID", "s", app.owner) == pid:
                    windows += app.children()
        return windows

    def call(self, owner: str, path: str, interface: str, method: str, signature: str = "", *arguments: object) -> Any:
        message = new_method_call(DBusAddress(path, owner, interface), method, signature or None, arguments)
        try:
            return unwrap_msg(self._connection.send_and_get_reply(message, timeout=_ANSWER_S))[0]
        except _FAILURES as error:
            raise NoAnswer(str(error) or type(error).__name__) from None

    def _connect(self) -> None:
        if self._connection:
            with contextlib.suppress(NoAnswer):
                self.call("org.freedesktop.DBus", "/", "org.freedesktop.DBus", "GetId")
                return
            self._connection.close()
        try:
            self._connection = open_dbus_connection(os.environ.get("AT_SPI_BUS_ADDRESS") or _bus_address())
        except _FAILURES:
            self._connection = None
            raise NoAnswer("this session has no accessibility bus") from None


def _bus_address() -> str:
    question = new_method_call(DBusAddress("/org/a11y/bus", "org.a11y.Bus", "org.a11y.Bus"), "GetAddress")
    with open_dbus_connection("SESSION") as session:
        return str(unwrap_msg(session.send_and_get_reply(question, timeout=_ANSWER_S))[0])


class _Node:
    def __init__(self, bus: AtSpi, owner: str, path: str) -> None:
        self._bus, self.owner, self._path = bus, owner, path
        self._states: int | None = None

    def control_type(self) -> str:
        return control_type_of(self._role)

    def is_hidden(self) -> bool:
        return not self._has(_SHOWING)

    def is_vast(self) -> bool:
        return self._child_count > _MOST_CHILDREN and (self._has(_MANAGES_DESCENDANTS) or self._child_count > 10_000)

    def facts(self) -> Element:
        identifier = self._ask("Accessible.GetAttributes").get("id", "")
        with contextlib.suppress(NoAnswer):  # Older toolkits lack it.
            identifier = identifier or self._property("AccessibleId")
        kind, name = self.control_type(), self._property("Name")
        # Chromium does not call a read-only field enabled.
        enabled = self._has(_ENABLED | _SENSITIVE) or (self._has(_READ_ONLY) and self._has(_FOCUSABLE))
        can_be_checked = kind in ("CheckBox", "RadioButton") or self._role.startswith(("check", "radio", "toggle"))
        checked = True if self._has(_CHECKED) else self._has(_PRESSED) if can_be_checked else None
        label = self._label(has_name=bool(name)) if kind in WORKED else ""
        return Element(kind, name, identifier, None, enabled, label=label, checked=checked, focused=self._has(_FOCUSED))

    def extents(self) -> Rect | None:
        with contextlib.suppress(NoAnswer):  # It may have no place at all.
            if self._has(_SHOWING):
                return Rect(*self._ask("Component.GetExtents", "u", _ON_SCREEN))
        return None

    def value(self) -> str | None:
        if f"{_ATSPI}.Text" not in self._ask("Accessible.GetInterfaces"):
            return None
        count = min(self._property("CharacterCount", "Text"), MOST_VALUE_CHARS)
        text: str = self._ask("Text.GetText", "ii", 0, count) if count > 0 else ""
        return text.replace("\ufffc", "")  # That stands for a child.

    def parent(self) -> "_Node | None":
        owner, path = self._property("Parent")
        return None if path.endswith(("/root", "/null")) else _Node(self._bus, owner, path)

    def children(self) -> "list[_Node]":
        if self.is_vast():
            return self._children_in_sight()
        return self._nodes(self._ask("Accessible.GetChildren")) if self._child_count else []

    def shortlist(self, query: Query, *, hidden: bool = False) -> Sequence[Node] | None:
        if self._role != "document web":
            return None
        roles = sum(1 << role for role in _ROLES_OF.get(query.control_type, ()))
        try:
            # An HTML id is an attribute. A toolkit's own is a property, which cannot be searched for.
            by_id = self._matches(0, {"id": query.automation_id}, hidden) if query.automation_id else []
            return by_id or self._matches(roles, {}, hidden)
        except NoAnswer:  # GTK 4 has no such search.
            return None

    def invoke(self, check: Callable[[], None]) -> bool:
        if f"{_ATSPI}.Action" not in self._ask("Accessible.GetInterfaces") or not self._ask("Action.GetActions"):
            return False
        if self._ask("Action.GetName", "i", 0).lower() not in _PRESSES:
            return False
        check()
        return bool(self._ask("Action.DoAction", "i", 0))

    def set_value(self, text: str, check: Callable[[], None]) -> bool:
        if f"{_ATSPI}.EditableText" not in self._ask("Accessible.GetInterfaces") or not self._has(_EDITABLE):
            return False
        check()
        self._ask("Component.GrabFocus")
        check()
        if taken := bool(self._ask("EditableText.SetTextContents", "s", text)):
            self._ask("Text.SetCaretOffset", "i", len(text))
        return taken

    @functools.cached_property
    def _role(self) -> str:
        return str(self._ask("Accessible.GetRoleName"))

    @functools.cached_property
    def _child_count(self) -> int:
        return int(self._property("ChildCount"))

    def _label(self, *, has_name: bool) -> str:
        """The caption of a combo box that can be typed in belongs to its text field."""
        kind = self.control_type()
        if has_name and kind not in ("ComboBox", "Edit", "Spinner"):
            return ""
        if kind == "ComboBox" and any(each.control_type() == "Edit" for each in self.children()):
            return ""
        outer = self.parent() if kind == "Edit" else None
        for node in (self, outer) if outer and outer.control_type() == "ComboBox" else (self,):
            relations = dict(node._ask("Accessible.GetRelationSet"))
            for caption in self._nodes(relations.get(_LABELLED_BY, [])):
                return str(caption._property("Name"))
        return "" if has_name else re.sub(r"\s*\([^()]*\)$", "", self._property("Description"))  # Without its keys

    def _children_in_sight(self) -> "list[_Node]":
        """By asking what is at a point: along the top row, down the first column, and then where those cross."""
        if (frame := self.extents()) is None:
            return []
        xs, ys = self._middles(frame, across=True), self._middles(frame, across=False)
        found = (self._at(Point(x, y)) for y in ys for x in xs)
        return list({each._path: each for each in found if each}.values())

    def _middles(self, frame: Rect, *, across: bool) -> list[int]:
        middles: list[int] = []
        at = frame.moved(2, 2)
        while len(middles) < _MOST_IN_A_LINE and frame.contains(corner := Point(at.x, at.y)):
            box = (child.extents() if (child := self._at(corner)) else None) or Rect(at.x, at.y, 8, 8)
            middles.append(box.centre.x if across else box.centre.y)
            at = at.moved(max(box.right + 2 - at.x, 4), 0) if across else at.moved(0, max(box.bottom + 2 - at.y, 4))
        return middles

    def _at(self, point: Point) -> "_Node | None":
        found = self._ask("Component.GetAccessibleAtPoint", "iiu", point.x, point.y, _ON_SCREEN)
        return next((each for each in self._nodes([found]) if each._path != self._path), None)

    def _matches(self, roles: int, attributes: dict[str, str], hidden: bool) -> "list[_Node]":
        words = [((roles >> shift & 0xFFFFFFFF) ^ 2**31) - 2**31 for shift in range(0, 160, 32)]
        # For attributes, MATCH_ALL wrongly lets everything through.
        by_attribute, by_role = (_MATCH_ANY if given else _MATCH_ALL for given in (attributes, roles))
        by_state = _MATCH_NONE if hidden else _MATCH_ALL
        rule: object = ([_SHOWING, 0], by_state, attributes, by_attribute, words, by_role, [], _MATCH_ALL, False)
        return self._nodes(self._ask("Collection.GetMatches", "(aiia{ss}iaiiasib)uib", rule, _IN_TREE_ORDER, 0, True))

    def _nodes(self, references: list[tuple[str, str]]) -> "list[_Node]":
        return [_Node(self._bus, owner, path) for owner, path in references if not path.endswith("/null")]

    def _has(self, state: int) -> bool:
        if self._states is None:
            low, high = self._ask("Accessible.GetState")[:2]
            self._states = high << 32 | low
        return bool(self._states & state)

    def _property(self, name: str, interface: str = "Accessible") -> Any:
        properties = "org.freedesktop.DBus.Properties"
        return self._bus.call(self.owner, self._path, properties, "Get", "ss", f"{_ATSPI}.{interface}", name)[1]

    def _ask(self, member: str, signature: str = "", *arguments: object) -> Any:
        interface, method = member.split(".")
        return self._bus.call(self.owner, self._path, f"{_ATSPI}.{interface}", method, signature, *arguments)

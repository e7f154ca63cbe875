"""Monitors and windows on X11, from RandR and the window manager's EWMH properties."""

import contextlib
import re
from collections.abc import Sequence
from typing import Any

import Xlib.error
from Xlib import X
from Xlib.protocol import request
from Xlib.protocol.event import ClientMessage

from actors.desktop.x11.connection import connect, connected, discard_events
from actors.desktop.x11.ping_window import ping
from actors.desktop.x11.session import ScreenLock
from engine.geometry import Monitor, Point, Rect, Window

_TITLE_CHARS = 200
_WHOLE = {"delete": False, "type": X.AnyPropertyType, "long_offset": 0, "long_length": 4096}
_SMALLEST_POPUP_PX = 200


class X11Windows:
    def __init__(self) -> None:
        self._display = connect()
        self._root: Any = self._display.screen().root
        self._lock = ScreenLock()

    @connected()
    def monitors(self) -> tuple[Monitor, ...]:
        discard_events(self._display)
        size = self._root.get_geometry()
        screen = Rect(0, 0, size.width, size.height)
        listed = self._root.xrandr_get_monitors().monitors if hasattr(self._root, "xrandr_get_monitors") else []
        listed = sorted(listed, key=lambda m: not m.primary)
        bounds = [Rect(m.x, m.y, m.width_in_pixels, m.height_in_pixels).overlap(screen) for m in listed]
        # _NET_WORKAREA is one rectangle across all monitors, so one monitor's bar would shrink them all.
        reserved = self._struts(screen)
        dpi = re.search(rb"^Xft\.dpi:\s*(\d+)", bytes(self._property(self._root, "RESOURCE_MANAGER")), re.MULTILINE)
        scale = min(max(int(dpi[1]) / 96, 0.5), 4.0) if dpi else 1.0  # X11 has one for all monitors.
        return tuple(
            Monitor(box, _largest_without(box, reserved), scale) for box in list(filter(None, bounds)) or [screen]
        )

    @connected()
    def under(self, points: Sequence[Point]) -> tuple[Window | None, ...]:
        found = self._under(points)
        # None may be a window that closed as we looked, as a tooltip does when the pointer moves.
        return self._under(points) if None in found else found

    def _under(self, points: Sequence[Point]) -> tuple[Window | None, ...]:
        asked = [
            self._ask(request.TranslateCoords, src_wid=self._root, dst_wid=self._root, src_x=at.x, src_y=at.y)
            for at in points
        ]
        tops = (each.child for each in _answered(asked))
        distinct = list({top and top.id: top for top in tops}.values())
        # A tooltip goes when the pointer moves, which it never would if the guard waited for that.
        solid = [top for top in distinct if not self._is_tooltip(top)] if len(distinct) > 1 else distinct
        return tuple(map(self._in_frame, solid or distinct))

    @connected()
    def find(self, id: int) -> Window | None:
        with contextlib.suppress(Xlib.error.XError):
            if 0 < id < 2**32:
                return self._describe(self._display.create_resource_object("window", id))
        return None

    @connected()
    def showing(self, *, or_minimised: bool = False) -> tuple[Window, ...]:
        found = (self.find(client.id) for client in reversed(self._clients()))
        return tuple(window for window in found if window and (window.showing or or_minimised))

    @connected()
    def popups(self) -> tuple[Window, ...]:
        unmanaged = (each for each, its in self._viewable() if its.override_redirect and its.win_class == X.InputOutput)
        found = (self.find(each.id) for each in unmanaged if not self._is_tooltip(each))
        return tuple(each for each in found if each and each.frame.area > _SMALLEST_POPUP_PX)

    @connected()
    def titled(self, title: str) -> tuple[Window, ...]:
        found = []
        for client in self._clients():
            with contextlib.suppress(Xlib.error.XError):
                if self._title(client) == title and (window := self._describe(client)).showing:
                    found.append(window)
        return tuple(found)

    @connected()
    def focused(self) -> int:
        with contextlib.suppress(Xlib.error.XError):
            window = self._display.get_input_focus().focus
            if window in (X.PointerRoot, self._root):  # With no window manager, keys follow the pointer.
                window = self._root.query_pointer().child
            while window and (parent := window.query_tree().parent) != self._root:
                window = parent
            if window:
                return int((self._client_in(window) or window).id)
        return 0

    @connected()
    def activate(self, id: int) -> None:
        on_the_users_behalf = (32, [2, X.CurrentTime, 0, 0, 0])
        message = ClientMessage(
            window=id, client_type=self._display.get_atom("_NET_ACTIVE_WINDOW"), data=on_the_users_behalf
        )
        self._root.send_event(message, X.SubstructureRedirectMask | X.SubstructureNotifyMask)
        self._display.sync()

    def swallows_click(self, at: Point) -> Window | None:
        return None

    @connected()
    def answers(self, id: int, within_s: float) -> bool | None:
        with contextlib.suppress(Xlib.error.XError):
            protocols = self._property(self._display.create_resource_object("window", id), "WM_PROTOCOLS")
            if self._display.get_atom("_NET_WM_PING") in protocols:
                return ping(id, within_s)
        return None

    @connected()
    def pointer(self) -> Point:
        pointer = self._root.query_pointer()
        return Point(pointer.root_x, pointer.root_y)

    @connected()
    def locked(self) -> bool:
        saver_on = hasattr(self._root, "screensaver_query_info") and self._root.screensaver_query_info().state == 1
        return bool(saver_on) or self._lock.active()

    def _is_tooltip(self, top: Any) -> bool:
        with contextlib.suppress(Xlib.error.XError):
            kinds = self._property(top, "_NET_WM_WINDOW_TYPE") if top else ()
            return self._display.get_atom("_NET_WM_WINDOW_TYPE_TOOLTIP") in kinds
        return False

    def _in_frame(self, top: Any) -> Window | None:
        with contextlib.suppress(Xlib.error.XError):  # It closed as we looked.
            if top:
                return self._describe(self._client_in(top) or top)
        return None

    def _clients(self) -> list[Any]:
        ids = self._property(self._root, "_NET_CLIENT_LIST_STACKING")
        if not (ids or self._property(self._root, "_NET_SUPPORTING_WM_CHECK")):  # No window manager
            return [each for each, _ in self._viewable()]
        return [self._display.create_resource_object("window", each) for each in ids]

    def _viewable(self) -> list[tuple[Any, Any]]:
        """The root's children, with their attributes. Toolkits keep windows there that never show."""
        asked = [
            (each, self._ask(request.GetWindowAttributes, window=each)) for each in self._root.query_tree().children
        ]
        found = []
        for window, attributes in asked:
            with contextlib.suppress(Xlib.error.XError):
                attributes.reply()
                found += [(window, attributes)] * (attributes.map_state == X.IsViewable)
        return found

    def _client_in(self, frame: Any, depth: int = 3) -> Any:
        """The application's own window, inside the frame that a window manager put around it."""
        if self._property(frame, "WM_STATE"):
            return frame
        children = reversed(frame.query_tree().children) if depth else ()
        return next(filter(None, (self._client_in(child, depth - 1) for child in children)), None)

    def _describe(self, client: Any) -> Window:
        names = ("_NET_FRAME_EXTENTS", "_NET_WM_PID", "WM_CLASS", "_NET_WM_NAME", "WM_NAME")
        size, origin, attributes, *properties = _answered(
            [
                self._ask(request.GetGeometry, drawable=client),
                self._ask(request.TranslateCoords, src_wid=client, dst_wid=self._root, src_x=0, src_y=0),
                self._ask(request.GetWindowAttributes, window=client),
                *(
                    self._ask(request.GetProperty, window=client, property=self._display.get_atom(name), **_WHOLE)
                    for name in names
                ),
            ]
        )
        extents, pid, kind, *titles = (each.value[1] if each.property_type else () for each in properties)
        content, (left, right, top, bottom) = (
            Rect(origin.x, origin.y, size.width, size.height),
            [*extents, 0, 0, 0, 0][:4],
        )
        frame = Rect(content.x - left, content.y - top, content.width + left + right, content.height + top + bottom)
        instance, _, app = _text(kind).rstrip("\0").rpartition("\0")
        title, showing = _text(titles[0]) or _text(titles[1]), attributes.map_state == X.IsViewable
        return Window(client.id, [*pid, 0][0], app, title, content, frame, showing, instance)

    def _ask(self, kind: Any, **fields: Any) -> Any:
        """Without waiting, so that several questions share one round trip."""
        return kind(display=self._display.display, defer=True, **fields)

    def _struts(self, screen: Rect) -> list[Rect]:
        """What bars and docks have reserved."""
        width, height = screen.width, screen.height
        reserved = []
        for client in self._clients():
            with contextlib.suppress(Xlib.error.XError):
                strut = list(self._property(client, "_NET_WM_STRUT_PARTIAL"))
                strut = strut or [*self._property(client, "_NET_WM_STRUT"), 0, height, 0, height, 0, width, 0, width]
                if len(strut) == 12:
                    left, right, top, bottom, ly0, ly1, ry0, ry1, tx0, tx1, bx0, bx1 = strut
                    reserved += [
                        Rect(0, ly0, left, ly1 - ly0 + 1),
                        Rect(width - right, ry0, right, ry1 - ry0 + 1),
                        Rect(tx0, 0, tx1 - tx0 + 1, top),
                        Rect(bx0, height - bottom, bx1 - bx0 + 1, bottom),
                    ]
        return reserved

    def _title(self, client: Any) -> str:
        return _text(self._property(client, "_NET_WM_NAME")) or _text(self._property(client, "WM_NAME"))

    def _property(self, window: Any, name: str) -> Any:
        found = window.get_property(self._display.get_atom(name), X.AnyPropertyType, 0, 4096)
        return found.value if found else ()


def _answered(asked: list[Any]) -> list[Any]:
    for each in reversed(asked):
        each.reply()
    return asked


def _text(value: object) -> str:
    return value.decode(errors="replace")[:_TITLE_CHARS] if isinstance(value, bytes) else ""


def _largest_without(bounds: Rect, reserved: list[Rect]) -> Rect:
    for strip in reserved:
        bounds = max(bounds.without(strip), key=lambda piece: piece.area, default=bounds)
    return bounds

"""The windows tool, and finding the window that a request names."""

from collections.abc import Iterable

import msgspec

from engine.errors import Code, Failure
from engine.geometry import Rect, Window, enclosing
from engine.own_windows import OWN_TITLES, hiding
from engine.phrase import say
from engine.toolkit.requests import WindowsRequest
from engine.toolkit.strokes import Raise
from ipc.messages.tools import WindowList
from tools.toolkit.client import ToolClient

_MOST_LISTED = 30
_CANNOT_RAISE = (Code.BUSY, Code.STOPPED, Code.LOST_FOCUS, Code.SCREEN_LOCKED)


def list_windows(client: ToolClient, request: WindowsRequest) -> dict[str, object]:
    listed, wanted = client.windows(), (request.title or "").casefold()
    found = (each for each in _others(listed) if wanted in each.title.casefold() or wanted in each.app.casefold())
    return {"windows": [described(each, listed) for each in found]}


def described(window: Window, listed: WindowList) -> dict[str, object]:
    facts = {"id": window.id, "title": window.title, "app": window.app, "pid": window.pid}
    state = {
        "focused": window.id == listed.focus,
        "minimised": not window.showing,
        "covered": is_covered(window, listed),
    }
    return {**facts, "bounds": msgspec.to_builtins(window.content), **state}


def window_titled(client: ToolClient, title: str) -> Window:
    """If no title has it, it may be an id or an app's name."""
    windows, wanted = _others(client.windows()), title.casefold()
    found = (
        [each for each in windows if each.title.casefold() == wanted]
        or [each for each in windows if wanted in each.title.casefold()]
        or [each for each in windows if wanted in (str(each.id), each.app.casefold())]
    )
    titles = [each.title for each in found or windows][:_MOST_LISTED]
    if len(found) > 1:
        reason = say('Several windows have "{title}" in their title.', title=title)
        raise Failure(Code.AMBIGUOUS_TARGET, reason, windows=titles, ids=[each.id for each in found][:_MOST_LISTED])
    if not found:
        raise Failure(Code.WINDOW_NOT_FOUND, say('No window has "{title}" in its title.', title=title), windows=titles)
    return found[0]


def in_front(listed: WindowList) -> Window | None:
    others = [each for each in listed.windows if each.showing and each.title not in OWN_TITLES]
    others = [each for each in others if each not in listed.popups]
    return next((each for each in others if each.id == listed.focus), next(iter(others), None))


def raised(client: ToolClient, window: Window) -> Window:
    """As it is once it has been restored and brought to the front."""
    client.operate([Raise()], window)
    return next((each for each in client.windows().windows if each.id == window.id), window)


def in_sight(client: ToolClient, window: Window) -> Window:
    """For looking. It is raised only if another program hides it, and only if the mouse can be had."""
    if not window.showing or is_covered(window, client.windows()):
        try:
            with client.claim():
                window = raised(client, window)
        except Failure as failure:
            if failure.code not in _CANNOT_RAISE or not window.showing:
                raise
    return window


def is_covered(window: Window, listed: WindowList) -> bool:
    """Not by its own dialogs and menus, nor by our panel."""
    foreign = (each for each in _others(listed) if each.id == window.id or each.pid != window.pid or not each.pid)
    return window.showing and any(each.overlap(window.content) for each in hiding(_showing(foreign), window.id))


def covers_of(window: Window, listed: WindowList) -> tuple[Rect, ...]:
    return hiding(_showing(listed.windows), window.id)


def popups_of(window: Window, listed: WindowList) -> list[Rect]:
    return [each.frame for each in listed.popups if each.pid == window.pid]


def with_popups(window: Window, listed: WindowList) -> Rect:
    """A menu may reach beyond its window."""
    return enclosing([window.content, *popups_of(window, listed)])


def _others(listed: WindowList) -> list[Window]:
    return [each for each in listed.windows if each.title and each.title not in OWN_TITLES]


def _showing(windows: Iterable[Window]) -> list[Window]:
    return [each for each in windows if each.showing]

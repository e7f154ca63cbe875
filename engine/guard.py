"""The guard: is the window under the marks still the one that was marked?

A title changes as people chat, so here it matters only for recognising a window that has been reopened. Whether the
window shows the same page is for `page_check.py` to say.
"""

from collections.abc import Sequence

from msgspec import Struct, structs

from engine.errors import Code, Failure
from engine.geometry import Point, Rect, Window
from engine.job.target import Identity, Target
from engine.own_windows import OWN_TITLES, PANEL_TITLE
from engine.phrase import Phrase, say

_GRID_PX = 80
_MOST_ACROSS = 5


class WindowsSeen(Struct, frozen=True, omit_defaults=True):
    """What the desktop looks like at the marks."""

    under: tuple[Window | None, ...] = ()
    """Each different window there, that of the input point first."""
    known: Window | None = None
    """The window that was asked about, if it exists."""
    focus: int = 0
    locked: bool = False
    black: bool = False
    page_left: str | None = None
    """If the known window shows another page than the run's, the title that the run's had."""


class PageTerms(Struct, frozen=True, omit_defaults=True):
    """What the page check is told of the target. When they change, the page that is there becomes the run's."""

    serial: int = 0
    terminal: bool = False
    title: str = ""
    """What the job says that the title contains."""


def guarded_points(target: Target) -> tuple[Point, ...]:
    """The input and send points, and a grid over the ROI, as systems can be asked only about points."""
    roi = target.region

    def spread(start: int, length: int) -> list[int]:
        count = min(3 + length // _GRID_PX, _MOST_ACROSS)
        return [start + (length - 1) * step // (count - 1) for step in range(count)]

    grid = (Point(x, y) for x in spread(roi.x, roi.width) for y in spread(roi.y, roi.height))
    return tuple(dict.fromkeys((*target.points, *grid)))


def objection(marked: Identity, sight: WindowsSeen) -> Phrase | None:
    """Why the marks cannot be trusted now."""
    window = still_open(marked, sight)
    # A bare desktop is black too, and then the window's absence says more.
    if (sight.locked or (window and window.showing)) and (dark := darkness(sight)):
        return dark
    if window is None:
        return say('The target window "{title}" was closed. Open it again, and the run goes on.', title=marked.title)
    if not window.showing:
        return say("The target window is minimised, or on another desktop. Bring it back, and the run goes on.")
    if marked.place and window.content != marked.place:
        return say(
            "The target window was moved or resized. Put it back at {place}, and the run goes on.",
            place=str(marked.place),
        )
    for other in sight.under:
        if other is None:
            return say(
                "The watched region or a marked point lies outside the target window. Put the window back, or stop and "
                "mark it again."
            )
        if other.id != window.id:
            return say(
                'The target window is covered by "{title}". Uncover it, and the run goes on.',
                title=other.title or other.app,
            )
    if sight.page_left is not None:
        return say(
            'The window no longer shows "{title}", but another tab or conversation, or its title has changed. '
            "Go back to that page, or Resume to use the one that is there now.",
            title=sight.page_left,
        )
    return None


def tool_objection(wanted: Window | None, reached: Window | None) -> Failure | None:
    """For a tool's input, which may name no window at all."""
    if reached and reached.title in OWN_TITLES:
        return Failure(Code.OWN_WINDOW, say("That would reach holdcue's own window, which is never a target."))
    # A menu or a dialog is another window of the same program.
    if wanted and not (reached and (reached.id == wanted.id or reached.pid == wanted.pid != 0)):
        other = (reached.title or reached.app) if reached else ""
        return Failure(
            Code.LOST_FOCUS, say('That would reach "{other}", not "{title}".', other=other, title=wanted.title)
        )
    return None


def past_panel(sight: WindowsSeen) -> WindowsSeen:
    """Without our own panel, for a rule that watches the whole window and leaves the panel's place out."""
    return structs.replace(sight, under=tuple(each for each in sight.under if not each or each.title != PANEL_TITLE))


def darkness(sight: WindowsSeen) -> Phrase | None:
    if sight.locked:
        return say("The screen is locked. Unlock it, and the run goes on.")
    return say("The screen is black. Wake it, and the run goes on.") if sight.black else None


def still_open(marked: Identity, sight: WindowsSeen) -> Window | None:
    """Systems use a closed window's id again, so the id alone proves nothing."""
    window = sight.known
    return window if window and (window.id, window.pid, window.app) == (marked.id, marked.pid, marked.app) else None


def resembles(marked: Identity, window: Window) -> bool:
    """The same program in the same place. Whatever the identity leaves out matches anything."""
    return marked.app.lower() in ("", window.app.lower()) and marked.place in (None, window.content)


def successor(marked: Identity, windows: Sequence[Window]) -> Window | None:
    """For a window that has been closed: the same program's only likely window, or of several the one in its place."""
    same_app = [each for each in windows if marked.app.lower() in ("", each.app.lower())]
    titled = [each for each in same_app if marked.title and marked.title in each.title]
    likely = titled or (same_app if marked.app else [])
    return likely[0] if len(likely) == 1 else next((each for each in likely if each.content == marked.place), None)


def carried(point: Point, was: Rect, now: Rect, screen: Rect) -> Point:
    """At the same share of the window's width and height, and on the screen."""
    x = now.x + (point.x - was.x) * now.width // max(was.width, 1)
    y = now.y + (point.y - was.y) * now.height // max(was.height, 1)
    return Point(min(max(x, screen.x), screen.right - 1), min(max(y, screen.y), screen.bottom - 1))

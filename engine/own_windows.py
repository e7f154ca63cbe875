"""Our own windows on the screen: where the panel goes during a run, and what they hide."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine.geometry import Point, Rect, Window
from engine.job.target import Target

MARGIN_PX = 12
PANEL_TITLE, OVERLAY_TITLE = OWN_TITLES = ("holdcue panel", "holdcue overlay")
"""How other processes recognise them on the screen."""

Limits = tuple[int, int]
"""A window's smallest or largest width and height."""
UNLIMITED = (30_000, 30_000)


@dataclass(frozen=True)
class Placement:
    frame: Rect
    slid: bool
    """The corner itself would have covered something."""
    clear: bool


def marks_to_clear(target: Target) -> list[Rect]:
    return [*filter(None, [target.roi]), *(point.around(0) for point in target.points)]


def places_to_clear(window: Rect, box: Rect | None, at: Point, *, terminal: bool) -> list[list[Rect]]:
    """For the rule `auto`, from the best case to the least that will do. A box drops to the bottom, and grows up."""
    if terminal:  # Its prompt is at the left, at any height.
        return [[window], [Rect(window.x, window.y, window.width // 2, window.height), at.around(0)], [at.around(0)]]
    box = box or Rect(window.x, at.y - 60, window.width, 120)
    lower_half = Rect(box.x, window.centre.y, box.width, window.height // 2)
    ends = [Rect(each.centre.x, each.y, each.width // 2, each.height) for each in (box, lower_half)]
    return [[window], [Rect(box.x, window.y, box.width, window.height)], [box, lower_half], ends, [box], ends[:1]]


def place(width: int, height: int, work_area: Rect, obstacles: Sequence[Rect]) -> Placement:
    """The bottom right corner, or the nearest place along an edge that is a margin clear of every obstacle."""
    room = work_area.grown(-MARGIN_PX)
    corner = Rect(max(room.x, room.right - width), max(room.y, room.bottom - height), width, height)
    keep_out = [obstacle.grown(MARGIN_PX) for obstacle in obstacles]
    xs = [corner.x, *(zone.x - width for zone in keep_out if room.x <= zone.x - width < corner.x), room.x]
    ys = [corner.y, *(zone.y - height for zone in keep_out if room.y <= zone.y - height < corner.y), room.y]
    along_edges = [(corner.x, y) for y in ys] + [(x, corner.y) for x in xs]
    along_far_edges = [(room.x, y) for y in ys] + [(x, room.y) for x in xs]
    for places in (along_edges, along_far_edges):
        for x, y in sorted(places, key=lambda at: corner.x - at[0] + corner.y - at[1]):
            frame = Rect(x, y, width, height)
            if not any(frame.overlap(zone) for zone in keep_out):
                return Placement(frame, slid=frame != corner, clear=True)
    return Placement(corner, slid=False, clear=False)


def hiding(windows: Sequence[Window], wanted: int = 0) -> tuple[Rect, ...]:
    """The frames of our own windows, and of those that lie over the wanted one. The topmost window comes first."""
    place = next((at for at, each in enumerate(windows) if each.id == wanted), 0)
    return tuple(each.frame for at, each in enumerate(windows) if at < place or each.title in OWN_TITLES)

"""Recognising a terminal's input line, with no knowledge of the program in it.

The first paste shows which line it is: the one that changed, where the others at most scrolled. What stands before
the pasted text is its prompt. The line is back when that prompt shows with nothing typed after it, and with no more
below it than there was.
"""

import cv2
import numpy as np

from engine.geometry import Point, Rect, enclosing
from engine.job.window_references import LineReference, PaneReference
from engine.pixels import cutouts
from engine.pixels.changes import runs
from engine.pixels.cutouts import bounds, crop, grey
from engine.pixels.input_box import flat_regions
from engine.pixels.measures import Mask, Pixels

_INK_STEP = 8
_LOWEST_LINE_PX, _TALLEST_LINE_PX = 7, 30
_LOWEST_PANE_PX = 150
_TEXT_LINES = 8
"""So many line heights to the right of the prompt are looked at."""
_SPARE_LINES = 4
"""A footer may gain so many."""


def pane_at(image: Pixels, at: Point, scale: float) -> Rect:
    """The terminal itself, without the scroll bar or the editor around it. A program may paint it in bands."""
    regions = [each.rect for each in flat_regions(image, scale)]
    own = _background(regions, at, scale) or bounds(image)
    bands = (each for each in regions if max(abs(each.x - own.x), abs(each.right - own.right)) <= 4 * scale)
    return enclosing([own, *bands]).grown(1).overlap(bounds(image)) or own


def pane_look(image: Pixels, at: Point, scale: float) -> PaneReference:
    pane = _background([each.rect for each in flat_regions(image, scale)], at, scale) or bounds(image)
    blue, green, red = np.median(crop(image, pane)[::5, ::5, :3].reshape(-1, 3), axis=0).astype(int).tolist()
    return PaneReference((blue, green, red), pane.height)


def is_like(now: PaneReference, marked: PaneReference) -> bool:
    same_colour = np.abs(np.subtract(now.bgr, marked.bgr)).max() <= 3
    return bool(same_colour) and abs(now.height - marked.height) <= 0.2 * marked.height


def learn_line(before: Pixels, after: Pixels, at: Point, scale: float) -> LineReference | None:
    """From the pane before and after a paste. None if the line has no prompt to know it by."""
    old, new = grey(before), grey(after)
    kept, inked = {row.tobytes() for row in new}, _inked_rows(old)
    gone = np.array([row.tobytes() not in kept for row in old])
    lines = [(top, bottom) for top, bottom in runs(gone, 2) if bottom - top >= _LOWEST_LINE_PX * scale]
    pointed = [(top, bottom) for top, bottom in runs(inked, 2) if top - 8 * scale <= at.y < bottom + 8 * scale]
    near = [(top, bottom) for top, bottom in lines if top - 12 * scale <= at.y < bottom + 12 * scale]
    for top, bottom in (*near, *reversed(lines), *pointed):
        bottom = min(bottom, top + round(_TALLEST_LINE_PX * scale))
        if found := _prompt(old[top:bottom], new):
            left, start, typed_at = found
            height = bottom - top
            text = Rect(start + _cursor_width(height), top, _TEXT_LINES * height, height)
            typed = _contrast(crop(new, text.moved(-_cursor_width(height), typed_at - top)))
            faint = max(round(1.1 * _contrast(crop(old, text))), round(0.6 * typed), _INK_STEP)
            picture = cutouts.pack(before[top:bottom, left : text.right])
            return LineReference(picture, start - left, faint, int(inked[bottom:].sum()))
    return None


def find_line(pane: Pixels, look: LineReference) -> Rect | None:
    """The lowest place where the line is as it was, from the start of its text."""
    if (picture := cutouts.unpack(look.picture)) is None:
        return None
    now, prompt = grey(pane), grey(picture)[:, : look.prompt_width]
    height, width = prompt.shape
    if not width or height > now.shape[0] or width > now.shape[1]:
        return None
    most_below = look.rows_below + (0.6 if look.is_last else _SPARE_LINES) * height
    below = np.r_[np.cumsum(_inked_rows(now)[::-1])[::-1], 0]
    first = max(int(np.argmax(below <= most_below)) - height, 0)
    misfit = cv2.matchTemplate(now[first:], prompt, cv2.TM_SQDIFF)
    rows, columns = np.nonzero(misfit <= 0.05 * max(float(prompt.var()), 20) * prompt.size)
    for y, x in sorted(zip((rows + first).tolist(), columns.tolist(), strict=True), key=lambda at: -at[0])[:200]:
        text = Rect(x + width, y, _TEXT_LINES * height, height)
        if _contrast(crop(now, text.moved(_cursor_width(height), 0))) <= look.faint:
            return text
    return None


def last_lines(pane: Pixels, height: int) -> Rect:
    """Where the input line would be, for showing a person."""
    bottom = int(np.flatnonzero(np.r_[True, _inked_rows(grey(pane))])[-1])
    return Rect(0, bottom - 6 * height, 14 * height, 7 * height).overlap(bounds(pane)) or bounds(pane)


def _background(regions: list[Rect], at: Point, scale: float) -> Rect | None:
    """The smallest around the point that is more than a program's input field."""
    around = [each for each in regions if each.contains(at)]
    tall = (each for each in around if each.height >= _LOWEST_PANE_PX * scale)
    return next(tall, max(around, key=lambda each: each.width, default=None))


def _prompt(line: Pixels, after: Pixels) -> tuple[int, int, int] | None:
    """Where its prompt begins and ends, and the row at which that stands after the paste."""
    height = len(line)
    marked = np.flatnonzero(_differs(line, line[:, :1]).any(axis=0))
    if not marked.size:
        return None
    left = max(int(marked[0]) - 2, 0)
    glyph = line[:, left : int(marked[0]) + max(height // 3, 3)]
    column = np.ascontiguousarray(after[:, left : left + glyph.shape[1]])
    rows = np.flatnonzero(cv2.matchTemplate(column, glyph, cv2.TM_SQDIFF)[:, 0] <= 4 * glyph.size)
    ends = []
    for row in rows.tolist():
        unlike = np.flatnonzero(_differs(after[row : row + height, left:], line[:, left:]).any(axis=0))
        if unlike.size and unlike[0] >= glyph.shape[1]:
            ends.append((_contrast(after[row : row + height, left + unlike[0] :][:, :height]) > 0, int(unlike[0]), row))
    if not ends:
        return None
    _, width, row = max(ends)
    # Short of the cursor, which blinks.
    return left, left + max(width - 2, glyph.shape[1]), row


def _cursor_width(line_height: int) -> int:
    return line_height


def _inked_rows(image: Pixels) -> Mask:
    """Those that differ from the row above, which a border or a scroll bar does not make them."""
    inked: Mask = np.r_[False, _differs(image[1:], image[:-1]).any(axis=1)]
    return inked


def _differs(one: Pixels, other: Pixels) -> Mask:
    differs: Mask = np.abs(one.astype(np.int16) - other) >= _INK_STEP
    return differs


def _contrast(image: Pixels) -> int:
    """Down the columns, so that a cursor or a border has none."""
    return int(np.ptp(image, axis=0).max()) if image.size else 0

"""Reading the end of a transcript. A whole window takes seconds, so only its last rows are read."""

from dataclasses import dataclass, replace

import numpy as np
from msgspec import structs

from actors.limit_reset_time import timed
from actors.locator.ocr import Ocr
from engine.geometry import Rect
from engine.locating.lines import Line, in_rows, joined
from engine.notices import approvals, transcript_tail
from engine.notices.limits_and_errors import ending_of
from engine.notices.model import NOTICE_CHARS, Notice, Tail, TailQuery
from engine.notices.rows import Row, echoes, without_side_bar
from engine.notices.transcript_tail import Before, Parts
from engine.notices.wordings import Wordings
from engine.pixels import cutouts, transcript
from engine.pixels.changes import changed_patches
from engine.pixels.cutouts import crop
from engine.pixels.measures import Pixels
from engine.pixels.text_lines import lines_in
from engine.pixels.view import View

_MOST_ROWS, _MOST_REPLY_ROWS = 14, 100
_ROWS_AFTER_PASTE = 8
_CARET_PX = 150
_SPINNER_PX = 2500
"""A spinner with its clock changes fewer pixels than this, and a new line of text more."""
_MOST_POP_UPS = 4
_POP_UP_HEIGHT_PX = 260


@dataclass(frozen=True)
class _Reading:
    image: Pixels
    column: Rect
    rows: list[Row]
    more: bool
    """There is more above them."""


class TranscriptReader:
    """Its places are in the window's own coordinates, in points."""

    def __init__(self, ocr: Ocr, wordings: Wordings) -> None:
        self._ocr, self._wordings = ocr, wordings
        self._view: View | None = None
        self._last: _Reading | None = None
        self._baseline: _Reading | None = None
        self._before = Before()
        self._standing: list[Rect] = []
        """The baseline's rows that have not changed in any picture since."""
        self._seen: Pixels | None = None
        self._last_turn = transcript_tail.Parts()
        self._pop_up: Notice | None = None
        """It may fade away long before the wait ends."""

    def read(self, view: View, query: TailQuery) -> Tail:
        image, origin, self._view = view.in_points().bgra, view.bounds, view
        box = query.box and query.box.moved(-origin.x, -origin.y)
        query = structs.replace(query, at=query.at.moved(-origin.x, -origin.y), box=box)
        if query.purpose == "reply":
            return self._reply(image, query)
        seen, self._seen = self._seen, image
        self._standing = [each for each in self._standing if self._is_as_before(image, each)]
        if query.purpose == "poll" and not self._is_worth_reading(image, seen, query.scale):
            return Tail(moving=True)
        reading = self._reading(image, query)
        rows = [
            replace(row, standing=any(each.contains(row.box.centre) for each in self._standing)) for row in reading.rows
        ]
        if query.purpose == "pasted":
            return transcript_tail.after_paste(rows, query, self._wordings)
        tail = self._tail(reading, rows, query)
        if query.purpose == "baseline":
            self._baseline, self._before = reading, transcript_tail.before_send(rows, self._last_turn)
            self._standing, self._pop_up = [row.box for row in rows], None
        return structs.replace(tail, notice=tail.notice and _on_desktop(tail.notice, origin))

    def _reply(self, image: Pixels, query: TailQuery) -> Tail:
        column = transcript.column_of(image, query.at, query.box, query.scale, terminal=query.terminal)
        rows = self._rows(image, column, _MOST_REPLY_ROWS, query.scale)[0]
        rows = without_side_bar(rows, column) if query.terminal else rows
        standing = [each for each in self._standing if self._is_as_before(image, each)]
        rows = [replace(row, standing=any(each.contains(row.box.centre) for each in standing)) for row in rows]
        parts = transcript_tail.parts_of(rows, query, self._before, self._wordings)
        return Tail(echo=parts.echo, text=transcript_tail.reply_text(parts, query, has_baseline=bool(self._baseline)))

    def _is_as_before(self, image: Pixels, place: Rect) -> bool:
        return self._baseline is not None and _is_same(image, self._baseline.image, place)

    def _is_worth_reading(self, image: Pixels, seen: Pixels | None, scale: float) -> bool:
        """Not while text streams in, nor for each turn of a spinner."""
        moved = transcript.changed_pixels(image, image if seen is None else seen) / scale**2
        unread = transcript.changed_pixels(image, self._last.image) / scale**2 if self._last else np.inf
        return moved <= _CARET_PX or (moved <= _SPINNER_PX and unread > _SPINNER_PX)

    def _reading(self, image: Pixels, query: TailQuery) -> _Reading:
        last, pasted = self._last, query.purpose == "pasted"
        if last and not pasted and transcript.changed_pixels(image, last.image) <= _CARET_PX / 3 * query.scale**2:
            return replace(last, image=image)
        column = transcript.column_of(image, query.at, query.box, query.scale, terminal=query.terminal)
        if last and not pasted and last.column == column and _is_same(image, last.image, column):
            self._last = replace(last, image=image)
            return self._last
        area = transcript.tail_of(image, column, query.scale)
        rows, more = self._rows(image, area, _ROWS_AFTER_PASTE if pasted else _MOST_ROWS, query.scale)
        reading = _Reading(image, column, rows, more or area.y > column.y + 40 * query.scale)
        self._last = None if pasted else reading
        return reading

    def _rows(self, image: Pixels, area: Rect, most: int, scale: float) -> tuple[list[Row], bool]:
        """The last so many, and whether there are more."""
        found = in_rows((box.moved(area.x, area.y) for box in lines_in(crop(image, area), scale)), lambda box: box)
        page = transcript.page_colour(crop(image, area))
        rows: list[Row] = []
        while found and len(rows) < most:
            if labels := tuple(joined(filter(None, map(self._line, found.pop())))):
                longest = max(labels, key=lambda label: len(label.text))
                rows.insert(0, Row(labels, transcript.is_alarming(image, longest.box, page)))
        return rows, bool(found)

    def _line(self, box: Rect) -> Line | None:
        """From all the pixels that the display has there."""
        assert self._view
        times = self._view.density
        dense = Rect(box.x * times, box.y * times, box.width * times, box.height * times)
        line = self._ocr.line(self._view.image.bgra, dense)
        return line and replace(line, box=box, middles=tuple(each // times for each in line.middles))

    def _tail(self, reading: _Reading, rows: list[Row], query: TailQuery) -> Tail:
        wordings, before, baseline = self._wordings, self._before, self._baseline
        parts = transcript_tail.parts_of(rows, query, before, wordings)
        changed = not baseline or transcript.changed_pixels(reading.image, baseline.image) > _CARET_PX * query.scale**2
        ending = transcript_tail.ending_in(parts, query, wordings, more=reading.more) if changed or parts.echo else None
        notice = transcript_tail.notice_of(
            ending, transcript_tail.approval_in(parts, query, wordings), parts.after, wordings
        )
        tail = transcript_tail.tail_of(parts, ending, timed(notice, ending), before, more=reading.more)
        self._last_turn = parts
        if baseline is None:
            return structs.replace(tail, changed=True)
        elsewhere = None if query.terminal and notice else self._in_dialog(reading, baseline, query)
        if not (elsewhere or notice or query.terminal or transcript_tail.has_reply(parts, query)):
            elsewhere = self._pop_up = self._in_pop_up(reading, baseline, query) or self._pop_up
        return structs.replace(
            tail, notice=elsewhere or tail.notice, changed=changed, blank=_is_blank(reading, parts, query)
        )

    def _in_dialog(self, reading: _Reading, baseline: _Reading, query: TailQuery) -> Notice | None:
        if not (place := transcript.dialog_in(reading.image, baseline.image, query.scale)):
            return None
        rows = [replace(row, alarming=True) for row in self._rows(reading.image, place, _MOST_ROWS, query.scale)[0]]
        ending = ending_of(rows, self._wordings, query.prompt)
        asked = approvals.approval_in(rows, self._wordings, terminal=query.terminal)
        notice = timed(transcript_tail.notice_of(ending, asked, rows, self._wordings), ending)
        return notice and structs.replace(notice, dialog=True, begun=False)

    def _in_pop_up(self, reading: _Reading, baseline: _Reading, query: TailQuery) -> Notice | None:
        """With no reply in the transcript, a notice may have come up in a corner."""
        if reading.image.shape != baseline.image.shape:
            return None
        top = min((row.box.y for row in reading.rows), default=0)
        read = Rect(reading.column.x, top, reading.column.width, reading.column.bottom - top)
        patches = changed_patches(reading.image, baseline.image, round(12 * query.scale))
        pieces = (
            piece for patch in patches if not read.encloses(patch) for piece in _pop_up_places(patch, query.scale)
        )
        for piece in [each for each in pieces if each.width >= 100 and each.height >= 24][:_MOST_POP_UPS]:
            rows = self._rows(reading.image, piece, _ROWS_AFTER_PASTE, query.scale)[0]
            ours = {place for each in echoes(rows, query.prompt) for place in each}
            rows = [
                row for place, row in enumerate(rows) if place not in ours and not _was_there(row, reading, baseline)
            ]
            if (ending := ending_of(rows, self._wordings, query.prompt)) and ending.kind != "cut":
                return timed(Notice(ending.kind, ending.text[:NOTICE_CHARS]), ending)
        return None


def _on_desktop(notice: Notice, window: Rect) -> Notice:
    button, choices = (each and each.moved(window.x, window.y) for each in (notice.button, notice.choices))
    return structs.replace(notice, button=button, choices=choices)


def _is_blank(reading: _Reading, parts: Parts, query: TailQuery) -> bool:
    """A reply may be a picture, or in a script that cannot be read, so the pixels have the last word."""
    if query.terminal or parts.echo_bottom is None or transcript_tail.has_reply(parts, query, fewest_letters=0):
        return False
    box = query.box or transcript.box_at(reading.image, query.at, query.scale)
    return box is not None and transcript.is_blank_above(reading.image, box, parts.echo_bottom, query.scale)


def _pop_up_places(patch: Rect, scale: float) -> list[Rect]:
    """One that has run together with other changes is at the top or the bottom of them."""
    height = round(_POP_UP_HEIGHT_PX * scale)
    if patch.height <= 2 * height:
        return [patch]
    return [Rect(patch.x, top, patch.width, height) for top in (patch.y, patch.bottom - height)]


def _was_there(row: Row, reading: _Reading, baseline: _Reading) -> bool:
    """As an earlier notice was, which has only scrolled."""
    above_and_below = Rect(row.box.x - 2, 0, row.box.width + 4, len(baseline.image))
    return cutouts.find(crop(reading.image, row.box), baseline.image, above_and_below) is not None


def _is_same(now: Pixels, then: Pixels, place: Rect) -> bool:
    return now.shape == then.shape and np.array_equal(crop(now, place), crop(then, place))

"""Reading a reply: from a copy of the page, or failing that from the text in sight.

Select All is tried first. It costs more as the chat grows, so a large page is selected from the prompt on.
A list that swallows Select All is selected from its end back. Every click is in the blank margin.
"""

from typing import Protocol

from engine.geometry import Point, Rect
from engine.input_timing import AFTER_CLICK_S
from engine.protocol.commands import Click, CopyPage, Move, Press, ReplyRead, Scroll, Selection
from engine.queue.requests import Act
from engine.queue.run import Run
from engine.queue.transcript import Transcript
from engine.queue.window_guard import WindowGuard
from engine.queue.window_scans import WindowScans
from engine.replies.model import PageCopy

LARGE_PAGE_CHARS, HUGE_PAGE_CHARS = 1_000_000, 3_000_000
"""Of HTML. Copying all of a huge page takes longer than scrolling up to the prompt."""
_ALL_LIMITS_S, _PART_LIMITS_S = (2.0, 30.0), (0.5, 2.0)
"""How long a copy is waited for, and how much longer if something seems to be selected."""
_HOVER_S, _SCROLL_S, _LATE_SCROLL_S, _FROZEN_S = 0.15, 0.2, 1.0, 2.0
_SLOW_COPY_S = 0.3
_NOTCHES_UP = (0, 10, 40, 160, 640)
_NOTCHES_DOWN = (5, 60, 5, 240, 5, 480, 5, 1500, 5)
"""The short ones show whether the end has been reached."""
_NOTCHES_TO_PROMPT = 2
_HEADER_PX, _END_PX = 70, 30
_MUCH_PX = 80


class ReadsReplies(Protocol):
    def chat_renewed(self) -> None: ...

    async def read(self, prompt: str, others: tuple[str, ...]) -> ReplyRead:
        """`others` is what else we have sent since the prompt."""


class ReplyReader:
    def __init__(self, run: Run, guard: WindowGuard, scans: WindowScans, transcript: Transcript) -> None:
        self._run, self._guard, self._scans, self._transcript = run, guard, scans, transcript
        self._page_chars = 0
        self._swallows_select_all = self._has_clicked = self._knows_page = self._is_slow = False
        self._box_lets_go = False
        """Its focus ring was seen to go at our click. In the box, Up might bring back an earlier prompt."""
        self._harmless_x: list[int] = []
        """The pointer has been there, and nothing lit up."""
        self._in_box: tuple[Point, ...] = ()
        self._prompt = ""
        self._others: tuple[str, ...] = ()

    def chat_renewed(self) -> None:
        self._page_chars, self._knows_page = 0, True

    async def read(self, prompt: str, others: tuple[str, ...]) -> ReplyRead:
        run, self._prompt, self._others = self._run, prompt, others
        copy = PageCopy() if self._transcript.is_terminal else await run.in_one_go(self._copy_and_deselect)
        if copy.reply:
            return ReplyRead(run.index, copy.reply, "partial" if copy.partial else "whole")
        text = (await self._transcript.read_reply()).text
        return ReplyRead(run.index, text, "partial" if text else "unread")

    async def _copy_and_deselect(self) -> PageCopy:
        copy = await self._copy()
        await self._deselect()
        return copy

    async def _copy(self) -> PageCopy:
        if self._page_chars > LARGE_PAGE_CHARS and (copy := await self._copy_from_prompt()).reply:
            return copy
        if (margin := await self._margin()) is None:
            return PageCopy()
        if (tried_list := self._swallows_select_all) and (copy := await self._copy_back_from_end(margin)).reply:
            return copy
        is_selectable = not self._knows_page and await self._copy_size_in_view(margin, _PART_LIMITS_S[0])
        self._knows_page = True
        await self._click(margin.centre)
        copy = await self._copy_page("all")
        if not copy.size and is_selectable and await self._was_frozen(margin):
            self._page_chars = HUGE_PAGE_CHARS + 1
            return await self._copy_from_prompt()
        self._page_chars, self._swallows_select_all = copy.size, not copy.size
        return copy if copy.size or tried_list else await self._copy_back_from_end(margin)

    async def _was_frozen(self, margin: Rect) -> bool:
        """By Select All, as a huge page is. A list that has swallowed it copies the next selection at once."""
        began = self._run.clock
        size = await self._copy_size_in_view(margin, _ALL_LIMITS_S[1])
        if was_frozen := size > LARGE_PAGE_CHARS or self._run.clock - began > _FROZEN_S:
            await self._run.sleep(_FROZEN_S)  # It may have one more copy to make.
        return was_frozen

    async def _copy_size_in_view(self, margin: Rect, within_s: float) -> int:
        await self._select(_top_of(margin), _end_of(margin))
        return ((await Act("read", CopyPage(self._prompt, "same", within_s))).page or PageCopy()).size

    async def _copy_from_prompt(self) -> PageCopy:
        """Scroll up until the prompt is in what is selected."""
        copy, scrolled, margin = PageCopy(), 0, await self._margin()
        for notches in _NOTCHES_UP if self._page_chars > HUGE_PAGE_CHARS else _NOTCHES_UP[:2]:
            if margin and notches:
                await self._scroll(margin, notches)
                scrolled, margin = scrolled + notches, await self._margin()
            if margin is None:
                break
            await self._select(_top_of(margin), _end_of(margin))
            if (copy := await self._copy_page("to_end")).reply:
                break
        if scrolled and margin:
            await self._scroll(margin, -scrolled)
        return copy

    async def _copy_back_from_end(self, margin: Rect) -> PageCopy:
        """Such a list draws only the turns in sight, so a long reply's start and end are copied apart."""
        if not await self._scroll_to_end(margin):
            return PageCopy()
        await self._select(_end_of(margin), _top_of(margin))
        if (copy := await self._copy_page("to_start")).reply or not (copy.size or self._box_lets_go):
            return copy
        for key in ("end", "up", "end"):  # Coming from the item before, a list shows its last one from the top.
            await Act("read", Press((key,)))
        await self._scroll(margin, _NOTCHES_TO_PROMPT)
        await self._deselect()
        await self._select(_end_of(margin), _top_of(margin))
        copy = await self._copy_page("to_start", copy.ending)
        await self._scroll_to_end(margin)  # Or it would not follow the next reply.
        return copy

    async def _copy_page(self, select: Selection, ending: str = "") -> PageCopy:
        """Nothing comes if nothing is selected. If the text is drawn selected, the page is only slow."""
        usual_s, longest_s = _PART_LIMITS_S if select == "to_start" else _ALL_LIMITS_S
        began = self._run.clock
        copy = (await Act("read", CopyPage(self._prompt, select, usual_s, self._others, ending))).page or PageCopy()
        self._is_slow = self._run.clock - began > _SLOW_COPY_S
        if copy.size or not (await self._much_has_moved() or (select == "all" and self._page_chars)):
            return copy
        again = CopyPage(self._prompt, "same", longest_s, self._others, ending)
        return (await Act("read", again)).page or copy

    async def _much_has_moved(self) -> bool:
        """More than a focus ring or a hover effect."""
        scan = await self._scans.look(show="")
        box = self._scans.in_window(scan.box.grown(_END_PX)) if scan.box else None
        in_box = [each for each in scan.moved if box and box.encloses(each)]
        self._box_lets_go |= bool(in_box)
        return sum(each.height for each in scan.moved if each not in in_box) > _MUCH_PX

    async def _margin(self) -> Rect | None:
        scan = await self._scans.look("margin", show="")
        margin, self._in_box = scan.margin, scan.clicks
        if margin is None or any(abs(margin.x - x) <= 2 for x in self._harmless_x):
            return margin
        await Act("read", Move(at := margin.centre))  # A control lights up under the pointer.
        await self._run.sleep(_HOVER_S)
        margin = (await self._scans.look("margin", show="")).margin
        if margin is None or not margin.grown(2).contains(at):
            return None
        self._harmless_x.append(at.x)
        return margin

    async def _select(self, start: Point, end: Point) -> None:
        await self._click(start)
        await self._click(end, shift=True)

    async def _click(self, at: Point, *, shift: bool = False) -> None:
        await Act("read", Click(at, shift))
        self._has_clicked, self._run.focus_epoch = True, 0
        await self._run.sleep(AFTER_CLICK_S / 2)

    async def _deselect(self) -> None:
        if self._has_clicked:
            await Act("focus", Click(next(iter(self._scans.last.clicks or self._in_box), self._guard.input)))
            self._has_clicked = False
            await self._run.sleep(AFTER_CLICK_S)

    async def _scroll_to_end(self, margin: Rect) -> bool:
        """A busy app draws a scroll late. Taking that for the end would cut the reply short, so it is tried twice."""
        has_scrolled = False
        for notches in _NOTCHES_DOWN:
            await self._scroll(margin, -notches)
            has_moved = await self._much_has_moved()
            if not has_moved and (has_scrolled or self._is_slow):
                await self._scroll(margin, -notches)
                await self._run.sleep(_LATE_SCROLL_S)
                has_moved = await self._much_has_moved()
            if not has_moved:
                return True
            has_scrolled = True
        return False

    async def _scroll(self, margin: Rect, notches: int) -> None:
        await Act("read", Scroll(margin.centre, notches))
        await self._run.sleep(_SCROLL_S)


def _top_of(margin: Rect) -> Point:
    """Below any header that floats over the transcript."""
    return Point(margin.x, margin.y + min(_HEADER_PX, margin.height // 4))


def _end_of(margin: Rect) -> Point:
    return Point(margin.x, margin.bottom - min(_END_PX, margin.height // 4))

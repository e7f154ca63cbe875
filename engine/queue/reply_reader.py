"""Reading a reply: from a copy of the page, or failing that from the text in sight.

Select All is tried first. It costs more as the chat grows, so a large page is selected from the prompt on.
A list that swallows Select All is selected from its end back.
"""

from typing import Literal

from engine.geometry import Point, Rect
from engine.input_timing import AFTER_CLICK_S
from engine.protocol.commands import Click, CopyPage, Move, ReplyRead, Scroll
from engine.queue.requests import Act
from engine.queue.run import Run
from engine.queue.transcript import Transcript
from engine.queue.window_guard import WindowGuard
from engine.queue.window_scans import WindowScans
from engine.replies.model import PageCopy

LARGE_PAGE_CHARS = 1_000_000
_COPY_LIMIT_S, _SLOW_COPY_LIMIT_S = 1.0, 30.0
_HOVER_S, _SCROLL_S = 0.15, 0.25
_NOTCHES = (0, 5, 20, 80, 320)
_HEADER_PX, _END_PX = 70, 8
_SELECTED_PX = 2000


class ReplyReader:
    def __init__(self, run: Run, guard: WindowGuard, scans: WindowScans, transcript: Transcript) -> None:
        self._run, self._guard, self._scans, self._transcript = run, guard, scans, transcript
        self._is_large = self._swallows_select_all = self._has_clicked = False
        self._harmless_x: int | None = None
        """The pointer has been there, and nothing lit up."""
        self._last: PageCopy | None = None
        self._prompt = ""
        self._others: tuple[str, ...] = ()

    def chat_renewed(self) -> None:
        self._is_large, self._last = False, None

    async def read(self, prompt: str, others: tuple[str, ...]) -> ReplyRead:
        run, self._prompt, self._others = self._run, prompt, others
        copy = PageCopy() if self._transcript.is_terminal else await run.in_one_go(self._copy_and_deselect)
        is_stale = not copy.echo and self._last is not None and copy.reply == self._last.reply
        if copy.reply and not is_stale:
            self._last = copy
            return ReplyRead(run.index, copy.reply, "partial" if copy.partial else "whole")
        text = await self._transcript.read_reply()
        return ReplyRead(run.index, text, "partial" if text else "unread")

    async def _copy_and_deselect(self) -> PageCopy:
        copy = await self._copy()
        if self._has_clicked:
            await Act("focus", Click(next(iter(self._scans.last.clicks), self._guard.input)))
            self._has_clicked = False
            await self._run.sleep(AFTER_CLICK_S)
        return copy

    async def _copy(self) -> PageCopy:
        if self._is_large and (copy := await self._copy_from_prompt()).echo:
            return copy
        if (margin := await self._margin()) is None:
            return PageCopy()
        if not self._swallows_select_all:
            await self._click(margin.centre)
            if (copy := await self._copy_all()).size:
                self._is_large = copy.size > LARGE_PAGE_CHARS
                return copy
        copy = await self._copy_back_from_end(margin)
        self._swallows_select_all = bool(copy.reply)
        return copy

    async def _copy_all(self) -> PageCopy:
        if (copy := await self._copy_page("all", _COPY_LIMIT_S)).size:
            return copy
        shown = sum(each.area for each in (await self._scans.look(show="")).moved) > _SELECTED_PX
        return await self._copy_page("same", _SLOW_COPY_LIMIT_S if self._is_large or shown else 0.5)

    async def _copy_from_prompt(self) -> PageCopy:
        """Scroll up until the prompt is in what is selected."""
        copy, scrolled, margin = PageCopy(), 0, await self._margin()
        for notches in _NOTCHES:
            if margin and notches:
                await self._scroll(margin, notches)
                scrolled, margin = scrolled + notches, await self._margin()
            if margin is None:
                break
            await self._select(_top_of(margin), _end_of(margin))
            if (copy := await self._copy_page("to_end", 3 * _COPY_LIMIT_S)).echo or not copy.size:
                break
        if scrolled and margin:
            await self._scroll(margin, -scrolled)
        return copy

    async def _copy_back_from_end(self, margin: Rect) -> PageCopy:
        await Act("read", Scroll(margin.centre, -_NOTCHES[2]))
        await self._select(_end_of(margin), margin.centre)
        return await self._copy_page("to_start", _COPY_LIMIT_S)

    async def _margin(self) -> Rect | None:
        margin = (await self._scans.look("margin", show="")).margin
        if margin and margin.x != self._harmless_x:  # A control lights up under the pointer.
            await Act("read", Move(at := margin.centre))
            await self._run.sleep(_HOVER_S)
            margin = (await self._scans.look("margin", show="")).margin
            self._harmless_x = margin.x if margin and margin.grown(2).contains(at) else None
        return margin if margin and margin.x == self._harmless_x else None

    async def _select(self, start: Point, end: Point) -> None:
        await self._click(start)
        await self._click(end, shift=True)

    async def _click(self, at: Point, *, shift: bool = False) -> None:
        await Act("read", Click(at, shift))
        self._has_clicked, self._run.focus_epoch = True, 0
        await self._run.sleep(AFTER_CLICK_S / 2)

    async def _scroll(self, margin: Rect, notches: int) -> None:
        await Act("read", Scroll(margin.centre, notches))
        await self._run.sleep(_SCROLL_S)

    async def _copy_page(self, select: Literal["all", "to_start", "to_end", "same"], within_s: float) -> PageCopy:
        return (await Act("read", CopyPage(self._prompt, select, within_s, self._others))).page or PageCopy()


def _top_of(margin: Rect) -> Point:
    """Below any header that floats over the transcript."""
    return Point(margin.x, margin.y + min(_HEADER_PX, margin.height // 4))


def _end_of(margin: Rect) -> Point:
    return Point(margin.x, margin.bottom - _END_PX)

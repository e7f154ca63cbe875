"""Reading a reply from a tmux pane. A full-screen agent keeps no scrollback, so its pages are turned."""

from engine.pasting import for_terminal
from engine.protocol.commands import Press, ReplyRead
from engine.protocol.panes import PaneInfo
from engine.queue.pane_guard import PaneGuard
from engine.queue.requests import Act
from engine.queue.run import Run
from engine.queue.transcript import shortened

MOST_PAGES = 400
_STILL_S, _DRAWN_WITHIN_S = 0.12, 1.5


class PaneReplyReader:
    def __init__(self, run: Run, guard: PaneGuard) -> None:
        self._run, self._guard = run, guard

    def chat_renewed(self) -> None:
        pass

    async def read(self, prompt: str, others: tuple[str, ...]) -> ReplyRead:
        run, guard, pages = self._run, self._guard, 0
        prompt = shortened(for_terminal(prompt).rstrip())
        info = await guard.look("reply", prompt)
        while info.reads_on and info.line == "ready" and pages < MOST_PAGES:
            has_turned = await self._turn_page("page_up")
            pages += has_turned
            info = await guard.look("earlier", prompt)
            if not has_turned:
                break
            if info.reply and info.reply.partial and not info.reads_on:  # So far, only a scroll bar may have come.
                await run.sleep(_DRAWN_WITHIN_S)
                info = await guard.look("earlier", prompt)
        for _ in range(pages):
            await self._turn_page("page_down")
        if pages:  # One more, in case the first was a short step.
            await Act("read", Press(("page_down",)))
        if info.reply is None or (info.reply.partial and not info.reply.reply):
            return ReplyRead(run.index)
        return ReplyRead(run.index, info.reply.reply, "partial" if info.reply.partial else "whole")

    async def _turn_page(self, key: str) -> bool:
        """Returns whether it moved."""
        await Act("read", Press((key,)))
        began, has_moved, info = self._run.clock, False, PaneInfo(0)
        while not (has_moved and info.still_s >= _STILL_S) and self._run.clock - began < _DRAWN_WITHIN_S:
            await self._run.sleep(_STILL_S / 2)
            info = await self._guard.look()
            has_moved |= info.moved
        return has_moved

"""Opening a new chat. Unless one is seen the run pauses, since the old chat would get the prompt."""

import re
from collections.abc import Awaitable, Callable

from engine.input_timing import AFTER_CLICK_S
from engine.job.new_chat import NewChat
from engine.keys import parse_chord
from engine.phrase import Phrase, say
from engine.protocol.commands import Click, Move, NewChatBegun, Press, State
from engine.queue.requests import Act, FindText
from engine.queue.run import Run
from engine.queue.transcript import Transcript
from engine.queue.window_guard import WindowGuard
from engine.queue.window_scans import ALARM_S, WindowScans

_LOOK_EVERY_S = 0.2
_STILL_S, _TERMINAL_STILL_S = 0.6, 1.5
_RESTLESS_S = 3.0
"""A new chat may have something that always moves."""
_UNCHANGED_S = 5.0
_UNKNOWN_COMMAND = re.compile(r"(unknown|unrecogni[sz]ed|invalid|no such) (slash )?command|未知命令", re.IGNORECASE)
_CLEARED = re.compile(
    r"cleared|reset|(new|fresh) (chat|session|conversation|thread)|清[空除]|新[对会]话", re.IGNORECASE
)
_SHORT_ANSWER = 120


class NewChats:
    def __init__(
        self, run: Run, guard: WindowGuard, scans: WindowScans, transcript: Transcript, *, begun: bool
    ) -> None:
        self._run, self._guard, self._scans, self._transcript = run, guard, scans, transcript
        self.is_used = run.index > 1
        """A message has gone into the chat that is open."""
        self._may_be_new = begun

    async def open(self, how: NewChat, send: Callable[[str], Awaitable[object]]) -> None:
        run = self._run
        run.state = State.SENDING
        run.emit(NewChatBegun())
        await self._scans.look("old_chat", show="")
        trouble = None
        if how.send_text:
            await send(how.send_text)
            run.state = State.SENDING
        else:
            trouble = await run.in_one_go(lambda: self._press_or_click(how))
        with self._guard.changing_page():
            if how.confirm_text and not trouble:
                trouble = await run.in_one_go(lambda: self._click_label(how.confirm_text or ""))
            if trouble := trouble or await self._wait_until_new(how):
                self._may_be_new = True
                await run.ask_user(trouble)
            else:
                run.note(say("A new chat is open"))
        self.is_used = self._may_be_new = False

    async def _press_or_click(self, how: NewChat) -> Phrase | None:
        guard = self._guard
        if how.click_text:
            return await self._click_label(how.click_text)
        if how.click:
            if not guard.area.contains(at := guard.with_window(how.click)):
                return say(
                    "The point for a new chat, {at}, is not in the window. Open a new chat by hand, then resume.",
                    at=str(at),
                )
            await Act("new_chat", Click(at))
            return None
        await guard.take_focus(self._scans.last.clicks)
        await Act("new_chat", Press(parse_chord(how.keys or "")))
        return None

    async def _click_label(self, label: str) -> Phrase | None:
        """The whole of a label, and the only one like it. A chat's title may have the same words."""
        run, began = self._run, self._run.clock
        while True:
            await run.sleep(2 * _LOOK_EVERY_S)
            is_last = run.clock - began >= run.job.hold.start_timeout_s  # A slow reading shows the screen as it was.
            if (found := [each for each in (await FindText(label)).found[0] if each.fit == "whole"]) or is_last:
                break
        if len(found) == 1:
            await Act("new_chat", Click(found[0].box.centre))
            return None
        if not found:
            return say('The label "{text}" is not in sight. Open a new chat by hand, then resume.', text=label)
        return say(
            'The window has {count} labels "{text}", so none was clicked. Open a new chat by hand, then resume.',
            count=len(found),
            text=label,
        )

    async def _wait_until_new(self, how: NewChat) -> Phrase | None:
        run, scans, terminal = self._run, self._scans, self._transcript.is_terminal
        began = new_since = run.clock
        has_moved = False
        if how.click or how.click_text or how.confirm_text:  # Or a tooltip would come up.
            await run.sleep(AFTER_CLICK_S)
            await Act("park", Move(self._guard.input))
        while (waited := run.clock - began) < ALARM_S:
            await run.sleep(_LOOK_EVERY_S)
            scan = await scans.look("new_chat", show="")
            has_moved |= bool(scan.moved)
            is_gone = has_moved if terminal else scan.chat_gone
            if not (is_gone or (self._may_be_new and waited >= _UNCHANGED_S)) or (
                scans.kind == "chat" and not scan.box
            ):
                new_since = run.clock
            still = min(scans.still_for, run.clock - new_since)
            if still >= (_TERMINAL_STILL_S if terminal else _STILL_S) or run.clock - new_since >= _RESTLESS_S:
                if not (how.send_text and await self._was_no_command(is_gone=scan.chat_gone)):
                    return None
                break
        return say("No new chat was seen before message {index}. Open one by hand, then resume.", index=run.index)

    async def _was_no_command(self, *, is_gone: bool) -> bool:
        """A terminal may keep the old chat in sight, and show the command below it. The answer then has to tell."""
        if not self._transcript.is_terminal:
            return (tail := await self._transcript.read()) is not None and tail.echo
        answer = await self._transcript.read_reply()
        is_cleared = len(answer.text) <= _SHORT_ANSWER and (is_gone or _CLEARED.search(answer.text))
        return bool(_UNKNOWN_COMMAND.search(answer.text) or (answer.echo and not is_cleared))

"""One message's journey, from top to bottom. The target does each step, and the completion rule says when."""

import pkgutil
import re
from typing import Literal

from engine.keys import parse_chord
from engine.notices.model import Notice
from engine.phrase import say
from engine.protocol.commands import Activate, Click, Interrupted, Photograph, Press, Retried, State
from engine.protocol.events import BatchState
from engine.queue.attachments import Attachments
from engine.queue.completion.base import CompletionRule
from engine.queue.delivery_check import DeliveryCheck
from engine.queue.interruptions import Interruptions, Noticed
from engine.queue.layout_check import LayoutCheck
from engine.queue.new_chat import NewChats
from engine.queue.outgoing_text import NotPasted, OutgoingText, Place
from engine.queue.pacing import Pacing
from engine.queue.replies import CannotFill, Replies
from engine.queue.requests import Act, Disturbed
from engine.queue.run import Run
from engine.queue.screen_rules import Fired, ScreenRules
from engine.queue.transcript import Transcript
from engine.queue.wait_loop import WaitLoop
from engine.queue.watch import Watch
from engine.queue.window_guard import WindowGuard

_CHINESE = re.compile(r"[\u4e00-\u9fff]")
_AFTER_ESCAPE_S = 0.5


class Delivery:
    def __init__(self, run: Run, guard: WindowGuard, batch: BatchState, start_at: float | None) -> None:
        self._run, self._guard = run, guard
        self.drift, self.screen_rules = LayoutCheck(run, guard), ScreenRules(run, guard)
        self._transcript = transcript = Transcript(run, guard)
        self.interruptions = Interruptions(run, transcript)
        self.wait_loop = WaitLoop(run, self.drift, self.screen_rules, self.interruptions)
        rule_class = pkgutil.resolve_name(run.job.rule.implementation)
        self.rule: CompletionRule = rule_class(run, guard, self.wait_loop, transcript)
        self._delivery_check = DeliveryCheck(run, self.rule, transcript)
        self.pacing = Pacing(run, start_at, batch.sent_at)
        self._new_chats = NewChats(run, guard, self.rule.scans, transcript, begun=batch.new_chat_begun)
        self._attachments = Attachments(run, guard, self.rule.scans)
        self._reader = self.rule.reply_reader()
        self._replies = Replies(run, self._reader, batch.last_reply)
        self.message = OutgoingText()
        self.interjection: OutgoingText | None = None
        """The last text that a screen rule gave during this message, or our own "continue"."""
        self._interjected: tuple[str, ...] = ()
        self._starts_later = start_at is not None

    async def deliver(self, message: OutgoingText, *, repeating: OutgoingText | None = None) -> None:
        """Returns once its reply has ended."""
        self._begin(message)
        if repeating:
            self._run.state, message.place = self.rule.state_before_idle, Place.CLIPBOARD
            message.place = Place.BOX if await self.rule.is_still_in_box(repeating) else Place.QUEUE
        try:
            if message.place is Place.QUEUE:
                await self._wait_for_turn()
                await self._open_new_chat()
            watch = await self._wait_for_reply(await self._send(message))
        except CannotFill as problem:
            message.given_up = problem.reason
            return
        await self._delivery_check.compare_with_last(message, watch)
        await self._keep_reply()

    async def collect(self, message: OutgoingText) -> None:
        """An earlier run sent this one, and ended before it had the reply."""
        self._begin(message)
        self.interruptions.is_collecting = True
        self._transcript.pasted(message.text)
        self.rule.lose_track(reply_pending=True)
        await self._find_window()
        await self.rule.wait_until_idle()
        if (tail := await self._transcript.read()) and tail.notice and tail.notice.kind != "approval":
            await self._wait_for_reply(await self._try_again(message, tail.notice))
        await self._keep_reply()

    @property
    def arrived(self) -> bool:
        watch = self.wait_loop.watch
        return self.message.arrived or (self.message.place is Place.SENT and watch is not None and watch.saw_reply)

    def photograph(self) -> None:
        run, guard = self._run, self._guard
        if run.job.pictures and guard.window and self.message.place is Place.SENT:
            run.emit(Photograph(run.index, guard.area, guard.window.id, guard.adopted is not None))

    def _begin(self, message: OutgoingText) -> None:
        self.message, self.interjection, self._interjected = message, None, ()
        self.screen_rules.reset()
        self.interruptions.next_message()

    async def _wait_for_turn(self) -> None:
        if self._starts_later:  # Now, while it is the window that the user means.
            await self._guard.locate()
        if await self.pacing.wait():
            self.rule.lose_track()
            if self._starts_later:
                await self._guard.bring_to_front()
        self._starts_later = False

    async def _open_new_chat(self) -> None:
        if (how := self._run.job.new_chat) is None or not self._new_chats.is_used:
            return
        with self.screen_rules.suspended():
            await self._run.in_one_go(self._wait_until_free)
            await self._new_chats.open(
                how, lambda text: self._send(OutgoingText(text, from_rule=True, is_command=True))
            )
        self._reader.chat_renewed()
        await self.rule.chat_renewed()

    async def _wait_until_free(self) -> None:
        """No reply is under way, and no approval would take our keys."""
        await self._find_window()
        await self.rule.wait_until_idle()
        await self.interruptions.keep_off_approval()

    async def _keep_reply(self) -> None:
        tail = self._transcript.last
        is_there = not (self.message.doubted or (tail and tail.blank))
        await self._replies.keep(self.message, self._interjected, is_there=is_there)
        self.pacing.reply_ended()

    async def _send(self, text: OutgoingText) -> Watch:
        run, rule = self._run, self.rule
        if text.place is Place.BOX:
            await self._find_window()
            self._take_text(text)
            self._transcript.pasted(text.text)
            run.state = State.SENDING
            run.disturb()
        while text.place is not Place.BOX:
            await self._paste_when_idle(text)
            try:
                await rule.target.check_contents(text)
                await self._attach(text)
            except NotPasted:
                text.place = Place.QUEUE
                rule.lose_track()
        await rule.before_send(text)
        await rule.target.send(text)
        text.place, text.sent_at = Place.SENT, run.clock
        if not text.from_rule:
            self._new_chats.is_used = True
            self.pacing.sent()
            run.note(say("Sent message {index} of {total}", index=run.index, total=len(run.job.messages)))
        self.screen_rules.expect_echo(text.text)
        self.wait_loop.restart_timeout()
        return await rule.watch_reply(text)

    async def _paste(self, text: OutgoingText) -> None:
        rule = self.rule
        await self._find_window()
        await rule.wait_until_idle()
        await self.interruptions.take_baseline()
        self._run.state, text.place = State.SENDING, Place.CLIPBOARD
        self._take_text(text)
        await self.drift.check("send")
        await rule.target.focus(text)
        await rule.after_focus()
        await rule.target.check_empty(text)
        await rule.target.paste(text)
        text.place = Place.BOX
        self._transcript.pasted(text.text)

    async def _attach(self, text: OutgoingText) -> None:
        if not (text.from_rule or self._transcript.is_terminal):
            await self._attachments.attach(self.rule.target, text, self._run.job.message(self._run.index).details.files)

    async def _paste_when_idle(self, text: OutgoingText) -> None:
        """After a pause the focus, the clipboard and the chat may all have changed, so it starts again."""
        while True:
            text.place = Place.QUEUE
            try:
                with self._run.undisturbed():
                    return await self._paste(text)
            except Disturbed:
                self.rule.lose_track()
            except Fired as fired:  # The last reply had not ended well.
                if watch := await self._respond(fired):
                    await self._wait_for_reply(watch)
                    self.screen_rules.reset()

    async def _wait_for_reply(self, watch: Watch) -> Watch:
        """Returns the watch that saw it end."""
        while True:
            text = self.interjection or self.message
            try:
                await self.wait_loop.until_ended(watch, vetted=True)
                if text.place is not Place.SENT or await self._delivery_check.confirm(text, watch):
                    return watch
                watch = await self.rule.watch_reply(None)
            except Fired as fired:
                text.arrived = True
                watch = await self._respond(fired) or watch
            except Noticed as noticed:
                text.arrived = True
                watch = await self._try_again(text, noticed.notice)

    async def _respond(self, fired: Fired) -> Watch | None:
        """Do what a screen rule asks. None if a pause came between, after which its text is looked for again."""
        rule = fired.rule
        if rule.send_text:
            return await self._interject(rule.send_text)
        if rule.resend:
            return await self._resend(self.message)
        try:
            with self._run.undisturbed():
                if fired.button:
                    await Act("rule", Click(fired.button))
                else:
                    await self.interruptions.keep_off_approval()
                    await self._press(rule.press or "")
        except Disturbed:
            return None
        self.screen_rules.acted(fired)
        self.wait_loop.restart_timeout()
        return await self.rule.watch_reply(None)

    async def _try_again(self, text: OutgoingText, notice: Notice) -> Watch:
        """After a limit, an error or a cut."""
        run, reply = self._run, self._transcript.last.reply if self._transcript.last else 0
        begun = notice.begun or notice.kind == "cut"
        text.doubt(run, False)
        run.emit(Interrupted(run.index, notice.kind, notice.text, again=not begun and text is self.message))
        run.note(say('Message {index} ended in "{text}"', index=run.index, text=notice.text), "warning")
        await self.interruptions.wait_out(notice)
        self.wait_loop.restart_timeout()
        if how := await run.in_one_go(lambda: self._use_what_is_there(reply)):
            run.emit(Retried(run.index, how))
            return await self.rule.watch_reply(None)
        if not begun and text is self.message:
            return await self._resend(text)
        go_on = "继续" if _CHINESE.search(notice.text + self.message.text) else "continue"
        watch = await self._interject(go_on if begun else text.text)
        run.emit(Retried(run.index, "continue"))
        return watch

    async def _use_what_is_there(self, reply: int) -> Literal["itself", "button", None]:
        """The app or a person may have gone on meanwhile. None if there is something to send."""
        await self._guard.locate()
        if (tail := await self._transcript.read()) is None:
            return None
        if (notice := tail.notice) is None:
            return "itself" if tail.reply and tail.reply != reply else None
        if notice.kind == "approval":
            return "itself"
        if notice.button:
            await Act("rule", Click(notice.button))
            return "button"
        if notice.dialog:
            await self._press("esc")
            await self._run.sleep(_AFTER_ESCAPE_S)
        return None

    async def _resend(self, message: OutgoingText) -> Watch:
        message.place, message.arrived, self.interjection = Place.QUEUE, False, None
        self.rule.lose_track(reply_pending=False)
        with self.screen_rules.suspended():
            watch = await self._send(message)
        self._run.emit(Retried(self._run.index, "resend"))
        return watch

    async def _interject(self, text: str) -> Watch:
        self.interjection, self._interjected = OutgoingText(text, from_rule=True), (*self._interjected[-20:], text)
        self.rule.lose_track(reply_pending=False)
        with self.screen_rules.suspended():
            return await self._send(self.interjection)

    async def _press(self, keys: str) -> None:
        """With no click, which might land on whatever has come up."""
        if window := self._guard.window:
            await Act("rule", Activate(window.id))
        await Act("rule", Press(parse_chord(keys)))

    async def _find_window(self) -> None:
        self._run.state = self.rule.state_before_idle
        await self._guard.locate()
        self.rule.window_found()
        self.wait_loop.restart_timeout()

    def _take_text(self, text: OutgoingText) -> None:
        """A terminal takes a file as its path, as when one is dropped on it."""
        if not text.from_rule:
            self._replies.fill_in()
            text.text, details = self._run.job.message(self._run.index)
            paths = [f'"{each}"' if " " in each else each for each in details.files if self._transcript.is_terminal]
            text.text = " ".join((text.text.rstrip(), *paths)) if paths else text.text

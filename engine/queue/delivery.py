"""One message's journey, from top to bottom. The target does each step, and the completion rule says when."""

from engine.phrase import say
from engine.queue.commands import Click, Photograph, State
from engine.queue.drift import Drift
from engine.queue.guarding import Guard
from engine.queue.outgoing import NotPasted, Outgoing, Place
from engine.queue.requests import Act, Disturbed
from engine.queue.rules import RULES
from engine.queue.run import Run
from engine.queue.screen_rules import Fired, ScreenRules
from engine.queue.waiting import Waiter, Watch


class Delivery:
    def __init__(self, run: Run, guard: Guard) -> None:
        self._run, self._guard = run, guard
        self.drift, self.screen_rules = Drift(run, guard), ScreenRules(run, guard)
        self.waiter = Waiter(run, self.drift, self.screen_rules)
        self.rule = RULES[run.job.hold.rule](run, guard, self.waiter)
        self.message = Outgoing()
        self.interjection: Outgoing | None = None
        """The last text that a screen rule gave during this message."""

    async def deliver(self, message: Outgoing, *, repeating: Outgoing | None = None) -> None:
        """Returns once its reply has ended."""
        self.message, self.interjection = message, None
        self.screen_rules.reset()
        if repeating:
            self._run.state, message.place = self.rule.state_before_idle, Place.CLIPBOARD
            message.place = Place.BOX if await self.rule.is_still_in_box(repeating) else Place.QUEUE
        await self._wait_for_reply(await self._send(message))

    def photograph(self) -> None:
        run, guard = self._run, self._guard
        if run.job.pictures and guard.window and self.message.place is Place.SENT:
            run.emit(Photograph(run.index, guard.area, guard.window.id, guard.adopted is not None))

    async def _send(self, text: Outgoing) -> Watch:
        run, rule = self._run, self.rule
        if text.place is Place.BOX:
            await self._find_window()
            self._take_text(text)
            run.state = State.SENDING
            run.disturb()
        while text.place is not Place.BOX:
            await self._paste_when_idle(text)
            try:
                await rule.target.check_contents(text)
            except NotPasted:
                text.place = Place.QUEUE
                rule.lose_track()
        await rule.before_send(text)
        await rule.target.send(text)
        text.place = Place.SENT
        if not text.from_rule:
            run.note(say("Sent message {index} of {total}", index=run.index, total=len(run.job.messages)))
        self.screen_rules.expect_echo(text.text)
        self.waiter.restart_timeout()
        return await rule.watch_reply(text)

    async def _paste(self, text: Outgoing) -> None:
        rule = self.rule
        await self._find_window()
        await rule.wait_until_idle()
        self._run.state, text.place = State.SENDING, Place.CLIPBOARD
        self._take_text(text)
        await self.drift.check("send")
        await rule.target.focus(text)
        await rule.after_focus()
        await rule.target.check_empty(text)
        await rule.target.paste(text)
        text.place = Place.BOX

    async def _paste_when_idle(self, text: Outgoing) -> None:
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

    async def _wait_for_reply(self, watch: Watch) -> None:
        while True:
            try:
                return await self.waiter.until_ended(watch, vetted=True)
            except Fired as fired:
                watch = await self._respond(fired) or watch

    async def _respond(self, fired: Fired) -> Watch | None:
        """Do what a screen rule asks. None if a pause came between, after which its button is looked for again."""
        if fired.button is None:
            self.interjection = Outgoing(fired.rule.send_text or "", from_rule=True)
            self.rule.lose_track(reply_pending=False)
            with self.screen_rules.suspended():
                return await self._send(self.interjection)
        try:
            with self._run.undisturbed():
                await Act("rule", Click(fired.button))
        except Disturbed:
            return None
        self.screen_rules.clicked(fired)
        self.waiter.restart_timeout()
        return await self.rule.watch_reply(None)

    async def _find_window(self) -> None:
        self._run.state = self.rule.state_before_idle
        await self._guard.locate()
        self.rule.window_found()
        self.waiter.restart_timeout()

    def _take_text(self, text: Outgoing) -> None:
        if not text.from_rule:
            text.text = self._run.job.messages[self._run.index - 1]

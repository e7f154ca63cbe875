"""A terminal. It gets no click if its window can be activated, and no key but its paste keys, a space and the send."""

from engine import terminals
from engine.geometry import Point
from engine.input_timing import AFTER_CLICK_S
from engine.keys import parse_chord
from engine.pasting import has_control_characters, opens_picker
from engine.phrase import say
from engine.protocol.commands import Activate, Click, Copy, Paste, Press
from engine.queue.outgoing_text import NotPasted, OutgoingText
from engine.queue.requests import Act
from engine.queue.run import Run
from engine.queue.targets import contents
from engine.queue.targets.base import LOOK_EVERY_S
from engine.queue.transcript import Transcript
from engine.queue.window_guard import WindowGuard
from engine.queue.window_scans import WindowScans

_BEFORE_ENTER_S = 0.4
"""Of stillness. Some agents take an Enter that comes straight after a paste for a part of it."""
_SETTLE_LIMIT_S = 3.0


class Terminal:
    def __init__(self, run: Run, guard: WindowGuard, scans: WindowScans, transcript: Transcript) -> None:
        self._run, self._guard, self._scans, self._transcript = run, guard, scans, transcript
        self._checked_at: int | None = None
        self._typings: int | None = None
        """The run's counts when the paste was last seen. None once a person has vouched for the line."""

    async def focus(self, text: OutgoingText) -> None:
        window = self._guard.window
        if window and self._guard.is_terminal_window:
            await Act("focus", Activate(window.id))
        else:  # It is a pane, and the window's focus may be in an editor.
            if (await self._scans.look()).pane_gone:
                await self._run.ask_user(
                    say("The terminal is not where it was marked, so nothing was clicked. Point at it again.")
                )
            await Act("focus", Click(self._guard.input))
        await self._run.sleep(AFTER_CLICK_S)

    async def check_empty(self, text: OutgoingText) -> None:
        """The wait before has seen the input line as it was. Select All and Copy would be keys to the program."""
        if has_control_characters(text.text):
            reason = say(
                "Message {index} holds a control character, which a terminal may take for a key. Skip it.",
                index=self._run.index,
            )
            await self._run.ask_user(reason)
        await self._scans.look("baseline")

    async def paste(self, text: OutgoingText) -> None:
        window = self._guard.window
        for_selection = terminals.selection_paste_keys(window) if window else None
        keys = self._run.marks.paste or for_selection
        # A last line break would send it, where the program does not ask for bracketed paste.
        await Act("copy", Copy(text.text.rstrip(), selection=for_selection is not None))
        await Act(text.step("paste"), Paste(parse_chord(keys) if keys else None, terminal=True))

    async def check_contents(self, text: OutgoingText) -> None:
        run, scans = self._run, self._scans
        self._typings = run.typings
        if not await self._shows_within(run.job.hold.start_timeout_s, text):
            await text.ask_before_sending(run, contents.not_in_terminal(run))
            raise NotPasted  # What has changed meanwhile may be only the answer.
        if not scans.looks.line and (line := (await scans.look("learn")).line_look):  # Against the last baseline
            scans.remember(line=line)
        await scans.look("baseline")
        self._checked_at = run.disturbances
        if opens_picker(text.text.rstrip()) and not text.is_command:
            # As a key, since some agents trim what is pasted.
            await self._press(Act("check", Press(("space",))), text)
            await self._settle()
            await scans.look("baseline")

    async def send(self, text: OutgoingText) -> None:
        send = self._run.marks.send
        await self._press(
            Act(text.step("send"), Press(parse_chord("enter" if isinstance(send, Point) else send))), text
        )

    async def seems_filled(self) -> bool:
        return False

    async def _press(self, keys: Act, text: OutgoingText) -> None:
        async def attempt() -> None:
            if not self._run.has_focus:
                await self.focus(text)
            await self._check_again(text)
            await keys

        await self._run.in_one_go(attempt)

    async def _check_again(self, text: OutgoingText) -> None:
        """What a person has typed there cannot be read back."""
        run, typings = self._run, self._typings
        if self._checked_at == run.disturbances:
            return
        if self._checked_at is not None and (
            (typings is not None and typings != run.typings) or (await self._scans.look("compare")).moved
        ):
            self._checked_at = self._typings = None
            await text.ask_before_sending(run, contents.line_may_have_changed(run))
        await self._scans.look("baseline")
        self._checked_at = run.disturbances

    async def _shows_within(self, limit_s: float, text: OutgoingText) -> bool:
        run, began, shown = self._run, self._run.clock, False
        while True:
            await run.sleep(max(LOOK_EVERY_S, (run.clock - began) / 10))
            if shown := shown or bool((await self._scans.look("compare")).moved):
                await self._settle()
                if await contents.is_on_input_line(run, self._transcript, text):
                    return True
            if run.clock - began >= limit_s:
                return False

    async def _settle(self) -> None:
        run, began = self._run, self._run.clock
        while min(self._scans.still_for, run.clock - began) < _BEFORE_ENTER_S and run.clock - began < _SETTLE_LIMIT_S:
            await self._run.sleep(_BEFORE_ENTER_S / 2)
            await self._scans.look()

"""Fixed marks, with the box checked at each step: read back in a chat, and read off the screen in a terminal."""

from engine.geometry import Point, Roi
from engine.input_timing import AFTER_CLICK_S, AFTER_PASTE_S
from engine.keys import parse_chord
from engine.pasting import Contents, opens_picker
from engine.protocol.commands import Click, Copy, Press, Probe
from engine.queue.outgoing_text import NotPasted, OutgoingText
from engine.queue.requests import Act, Measure
from engine.queue.run import Run
from engine.queue.targets import contents
from engine.queue.targets.base import LOOK_EVERY_S
from engine.queue.targets.fixed_marks import BEFORE_PASTE, FixedMarks
from engine.queue.transcript import Transcript
from engine.queue.window_guard import WindowGuard

_FILLED, _BUTTON = "filled", "button"
_HOLDS_PASTE = 0.5
"""If this share of what the paste drew is still there, the input area is not empty."""
_ATTACHED_AFTER_S = 2.0
_BUTTON_PX = 8


class VerifiedMarks(FixedMarks):
    def __init__(self, run: Run, guard: WindowGuard, transcript: Transcript) -> None:
        super().__init__(run, guard)
        self._transcript = transcript
        self._seen_empty = self._in_box = self._attached = self._knows_button = False
        self._checked_at: int | None = None
        self._typings: int | None = None
        """The run's counts when the box was last seen to hold the text."""

    async def focus(self, text: OutgoingText) -> None:
        await self.click_input()
        await self._run.sleep(AFTER_CLICK_S)

    async def check_empty(self, text: OutgoingText) -> None:
        run, found = self._run, "empty"
        if not self._transcript.is_terminal:
            found = await contents.read_back(run, text, contents.EMPTY_AFTER_S)
        if found == "other":
            await run.ask_user(contents.holds_a_draft())
        self._in_box, self._attached, self._checked_at = found == "same", False, None
        if not self._in_box:
            await super().check_empty(text)
            self._seen_empty = True

    async def paste(self, text: OutgoingText) -> None:
        if not self._in_box:
            by_key = isinstance(self._run.marks.send, str)
            await Act("copy", Copy(text.text + " " * (by_key and opens_picker(text.text))))
            await super().paste(text)

    async def check_contents(self, text: OutgoingText) -> None:
        run, began, terminal = self._run, self._run.clock, self._transcript.is_terminal
        found: Contents = "empty"
        self._typings = run.typings
        while (waited := run.clock - began) < run.job.hold.start_timeout_s or not waited:
            await run.sleep(max(LOOK_EVERY_S, waited / 10))
            shown = self._in_box or bool(await self.measure_input_area((BEFORE_PASTE,)))
            if terminal and shown:
                await run.sleep(AFTER_PASTE_S)
                found = "same" if await contents.is_on_input_line(run, self._transcript, text) else "empty"
            elif not terminal and (waited >= contents.READ_ANYWAY_S or (shown and not self._restless)):
                found = await run.in_one_go(lambda: self._read(text))
                may_be_file = len(text.text) >= contents.SHORTEST_ATTACHMENT and waited >= _ATTACHED_AFTER_S
                self._attached = found == "empty" and shown and may_be_file
            if found == "same" or self._attached:
                await run.sleep(AFTER_PASTE_S)
                return await self._note_checked()
        if found == "empty":
            await text.ask_before_sending(run, (contents.not_in_terminal if terminal else contents.not_in_box)(run))
            raise NotPasted
        return None

    async def send(self, text: OutgoingText) -> None:
        async def attempt() -> None:
            send = self._run.marks.send
            await self.regain_focus()
            if isinstance(send, Point):
                await self._wait_for_button(send, text)
            await self._check_again(text)
            await Act(text.step("send"), Click(send) if isinstance(send, Point) else Press(parse_chord(send)))

        await self._run.in_one_go(attempt)

    async def seems_filled(self) -> bool:
        # A continued run never saw the box empty. Against itself, the paste counts as still there.
        empty = BEFORE_PASTE if self._seen_empty else _FILLED
        return await self.measure_input_area((empty, _FILLED), measure="remains") >= _HOLDS_PASTE

    async def holds(self, text: OutgoingText) -> bool:
        if self._transcript.is_terminal or self._attached:
            return self._seen_empty and text.doubted and await self.seems_filled()
        return await self._run.in_one_go(lambda: self._read(text, click=True)) == "same"

    async def is_empty(self) -> bool:
        """For all that can be known. The box has the focus."""
        return (
            self._transcript.is_terminal
            or await contents.read_back(self._run, OutgoingText(), contents.EMPTY_AFTER_S) == "empty"
        )

    async def ask_about_button(self, text: OutgoingText) -> None:
        await text.ask_before_sending(self._run, contents.unlike_send(self._run))

    async def _read(self, text: OutgoingText, *, click: bool = False) -> Contents:
        if click or not self._run.has_focus:
            await self.focus(text)
        return await contents.read_back(self._run, text)

    async def _note_checked(self) -> None:
        await self.measure_input_area(keep=_FILLED)
        self._checked_at = self._run.disturbances

    async def _check_again(self, text: OutgoingText) -> None:
        """Right before the send."""
        run, checked_at = self._run, self._checked_at
        changed = checked_at is not None and bool(await self.measure_input_area((_FILLED,)))
        if self._seen_empty and not self._in_box:
            changed |= not await self.measure_input_area((BEFORE_PASTE,))
        if checked_at == run.disturbances and (self._transcript.is_terminal or not changed):
            return
        if not self._transcript.is_terminal:
            found = await self._read(text)
            attached = found == "empty" and self._attached and await self.measure_input_area((BEFORE_PASTE,))
            if found != "same" and not attached:
                await text.ask_before_sending(run, contents.not_as_pasted(run))
            await run.sleep(contents.AFTER_READING_S)
        elif checked_at is not None and ((changed and not self._restless) or self._typings not in (None, run.typings)):
            self._checked_at = self._typings = None
            await text.ask_before_sending(run, contents.line_may_have_changed(run))
        await self._note_checked()

    async def _wait_for_button(self, at: Point, text: OutgoingText) -> None:
        """Until it looks as it did at the first send, or as it did when the user last vouched for it."""
        run, began = self._run, self._run.clock
        region = Roi.of(at.around(_BUTTON_PX))
        while not self._knows_button:
            (moved,) = (await Measure(Probe(region, "colour", (_BUTTON,), keep=_BUTTON))).values
            self._knows_button = run.clock > began and (not moved or run.clock - began > 1)
            if self._knows_button:
                return
            await run.sleep(2 * LOOK_EVERY_S)
        while (await Measure(Probe(region, "colour", (_BUTTON,)))).values[0]:
            if run.clock - began >= run.job.hold.start_timeout_s:
                self._knows_button = False
                await self.ask_about_button(text)
            await run.sleep(2 * LOOK_EVERY_S)

"""A tmux pane. Its text is exact, so Enter is pressed only on a line that is seen to end in the prompt."""

from engine.keys import parse_chord
from engine.pasting import for_terminal, has_control_characters, opens_picker
from engine.phrase import Phrase, say
from engine.protocol.commands import Copy, Paste, Press
from engine.protocol.panes import PaneInfo
from engine.queue.outgoing_text import NotPasted, OutgoingText
from engine.queue.pane_guard import PaneGuard
from engine.queue.requests import Act
from engine.queue.run import Run
from engine.queue.targets import contents
from engine.queue.targets.base import LOOK_EVERY_S
from engine.queue.transcript import Transcript

_BEFORE_ENTER_S = 0.35
"""Some agents take an Enter that comes straight after a paste for a part of it."""
_LONGEST_COOKED_LINE = 1000
"""In bytes. macOS drops what goes beyond 1,024."""


class PaneTarget:
    def __init__(self, run: Run, guard: PaneGuard, transcript: Transcript) -> None:
        self._run, self._guard, self._transcript = run, guard, transcript

    async def focus(self, text: OutgoingText) -> None:
        pass

    async def check_empty(self, text: OutgoingText) -> None:
        info = await self._guard.look("baseline")
        if (info.busy or info.line == "absent") and not self._guard.accepted:  # It has set to work again.
            await self._run.start_again()
        if reason := self._why_unfit(text.text.rstrip(), info):
            await self._run.ask_user(reason)

    async def paste(self, text: OutgoingText) -> None:
        await Act("copy", Copy(for_terminal(text.text).rstrip()))
        await Act(text.step("paste"), Paste(terminal=True))
        self._guard.forget_accepted()

    async def check_contents(self, text: OutgoingText) -> None:
        run, began = self._run, self._run.clock
        if has_control_characters(text.text):
            run.note(
                say("The control characters of message {index} went in as pictures, such as ␛.", index=run.index),
                "warning",
            )
        while not (info := await self._look()).pasted and run.clock - began < run.job.hold.start_timeout_s:
            await run.sleep(max(LOOK_EVERY_S, (run.clock - began) / 10))
        if info.pasted != "seen":
            reason = contents.beside_draft(run) if info.pasted else contents.not_in_terminal(run)
            await text.ask_before_sending(run, reason)
            raise NotPasted
        await run.sleep(_BEFORE_ENTER_S)
        may_pick = opens_picker(text.text.rstrip()) and not (text.is_command or info.cooked or run.marks.shell)
        if (completion := (await self._look()).completion) == "inline" or (may_pick and not completion):
            await self._press(Act("check", Press(("space",))), text)
            await run.sleep(_BEFORE_ENTER_S)

    async def send(self, text: OutgoingText) -> None:
        await self._press(Act(text.step("send"), Press(parse_chord(str(self._run.marks.send)))), text)

    async def seems_filled(self) -> bool:
        return self._guard.seen.line == "draft" and (await self._look()).pasted == "seen"

    async def _press(self, keys: Act, text: OutgoingText) -> None:
        """A person may vouch for what the line holds, but not for a line that has gone."""
        is_vouched_for = False

        async def attempt() -> None:
            nonlocal is_vouched_for
            info = await self._look()
            if info.pasted != "seen" and not (is_vouched_for and info.line == "draft"):
                is_vouched_for = True
                await text.ask_before_sending(self._run, contents.line_may_have_changed(self._run))
            await keys

        await self._run.in_one_go(attempt)

    async def _look(self) -> PaneInfo:
        return await self._guard.look("pasted", for_terminal(self._transcript.prompt).rstrip())

    def _why_unfit(self, text: str, info: PaneInfo) -> Phrase | None:
        if not info.takes_paste and ("\n" in for_terminal(text) or ("\t" in text and not info.cooked)):
            return say(
                "{program} takes no paste, so each line or tab of message {index} would act as a key. "
                "Put it on one line, or skip it.",
                program=info.program,
                index=self._run.index,
            )
        if info.cooked and len(text.encode()) > _LONGEST_COOKED_LINE:
            return say(
                "{program} reads a line at a time, and message {index} is over the limit of {limit} bytes for that. "
                "Shorten it, or skip it.",
                program=info.program,
                index=self._run.index,
                limit=_LONGEST_COOKED_LINE,
            )
        return None

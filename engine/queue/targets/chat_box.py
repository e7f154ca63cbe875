"""A chat's input box, wherever it is now. What it holds is read back through the clipboard."""

from engine.geometry import Point, Rect
from engine.keys import parse_chord
from engine.pasting import Contents, opens_picker
from engine.phrase import Phrase, say
from engine.queue.commands import Click, Copy, Move, Paste, Press, ReadBack
from engine.queue.outgoing import NotPasted, Outgoing
from engine.queue.requests import Act
from engine.queue.run import Run
from engine.queue.scanning import WindowScans
from engine.queue.scans import Scan
from engine.queue.targets.base import AFTER_CLICK_S, LOOK_EVERY_S
from engine.window_looks import MOST_BOXES

_EMPTY_AFTER_S = 0.25
"""An empty box gives nothing to copy, so this is how long a copy is waited for where none is expected."""
_COPY_LIMIT_S = 1.0
_READ_ANYWAY_S = 1.0
_AFTER_READING_S = 0.15
"""An editor hears a moment late that its text is no longer selected."""
_SHORTEST_ATTACHMENT = 200
_SMALLEST_CHIP_PX = 1000
"""An attachment shows as something of at least this area."""
_UPLOAD_SHARE = 0.4
"""An attachment gets at least this share of `start_timeout_s` for its upload."""
_NEAR_BOX_PX = 150


class ChatBox:
    def __init__(self, run: Run, scans: WindowScans) -> None:
        self._run, self._scans = run, scans
        self._in_box = self._attached = False
        self._checked_at: int | None = None
        """The run's disturbances when the box was last seen to hold the text."""

    async def focus(self, text: Outgoing) -> None:
        scans = self._scans
        scan = await scans.look("" if scans.looks.boxes else "learn")
        if scan.box_look and not scans.looks.marked:
            scans.remember(marked=scan.box_look)
        if not scan.clicks:  # It has gone in this very moment.
            await self._run.start_again()
        await self._click(scan.clicks[0])

    async def check_empty(self, text: Outgoing) -> None:
        run, scans, before = self._run, self._scans, self._scans.last
        found = await self._read(text, _EMPTY_AFTER_S)
        for other in before.clicks[1:]:  # A click on the box's margin leaves the focus on the page.
            if found == "other":
                await self._click(other)
                found = await self._read(text, _EMPTY_AFTER_S)
        if found == "other":
            await run.ask_user(
                say(
                    "That place already holds text, so nothing was pasted. If it is a draft, empty the box and resume. "
                    "If it is an editor or a page, this is no chat box: point at the box again."
                )
            )
        self._in_box, self._attached, self._checked_at = found == "same", False, None
        if self._in_box or (scans.looks.boxes and (await scans.look("baseline")).ready):
            return
        if scans.looks.boxes and before.ready and self._has_moved_elsewhere(scans.last):  # A reply has begun.
            await run.start_again()
        if before.ready or not scans.looks.boxes:  # Otherwise the user skipped the wait, and it may be busy.
            # With the focus and without, since that may change the button.
            looks = (before.box_look, (await scans.look("learn")).box_look)
            scans.remember(boxes=tuple(dict.fromkeys((*scans.looks.boxes, *filter(None, looks))))[-MOST_BOXES:])
            await scans.look("baseline")

    async def paste(self, text: Outgoing) -> None:
        if not self._in_box:
            keys = self._run.marks.paste
            await Act("copy", Copy(text.text + " " * opens_picker(text.text)))
            await Act(text.step("paste"), Paste(parse_chord(keys) if keys else None))

    async def check_contents(self, text: Outgoing) -> None:
        run, began, shown, chip = self._run, self._run.clock, self._in_box, False
        found: Contents | None = "empty"
        patience = run.job.hold.start_timeout_s
        while (waited := run.clock - began) < (6 if chip and self._scans.last.moved else 1) * patience:
            await run.sleep(max(LOOK_EVERY_S, waited / 10))
            if chip:
                await self._scans.look()
            else:
                changes = await self._changes_near_box()
                shown, chip = shown or bool(changes), any(each.area >= _SMALLEST_CHIP_PX for each in changes)
            if not shown and waited < _READ_ANYWAY_S:  # Reading it back takes the clipboard from under a slow paste.
                continue
            found = await run.in_one_go(lambda: self.read(text))
            uploaded = run.clock - began >= _UPLOAD_SHARE * patience and self._scans.still_for >= 1
            self._attached = found == "empty" and chip and uploaded and len(text.text) >= _SHORTEST_ATTACHMENT
            if found == "same" or self._attached:
                self._checked_at = run.disturbances
                return
        if found == "empty":
            await self._ask(
                text, say("Message {index} did not show in the box. Resume pastes it again.", index=run.index)
            )
            raise NotPasted

    async def send(self, text: Outgoing) -> None:
        async def attempt() -> None:
            while self._checked_at != self._run.disturbances:
                await self._check_again(text)
            await self._run.sleep(_AFTER_READING_S)
            scan, send = await self._scans.look(), self._run.marks.send
            if isinstance(send, str):
                await Act(text.step("send"), Press(parse_chord(send)))
            elif scan.button:
                await Act(text.step("send"), Click(scan.button.centre))
            else:
                await self._ask(text, say("The send button cannot be found. Point at the box again, or resume."))

        await self._run.in_one_go(attempt)

    async def leave_button(self) -> None:
        """The pointer on the button changes its look."""
        if clicks := self._scans.last.clicks:
            await Act("park", Move(clicks[0]))

    async def read(self, text: Outgoing, *, click: bool = False) -> Contents | None:
        """None if the box is not to be found."""
        if click or not self._run.has_focus:
            if not (clicks := (await self._scans.look()).clicks):
                return None
            await self._click(clicks[0])
        return await self._read(text, _COPY_LIMIT_S)

    async def _check_again(self, text: Outgoing) -> None:
        run, found = self._run, await self.read(text)
        if found == "same" or (found == "empty" and self._attached):
            self._checked_at = run.disturbances
        elif found is None:
            await self._ask(text, say("The input box cannot be found. Point at it again, or resume."))
        else:
            reason = say(
                "The box does not hold message {index} as it was pasted, so nothing was sent. "
                "Skip it if it has gone out, or else empty the box and choose Send again.",
                index=run.index,
            )
            await self._ask(text, reason)

    async def _ask(self, text: Outgoing, reason: Phrase) -> None:
        text.unseen = True
        await self._run.ask_user(reason)
        text.unseen = False

    async def _changes_near_box(self) -> list[Rect]:
        scan = await self._scans.look("compare")
        near = self._scans.in_window(scan.box.grown(_NEAR_BOX_PX)) if scan.box else None
        return [each for each in scan.moved if near is None or near.overlap(each)]

    def _has_moved_elsewhere(self, scan: Scan) -> bool:
        box = self._scans.in_window(scan.box.grown(_NEAR_BOX_PX // 3)) if scan.box else None
        return box is None or any(not box.encloses(each) for each in scan.moved)

    async def _click(self, at: Point) -> None:
        await Act("focus", Click(at))
        await self._run.sleep(AFTER_CLICK_S)

    async def _read(self, text: Outgoing, within_s: float) -> Contents:
        found = (await Act("check", ReadBack(text.text, within_s))).found or "other"
        if found == "joined":
            self._run.note(
                say("This box has dropped the line breaks of message {index}.", index=self._run.index), "warning"
            )
        return "same" if found == "joined" else found

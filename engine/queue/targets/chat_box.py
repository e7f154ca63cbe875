"""A chat's input box, wherever it is now. What it holds is read back through the clipboard."""

from engine.geometry import Point, Rect
from engine.input_timing import AFTER_CLICK_S
from engine.job.window_references import MOST_BOXES
from engine.keys import parse_chord
from engine.pasting import Contents, opens_picker
from engine.phrase import say
from engine.protocol.commands import Click, Copy, Move, Paste, Press
from engine.protocol.scans import Scan
from engine.queue.outgoing_text import NotPasted, OutgoingText
from engine.queue.requests import Act
from engine.queue.run import Run
from engine.queue.targets import contents
from engine.queue.targets.base import LOOK_EVERY_S
from engine.queue.window_scans import WindowScans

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

    async def focus(self, text: OutgoingText) -> None:
        scans = self._scans
        scan = await scans.look("" if scans.looks.boxes else "learn")
        if scan.box_look and not scans.looks.marked:
            scans.remember(marked=scan.box_look)
        if not scan.clicks:  # It has gone in this very moment.
            await self._run.start_again()
        await self._click(scan.clicks[0])

    async def check_empty(self, text: OutgoingText) -> None:
        run, scans, before = self._run, self._scans, self._scans.last
        found = await contents.read_back(run, text, contents.EMPTY_AFTER_S)
        for other in before.clicks[1:]:  # A click on the box's margin leaves the focus on the page.
            if found == "other":
                await self._click(other)
                found = await contents.read_back(run, text, contents.EMPTY_AFTER_S)
        if found == "other":
            await run.ask_user(contents.holds_a_draft())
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

    async def paste(self, text: OutgoingText) -> None:
        if not self._in_box:
            keys = self._run.marks.paste
            await Act("copy", Copy(text.text + " " * opens_picker(text.text)))
            await Act(text.step("paste"), Paste(parse_chord(keys) if keys else None))

    async def check_contents(self, text: OutgoingText) -> None:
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
            if not shown and waited < contents.READ_ANYWAY_S:
                continue
            found = await run.in_one_go(lambda: self.read(text))
            uploaded = run.clock - began >= _UPLOAD_SHARE * patience and self._scans.still_for >= 1
            self._attached = found == "empty" and chip and uploaded and len(text.text) >= contents.SHORTEST_ATTACHMENT
            if found == "same" or self._attached:
                self._checked_at = run.disturbances
                return
        if found == "empty":
            await text.ask_before_sending(run, contents.not_in_box(run))
            raise NotPasted

    async def send(self, text: OutgoingText) -> None:
        await self._run.in_one_go(lambda: self._check_and_send(text))

    async def seems_filled(self) -> bool:
        """The wait has seen it look ready."""
        return False

    async def leave_button(self) -> None:
        """The pointer on the button changes its look."""
        if clicks := self._scans.last.clicks:
            await Act("park", Move(clicks[0]))

    async def read(self, text: OutgoingText, *, click: bool = False) -> Contents | None:
        """None if the box is not to be found."""
        if click or not self._run.has_focus:
            if not (clicks := (await self._scans.look()).clicks):
                return None
            await self._click(clicks[0])
        return await contents.read_back(self._run, text)

    async def _check_and_send(self, text: OutgoingText) -> None:
        run, scans, began = self._run, self._scans, self._run.clock
        looked_twice = False
        while True:
            while self._checked_at != run.disturbances:
                await self._check_again(text)
            await run.sleep(contents.AFTER_READING_S)
            scan = await scans.look()
            if (scan.box is None or (scan.ready and not self._attached)) and not looked_twice:  # As after a reload
                self._checked_at, looked_twice = None, True
            elif scan.button_look not in scans.busy_buttons:
                break
            elif run.clock - began < run.job.hold.start_timeout_s:
                self._checked_at = None
                await run.sleep(1)
            else:
                scans.busy_buttons.discard(scan.button_look)
                await text.ask_before_sending(run, contents.unlike_send(run))
        if isinstance(send := run.marks.send, str):
            await Act(text.step("send"), Press(parse_chord(send)))
        elif scan.button:
            await Act(text.step("send"), Click(scan.button.centre))
        else:
            await text.ask_before_sending(
                run, say("The send button cannot be found. Point at the box again, or resume.")
            )

    async def _check_again(self, text: OutgoingText) -> None:
        run, found = self._run, await self.read(text)
        if found == "same" or (found == "empty" and self._attached):
            self._checked_at = run.disturbances
        elif found is None:
            await text.ask_before_sending(run, say("The input box cannot be found. Point at it again, or resume."))
        else:
            await text.ask_before_sending(run, contents.not_as_pasted(run))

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

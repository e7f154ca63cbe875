"""Pasting a message's files after its text, and holding the send until they have been taken."""

from functools import partial
from pathlib import PurePath

from engine.input_timing import AFTER_PASTE_S
from engine.phrase import say
from engine.protocol.commands import CopyFiles, Paste
from engine.queue.outgoing_text import OutgoingText
from engine.queue.requests import Act
from engine.queue.run import Run
from engine.queue.targets.base import InputTarget
from engine.queue.window_guard import WindowGuard
from engine.queue.window_scans import WindowScans

UPLOAD_LIMIT_S, _GREYED_LIMIT_S = 300.0, 120.0
_LOOK_EVERY_S = 0.23
_STILL_S = 1.5
_SMALLEST_CHIP_PX, _NEAR_BOX_PX = 300, 200


class Attachments:
    def __init__(self, run: Run, guard: WindowGuard, scans: WindowScans) -> None:
        self._run, self._guard, self._scans = run, guard, scans

    async def attach(self, target: InputTarget, text: OutgoingText, paths: tuple[str, ...]) -> None:
        """One at a time, as some apps take only the first of a paste, and so that each is seen to arrive."""
        run = self._run
        for path in paths:
            name = PurePath(path).name
            run.note(say("Attaching {name}", name=name))
            if not (await run.in_one_go(partial(self._paste, target, text, path)) and await self._is_taken()):
                reason = say(
                    "The file {name} was not seen to arrive, so message {index} waits in the box. "
                    "Attach the file by hand and resume, or empty the box and skip the message.",
                    name=name,
                    index=run.index,
                )
                await text.ask_before_sending(run, reason)

    async def _paste(self, target: InputTarget, text: OutgoingText, path: str) -> bool:
        """False if the file has gone."""
        if not self._run.has_focus:
            await target.focus(text)
        await self._run.sleep(AFTER_PASTE_S)
        await self._scans.look("baseline", show="")
        if (await Act("copy", CopyFiles((path,)))).found == "empty":
            return False
        await Act("attach", Paste())
        return True

    async def _is_taken(self) -> bool:
        """Something new shows at the box, nothing moves there, and the button is as it was: not greyed out."""
        run, scans, began = self._run, self._scans, self._run.clock
        while (waited := run.clock - began) < UPLOAD_LIMIT_S:
            await run.sleep(_LOOK_EVERY_S)
            scan, still = await scans.look(show=""), min(scans.still_for, waited)
            if still < _STILL_S:
                continue
            near = scans.in_window((scan.box or self._guard.input.around(_NEAR_BOX_PX)).grown(_NEAR_BOX_PX))
            compared = await scans.look("compare", show="")
            shows = any(each.area >= _SMALLEST_CHIP_PX and near.overlap(each) for each in compared.moved)
            if shows and not compared.button_changed:
                return True
            if waited >= (_GREYED_LIMIT_S if shows else run.job.hold.start_timeout_s):
                return False
        return False

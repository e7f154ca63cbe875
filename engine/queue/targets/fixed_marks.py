"""A window that stays where it was marked, with a point to click and a band in which the paste shows."""

from engine.geometry import Point, Roi
from engine.input_timing import AFTER_CLICK_S, AFTER_PASTE_S
from engine.job.target import input_area, parking_point
from engine.keys import parse_chord
from engine.phrase import say
from engine.protocol.commands import Click, Copy, MeasureName, Move, Paste, Press, Probe, State
from engine.queue.outgoing_text import OutgoingText
from engine.queue.requests import Act, Measure
from engine.queue.run import Run
from engine.queue.targets.base import LOOK_EVERY_S
from engine.queue.window_guard import WindowGuard

STEADY_LIMIT_S = 0.8
PASTE_LIMIT_S = 3.0
BLIND_PASTE_S = 1.0
"""The wait for a paste in an input area that never holds still."""
BEFORE_PASTE = "box"


class FixedMarks:
    def __init__(self, run: Run, guard: WindowGuard) -> None:
        self._run, self._guard = run, guard
        self._restless = False

    async def focus(self, text: OutgoingText) -> None:
        await Act("copy", Copy(text.text))
        await self.click_input()
        await self._run.sleep(AFTER_CLICK_S)

    async def check_empty(self, text: OutgoingText) -> None:
        """It cannot tell. It waits until the area is still, or a focus ring fading in would pass for the paste."""
        run = self._run
        await self.measure_input_area(keep=BEFORE_PASTE)
        limit = run.clock + STEADY_LIMIT_S
        while True:
            await run.sleep(LOOK_EVERY_S)
            self._restless = await self.measure_input_area((BEFORE_PASTE,), BEFORE_PASTE) > 0
            if not self._restless or run.clock >= limit:
                return

    async def paste(self, text: OutgoingText) -> None:
        keys = self._run.marks.paste
        await Act(text.step("paste"), Paste(parse_chord(keys) if keys else None))

    async def check_contents(self, text: OutgoingText) -> None:
        run, began = self._run, self._run.clock
        await run.sleep(BLIND_PASTE_S if self._restless else LOOK_EVERY_S)
        while not await self.measure_input_area((BEFORE_PASTE,)):
            if run.clock - began >= PASTE_LIMIT_S:
                run.note(
                    say("Message {index} did not show in the input area. Sending anyway.", index=run.index), "warning"
                )
                break
            await run.sleep(LOOK_EVERY_S)
        await run.sleep(AFTER_PASTE_S)

    async def send(self, text: OutgoingText) -> None:
        send = self._run.marks.send
        if isinstance(send, Point):
            await Act(text.step("send"), Click(send))
            return

        async def press() -> None:
            await self.regain_focus()
            await Act(text.step("send"), Press(parse_chord(send)))

        await self._run.in_one_go(press)

    async def seems_filled(self) -> bool:
        return False

    async def cool_down(self, *, blur: bool = False) -> float:
        """Take the pointer off the button, and with `blur` the focus too. Returns what is left of the cool-down."""
        run = self._run
        run.state, ends = State.COOLING, run.clock + run.job.timing.cool_s
        await run.sleep(AFTER_CLICK_S)
        if blur:
            await self.click_input()
            await run.sleep(AFTER_CLICK_S)
        await self.park()
        return max(ends - run.clock, LOOK_EVERY_S)

    async def regain_focus(self) -> None:
        """If keys are to send, and the focus may have gone."""
        if isinstance(self._run.marks.send, str) and not self._run.has_focus:
            await self.click_input()
            await self._run.sleep(AFTER_PASTE_S)

    async def click_input(self) -> None:
        await Act("focus", Click(self._run.marks.input))

    async def park(self) -> None:
        marks = self._run.marks
        await Act("park", Move(parking_point(marks, self._run.context.monitors) or marks.input))

    async def measure_input_area(
        self, against: tuple[str, ...] = (), keep: str = "", measure: MeasureName = "marks"
    ) -> float:
        window = self._guard.window
        area = input_area(self._run.marks, window.content if window else None, self._run.context.monitors)
        # Our own panel redraws as the run goes, which must not pass for the paste.
        score = await Measure(Probe(Roi.of(area), measure, against, keep, ignore=self._guard.panels))
        return score.values[0] if against else 0.0

"""The top of the compact layout: the state, the progress, and the message under way."""

import math
import time

import dearpygui.dearpygui as dpg

from engine.phrase import Phrase
from engine.protocol.commands import State
from engine.queue.outcomes import listed
from ipc.run_state import RunState
from ui.i18n import Translator
from ui.panel.widgets.compact_layout import EDGE, INNER
from ui.text_format import clock, duration
from ui.widgets.canvas import Canvas
from ui.widgets.theme import ACCENT, BAD, FAINT, GOOD, INK, RAISED, WARN, Colour, Size


class Headline:
    def __init__(self, canvas: Canvas, *, live: bool = True) -> None:
        self._canvas, self._live = canvas, live
        self._bar: object = None

    def _headline(self, run_state: RunState, words: Translator) -> tuple[str, Colour]:
        if run_state.controls.holder != "automation":
            return words("Taken over"), WARN
        colour = WARN if run_state.status.state is State.PAUSED else ACCENT
        if run_state.status.resumes_at and self._live:
            left = max(math.ceil(run_state.status.resumes_at - time.time()), 0)
            return words("Goes on in {time}", time=duration(left)), colour
        if run_state.status.resumes_at:
            return words("Goes on at {time}", time=clock(run_state.status.resumes_at)), colour
        if run_state.status.state is State.COUNTDOWN and run_state.finds_box and not run_state.status.countdown_s:
            return words("Having a first look"), ACCENT
        if run_state.status.state is State.COUNTDOWN:
            return words("Starting in {seconds}", seconds=max(math.ceil(run_state.status.countdown_s), 1)), ACCENT
        if run_state.running:
            return words.status(run_state.status), WARN if run_state.status.state is State.PAUSED else INK
        if run_state.finished is None:
            return words("Starting up..."), FAINT
        if run_state.finished.troubles:
            return words.ending(run_state.finished, brief=True), BAD if run_state.finished.outcome == "failed" else WARN
        return {
            "completed": (words("Idle, all sent"), GOOD),
            "stopped": (words("Idle, stopped"), WARN),
            "failed": (words("Idle, failed"), BAD),
        }[run_state.finished.outcome]

    def draw(self, run_state: RunState, words: Translator, trouble: Phrase | None = None, height: float = 38) -> str:
        """Returns the reason for a pause if that is too long for its place here."""
        overlong = ""
        canvas = self._canvas
        status, (headline, colour) = run_state.status, self._headline(run_state, words)
        canvas.text("state", "main", EDGE, 9, headline, colour=colour, size="title")
        progress = f"{status.index}/{status.total}" if status.total else ""
        crowded = canvas.theme.width_of(headline + progress, "title") > INNER - 10
        size: Size = "strong" if crowded else "title"
        canvas.text(
            "progress", "main", EDGE + INNER, 15 if crowded else 9, progress, colour=FAINT, size=size, right=True
        )
        done = status.total if run_state.finished and run_state.finished.outcome == "completed" else status.index - 1
        self._draw_bar(max(done, 0) / max(status.total, 1), ACCENT if colour == INK else colour)
        pane = canvas.pane("now", "main", (EDGE, 57, INNER, height), "bare")
        if trouble := trouble or (run_state.finished.reason if run_state.finished else None):
            canvas.text("now.text", pane, 0, 0, words.of(trouble), colour=BAD, size="small", wrap=INNER)
        elif run_state.finished and run_state.finished.troubles:
            line = " · ".join(map(words.of, listed(run_state.finished.troubles)))
            canvas.text("now.text", pane, 0, 0, line, colour=WARN, size="small", wrap=INNER)
        elif run_state.controls.holder != "automation":
            line = words("{who} has the controls. Pause or Stop takes them away.", who=run_state.controls.who)
            canvas.text("now.text", pane, 0, 0, line, colour=WARN, size="small", wrap=INNER)
        elif status.reason:
            line = words.of(status.reason)
            if canvas.height_of(line, INNER, "small") > height + 1:
                overlong, line = line, canvas.fit(line, 0.85 * (height // 18) * INNER, "small")
            canvas.text("now.text", pane, 0, 0, line, colour=WARN, size="small", wrap=INNER)
        elif status.state is State.COUNTDOWN and status.window:
            line = canvas.fit(words('The target window is "{title}"', title=status.window), 1.8 * INNER, "small")
            canvas.text("now.text", pane, 0, 0, line, colour=FAINT, size="small", wrap=INNER)
        elif run_state.started:
            current = "".join(run_state.messages[status.index - 1 : status.index])
            line = canvas.fit(current, 0.9 * (height // 18) * INNER, "small")
            canvas.text("now.text", pane, 0, 0, line, colour=FAINT, size="small", wrap=INNER)
        return overlong

    def _draw_bar(self, share: float, colour: Colour) -> None:
        px = self._canvas.theme.px
        pane = self._canvas.pane("bar", "main", (EDGE, 44, INNER, 6), "bare")
        if self._bar != (share, colour):
            self._bar = (share, colour)
            dpg.delete_item(pane, children_only=True)
            with dpg.drawlist(px(INNER), px(6), parent=pane):
                for length, fill in ((INNER, RAISED), (max(share * INNER, 6), colour)):
                    dpg.draw_rectangle((0, 0), (px(length), px(6)), color=fill, fill=fill, rounding=px(3))

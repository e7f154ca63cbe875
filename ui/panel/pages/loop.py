"""The compact panel during a dev loop."""

import dearpygui.dearpygui as dpg

from engine.loop.messages import MAX_CORRECTION_CHARS, Correct, LoopStatus
from engine.protocol.events import Pause, Resume, Stop
from ipc.messages.system import Quit
from ipc.time_format import moment
from ui.panel.state.model import Model
from ui.panel.widgets.compact_layout import EDGE, HEIGHT, INNER, row
from ui.panel.widgets.hotkey_hint import hotkey_hint
from ui.panel.widgets.log_view import LogView
from ui.text_format import duration
from ui.widgets.canvas import Canvas
from ui.widgets.theme import BAD, DIM, FAINT, GOOD, INK, WARN, Colour


class LoopPage:
    def __init__(self, canvas: Canvas, model: Model, log: LogView) -> None:
        self._canvas, self._model, self._log = canvas, model, log

    def draw(self) -> None:
        canvas, run_state, words = self._canvas, self._model.run_state, self._model.words
        if (loop := run_state.loop) is None:
            canvas.text("state", "main", EDGE, 9, words("Starting up..."), colour=FAINT, size="title")
            return
        self._draw_headline(loop)
        top = self._draw_controls(loop, self._draw_repeats(loop, 88) if loop.repeats else self._draw_figures(loop, 88))
        self._log.draw("main", (EDGE, top, INNER, HEIGHT - top - 32), run_state.log, words)
        canvas.text("running.hotkey", "main", EDGE, HEIGHT - 25, hotkey_hint(self._model), colour=DIM, size="small")

    def _draw_headline(self, loop: LoopStatus) -> None:
        canvas, words = self._canvas, self._model.words
        ends: dict[str | None, tuple[str, Colour]] = {
            "completed": (words("Goal met"), GOOD),
            "stopped": (words("Stopped"), WARN),
            "failed": (words("Failed"), BAD),
            None: (words("Paused"), WARN) if loop.paused else (words.phase(loop.phase), INK),
        }
        headline, colour = ends[loop.outcome]
        headline = words("Waiting until {time}", time=moment(loop.resumes_at)) if loop.resumes_at else headline
        canvas.text("state", "main", EDGE, 9, headline, colour=colour, size="title")
        cycle = words("Cycle {cycle}", cycle=loop.cycle)
        canvas.text("progress", "main", EDGE + INNER, 15, cycle, colour=FAINT, size="strong", right=True)
        trouble = self._model.trouble or (None if loop.outcome == "completed" else loop.reason)
        line = canvas.fit(words.of(trouble) if trouble else f"{loop.project}: {loop.goal}", 1.8 * INNER, "small")
        canvas.text(
            "loop.goal",
            "main",
            EDGE,
            44,
            line,
            colour=(WARN if loop.paused else BAD) if trouble else FAINT,
            size="small",
            wrap=INNER,
        )

    def _draw_figures(self, loop: LoopStatus, y: float) -> float:
        canvas, words = self._canvas, self._model.words
        figures = {
            "calls": (words("Tool calls"), f"{loop.calls}/{loop.most_calls}" if loop.most_calls else "–"),
            "recoveries": (words("Recoveries"), str(loop.recoveries)),
            "cost": (words("Cost"), f"${loop.cost:.2f}"),
            "time": (words("Time"), duration(loop.seconds)),
        }
        for (name, (label, value)), box in zip(figures.items(), row(y, 48, len(figures)), strict=True):
            card = canvas.pane(f"loop.{name}.card", "main", box)
            canvas.text(f"loop.{name}", card, 8, 3, value, size="strong")
            canvas.text(f"loop.{name}.label", card, 8, 25, label, colour=DIM, size="small")
        return y + 56

    def _draw_repeats(self, loop: LoopStatus, y: float) -> float:
        canvas = self._canvas
        for place, (cycle, box) in enumerate(zip(loop.repeats, row(y, 128, len(loop.repeats)), strict=True)):
            card, width = canvas.pane(f"repeat{place}.card", "main", box), box[2] - 14
            title = self._model.words("Cycle {cycle}", cycle=cycle.number)
            canvas.text(f"repeat{place}", card, 7, 3, title, size="small")
            for name, text, top, colour in (("goal", cycle.goal, 22, FAINT), ("outcome", cycle.outcome, 72, DIM)):
                line = canvas.fit(text, 2.3 * width, "small")
                canvas.text(f"repeat{place}.{name}", card, 7, top, line, colour=colour, size="small", wrap=width)
        return y + 136

    def _draw_controls(self, loop: LoopStatus, y: float) -> float:
        """Returns where the room below them begins."""
        canvas, bus, words = self._canvas, self._model.bus, self._model.words
        if loop.outcome:
            if canvas.button("close", "main", row(y, 36, 1)[0], words("Close")):
                bus.send(Quit())
            return y + 44
        pause, resume, stop = row(y, 36, 3)
        if canvas.button("pause", "main", pause, words("Pause"), enabled=not loop.awaits_resume, on_press=True):
            bus.send(Pause())
        if canvas.button("stop", "main", stop, words("Stop"), style="danger", on_press=True):
            bus.send(Stop())
        entered = loop.paused and self._draw_correction(y + 44)
        if canvas.button("resume", "main", resume, words("Resume"), style="primary", enabled=loop.paused) or entered:
            if text := str(dpg.get_value("correction")).strip():
                bus.send(Correct(text[:MAX_CORRECTION_CHARS]))
                canvas.forget("correction")
            bus.send(Resume())
        return y + (82 if loop.paused else 44)

    def _draw_correction(self, y: float) -> bool:
        """Returns whether Enter was pressed in it."""
        hint = self._model.words("A correction, to be read when you resume")
        self._canvas.widget(dpg.add_input_text, "correction", "main", (EDGE, y, INNER, 0), hint=hint)
        return bool(dpg.is_item_deactivated("correction") and dpg.is_key_down(dpg.mvKey_Return))

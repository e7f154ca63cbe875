"""The compact panel during a run, and just after it."""

from collections.abc import Callable

from engine.protocol.commands import State
from engine.protocol.events import Pause, PauseAfter, Resume, SendAgain, Skip, Stop
from ui.panel.state.model import Model, Page
from ui.panel.widgets.compact_layout import AUTO_HEIGHT, EDGE, HEIGHT, INNER, row
from ui.panel.widgets.comparison import Comparison
from ui.panel.widgets.headline import Headline
from ui.panel.widgets.hotkey_hint import hotkey_hint
from ui.panel.widgets.log_view import LogView
from ui.panel.widgets.region_view import RegionView
from ui.panel.widgets.threshold import draw_threshold
from ui.widgets.canvas import Box, Canvas
from ui.widgets.theme import DIM, FAINT, WARN, Style


class RunningPage:
    def __init__(self, canvas: Canvas, model: Model, log: LogView) -> None:
        self._canvas, self._model = canvas, model
        self._headline, self._region_view, self._log = Headline(canvas), RegionView(canvas), log
        self._comparison = Comparison(canvas)

    def draw(self, *, short: bool) -> None:
        canvas, model, words = self._canvas, self._model, self._model.words
        if short:
            return self._draw_short()
        overlong = self._headline.draw(model.run_state, words, model.trouble)
        if model.run_state.running:
            self._draw_controls(100)
        else:
            self._draw_ways_on(100)
        self._draw_extras(141)
        if "now" in model.run_state.pictures and "then" in model.run_state.pictures:
            self._comparison.draw((EDGE, 174, INNER, 123), model.run_state.pictures, (words("Then"), words("Now")))
        elif overlong:
            self._draw_reason(overlong, (EDGE, 174, INNER, 123))
        else:
            self._draw_scope()
        self._log.draw("main", (EDGE, 303, INNER, HEIGHT - 303 - 49), model.run_state.log, words)
        notice = words("Do not move, resize or scroll the target window.")
        canvas.text("running.notice", "main", EDGE, HEIGHT - 43, notice, colour=DIM, size="small")
        return self._draw_hotkey(HEIGHT - 25)

    def _draw_short(self) -> None:
        canvas, model, words, run_state = self._canvas, self._model, self._model.words, self._model.run_state
        y = 134
        self._headline.draw(run_state, words, model.trouble, y - 62)
        (self._draw_controls if run_state.running else self._draw_ways_on)(y)
        self._draw_extras(y + 41)
        paused = run_state.status.state is State.PAUSED and run_state.controls.holder == "automation"
        paused &= not run_state.pane  # There is no box to point at.
        room = (EDGE, y + 72, INNER, AUTO_HEIGHT - y - 72 - (42 if paused else 31))
        if "now" in run_state.pictures and "then" in run_state.pictures:
            self._comparison.draw(room, run_state.pictures, (words("Expected"), words("Seen")))
        else:
            self._log.draw("main", room, run_state.log, words)
        if not paused:
            self._draw_hotkey(AUTO_HEIGHT - 25)
        elif canvas.button(
            "point", "main", row(AUTO_HEIGHT - 37, 28, 1)[0], words("Point at the box again"), size="small"
        ):
            model.mark()

    def _draw_reason(self, reason: str, box: Box) -> None:
        """In full, since its end says what to do."""
        well = self._canvas.pane("reason", "main", box, "well", scrolls=True)
        self._canvas.text("reason.text", well, 10, 6, reason, colour=WARN, size="small", wrap=box[2] - 28)

    def _draw_hotkey(self, y: float) -> None:
        stops = hotkey_hint(self._model)
        if pane := self._model.run_state.pane:  # There may be several panels.
            stops = self._canvas.fit(f"{pane} · {stops}", INNER, "small")
        self._canvas.text("running.hotkey", "main", EDGE, y, stops, colour=DIM, size="small")

    def _draw_scope(self) -> None:
        canvas, model, words = self._canvas, self._model, self._model.words
        self._region_view.draw("main", EDGE, 174, INNER, model.run_state, words)
        if model.run_state.started and model.run_state.started.job.hold.rule != "change":
            line = (
                words("Window: {title}", title=model.run_state.status.window) if model.run_state.status.window else ""
            )
            canvas.text("window", "main", EDGE, 271, canvas.fit(line, INNER, "small"), colour=FAINT, size="small")
        else:
            draw_threshold(canvas, model, "live_threshold", "main", EDGE, 266, INNER)

    def _draw_controls(self, y: float) -> None:
        canvas, model, words = self._canvas, self._model, self._model.words
        paused, (pause, resume, stop) = model.run_state.status.state is State.PAUSED, row(y, 36, 3)
        ours = model.run_state.controls.holder == "automation"
        held = ours and model.run_state.status.stays_paused
        # The press has already taken the focus from the target, so these cannot wait for the release.
        if canvas.button("pause", "main", pause, words("Pause"), enabled=not held, on_press=True):
            model.bus.send(Pause())
        if canvas.button("stop", "main", stop, words("Stop"), style="danger", on_press=True):
            model.bus.send(Stop())
        # This one must wait: the run would move the pointer while the user still holds the button.
        label = words("Try now") if model.run_state.status.resumes_at and paused else words("Resume")
        if canvas.button("resume", "main", resume, label, style="primary", enabled=paused and ours):
            model.bus.send(Resume())

    def _draw_extras(self, y: float) -> None:
        canvas, model, words = self._canvas, self._model, self._model.words
        status, running, x = model.run_state.status, model.run_state.running, float(EDGE)
        extras: dict[str, tuple[str, Callable[[], None]]] = {
            "after": (words("Pause after this"), lambda: model.bus.send(PauseAfter(not status.pause_after))),
            "skip": (words("Skip"), lambda: model.bus.send(Skip())),
            "again": (words("Send again"), lambda: model.bus.send(SendAgain())),
            "edit": (words("Edit queue"), model.queue.ask),
        }
        widths = [canvas.theme.width_of(label, "small") for label, _ in extras.values()]
        padding = (INNER - sum(widths)) / len(widths)
        for (name, (label, act)), width in zip(extras.items(), widths, strict=True):
            style: Style = "chosen" if name == "after" and status.pause_after else "quiet"
            box = (x, y, width + padding, 26)
            if canvas.button(
                name, "main", box, label, style=style, size="small", enabled=running, on_press=name == "edit"
            ):
                act()
            x += width + padding

    def _draw_ways_on(self, y: float) -> None:
        canvas, model, words = self._canvas, self._model, self._model.words
        more = [("replies", words("Replies..."), Page.REPLIES)] * bool(model.run_state.replies)
        more += [("continue", words("Continue..."), Page.UNFINISHED)] * bool(model.unfinished.offer)
        ways = [("back", words("Back") if len(more) > 1 else words("Back to the messages"), Page.SETUP), *more]
        for box, way in zip(row(y, 36, len(ways)), ways, strict=True):
            if canvas.button(way[0], "main", box, way[1], style="primary" if more and way is ways[-1] else "plain"):
                model.show(way[2])

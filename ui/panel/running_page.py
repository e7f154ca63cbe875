"""The compact panel during a run, and just after it."""

from collections.abc import Callable

from engine.queue.commands import State
from engine.queue.events import Pause, PauseAfter, Resume, SendAgain, Skip, Stop
from ui.look.canvas import Box, Canvas
from ui.look.theme import DIM, FAINT, WARN, Style
from ui.panel.compact import AUTO_HEIGHT, EDGE, HEIGHT, INNER, row
from ui.panel.comparison import Comparison
from ui.panel.headline import Headline
from ui.panel.log_view import LogView
from ui.panel.model import Model, Page
from ui.panel.scope import Scope
from ui.panel.threshold import draw_threshold


class RunningPage:
    def __init__(self, canvas: Canvas, model: Model, log: LogView) -> None:
        self._canvas, self._model = canvas, model
        self._headline, self._scope, self._log = Headline(canvas), Scope(canvas), log
        self._comparison = Comparison(canvas)

    def draw(self, *, short: bool) -> None:
        canvas, model, words = self._canvas, self._model, self._model.words
        if short:
            return self._draw_short()
        overlong = self._headline.draw(model.board, words, model.trouble)
        if model.board.running:
            self._draw_controls(100)
        else:
            self._draw_ways_on(100)
        self._draw_extras(141)
        if "now" in model.board.pictures and "then" in model.board.pictures:
            self._comparison.draw((EDGE, 174, INNER, 123), model.board.pictures, (words("Then"), words("Now")))
        elif overlong:
            self._draw_reason(overlong, (EDGE, 174, INNER, 123))
        else:
            self._draw_scope()
        self._log.draw("main", (EDGE, 303, INNER, HEIGHT - 303 - 49), model.board.log, words)
        notice = words("Do not move, resize or scroll the target window.")
        canvas.text("running.notice", "main", EDGE, HEIGHT - 43, notice, colour=DIM, size="small")
        return self._draw_hotkey(HEIGHT - 25)

    def _draw_short(self) -> None:
        canvas, model, words, board = self._canvas, self._model, self._model.words, self._model.board
        y = 134
        self._headline.draw(board, words, model.trouble, y - 62)
        (self._draw_controls if board.running else self._draw_ways_on)(y)
        self._draw_extras(y + 41)
        paused = board.status.state is State.PAUSED and board.controls.holder == "automation"
        room = (EDGE, y + 72, INNER, AUTO_HEIGHT - y - 72 - (42 if paused else 31))
        if "now" in board.pictures and "then" in board.pictures:
            self._comparison.draw(room, board.pictures, (words("Expected"), words("Seen")))
        else:
            self._log.draw("main", room, board.log, words)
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
        ready, words = self._model.board.ready, self._model.words
        stops = words("{hotkey} stops a run from any window.", hotkey=ready.hotkey.title() if ready else "")
        self._canvas.text("running.hotkey", "main", EDGE, y, stops, colour=DIM, size="small")

    def _draw_scope(self) -> None:
        canvas, model, words = self._canvas, self._model, self._model.words
        self._scope.draw("main", EDGE, 174, INNER, model.board, words)
        if model.board.started and model.board.started.job.hold.rule != "change":
            line = words("Window: {title}", title=model.board.status.window) if model.board.status.window else ""
            canvas.text("window", "main", EDGE, 271, canvas.fit(line, INNER, "small"), colour=FAINT, size="small")
        else:
            draw_threshold(canvas, model, "live_threshold", "main", EDGE, 266, INNER)

    def _draw_controls(self, y: float) -> None:
        canvas, model, words = self._canvas, self._model, self._model.words
        paused, (pause, resume, stop) = model.board.status.state is State.PAUSED, row(y, 36, 3)
        ours = model.board.controls.holder == "automation"
        held = ours and model.board.status.stays_paused
        # The press has already taken the focus from the target, so these cannot wait for the release.
        if canvas.button("pause", "main", pause, words("Pause"), enabled=not held, on_press=True):
            model.link.send(Pause())
        if canvas.button("stop", "main", stop, words("Stop"), style="danger", on_press=True):
            model.link.send(Stop())
        # This one must wait: the run would move the pointer while the user still holds the button.
        label = words("Try now") if model.board.status.resumes_at else words("Resume")
        if canvas.button("resume", "main", resume, label, style="primary", enabled=paused and ours):
            model.link.send(Resume())

    def _draw_extras(self, y: float) -> None:
        canvas, model, words = self._canvas, self._model, self._model.words
        status, running, x = model.board.status, model.board.running, float(EDGE)
        extras: dict[str, tuple[str, Callable[[], None]]] = {
            "after": (words("Pause after this"), lambda: model.link.send(PauseAfter(not status.pause_after))),
            "skip": (words("Skip"), lambda: model.link.send(Skip())),
            "again": (words("Send again"), lambda: model.link.send(SendAgain())),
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
        back, *rest = row(y, 36, 2 if model.offer else 1)
        if canvas.button("back", "main", back, words("Back to the messages")):
            model.show(Page.SETUP)
        if rest and canvas.button("continue", "main", rest[0], words("Continue..."), style="primary"):
            model.show(Page.UNFINISHED)

"""Choosing a tmux pane as the target."""

import time

from engine.protocol.panes import ListPanes
from ui.panel.state.model import Model, Page
from ui.widgets.canvas import Canvas
from ui.widgets.theme import FAINT, INK, WARN

_EDGE, _ROW = 18, 58
_ASK_EVERY_S = 2.0


class PanesPage:
    def __init__(self, canvas: Canvas, model: Model) -> None:
        self._canvas, self._model, self._next_ask = canvas, model, 0.0

    def draw(self, width: float, height: float) -> None:
        canvas, model, words, inner = self._canvas, self._model, self._model.words, width - 2 * _EDGE
        marks = model.form.settings.target
        if time.monotonic() >= self._next_ask:
            self._next_ask = time.monotonic() + _ASK_EVERY_S
            model.bus.send(ListPanes(marks.tmux_socket if marks else ""))
        canvas.text("panes.title", "main", _EDGE, 12, words("Choose a tmux pane"), size="title")
        about = words("A run on a pane leaves your mouse alone, and goes on while the screen is locked.")
        canvas.text("panes.about", "main", _EDGE, 50, about, colour=FAINT, size="small", wrap=inner)
        well = canvas.pane("panes.list", "main", (_EDGE, 84, inner, height - 84 - 70), "well", scrolls=True)
        if not (model.panes and model.panes.panes):
            reason = words.of(model.panes.reason) if model.panes and model.panes.reason else words("Starting up...")
            canvas.text("panes.none", well, 14, 12, reason, colour=WARN if model.panes else FAINT, wrap=inner - 28)
        for place, pane in enumerate(model.panes.panes if model.panes else ()):
            y, name, room = 8 + place * _ROW, f"pane{pane.id}", inner - 150
            title, colour = f"{pane.name} · {pane.program}", FAINT if pane.is_shell else INK
            detail = words("A shell. Start an agent there first.") if pane.is_shell else pane.folder
            canvas.text(
                f"{name}.title", well, 14, y + 4, canvas.fit(title, room, "strong"), colour=colour, size="strong"
            )
            canvas.text(
                f"{name}.detail", well, 14, y + 28, canvas.fit(detail, room, "small"), colour=FAINT, size="small"
            )
            box = (inner - 118, y + 9, 96, 34)
            if canvas.button(name, well, box, words("Choose"), style="primary", enabled=not pane.is_shell):
                model.form.choose_pane(pane)
                model.show(Page.SETUP)
        if canvas.button("panes.back", "main", (_EDGE, height - 56, inner, 40), words("Back")):
            model.show(Page.SETUP)

"""The parts that the panel's forms share: a row of choices, a text field, and the buttons at the foot."""

from collections.abc import Mapping
from typing import TypeVar

import dearpygui.dearpygui as dpg

from ui.panel.state.model import Model
from ui.widgets.canvas import Box, Canvas
from ui.widgets.theme import BAD, FAINT, Style

EDGE, PAD = 18, 14
_T = TypeVar("_T", bound=str)


class FormFields:
    def __init__(self, canvas: Canvas, model: Model, prefix: str) -> None:
        self._canvas, self._model, self._prefix = canvas, model, prefix
        self._filled: dict[str, dict[str, str]] = {}
        """For each field, the texts that it was filled from."""

    def card(self, name: str, box: Box, title: str, parent: str = "main") -> str:
        card = self._canvas.pane(f"{self._prefix}.{name}", parent, box)
        self._canvas.text(f"{card}.title", card, PAD, 14, title, size="strong")
        return card

    def hint(self, name: str, parent: str, x: float, y: float, text: str, wrap: float = 0) -> None:
        self._canvas.text(f"{self._prefix}.{name}.hint", parent, x, y, text, colour=FAINT, size="small", wrap=wrap)

    def choice(self, parent: str, box: Box, labels: Mapping[_T, str], chosen: _T) -> _T:
        canvas, (x, y, width, height) = self._canvas, box
        needed = [canvas.theme.width_of(label, "small") for label in labels.values()]
        spare = (width + 4 - sum(needed)) / len(needed) - 4
        for (name, label), own in zip(labels.items(), needed, strict=True):
            style: Style = "chosen" if name == chosen else "plain"
            place = (x, y, own + spare, height)
            if canvas.button(f"{self._prefix}.use.{name}", parent, place, label, style=style, size="small"):
                chosen, self._model.error = name, None
            x += own + spare + 4
        return chosen

    def switch(self, parent: str, right: float, is_on: bool) -> bool:
        labels = {"on": self._model.words("Turned on"), "off": self._model.words("Turned off")}
        return self.choice(parent, (right - PAD - 172, 10, 172, 28), labels, "on" if is_on else "off") == "on"

    def field(self, texts: dict[str, str], key: str, parent: str, box: Box, hint: str = "") -> None:
        """One with a height takes several lines."""
        name = f"{self._prefix}.{key}"
        self._canvas.widget(dpg.add_input_text, name, parent, box, hint=hint, multiline=bool(box[3]))
        if self._filled.get(key) is not texts:
            self._filled[key] = texts
            dpg.set_value(name, texts.get(key, ""))
        if (typed := dpg.get_value(name)) != texts.get(key, ""):
            texts[key], self._model.error = typed, None

    def foot(self, width: float, height: float, label: str, *, enabled: bool = True) -> tuple[bool, bool]:
        """With the error above it. Returns whether Cancel was clicked, and whether the other button was."""
        canvas, words, inner = self._canvas, self._model.words, width - 2 * EDGE
        if error := self._model.error:
            y = height - 64 - canvas.height_of(line := words.of(error), inner, "small")
            canvas.text(f"{self._prefix}.why", "main", EDGE, y, line, colour=BAD, size="small", wrap=inner)
        left, right = ((EDGE + place * (inner + 8) / 2, height - 56, (inner - 8) / 2, 40) for place in range(2))
        return (
            canvas.button(f"{self._prefix}.cancel", "main", left, words("Cancel")),
            canvas.button(f"{self._prefix}.save", "main", right, label, style="primary", enabled=enabled),
        )

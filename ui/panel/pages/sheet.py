"""Turning a table into messages, with a preview."""

import dearpygui.dearpygui as dpg

from engine.files.prompts import Prompts
from engine.phrase import BadInput, Phrase, say
from ui.panel.state.model import Model, Page
from ui.panel.state.sheet_form import SheetForm
from ui.panel.widgets.form_fields import EDGE, PAD, FormFields
from ui.widgets.canvas import Box, Canvas
from ui.widgets.theme import DIM, FAINT, WARN, Style

_MOST_COLUMNS, _CHIP, _SHOWN_CHIP_ROWS = 60, 30, 3
_SHOWN_CHARS = 400


class SheetPage:
    def __init__(self, canvas: Canvas, model: Model) -> None:
        self._canvas, self._model, self._fields = canvas, model, FormFields(canvas, model, "sheet")
        self._texts = {"template": ""}
        self._preview: tuple[object, Prompts | Phrase] = (None, Prompts(()))

    def draw(self, form: SheetForm, width: float, height: float) -> None:
        canvas, model, words, inner = self._canvas, self._model, self._model.words, width - 2 * EDGE
        canvas.text("sheet.title", "main", EDGE, 12, canvas.fit(form.name, inner - 110, "title"), size="title")
        rows = words("{count} rows", count=len(form.table.rows))
        canvas.text("sheet.rows", "main", EDGE + inner, 20, rows, colour=FAINT, size="small", right=True)
        y = self._draw_source(form, inner)
        canvas.text("sheet.preview.title", "main", EDGE, y + 10, words("Preview"), size="strong")
        preview = self._previewed(form)
        self._draw_preview(preview, (EDGE, y + 38, inner, height - y - 38 - (104 if model.error else 68)))
        cancelled, added = self._fields.foot(
            width, height, words("Add the messages"), enabled=isinstance(preview, Prompts)
        )
        if cancelled:
            model.show(Page.SETUP)
        elif added:
            self._add(form)

    def _add(self, form: SheetForm) -> None:
        model = self._model
        try:
            made = form.prompts()
            model.form.add_messages(made.queue, made.columns)
        except BadInput as problem:
            model.error = problem.phrase
        else:
            model.show(Page.SETUP)
            model.notes = made.notes or (say("Read {count} from {name}.", count=len(made.queue), name=form.name),)

    def _draw_source(self, form: SheetForm, inner: float) -> float:
        """Returns where it ends."""
        fields, words, chips = self._fields, self._model.words, self._chips(form, inner - 2 * PAD)
        listed = min(chips[-1][1][1] + _CHIP, _SHOWN_CHIP_ROWS * _CHIP) + 4
        tall = 56 + listed + 96 * form.uses_template
        card = fields.card("source", (EDGE, 54, inner, tall), words("Each row's message is"))
        kinds = {"column": words("One column"), "template": words("A template")}
        chosen = "template" if form.uses_template else "column"
        form.uses_template = fields.choice(card, (inner - PAD - 220, 10, 220, 28), kinds, chosen) == "template"
        self._draw_columns(form, chips, card, (PAD, 50, inner - 2 * PAD, listed))
        if form.uses_template:
            if self._texts["template"] != form.template:
                self._texts = {"template": form.template}
            fields.field(self._texts, "template", card, (PAD, 52 + listed, inner - 2 * PAD, 86))
            form.template = self._texts["template"]
        return 54 + tall

    def _chips(self, form: SheetForm, width: float) -> list[tuple[str, Box]]:
        """Each column's label and place."""
        canvas, x, y = self._canvas, 0.0, 0
        chips: list[tuple[str, Box]] = []
        for name in form.table.columns[:_MOST_COLUMNS]:
            size = canvas.button_width(label := canvas.fit(name, 160, "small").replace("##", "# #"), "small")
            x, y = (0, y + _CHIP) if x + size > width - 16 else (x, y)
            chips.append((label, (x, y, size, _CHIP - 4)))
            x += size + 6
        return chips

    def _draw_columns(self, form: SheetForm, chips: list[tuple[str, Box]], card: str, box: Box) -> None:
        pane = self._canvas.pane("sheet.columns", card, box, "bare", scrolls=True)
        for place, (label, where) in enumerate(chips):
            style: Style = "chosen" if place == form.column and not form.uses_template else "plain"
            name = f"sheet.column.{place}"
            if self._canvas.button(name, pane, where, label, style=style, size="small", enabled=bool(label)):
                form.choose(place)

    def _previewed(self, form: SheetForm) -> Prompts | Phrase:
        if self._preview[0] != (key := (form, form.uses_template, form.column, form.template)):
            try:
                self._preview = key, form.prompts(preview=True)
            except BadInput as problem:
                self._preview = key, problem.phrase
        return self._preview[1]

    def _draw_preview(self, preview: Prompts | Phrase, box: Box) -> None:
        canvas, y, room = self._canvas, 10.0, box[2] - 66
        well = canvas.pane("sheet.preview", "main", box, "well", scrolls=True)
        if isinstance(preview, Phrase):
            canvas.text(
                "sheet.problem", well, PAD, y, self._model.words.of(preview), colour=WARN, wrap=box[2] - 2 * PAD
            )
            return
        for number, text in enumerate(preview.messages, 1):
            shown = text if len(text) <= _SHOWN_CHARS else f"{text[:_SHOWN_CHARS]}..."
            canvas.text(f"sheet.{number}.number", well, 34, y, str(number), colour=DIM, size="strong", right=True)
            canvas.text(f"sheet.{number}.text", well, 44, y, shown, wrap=room)
            y += canvas.height_of(shown, room) + 10
        canvas.widget(dpg.add_spacer, "sheet.end", well, (0, y - 4, 1, 1))

"""One message's options: its files, its repeats, and whether it uses the last reply."""

from engine.phrase import BadInput
from ui.panel.state.batch_form import MessageForm
from ui.panel.state.model import Model, Page
from ui.panel.widgets.form_fields import EDGE, PAD, FormFields
from ui.widgets.canvas import Box, Canvas
from ui.widgets.theme import FAINT


class MessagePage:
    def __init__(self, canvas: Canvas, model: Model) -> None:
        self._canvas, self._model, self._fields = canvas, model, FormFields(canvas, model, "message")
        self._form: MessageForm | None = None

    def draw(self, width: float, height: float) -> None:
        canvas, model, words, inner = self._canvas, self._model, self._model.words, width - 2 * EDGE
        entries, fields = model.form.entries, self._fields
        form = self._form = self._form or MessageForm(entries.current, entries.selected + 1)
        canvas.text("message.title", "main", EDGE, 12, words("Message {index}", index=form.index), size="title")
        canvas.text("message.text", "main", EDGE, 48, canvas.fit(form.message.text, inner), colour=FAINT)
        card = fields.card("attach", (EDGE, 80, inner, 156), words("Files and images"))
        fields.hint("files", card, PAD, 42, words("One path on each line. The send waits until they have uploaded."))
        fields.field(form.texts, "files", card, (PAD, 66, inner - 2 * PAD, 76))
        self._draw_repeats(form, (EDGE, 246, inner, 140))
        card = fields.card("reply", (EDGE, 396, inner, 74), words("Use the last reply"))
        form.is_template = fields.switch(card, inner, form.is_template)
        fields.hint("reply", card, PAD, 44, words("It goes where the message says {{ reply }}."))
        cancelled, saved = fields.foot(width, height, words("Save"))
        try:
            if saved:
                entries.change(form.result())
        except BadInput as problem:
            model.error, saved = problem.phrase, False
        if cancelled or saved:
            self._form = None
            model.show(Page.SETUP)

    def _draw_repeats(self, form: MessageForm, box: Box) -> None:
        fields, words, inner = self._fields, self._model.words, box[2] - 2 * PAD
        card, x = fields.card("repeats", box, words("Send it more than once")), float(PAD)
        for key, label, example, width in (
            ("repeat", words("Times"), "1", 90),
            ("until", words("Or until the reply says"), "ALL DONE", inner - 230),
            ("max", words("Most turns"), str(form.message.details.max), 120),
        ):
            fields.hint(key, card, x, 44, label)
            fields.field(form.texts, key, card, (x, 66, width, 0), example)
            x += width + 10
        fields.hint("turns", card, PAD, 106, words("Each turn joins the queue as a message of its own."))

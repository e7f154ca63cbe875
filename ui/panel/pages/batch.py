"""The settings of a batch: keeping replies, a new chat for each message, when messages may go, and who is told."""

from engine.phrase import BadInput
from ui.panel.state.batch_form import BatchForm
from ui.panel.state.model import Model, Page
from ui.panel.widgets.form_fields import EDGE, PAD, FormFields
from ui.widgets.canvas import Box, Canvas

_CARDS = "batch.cards"
_TOP, _FOOT, _CARDS_HEIGHT, _SCROLLBAR = 54, 104, 562, 14


class BatchPage:
    def __init__(self, canvas: Canvas, model: Model) -> None:
        self._canvas, self._model, self._fields = canvas, model, FormFields(canvas, model, "batch")
        self._form: BatchForm | None = None

    def draw(self, width: float, height: float) -> None:
        model, words, inner = self._model, self._model.words, width - 2 * EDGE
        form = self._form = self._form or BatchForm(model.form.settings)
        self._canvas.text("batch.title", "main", EDGE, 12, words("Settings for a batch"), size="title")
        room = height - _TOP - _FOOT
        self._canvas.pane(_CARDS, "main", (EDGE, _TOP, inner, room), "bare", scrolls=True)
        inner -= _SCROLLBAR * (room < _CARDS_HEIGHT)
        self._draw_replies(form, (0, 0, inner, 144))
        self._draw_new_chat(form, (0, 154, inner, 164))
        self._draw_timing(form, (0, 328, inner, 112))
        self._draw_notify(form, (0, 450, inner, 112))
        cancelled, saved = self._fields.foot(width, height, words("Save"))
        try:
            model.form.settings = form.applied_to(model.form.settings) if saved else model.form.settings
        except BadInput as problem:
            model.error, saved = problem.phrase, False
        if cancelled or saved:
            self._form = None
            model.show(Page.SETUP)

    def _draw_replies(self, form: BatchForm, box: Box) -> None:
        fields, words, inner = self._fields, self._model.words, box[2] - 2 * PAD
        card = fields.card("replies", box, words("Keep replies"), _CARDS)
        form.keeps_replies = fields.switch(card, box[2], form.keeps_replies)
        line = words(
            "holdcue copies each reply from the page, and keeps it in the run's trace on this computer. "
            "Name a .csv, .xlsx, .jsonl or .md file to have the replies written there as well."
        )
        if not form.keeps_replies:
            line = words("The replies stay in the chat.")
        elif not (self._model.form.settings.rule.checks_chat or form.texts["replies_file"]):
            line = words("Classic may go on in mid-reply, so it keeps replies only if you name a file for them.")
        fields.hint("replies", card, PAD, 44, line, inner)
        if form.keeps_replies:
            fields.field(form.texts, "replies_file", card, (PAD, 102, inner, 0), "replies.xlsx")

    def _draw_new_chat(self, form: BatchForm, box: Box) -> None:
        fields, words, inner = self._fields, self._model.words, box[2] - 2 * PAD
        card = fields.card("new_chat", box, words("A new chat for each message"), _CARDS)
        ways = {
            "none": (words("No"), "", ""),
            "keys": (words("Press keys"), words("The keys that open a new chat"), "ctrl+shift+o"),
            "click_text": (words("Click a label"), words("The label of the button"), words("New chat")),
            "send_text": (words("Send a command"), words("The command"), "/new"),
            "click": (words("Click a point"), words("The point on the screen: x, y"), "40, 120"),
        }
        form.way = fields.choice(card, (PAD, 44, inner, 28), {name: each[0] for name, each in ways.items()}, form.way)
        if form.way == "none":
            return fields.hint("way", card, PAD, 84, words("All the messages go into the chat that is open."))
        half, (_, label, example) = (inner - 10) / 2, ways[form.way]
        fields.hint("way", card, PAD, 80, label)
        fields.field(form.texts, form.way, card, (PAD, 102, half, 0), example)
        fields.hint("confirm_text", card, PAD + half + 10, 80, words("If the app asks, then click"))
        fields.field(form.texts, "confirm_text", card, (PAD + half + 10, 102, half, 0), words("none"))
        return fields.hint("checked", card, PAD, 137, words("If no new chat shows, the run pauses."))

    def _draw_timing(self, form: BatchForm, box: Box) -> None:
        fields, words, third = self._fields, self._model.words, (box[2] - 2 * PAD - 20) / 3
        card = fields.card("timing", box, words("When to send"), _CARDS)
        for place, (key, label, example) in enumerate(
            (
                ("start_at", words("Start at, such as 02:30"), words("at once")),
                ("gap_s", words("Gap after a reply (s)"), words("none")),
                ("per_hour", words("Most messages an hour"), words("no limit")),
            )
        ):
            fields.hint(key, card, x := PAD + place * (third + 10), 44, label)
            fields.field(form.texts, key, card, (x, 66, third, 0), example)

    def _draw_notify(self, form: BatchForm, box: Box) -> None:
        fields, words = self._fields, self._model.words
        card = fields.card("telling", box, words("Tell me when it ends or pauses"), _CARDS)
        fields.hint(
            "notify", card, PAD, 44, words("Apprise URLs, as for ntfy, Telegram or Feishu, with spaces between")
        )
        fields.field(form.texts, "notify", card, (PAD, 66, box[2] - 2 * PAD, 0), "ntfy://my-secret-topic")

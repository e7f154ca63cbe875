"""Reading a run's replies, and saving them."""

import dearpygui.dearpygui as dpg

from engine.files.replies import ReplyRow
from engine.phrase import BadInput
from ui.panel.state.kept_replies import KeptReplies
from ui.panel.state.model import Model, Page
from ui.panel.widgets.form_fields import EDGE, PAD, FormFields
from ui.widgets.canvas import Box, Canvas
from ui.widgets.theme import BAD, FAINT, GOOD, WARN, Style

_ROW = 28
_SHOWN_CHARS = 40_000


class RepliesPage:
    def __init__(self, canvas: Canvas, model: Model) -> None:
        self._canvas, self._model, self._fields = canvas, model, FormFields(canvas, model, "replies")
        self._kept: tuple[int, KeptReplies] | None = None
        self._texts = {"name": ""}

    def draw(self, width: float, height: float) -> None:
        canvas, model, words, inner = self._canvas, self._model, self._model.words, width - 2 * EDGE
        if self._kept is None or self._kept[0] != model.runs_seen:
            self._kept = model.runs_seen, KeptReplies(model.run_state)
        kept, listed = self._kept[1], min(max(len(self._kept[1].rows), 1), 7) * _ROW + 12
        canvas.text("replies.title", "main", EDGE, 12, words("Replies"), size="title")
        self._draw_list(kept, (EDGE, 54, inner, listed))
        if kept.rows:
            self._draw_reply(kept.rows[kept.selected], (EDGE, 64 + listed, inner, height - listed - 210))
        self._draw_saving(kept, inner, height - 134)
        if canvas.button("replies.back", "main", (EDGE, height - 56, inner, 40), words("Back to the messages")):
            model.show(Page.SETUP)

    def _draw_list(self, kept: KeptReplies, box: Box) -> None:
        canvas = self._canvas
        pane = canvas.pane("replies.list", "main", box, "well", scrolls=True)
        canvas.widget(dpg.add_spacer, "replies.end", pane, (0, len(kept.rows) * _ROW - 2, 1, 1))
        first, slots = int(dpg.get_y_scroll(pane) / canvas.theme.scale // _ROW), int(box[3] // _ROW) + 2
        for place, row in enumerate(kept.rows[first : first + slots], first):
            mark = "" if (row.outcome, row.reading) == ("answered", "whole") else "(!) "
            label = canvas.fit(f"{row.index}. {mark}{row.prompt}", box[2] - 44).replace("##", "# #")
            style: Style = "chosen_row" if place == kept.selected else "row"
            where = (6, 6 + place * _ROW, box[2] - 24, _ROW)
            if canvas.button(f"replies.{place % slots}", pane, where, label, style=style):
                kept.selected = place
                dpg.set_y_scroll("replies.reader", 0)

    def _draw_reply(self, row: ReplyRow, box: Box) -> None:
        canvas, words = self._canvas, self._model.words
        card, (_, _, width, height) = canvas.pane("replies.card", "main", box), box
        title = words("Reply {index}", index=row.index)
        canvas.text("replies.number", card, PAD, 12, title, size="strong")
        remark = words.reading(row.reading) or words("This message did not end well.") * (row.outcome != "answered")
        left = PAD + 12 + canvas.theme.width_of(title, "strong")
        canvas.text("replies.remark", card, left, 14, remark, colour=WARN, size="small")
        size = canvas.button_width(label := words("Copy"), "small")
        where = (width - PAD - size, 9, size, 26)
        if canvas.button("replies.copy", card, where, label, size="small", enabled=bool(row.reply)):
            dpg.set_clipboard_text(row.reply)
        reader = canvas.pane("replies.reader", card, (PAD, 44, width - PAD - 6, height - 54), "bare", scrolls=True)
        shown = row.reply if len(row.reply) <= _SHOWN_CHARS else f"{row.reply[:_SHOWN_CHARS]}..."
        canvas.text("replies.text", reader, 0, 0, shown, wrap=width - 2 * PAD - 14)

    def _draw_saving(self, kept: KeptReplies, inner: float, y: float) -> None:
        canvas, model, words = self._canvas, self._model, self._model.words
        size = canvas.button_width(label := words("Save all"))
        self._fields.field(self._texts, "name", "main", (EDGE, y, inner - size - 8, 0), "replies.xlsx")
        where = (EDGE + inner - size, y, size, 30)
        if canvas.button("replies.save", "main", where, label, style="primary", enabled=bool(kept.rows)):
            try:
                model.error, model.notes = None, (kept.save(self._texts["name"]),)
            except BadInput as problem:
                model.error = problem.phrase
        line, colour = words("End the name in .xlsx, .csv, .jsonl or .md."), FAINT
        if news := model.error or next(iter(model.notes), None):
            line, colour = words.of(news), BAD if model.error else GOOD
        canvas.text("replies.why", "main", EDGE, y + 36, line, colour=colour, size="small", wrap=inner)

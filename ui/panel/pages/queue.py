"""The messages that a live run has not yet sent, open for editing."""

from ui.panel.state.entries import Entries
from ui.panel.state.model import Model
from ui.panel.widgets.compact_layout import EDGE, HEIGHT, INNER, row
from ui.panel.widgets.message_list import MessageList
from ui.widgets.canvas import Canvas
from ui.widgets.theme import BAD, FAINT


def draw_queue(canvas: Canvas, model: Model, messages: MessageList, entries: Entries) -> None:
    words, queue = model.words, model.queue
    messages.read_editor(entries)
    canvas.text("queue.title", "main", EDGE, 9, words("Still to send"), size="title")
    label = words("Undo delete")
    width = canvas.button_width(label, "small")
    box = (EDGE + INNER - width, 12, width, 26)
    if canvas.button("undo", "main", box, label, style="quiet", size="small", enabled=entries.can_undo):
        entries.undo()
    messages.draw("main", (EDGE, 46, INNER, HEIGHT - 46 - 96), entries, words, queue.first)
    line = words.of(model.trouble) if model.trouble else words("The run is paused while you edit.")
    canvas.text(
        "queue.why", "main", EDGE, HEIGHT - 90, line, colour=BAD if model.trouble else FAINT, size="small", wrap=INNER
    )
    discard, save = row(HEIGHT - 50, 36, 2)
    if canvas.button("queue.discard", "main", discard, words("Discard changes")):
        model.error = None
        queue.discard()
    if canvas.button(
        "queue.save", "main", save, words("Save and resume") if queue.resumes else words("Save"), style="primary"
    ):
        model.error = None
        queue.save()

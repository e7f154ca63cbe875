"""An unfinished run, and the ways to go on with it."""

from engine.protocol.events import Choice
from engine.queue.progress import Progress
from ui.panel.state.model import Model, Page
from ui.panel.widgets.compact_layout import EDGE, HEIGHT, INNER, row
from ui.widgets.canvas import Canvas
from ui.widgets.theme import BAD, FAINT, INK, WARN

_SHOWN_CHARS = 5000


def draw_unfinished(canvas: Canvas, model: Model, progress: Progress, sent: int) -> None:
    words, messages = model.words, progress.job.messages
    canvas.text("unfinished.title", "main", EDGE, 9, words("Unfinished run"), size="title")
    count = words("{sent} of {total} sent", sent=sent, total=len(messages))
    canvas.text("unfinished.count", "main", EDGE + INNER, 17, count, colour=FAINT, size="small", right=True)
    choices: dict[Choice | None, str]
    if progress.question:
        lead = f"{words.of(progress.question)} {words('Look at the chat, then choose.')}"
        choices = {
            "skip": words("It went out: skip it"),
            "send": words("It is in the input box: send it"),
            "resend": words("Neither: paste and send it"),
        }
    elif progress.batch.reply_due:
        lead = words("The reply to message {index} is read first. Leave its chat open.", index=progress.first - 1)
        choices = {None: words("Continue")}
    else:
        lead = words("Message {index} is next. Let any reply that is still coming end first.", index=progress.first)
        choices = {None: words("Continue")}
    canvas.text("unfinished.lead", "main", EDGE, 46, lead, colour=WARN if progress.doubt else INK, wrap=INNER)
    top, y = 56 + canvas.height_of(lead, INNER), HEIGHT - 86 - 42 * len(choices)
    well = canvas.pane("unfinished.well", "main", (EDGE, top, INNER, y - top - 10), "well", scrolls=True)
    text = "".join(messages[progress.first - 1 : progress.first])[:_SHOWN_CHARS]
    canvas.text("unfinished.message", well, 10, 8, text, colour=FAINT, wrap=INNER - 32)
    for place, (choice, label) in enumerate(choices.items()):
        box, ready = (EDGE, y + 42 * place, INNER, 36), model.run_state.ready is not None
        if canvas.button(
            f"go.{choice or 'on'}", "main", box, label, style="plain" if choice else "primary", enabled=ready
        ):
            model.go_on(choice)
    line = words("You confirm the marks, and then the countdown starts.")
    line = words("It goes on in the tmux pane {name}.", name=progress.job.pane) if progress.job.pane else line
    line = words.of(model.trouble) if model.trouble else line
    canvas.text(
        "unfinished.why",
        "main",
        EDGE,
        HEIGHT - 84,
        line,
        colour=BAD if model.trouble else FAINT,
        size="small",
        wrap=INNER,
    )
    later, dismiss = row(HEIGHT - 42, 30, 2)
    if canvas.button("later", "main", later, words("Not now"), style="quiet", size="small"):
        model.show(Page.SETUP)
    if canvas.button("dismiss", "main", dismiss, words("Do not offer it again"), style="quiet", size="small"):
        model.dismiss()

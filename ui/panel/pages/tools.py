"""The compact panel while an agent uses the tools."""

from engine.protocol.events import Resume, Stop
from ui.panel.state.model import Model, Page
from ui.panel.widgets.compact_layout import EDGE, HEIGHT, INNER, row
from ui.panel.widgets.log_view import LogView
from ui.widgets.canvas import Canvas
from ui.widgets.theme import ACCENT, BAD, DIM, FAINT, INK, WARN


def draw_tools(canvas: Canvas, model: Model, log: LogView) -> None:
    run_state, words = model.run_state, model.words
    stopped, call = run_state.tools.stopped, model.last_call
    headline, colour = (
        (words("An agent is at work"), ACCENT) if run_state.tools.clients else (words("No agent is connected"), INK)
    )
    detail = canvas.fit(call, 1.8 * INNER, "small")
    if stopped:
        headline, colour = words("Agents are stopped"), WARN
        detail = words("They can still look, but cannot click or type until you resume.")
    canvas.text("state", "main", EDGE, 9, headline, colour=colour, size="title")
    if model.trouble:
        detail = words.of(model.trouble)
    canvas.text(
        "tools.call", "main", EDGE, 46, detail, colour=BAD if model.trouble else FAINT, size="small", wrap=INNER
    )
    resume, stop = row(92, 36, 2)
    if canvas.button("resume", "main", resume, words("Resume"), style="primary", enabled=stopped):
        model.bus.send(Resume())
    if canvas.button("stop", "main", stop, words("Stop"), style="danger", enabled=not stopped, on_press=True):
        model.bus.send(Stop())
    if canvas.button("back", "main", row(134, 26, 1)[0], words("Back to the messages"), style="quiet", size="small"):
        model.show(Page.SETUP)
    log.draw("main", (EDGE, 168, INNER, HEIGHT - 168 - 32), run_state.log, words)
    hotkey = words("{hotkey} stops them from any window.", hotkey=run_state.ready.stop_keys if run_state.ready else "")
    canvas.text("running.hotkey", "main", EDGE, HEIGHT - 25, hotkey, colour=DIM, size="small")

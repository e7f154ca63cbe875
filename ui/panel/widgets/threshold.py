"""The threshold's field and the Calibrate button, which both layouts have."""

from engine.job.model import DEFAULT_THRESHOLD
from engine.protocol.commands import State
from ui.panel.state.model import Model
from ui.widgets.canvas import Canvas
from ui.widgets.theme import DIM, FAINT, GOOD


def draw_threshold(canvas: Canvas, model: Model, name: str, parent: str, x: float, y: float, width: float) -> None:
    words, status = model.words, model.run_state.status
    label = words("Threshold")
    canvas.text(f"{name}.label", parent, x, y + 5, label, colour=FAINT, size="small")
    left = x + canvas.theme.width_of(label, "small") + 8
    typed = model.form.settings.hold.threshold
    if model.run_state.running:
        typed = status.threshold if status.threshold_source == "typed" else None
    fallback = f"{model.recommended or DEFAULT_THRESHOLD:.3g}"
    if (text := canvas.field(name, parent, (left, y, 66, 0), f"{typed:g}" if typed else "", fallback)) is not None:
        model.type_number("threshold", text)

    label = words("Measuring...") if status.calibrating else words("Calibrate")
    button = canvas.button_width(label, "small")
    possible = status.state is State.WAITING_HOLD or (status.state is State.IDLE and model.form.target is not None)
    box = (x + width - button, y, button, 29)
    if canvas.button(
        f"{name}.calibrate", parent, box, label, size="small", enabled=possible and not status.calibrating
    ):
        model.calibrate()
    if model.recommended:
        note = words("Recommended: {value}", value=f"{model.recommended:.3g}")
        canvas.text(f"{name}.note", parent, left + 74, y + 5, note, colour=DIM if typed else GOOD, size="small")

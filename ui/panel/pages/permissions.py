"""The permissions that the system has yet to grant. It takes the place of the steps that need them."""

from ipc.messages.system import AskPermission
from ui.panel.state.model import Model
from ui.widgets.canvas import Box, Canvas
from ui.widgets.theme import FAINT, WARN


def draw_permissions(canvas: Canvas, model: Model, box: Box) -> None:
    words, missing, width = model.words, model.run_state.permissions.missing, box[2]
    card = canvas.pane("permissions", "main", box)
    canvas.text("permissions.title", card, 14, 12, words("holdcue needs your permission"), colour=WARN, size="strong")
    names = {"Screen Recording": words("Screen Recording"), "Accessibility": words("Accessibility")}
    label = words("Open Settings")
    button = canvas.button_width(label) + 6
    for place, permission in enumerate(missing):
        y, name = 46 + 58 * place, f"permission{place}"
        canvas.text(f"{name}.name", card, 14, y, names.get(permission.name, permission.name))
        canvas.text(
            f"{name}.how",
            card,
            14,
            y + 23,
            words("Turn it on for {app}.", app=permission.app),
            colour=FAINT,
            size="small",
        )
        if canvas.button(name, card, (width - button - 14, y + 4, button, 34), label, style="primary"):
            model.bus.send(AskPermission(permission.name))
    note = words(
        "holdcue checks again every second. If one stays here after you turn it on, restart {app}.", app=missing[0].app
    )
    canvas.text("permissions.note", card, 14, 54 + 58 * len(missing), note, colour=FAINT, size="small", wrap=width - 28)

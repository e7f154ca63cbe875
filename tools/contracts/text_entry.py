"""Typing into a control with the mouse and a paste, and only once the click has been seen to reach a field."""

import sys
from collections.abc import Iterator
from itertools import pairwise

from engine.contract.model import Step
from engine.contract.results import Layer, StepFailed
from engine.geometry import Rect, Window
from engine.toolkit.strokes import Aim, ButtonDown, ButtonUp, KeysDown, KeysUp, PasteText, Stroke
from tools.contracts.find_control import Found
from tools.contracts.retry import tries
from tools.toolkit.client import ToolClient

_PRESSED = ("Button", "CheckBox", "Hyperlink", "ListItem", "Menu", "MenuItem", "RadioButton", "SplitButton", "TabItem")
_CARET_WITHIN_S = 1.5
_LINE_PX = 20
_MAC = sys.platform == "darwin"
_ALL, _TO_END = (["cmd+a"], ["cmd+down"]) if _MAC else (["ctrl+a"], ["ctrl+end"])
_LINE, _TO_LINE_END = (["cmd+left", "cmd+shift+right"], ["cmd+right"]) if _MAC else (["home", "shift+end"], ["end"])


def fill(client: ToolClient, step: Step, found: Found, window: Window) -> None:
    kind = found.element.control_type if found.element else ""
    if kind in _PRESSED:
        raise StepFailed(Layer.ACT, f"It is a {kind}, which takes no text.")
    click: list[Stroke] = [Aim(found.at), ButtonDown("left"), ButtonUp("left")]
    if kind == "Edit":
        client.operate(click, window)
        chords = _TO_END if step.append else _ALL
    else:  # It may be a document, and Select All would take the whole of it.
        _click_into_field(client, click, found, window)
        chords = _TO_LINE_END if step.append else _LINE
    chords = chords + ["backspace"] * (not (step.text or step.append))
    keys = [press(tuple(chord.split("+"))) for chord in chords for press in (KeysDown, KeysUp)]
    client.operate([*keys, *([PasteText(step.text)] if step.text else [])], window)


def _click_into_field(client: ToolClient, click: list[Stroke], found: Found, window: Window) -> None:
    """A click on a mere caption leaves the focus in some other field. A field shows a caret or a ring."""
    line = min(found.box.height, 3 * _LINE_PX) if found.box else _LINE_PX
    row = Rect(window.frame.x, found.at.y - round(0.7 * line), window.frame.width, round(2.2 * line))

    def looks() -> Iterator[bytes]:
        return (client.shot(row)[0].image.bgra.tobytes() for _ in tries(client, _CARET_WITHIN_S))

    client.operate(click[:1], window)  # A hover effect or a fade must be over first.
    before = next((now for then, now in pairwise(looks()) if then == now), None)
    client.operate(click, window)
    if all(now == before for now in looks()):
        raise StepFailed(
            Layer.ACT,
            "No caret showed on the row that was clicked, so nothing was typed. "
            "Name the field by uia, by its placeholder or by coordinates, and not by the caption beside it.",
        )

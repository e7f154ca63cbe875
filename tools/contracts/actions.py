"""Doing a step's action to a control that has been found, and reading one."""

from dataclasses import replace

from engine.contract.plan import Planned
from engine.contract.results import Layer, StepFailed, StepResult
from engine.geometry import Window
from engine.locating.elements import Element
from engine.toolkit import stroke_plan
from engine.toolkit.requests import Action, Keyboard, Mouse, OperateRequest
from tools.contracts import text_entry
from tools.contracts.find_control import Found
from tools.toolkit.client import ToolClient
from tools.toolkit.coordinates import on_screen
from tools.toolkit.targeting import field_of


def act(client: ToolClient, planned: Planned, found: Found | None, window: Window, result: StepResult) -> None:
    step, verb, element = planned.step, planned.verb, found and found.element
    assert verb
    # A value that is read may be masked or cut short, so it is never written back with more.
    # An item that is invoked leaves its menu open.
    if element and verb in ("click", "type") and not (step.mouse or step.append or _is_of_a_menu(element)):
        client.operate([], window)  # For its checks
        if (done := client.use(element, step.text)) is not False:
            result.how = "invoke" if step.text is None else "value"
            # It may have acted and then opened a dialog, so it is not asked twice.
            result.notes += ["The app did not confirm the action."] * (done is None)
            return
    result.how, at = ("mouse", on_screen(found.at, client.monitors)) if found else ("keys", None)
    if verb == "type":
        assert found
        if found.source == "ocr" and found.box and (field := field_of(client, found.box)):  # It was the caption.
            found = replace(found, at=field.centre, box=field)
            result.at, result.box = found.at, field
        text_entry.fill(client, step, found, window)
    else:
        action: Action = "move" if verb == "hover" else "click" if verb == "right_click" else verb
        mouse = Mouse("right" if verb == "right_click" else "left", scroll_delta=step.delta)
        request = OperateRequest(action, mouse=mouse, keyboard=Keyboard(planned.keys))
        client.operate(stroke_plan.strokes_for(request, at, None), window)


def _is_of_a_menu(element: Element) -> bool:
    return element.in_popup or element.control_type in ("Menu", "MenuItem")


def text_of(client: ToolClient, name: str, found: Found, window: Window) -> str:
    element, box = found.element, found.box
    if element and element.control_type == "Edit" and element.value is not None:
        return element.value
    if known := ((element.value or "").strip() or element.name) if element else found.line:
        return known
    lines = client.read(box.grown(2) if box else window.content, [], window, lines=True).lines
    there = [each.text for each in lines if box or each.box.contains(found.at)]
    if not (there or element):
        raise StepFailed(Layer.LOCATE, f"There is no text to read at the coordinates of {name}.")
    return "\n".join(there)

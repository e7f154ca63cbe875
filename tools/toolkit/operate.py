"""The operate tool."""

import time

from engine.errors import Failure
from engine.geometry import Window
from engine.toolkit import stroke_plan
from engine.toolkit.requests import OperateRequest, ScreenshotRequest
from tools.toolkit import targeting, windows
from tools.toolkit.client import ToolClient
from tools.toolkit.coordinates import Coordinates


def operate(client: ToolClient, request: OperateRequest, space: Coordinates) -> dict[str, object]:
    began, targets = time.monotonic(), (request.target, request.to)
    for aimed in filter(None, targets):
        targeting.check_points(client, aimed, space)
    with client.claim():
        window, for_text = _window(client, request), request.action in stroke_plan.TEXT_ACTIONS
        target, to = (aimed and targeting.resolve(client, aimed, space, window, for_text=for_text) for aimed in targets)
        at, end = target.at if target else None, to.at if to else None
        if request.action == "drag" and not (at and end):  # With one end given, it starts at the pointer.
            at, end = client.pointer(), at or end
        client.operate(stroke_plan.strokes_for(request, at, end), window)
    acted = time.monotonic()
    answer: dict[str, object] = {"action": request.action, "resolved_target": target and target.json()}
    answer |= {"resolved_to": to.json()} if to else {}
    answer |= {
        "elapsed_ms": round((acted - began) * 1000, 1),
        "post_wait_ms": request.post_delay_ms,
        "screenshot": None,
    }
    try:
        client.sleep(request.post_delay_ms / 1000)
        if request.rescreenshot:
            from tools.toolkit.screenshot import screenshot

            taken = screenshot(client, ScreenshotRequest("desktop"), space)
            answer["screenshot"] = {key: taken[key] for key in ("path", "width", "height", "bounds")}
    except Failure as failure:
        failure.details["acted"] = True  # So that it is not tried again
        raise
    return answer


def _window(client: ToolClient, request: OperateRequest) -> Window | None:
    """In front. A ref says by itself which."""
    if request.window:
        return windows.raised(client, windows.window_titled(client, request.window))
    if request.target and request.target.ref:
        from tools.toolkit.read import window_of

        return windows.raised(client, window_of(client, request.target.ref))
    return None

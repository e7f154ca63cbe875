"""The operate tool."""

import time

from engine.errors import Failure
from engine.toolkit import stroke_plan
from engine.toolkit.requests import OperateRequest, ScreenshotRequest
from tools.toolkit import targeting
from tools.toolkit.client import ToolClient
from tools.toolkit.coordinates import Coordinates


def operate(client: ToolClient, request: OperateRequest, space: Coordinates) -> dict[str, object]:
    began, targets = time.monotonic(), (request.target, request.to)
    for aimed in filter(None, targets):
        targeting.check_points(client, aimed, space)
    with client.claim():
        window = targeting.raised(client, targeting.window_titled(client, request.window)) if request.window else None
        target, to = (targeting.resolve(client, aimed, space, window) if aimed else None for aimed in targets)
        client.operate(stroke_plan.strokes_for(request, target.at if target else None, to.at if to else None), window)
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

            taken = screenshot(client, ScreenshotRequest(), space)
            answer["screenshot"] = {key: taken[key] for key in ("path", "width", "height", "bounds")}
    except Failure as failure:
        failure.details["acted"] = True  # So that it is not tried again
        raise
    return answer

"""The operate tool."""

import time

from engine.failures import Failure
from engine.toolkit import planning
from engine.toolkit.requests import OperateRequest, ScreenshotRequest
from tools.toolkit import aiming
from tools.toolkit.desk import Desk
from tools.toolkit.space import Space


def operate(desk: Desk, request: OperateRequest, space: Space) -> dict[str, object]:
    began, targets = time.monotonic(), (request.target, request.to)
    for aimed in filter(None, targets):
        aiming.check_points(desk, aimed, space)
    with desk.claim():
        window = aiming.raised(desk, aiming.window_titled(desk, request.window)) if request.window else None
        target, to = (aiming.resolve(desk, aimed, space, window) if aimed else None for aimed in targets)
        desk.operate(planning.strokes_for(request, target.at if target else None, to.at if to else None), window)
    acted = time.monotonic()
    answer: dict[str, object] = {"action": request.action, "resolved_target": target and target.json()}
    answer |= {"resolved_to": to.json()} if to else {}
    answer |= {
        "elapsed_ms": round((acted - began) * 1000, 1),
        "post_wait_ms": request.post_delay_ms,
        "screenshot": None,
    }
    try:
        desk.sleep(request.post_delay_ms / 1000)
        if request.rescreenshot:
            from tools.toolkit.screenshot import screenshot

            taken = screenshot(desk, ScreenshotRequest(), space)
            answer["screenshot"] = {key: taken[key] for key in ("path", "width", "height", "bounds")}
    except Failure as failure:
        failure.details["acted"] = True  # So that it is not tried again
        raise
    return answer

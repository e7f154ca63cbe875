"""Finding the practice chat on the screen.

The page paints its box and its button in two loud colours for a moment. Seeing them proves that the
window is in sight, and works at any scale and with any window decoration.
"""

import time

from engine.geometry import Point, Rect, Roi
from engine.job.target import Target
from engine.phrase import Problem, say
from engine.pixels.marker import find_marker
from engine.pixels.measures import Image
from engine.pixels.view import View
from ipc.bus.ui_client import UiClient
from tools.demo.chat import PracticeChat
from tools.run.screenshot import take_screenshot

_BOX_RGB, _BUTTON_RGB = (253, 1, 254), (1, 254, 2)
_BESIDE_PX = 150
_FIND_LIMIT_S = 40.0


def wait_for_chat(bus: UiClient, chat: PracticeChat) -> Target:
    deadline = time.monotonic() + _FIND_LIMIT_S
    last = None
    while time.monotonic() < deadline:
        view = take_screenshot(bus)
        target = view and find_target(view.image, view.bounds)
        # Twice in the same place, because a new window may still be growing.
        if target and target == last and chat.order("markers", on=False):
            return target
        last = target
        if target is None and chat.of("loaded"):
            chat.order("markers", 1, on=True)
        time.sleep(0.3)
    raise Problem(say("The practice chat did not come into sight, so nothing was clicked. Is a window covering it?"))


def find_target(screen: Image, bounds: Rect) -> Target | None:
    box = find_marker(view := View(screen, bounds), _BOX_RGB)
    if box is None or (button := find_marker(view.part(box.grown(_BESIDE_PX)), _BUTTON_RGB)) is None:
        return None
    return Target(Roi.of(button.grown(2)), Point(box.x + box.width // 3, box.centre.y), button.centre)

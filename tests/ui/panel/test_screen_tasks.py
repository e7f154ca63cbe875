"""Teaching the panel how the send button looks."""

import numpy as np

from engine.geometry import Roi
from engine.job.reference_images import ReferenceImages
from engine.pixels import colour
from ui.panel.state.screen_tasks import assess


def test_an_roi_that_barely_tells_idle_from_busy_gets_a_warning():
    idle = np.zeros((50, 100, 3), np.uint8)
    for columns, warns in ((10, True), (40, False)):
        busy = idle.copy()
        busy[:5, :columns] = 255
        looks = ReferenceImages(roi := Roi(0, 0, 100, 50), (colour.to_look(idle),), colour.to_look(busy))
        phrase, warning = assess(looks, roi)
        assert warning == warns and ("1.0%" if warns else "4%") in str(phrase)

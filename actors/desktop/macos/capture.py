"""Capturing a Mac's screen: at the display's own resolution, and in a thread, as a capture can stall for 30 s."""

import threading
from concurrent.futures import Future, wait

import mss.darwin
from mss.screenshot import ScreenShot

from actors.desktop import CaptureRefused
from actors.desktop.capture import MssScreen
from engine.geometry import Rect
from engine.phrase import say

STALLED_AFTER_S = 2.0
"""Less than the scheduler waits for a frame."""


class MacScreen:
    def __init__(self) -> None:
        mss.darwin.IMAGE_OPTIONS &= ~mss.darwin.kCGWindowImageNominalResolution
        self._screen = MssScreen()
        self._grabbing: Future[ScreenShot] | None = None

    def grab(self, rect: Rect) -> ScreenShot:
        if self._grabbing is None or self._grabbing.done():  # A picture that came late is dropped.
            self._grabbing = grabbing = Future[ScreenShot]()
            threading.Thread(target=self._grab, args=(rect, grabbing), daemon=True).start()
            if wait([grabbing], STALLED_AFTER_S).done:
                return grabbing.result()
        raise CaptureRefused(
            "macOS is holding it back, and may be asking whether to allow it",
            say("macOS is holding back the screen capture. If it asks, allow it. The run goes on when it can."),
        )

    def reopen(self) -> None:
        """Each capture stands alone here."""

    def _grab(self, rect: Rect, result: Future[ScreenShot]) -> None:
        try:
            result.set_result(self._screen.grab(rect))
        except Exception as error:
            result.set_exception(error)

"""Capturing the screen, with mss."""

import contextlib

import mss
from mss.screenshot import ScreenShot

from actors.desktop import CaptureRefused
from engine.geometry import Rect

_ERRORS = (mss.ScreenShotError, AssertionError)  # mss asserts when X is gone.


class MssScreen:
    def __init__(self) -> None:
        self._mss: mss.MSS | None = None

    def grab(self, rect: Rect) -> ScreenShot:
        with contextlib.suppress(CaptureRefused):
            return self._grab_once(rect)
        return self._grab_once(rect)

    def reopen(self) -> None:
        opened, self._mss = self._mss, None
        if opened:
            with contextlib.suppress(*_ERRORS):
                opened.close()

    def _grab_once(self, rect: Rect) -> ScreenShot:
        try:
            self._mss = self._mss or mss.MSS()
            return self._mss.grab({"left": rect.x, "top": rect.y, "width": rect.width, "height": rect.height})
        except _ERRORS as error:
            self.reopen()  # Its device context does not outlast a remote desktop's connection.
            raise CaptureRefused(str(error).partition("\n")[0] or type(error).__name__) from None

"""One viewer's picture of the screen. The viewer asks for each frame, so none can queue up.

A frame is the length of its header in four bytes, the header as JSON, and then its tiles as WebP.
"""

import io
import json
import threading
import time
from dataclasses import dataclass

import msgspec
import numpy as np
import PIL.Image

from engine.geometry import Rect
from engine.own_windows import OWN_TITLES
from engine.pixels import tiles
from engine.pixels.measures import Pixels
from tools.toolkit.client import ToolClient

STILL_S = 5.0
"""After this long with no change, a request is answered with nothing."""
_LONGEST_SIDE_PX = 2560
_SLOW_S, _QUICK_S, _QUICK_FRAMES = 0.7, 0.25, 15


@dataclass(frozen=True)
class Level:
    quality: int
    every_s: float
    shrink: int = 1


LEVELS = (Level(60, 0.2), Level(35, 0.5), Level(20, 1.0, 2))


class Pace:
    """Goes down a level at each slow frame, and up one after many quick ones."""

    def __init__(self) -> None:
        self.level = self._quick = 0

    def note(self, round_trip_s: float) -> None:
        self._quick = self._quick + 1 if round_trip_s < _QUICK_S else 0
        if round_trip_s > _SLOW_S:
            self.level = min(self.level + 1, len(LEVELS) - 1)
        elif self._quick >= _QUICK_FRAMES:
            self.level, self._quick = max(self.level - 1, 0), 0


class Stream:
    def __init__(self, client: ToolClient) -> None:
        self.asked = time.monotonic()
        self._client, self._pace, self._turn = client, Pace(), threading.Lock()
        self._number, self._requests = 0, 0
        self._shown: tuple[Pixels, Rect] | None = None
        self._sent: float | None = None
        self._looked = 0.0

    def frame(self, view: str, have: int) -> bytes | None:
        """The next after the one that the viewer has. A later request ends the wait of an earlier one."""
        self._requests = mine = self._requests + 1
        with self._turn:
            self.asked = time.monotonic()
            if have != self._number:
                self._shown = None
            elif self._sent is not None:
                self._pace.note(self.asked - self._sent)
            self._sent, level = None, LEVELS[self._pace.level]
            while mine == self._requests and time.monotonic() < self.asked + STILL_S:
                time.sleep(max(self._looked + level.every_s - time.monotonic(), 0))
                self._looked = time.monotonic()
                if frame := self._next(view, level):
                    self._sent = time.monotonic()
                    return frame
        return None

    def close(self) -> None:
        self._requests += 1
        with self._turn:
            self._client.close()

    def _next(self, view: str, level: Level) -> bytes | None:
        self._client.refresh()
        seen, _ = self._client.shot(self._window() if view == "window" else None)
        bgra = seen.image.bgra
        if (shrink := level.shrink * -(-max(bgra.shape) // _LONGEST_SIDE_PX)) > 1:
            bgra = np.asarray(PIL.Image.frombytes("RGBX", bgra.shape[1::-1], bgra.tobytes()).reduce(shrink))
        whole = Rect(0, 0, bgra.shape[1], bgra.shape[0])
        same = self._shown and self._shown[0].shape == bgra.shape and self._shown[1] == seen.bounds
        scroll, patches = tiles.update(bgra, self._shown[0]) if same and self._shown else (None, [whole])
        if not (scroll or patches):
            return None
        self._shown, self._number = (bgra, seen.bounds), self._number + 1
        encoded = [_webp(bgra[each.y : each.bottom, each.x : each.right], level.quality) for each in patches]
        header = {
            "number": self._number,
            "size": (whole.width, whole.height),
            "bounds": msgspec.structs.astuple(seen.bounds),
            "level": self._pace.level,
            "scroll": scroll and (*msgspec.structs.astuple(scroll.to), scroll.by),
            "tiles": [(each.x, each.y, len(data)) for each, data in zip(patches, encoded, strict=True)],
        }
        text = json.dumps(header, separators=(",", ":")).encode()
        return b"".join((len(text).to_bytes(4, "big"), text, *encoded))

    def _window(self) -> Rect | None:
        """The queue's target, or else the window in front."""
        run_state, windows = self._client.bus.run_state, self._client.windows().windows
        target = run_state.started.job.target if run_state.started else None
        showing = [each for each in windows if each.showing and each.title not in OWN_TITLES]
        there = [each for each in showing if target and each.frame.contains(target.input)]
        named = [each for each in there if each.title == run_state.status.window]
        return next((each.frame for each in (*named, *there, *showing)), None)


def _webp(bgra: Pixels, quality: int) -> bytes:
    PIL.Image.fromarray(np.ascontiguousarray(bgra[..., 2::-1])).save(
        data := io.BytesIO(), "WEBP", quality=quality, method=2
    )
    return data.getvalue()

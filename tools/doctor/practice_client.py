"""Opening the practice window, and hearing what happens to it."""

import contextlib
import json
import subprocess
import sys
import threading
from collections.abc import Callable
from typing import Any, Self

from engine.geometry import Point, Rect
from tools.doctor import practice_window


class PracticeWindow:
    def __init__(self, origin: Point, title: str = "holdcue doctor") -> None:
        self.place = Rect(origin.x, origin.y, practice_window.WIDTH, practice_window.HEIGHT)
        self._events: list[dict[str, Any]] = []
        self._changed = threading.Condition()
        command = [sys.executable, "-P", "-m", "tools.doctor.practice_window", str(origin.x), str(origin.y), title]
        pipe = subprocess.PIPE
        self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)
        threading.Thread(target=self._listen, daemon=True).start()

    @property
    def shown(self) -> bool:
        return any("shown" in event for event in self._events)

    @property
    def clicks(self) -> list[Point]:
        """On the desktop."""
        places = (event["click"] for event in self._events if "click" in event)
        return [Point(self.place.x + x, self.place.y + y) for x, y in places]

    @property
    def text(self) -> str:
        return next((str(event["text"]) for event in reversed(self._events) if "text" in event), "")

    def at(self, part: Rect) -> Rect:
        """A part of the window, on the desktop."""
        return Rect(self.place.x + part.x, self.place.y + part.y, part.width, part.height)

    def wait(self, holds: Callable[[], object], timeout: float) -> bool:
        with self._changed:
            return bool(self._changed.wait_for(holds, timeout))

    def close(self) -> None:
        assert self._process.stdin
        self._process.stdin.close()
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(3)
        self._process.kill()
        self._process.wait()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _listen(self) -> None:
        assert self._process.stdout
        with self._process.stdout:
            for line in self._process.stdout:
                with contextlib.suppress(ValueError), self._changed:
                    self._events.append(json.loads(line))
                    self._changed.notify_all()

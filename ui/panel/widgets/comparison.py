"""What a paused run expected and what it sees, side by side."""

from collections.abc import Mapping

import dearpygui.dearpygui as dpg
import numpy as np

from ipc.messages.system import Picture
from ui.widgets.canvas import Box, Canvas
from ui.widgets.theme import FAINT


class Comparison:
    def __init__(self, canvas: Canvas) -> None:
        self._canvas = canvas
        self._shown: dict[str, tuple[Picture, int]] = {}

    def draw(self, box: Box, pictures: Mapping[str, Picture], captions: tuple[str, str]) -> None:
        canvas, (x, y, width, height) = self._canvas, box
        for place, (slot, caption) in enumerate(zip(("then", "now"), captions, strict=True)):
            picture, left = pictures[slot], x + place * (width + 6) / 2
            if slot not in self._shown or self._shown[slot][0] is not picture:
                self._load(slot, picture)

            def make(tag: str, parent: str, slot: str = slot) -> None:
                dpg.add_image(self._shown[slot][1], tag=tag, parent=parent)

            zoom = min((width - 6) / 2 / picture.width, (height - 20) / picture.height)
            canvas.text(f"drift.{slot}.caption", "main", left, y, caption, colour=FAINT, size="small")
            canvas.widget(make, f"drift.{slot}", "main", (left, y + 20, picture.width * zoom, picture.height * zoom))

    def _load(self, slot: str, picture: Picture) -> None:
        self._canvas.forget(f"drift.{slot}")
        if slot in self._shown:
            dpg.delete_item(self._shown[slot][1])
        rgba = np.ones((picture.width * picture.height, 4), np.float32)
        rgba[:, :3] = np.frombuffer(picture.rgb, np.uint8).reshape(-1, 3) / 255
        with dpg.texture_registry():
            self._shown[slot] = picture, dpg.add_static_texture(picture.width, picture.height, rgba.ravel())

"""Where this process's window is. Dear PyGui's own answers mean other things on Windows, so that has its own."""

import sys
from typing import Protocol

import dearpygui.dearpygui as dpg

from engine.geometry import Rect
from engine.own_windows import UNLIMITED, Limits
from ui.widgets.composition import filter_composition_keys


class Viewport(Protocol):
    def show(self) -> None: ...

    def content(self) -> Rect: ...

    def move(self, content: Rect, smallest: Limits = (1, 1), largest: Limits = UNLIMITED) -> None: ...

    def hide(self, beyond: Rect) -> None:
        """Until the next move. `beyond` is the whole desktop."""

    def hidden(self) -> bool: ...


def open_viewport(title: str, *, decorated: bool = True, **options: object) -> Viewport:
    dpg.create_viewport(title=title, decorated=decorated, vsync=False, min_width=1, min_height=1, **options)
    if sys.platform == "win32":
        from ui.widgets.win32_viewport import Win32Viewport

        return Win32Viewport(title)
    return _GlfwViewport(decorated)


class _GlfwViewport:
    def __init__(self, decorated: bool) -> None:
        self._decorated = decorated

    def show(self) -> None:
        dpg.setup_dearpygui()
        dpg.show_viewport()
        filter_composition_keys()

    def content(self) -> Rect:
        x, y = dpg.get_viewport_pos()
        return Rect(int(x), int(y), dpg.get_viewport_client_width(), dpg.get_viewport_client_height())

    def move(self, content: Rect, smallest: Limits = (1, 1), largest: Limits = UNLIMITED) -> None:
        limits = dict(zip(("min_width", "min_height", "max_width", "max_height"), smallest + largest, strict=True))
        place = {"x_pos": content.x, "y_pos": content.y, "width": content.width, "height": content.height}
        dpg.configure_viewport(0, **place, **limits, decorated=self._decorated and content.area > 1)

    def hide(self, beyond: Rect) -> None:
        """Dear PyGui can minimise a window, but not restore it."""
        self.move(Rect(beyond.right + 100, beyond.bottom + 100, 1, 1))

    def hidden(self) -> bool:
        return self.content().width < 200

"""Widgets described afresh for every frame, on top of Dear PyGui's retained ones.

A view calls `text`, `button` and so on with a name and a place. The widget is made on first use,
touched only when something about it has changed, and hidden in any frame that does not mention it.
So a view is one function of its data, and a change of language or size needs no code of its own.
"""

from collections.abc import Callable
from typing import Any

import dearpygui.dearpygui as dpg

from ui.widgets.theme import INK, LINE_HEIGHTS, Colour, Size, Style, Theme

Box = tuple[float, float, float, float]
"""x, y, width and height within the parent, at 100%."""


def add_main_window() -> None:
    """The parent called "main", which fills the viewport. Leaving its background to that saves software GL a third."""
    dpg.add_window(tag="main")
    dpg.set_primary_window("main", True)
    dpg.configure_item("main", no_background=True, no_scrollbar=True, no_scroll_with_mouse=True)


class Canvas:
    def __init__(self, theme: Theme) -> None:
        add_main_window()
        self.theme = theme
        self._settings: dict[str, dict[str, Any]] = {}
        self._mentioned: set[str] = set()
        self._shown: set[str] = set()
        self._released: set[str] = set()
        self.had_input = False
        """Whether a key, a button or the wheel was used in the last frame."""
        self.unfinished = False
        """A view sets it if what it has just described takes effect only in the next frame."""
        with dpg.handler_registry() as self._handlers:
            for add_handler in (dpg.add_key_down_handler, dpg.add_mouse_down_handler, dpg.add_mouse_wheel_handler):
                add_handler(callback=lambda: setattr(self, "had_input", True))

    def discard(self) -> None:
        """Delete every widget, so that another canvas can take over."""
        for item in ("main", self._handlers):
            dpg.delete_item(item)
        dpg.get_callback_queue()

    def begin(self) -> None:
        self.unfinished, self._mentioned = False, set()

    def render(self) -> None:
        """Draw the frame, and take the input that came with it."""
        dpg.render_dearpygui_frame()
        self.had_input, self._released = False, set()
        dpg.run_callbacks(dpg.get_callback_queue())

    def end(self) -> None:
        for name in self._shown - self._mentioned:
            dpg.hide_item(name)
        for name in self._mentioned - self._shown:
            dpg.show_item(name)
        self._shown = self._mentioned

    def forget(self, name: str) -> None:
        """Delete a widget, so that its next use makes a new one."""
        if self._settings.pop(name, None) is not None:
            dpg.delete_item(name)
            self._shown.discard(name)
            self._mentioned.discard(name)

    def exists(self, name: str) -> bool:
        return name in self._settings

    def widget(self, make: Callable[..., Any], name: str, parent: str, box: Box, **settings: Any) -> None:
        """Besides Dear PyGui's own settings, it takes `style`, `size` and `value`."""
        x, y, width, height = map(self.theme.px, box)
        settings = {"pos": (x, y), **settings} | {k: v for k, v in (("width", width), ("height", height)) if v}
        self._mentioned.add(name)
        if name not in self._settings:
            make(tag=name, parent=parent)
            self._settings[name] = {}
        known = self._settings[name]
        for key, value in settings.items():
            if key not in known or known[key] != value:
                known[key] = value
                self._set(name, key, value)

    def text(
        self,
        name: str,
        parent: str,
        x: float,
        y: float,
        text: str,
        *,
        colour: Colour = INK,
        size: Size = "body",
        wrap: float = 0,
        right: bool = False,
    ) -> None:
        """With `right`, `x` is where the text ends."""
        x -= self.theme.width_of(text, size) if right else 0
        wrap_px = self.theme.px(wrap) or -1
        self.widget(dpg.add_text, name, parent, (x, y, 0, 0), value=text, color=colour, size=size, wrap=wrap_px)

    def button(
        self,
        name: str,
        parent: str,
        box: Box,
        label: str,
        *,
        style: Style = "plain",
        size: Size = "body",
        enabled: bool = True,
        on_press: bool = False,
    ) -> bool:
        """Whether it was clicked. With `on_press` that is as the mouse goes down, when it also takes the focus."""

        def make(tag: str, parent: str) -> None:
            dpg.add_button(tag=tag, parent=parent, callback=lambda: self._released.add(tag))

        self.widget(make, name, parent, box, label=label, style=style, size=size, enabled=enabled)
        return enabled and (name in self._shown and dpg.is_item_activated(name) if on_press else name in self._released)

    def button_width(self, label: str, size: Size = "body") -> float:
        return self.theme.width_of(label, size) + 22

    def pane(self, name: str, parent: str, box: Box, style: Style = "card", *, scrolls: bool = False) -> str:
        """A container that clips its children. Returns its name, for use as their parent."""

        def make(tag: str, parent: str) -> None:
            dpg.add_child_window(tag=tag, parent=parent, no_scrollbar=not scrolls, no_scroll_with_mouse=not scrolls)

        self.widget(make, name, parent, box, style=style, border=style != "bare")
        return name

    def field(self, name: str, parent: str, box: Box, value: str, hint: str = "") -> str | None:
        """A one-line number field. Returns what was typed, once the user has left it or pressed Enter."""

        def make(tag: str, parent: str) -> None:
            dpg.add_input_text(tag=tag, parent=parent, decimal=True, auto_select_all=True, default_value=value)

        self.widget(make, name, parent, (*box[:3], 0), hint=hint)
        if dpg.is_item_active(name):
            return None
        typed = str(dpg.get_value(name))
        if typed != value:
            dpg.set_value(name, value)
        return typed if dpg.is_item_deactivated_after_edit(name) else None

    def fit(self, text: str, width: float, size: Size = "body") -> str:
        """One line of the text, cut with an ellipsis if it is too wide."""
        line = " ".join(text[:400].split())
        if self.theme.width_of(line, size) <= width:
            return line
        low, high = 0, len(line)
        while low < high:
            middle = (low + high + 1) // 2
            low, high = (
                (middle, high) if self.theme.width_of(f"{line[:middle]}...", size) <= width else (low, middle - 1)
            )
        return f"{line[:low].rstrip()}..."

    def height_of(self, text: str, width: float, size: Size = "body") -> float:
        """Of the text when wrapped."""
        font, wrap = self.theme.fonts[size], self.theme.px(width)
        measured = dpg.get_text_size(text, wrap_width=wrap, font=font) if dpg.get_frame_count() else None
        return float(measured[1]) / self.theme.scale if measured else LINE_HEIGHTS[size]

    def _set(self, name: str, key: str, value: Any) -> None:
        match key:
            case "style":
                dpg.bind_item_theme(name, self.theme.styles[value])
            case "size":
                dpg.bind_item_font(name, self.theme.fonts[value])
            case "value":
                dpg.set_value(name, value)
            case _:
                dpg.configure_item(name, **{key: value})

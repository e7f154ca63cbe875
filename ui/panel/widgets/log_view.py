"""The recent log."""

from collections import deque

import dearpygui.dearpygui as dpg

from ipc.messages.system import Log
from ui.i18n import Translator
from ui.text_format import clock
from ui.widgets.canvas import Box, Canvas
from ui.widgets.theme import BAD, FAINT, LINE_HEIGHTS, WARN

_COLOURS = {"warning": WARN, "error": BAD}
_LINE_CHARS = 400


class LogView:
    def __init__(self, canvas: Canvas) -> None:
        self._canvas = canvas
        self._lines: deque[tuple[Log, int]] = deque()
        self._words: Translator | None = None

    def draw(self, parent: str, box: Box, log: deque[Log], words: Translator) -> None:
        canvas, lines = self._canvas, self._lines
        pane = canvas.pane("log", parent, box, "well", scrolls=True)
        # The scroll follows a frame late, and frames may be a second apart, so the next line's room is kept free.
        canvas.widget(dpg.add_spacer, "log.end", pane, (0, 0, 0, LINE_HEIGHTS["small"]), pos=[])
        # Lines leave at the top and arrive at the bottom, so only those are touched.
        while lines and (words is not self._words or not log or lines[0][0] is not log[0]):
            dpg.delete_item(lines.popleft()[1])
        while len(lines) > len(log) or (lines and lines[-1][0] is not log[len(lines) - 1]):
            dpg.delete_item(lines.pop()[1])
        self._words = words
        for entry in list(log)[len(lines) :]:
            line = f"{clock(entry.at)}  {words.of(entry.phrase)[:_LINE_CHARS]}"
            text = dpg.add_text(
                line,
                parent=pane,
                before="log.end",
                color=_COLOURS.get(entry.level, FAINT),
                wrap=canvas.theme.px(box[2] - 30),
            )
            dpg.bind_item_font(text, canvas.theme.fonts["small"])
            lines.append((entry, text))
        if not dpg.is_item_hovered(pane):  # Follow the end, unless the user is reading.
            dpg.set_y_scroll(pane, -1.0)

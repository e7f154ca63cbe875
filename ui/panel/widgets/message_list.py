"""The list of messages: a card for each one in sight, with the selected card open as an editor."""

from collections.abc import Callable

import dearpygui.dearpygui as dpg

from engine.job.message import Details
from engine.job.summary import options_of
from ui.i18n import Translator
from ui.panel.state.entries import Entries
from ui.widgets.canvas import Box, Canvas
from ui.widgets.theme import ACCENT, DIM, FAINT, INK

_CARD, _GAP = 56, 6
_PITCH = _CARD + _GAP
_EDITOR, _READER = 104, 92
_TOOL = 26
_SETTLING_FRAMES = 3
_READER_CHARS = 20_000
"""Wrapping is redone for every frame, so the wrapped copy of a huge message is cut here."""


class MessageList:
    def __init__(self, canvas: Canvas, edit_externally: Callable[[Entries], None]) -> None:
        self._canvas, self._edit_externally = canvas, edit_externally
        self._editing: tuple[Entries, int] | None = None
        self._open_options: Callable[[], None] | None = None
        self._settling = 0
        self._reveal = True
        """Whether to scroll to the open card. Not after a card's own buttons, or the list would jump under them."""
        self._too_wide: tuple[tuple[object, ...], bool] = ((), False)

    def read_editor(self, entries: Entries) -> None:
        """Take what has been typed. Call before anything else in the frame can change the list."""
        if self._editing != (entries, entries.layout) or not self._canvas.exists("editor"):
            return
        if dpg.is_key_pressed(dpg.mvKey_Escape):
            # Esc has just made the widget revert. The entry still has the text, so a new widget gets it.
            entries.select(entries.selected)
            return
        entries.type(dpg.get_value("editor"))
        control = dpg.is_key_down(dpg.mvKey_ModCtrl)
        if control and dpg.is_key_pressed(dpg.mvKey_Return) and dpg.is_item_deactivated("editor"):
            entries.select(entries.selected + 1)

    def draw(
        self,
        parent: str,
        box: Box,
        entries: Entries,
        words: Translator,
        first_number: int = 1,
        open_options: Callable[[], None] | None = None,
    ) -> None:
        canvas, height, self._open_options = self._canvas, box[3], open_options
        pane = canvas.pane("list", parent, box, "bare", scrolls=True)
        selected = entries.selected
        extra = _EDITOR + 44 - _CARD + (_READER if self._needs_reader(entries, box[2] - 50) else 0)
        total = len(entries.messages) * _PITCH + extra - _GAP
        width = box[2] - (14 if total > height else 0)
        canvas.widget(dpg.add_spacer, "list.end", pane, (0, total - 1, 1, 1))
        top = dpg.get_y_scroll(pane) / canvas.theme.scale
        self._draw_open((0, selected * _PITCH, width, _CARD + extra), entries, words, first_number)
        if self._settling:  # The list's new height is known to Dear PyGui only a frame later.
            self._settle(min(max(top, (selected + 2) * _PITCH + extra - height), selected * _PITCH))
        first = max(int((top - extra) // _PITCH) - 2, 0)
        slots = int((height + extra) // _PITCH) + 6
        for position in range(first, first + slots):
            if position != selected and position < len(entries.messages):
                y = position * _PITCH + (extra if position > selected else 0)
                card = (0, y, width, _CARD)
                self._draw_closed(f"card{position % slots}", card, position, entries, words, first_number)

    def _settle(self, scroll: float) -> None:
        """A new editor is focused at once, since keys are lost until then, and again at the end if that failed."""
        is_first, is_last = self._settling == _SETTLING_FRAMES, self._settling == 1
        self._settling -= 1
        self._canvas.unfinished = True
        if self._reveal:
            dpg.set_y_scroll("list", self._canvas.theme.px(scroll))
            if is_first or (is_last and not dpg.is_item_active("editor")):
                dpg.focus_item("editor")
        if is_last:
            self._reveal = True

    def _draw_open(self, box: Box, entries: Entries, words: Translator, first_number: int) -> None:
        canvas, width, position = self._canvas, box[2], entries.selected
        text, details = entries.current
        if self._editing != (entries, entries.layout):
            # An active editor ignores set_value, so each entry gets a new one.
            canvas.forget("editor")
            self._editing, self._settling = (entries, entries.layout), _SETTLING_FRAMES
        card = canvas.pane("open", "list", box, "open")
        canvas.text("open.number", card, 12, 6, str(position + first_number), colour=ACCENT, size="strong")
        hint = words("Enter adds a line. Ctrl+Enter goes to the next message.")
        left = 22 + canvas.theme.width_of(str(position + first_number), "strong")
        label = words("In editor")
        external_editor = canvas.button_width(label, "small") - 8
        right = width - 4 * _TOOL - 10 - external_editor
        if canvas.button("outside", card, (right, 4, external_editor, _TOOL), label, style="quiet", size="small"):
            self._edit_externally(entries)
        if self._open_options and text.strip():
            right -= (size := canvas.button_width(label := words("Options..."), "small") - 8)
            if canvas.button("options", card, (right, 4, size, _TOOL), label, style="quiet", size="small"):
                self._open_options()
        if options := _options_line(details, words):
            hint = options
        elif canvas.theme.width_of(hint, "small") > right - left:
            hint = words("Enter adds a line.")
        canvas.text(
            "open.hint",
            card,
            left,
            8,
            canvas.fit(hint, right - left, "small"),
            colour=ACCENT if options else DIM,
            size="small",
        )

        def make(tag: str, parent: str) -> None:
            dpg.add_input_text(tag=tag, parent=parent, multiline=True, tab_input=True, default_value=text)

        canvas.widget(make, "editor", card, (10, 34, width - 20, _EDITOR))
        if box[3] > _EDITOR + 44:
            reader = canvas.pane("reader", card, (10, 40 + _EDITOR, width - 20, _READER - 4), "bare", scrolls=True)
            shown = text if len(text) <= _READER_CHARS else f"{text[:_READER_CHARS]}..."
            canvas.text("reader.text", reader, 8, 0, shown, colour=FAINT, size="small", wrap=width - 50)
        self._draw_tools(card, width, 4, position, entries)

    def _draw_closed(
        self, name: str, box: Box, position: int, entries: Entries, words: Translator, first_number: int
    ) -> None:
        canvas, width, (text, details) = self._canvas, box[2], entries.messages[position]
        hovered = canvas.exists(name) and dpg.is_item_hovered(name)
        card = canvas.pane(name, "list", box, "raised" if hovered else "card")
        number = "+" if entries.is_spare(position) else str(position + first_number)
        canvas.text(f"{name}.number", card, 12, 7, number, colour=DIM, size="strong")
        left = max(40, 22 + canvas.theme.width_of(number, "strong"))
        room = width - left - 4 * _TOOL - 16
        if lines := text[:600].strip().split("\n", 1) if text.strip() else []:
            head = canvas.fit(lines[0], room)
            rest = " ".join(lines[0].split())[len(head.removesuffix("...")) :] + " " + "".join(lines[1:])
            canvas.text(f"{name}.text", card, left, 7, head, colour=INK)
            more, colour = (options, ACCENT) if (options := _options_line(details, words)) else (rest, FAINT)
            canvas.text(f"{name}.more", card, left, 29, canvas.fit(more, room, "small"), colour=colour, size="small")
        else:
            empty = words("Add a message") if entries.is_spare(position) else words("Empty, so it will be skipped")
            canvas.text(f"{name}.text", card, left, 7, empty, colour=DIM)
        self._draw_tools(card, width, 15, position, entries)
        if hovered and dpg.is_mouse_button_clicked(dpg.mvMouseButton_Left) and not self._on_tools(name):
            entries.select(position)

    def _draw_tools(self, card: str, width: float, y: float, position: int, entries: Entries) -> None:
        if position >= len(entries.messages) - 1:
            return
        tools: tuple[tuple[str, str, bool, Callable[[], None]], ...] = (
            ("up", "↑", position > 0, lambda: entries.move(position, -1)),
            ("down", "↓", position < len(entries.messages) - 2, lambda: entries.move(position, 1)),
            ("add", "+", True, lambda: entries.insert_after(position)),
            ("delete", "×", True, lambda: entries.delete(position)),
        )
        for place, (name, label, enabled, act) in enumerate(tools, -len(tools)):
            box = (width - 8 + place * _TOOL, y, _TOOL, _TOOL)
            if self._canvas.button(f"{card}.{name}", card, box, label, style="quiet", size="small", enabled=enabled):
                act()
                self._reveal = name == "add" or card == "open"

    def _on_tools(self, card: str) -> bool:
        tools = (f"{card}.{name}" for name in ("up", "down", "add", "delete"))
        return any(
            self._canvas.exists(tool) and dpg.is_item_shown(tool) and dpg.is_item_hovered(tool) for tool in tools
        )

    def _needs_reader(self, entries: Entries, width: float) -> bool:
        """The editor cannot wrap, so a message with a long line also gets a wrapped copy."""
        key = (entries, entries.revision, entries.layout, width, dpg.get_frame_count() > 0)
        if self._too_wide[0] != key:
            lines = sorted(entries.current.text.split("\n"), key=len)[-20:]
            self._too_wide = (key, any(self._canvas.theme.width_of(line[:400]) > width for line in lines))
        return self._too_wide[1]


def _options_line(details: Details, words: Translator) -> str:
    return " · ".join(map(words.of, options_of(details)))

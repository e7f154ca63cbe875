"""Drawing the overlay: the dimmed screenshot, the marks, the magnifier and the hint."""

from collections.abc import Sequence

import dearpygui.dearpygui as dpg
import numpy as np

from engine.geometry import Monitor, Point, Rect, Roi, monitor_at
from engine.pixels.measures import Image
from ui.i18n import Translator
from ui.overlay.hints import Hint, marking_hint, pointing_hint
from ui.overlay.marking import Marking
from ui.overlay.pointing import Pointing
from ui.widgets.theme import ACCENT, CARD, FAINT, GOOD, INK, LINE, LINE_HEIGHTS, PAGE, WARN, Colour, Size, Theme

_LENS_REACH, _LENS_ZOOM = 8, 8
_LENS_SIDE = (2 * _LENS_REACH + 1) * _LENS_ZOOM


def _texture(bgra: np.ndarray) -> np.ndarray:
    rgba = np.ones(bgra.shape, np.float32)
    np.divide(bgra[..., 2::-1], np.float32(255), out=rgba[..., :3])
    return rgba.ravel()


class Painter:
    def __init__(self, screen: Image, bounds: Rect, monitors: Sequence[Monitor], words: Translator) -> None:
        self._screen, self._bounds, self._monitors, self._words = screen, bounds, monitors, words
        self._themes = {scale: Theme(scale) for scale in {monitor.scale for monitor in monitors}}
        self._theme, self._origin = self._themes[monitors[0].scale], Point(bounds.x, bounds.y)
        self.offers_next_monitor = False
        height, width = screen.bgra.shape[:2]
        with dpg.texture_registry():
            dpg.add_static_texture(width, height, _texture(screen.bgra), tag="screen")
            dpg.add_dynamic_texture(_LENS_SIDE, _LENS_SIDE, np.zeros(_LENS_SIDE**2 * 4, np.float32), tag="lens")
        dpg.add_viewport_drawlist(tag="overlay")

    def paint(self, marking: Marking | Pointing, pointer: Point, origin: Point) -> None:
        """`origin` is the window's own."""
        self._theme, self._origin = self._themes[monitor_at(pointer, self._monitors).scale], origin
        bounds = self._bounds
        dpg.delete_item("overlay", children_only=True)
        dpg.push_container_stack("overlay")
        dpg.draw_image(
            "screen", self._local(bounds.x, bounds.y), self._local(bounds.right, bounds.bottom), color=(165, 168, 178)
        )
        screen = monitor_at(pointer, self._monitors).bounds
        if isinstance(marking, Pointing):
            self._paint_pointing(marking, pointer)
            self._paint_hint(pointing_hint(marking, self._words), pointer, screen)
        else:
            self._paint_marks(marking)
            self._paint_hint(marking_hint(marking, self._words), pointer, screen)
            self._paint_lens(pointer, screen)
        dpg.pop_container_stack()

    def _paint_pointing(self, pointing: Pointing, pointer: Point) -> None:
        px, words = self._theme.px, self._words
        if outline := pointing.outline:
            self._undim(outline.grown(2))
            self._box(outline.grown(px(3)), color=ACCENT, thickness=px(3), rounding=px(8))
            label = words("Terminal") if pointing.kind == "terminal" else words("Input box")
            self._tag(outline.x + px(60), max(outline.y - px(32), self._bounds.y + px(28)), label, ACCENT)
        if button := pointing.button:
            self._box(button.grown(px(2)), color=GOOD, thickness=px(2), rounding=px(6))
            self._tag(button.centre.x, button.y - px(30), words("Send"), GOOD)
        if pointing.input:
            dpg.draw_circle(self._local(pointing.input.x, pointing.input.y), px(6), color=PAGE, fill=ACCENT)
        for kind, rect in pointing.choices.items():
            label = words("A terminal") if kind == "terminal" else words("A chat box")
            self._box(rect, color=ACCENT, fill=ACCENT if rect.contains(pointer) else CARD, rounding=px(8))
            x = rect.centre.x - px(self._theme.width_of(label, "strong")) // 2
            self._text(x, rect.centre.y - px(11), label, PAGE if rect.contains(pointer) else INK, "strong")

    def _paint_marks(self, marking: Marking) -> None:
        if marking.roi:
            self._paint_roi(marking.roi)
        if marking.input:
            self._paint_point(marking.input, self._words("Input"), ACCENT)
        if isinstance(marking.send, Point):
            self._paint_point(marking.send, self._words("Send"), GOOD)

    def _local(self, x: float, y: float) -> tuple[float, float]:
        return x - self._origin.x, y - self._origin.y

    def _box(self, rect: Rect, **style: object) -> None:
        dpg.draw_rectangle(self._local(rect.x, rect.y), self._local(rect.right, rect.bottom), **style)

    def _text(self, x: float, y: float, text: str, colour: Colour, size: Size) -> None:
        item = dpg.draw_text(self._local(x, y), text, color=colour, size=self._theme.px(LINE_HEIGHTS[size]))
        dpg.bind_item_font(item, self._theme.fonts[size])

    def _tag(self, centre_x: int, y: int, text: str, colour: Colour) -> None:
        px = self._theme.px
        width = px(self._theme.width_of(text, "small") + 14)
        x = min(max(centre_x - width // 2, self._bounds.x), self._bounds.right - width)
        y = min(max(y, self._bounds.y), self._bounds.bottom - px(22))
        self._box(Rect(x, y, width, px(22)), color=colour, fill=colour, rounding=px(5))
        self._text(x + px(7), y + px(1), text, PAGE, "small")

    def _undim(self, roi: Rect) -> None:
        whole = self._bounds
        corners = self._local(roi.x, roi.y), self._local(roi.right, roi.bottom)
        uv_min, uv_max = (
            ((x - whole.x) / whole.width, (y - whole.y) / whole.height)
            for x, y in ((roi.x, roi.y), (roi.right, roi.bottom))
        )
        dpg.draw_image("screen", *corners, uv_min=uv_min, uv_max=uv_max)

    def _paint_roi(self, roi: Roi) -> None:
        px = self._theme.px
        self._undim(roi)
        if roi.shape == "circle":
            centre = self._local(roi.x + roi.width / 2, roi.y + roi.height / 2)
            dpg.draw_circle(centre, min(roi.width, roi.height) / 2, color=WARN, thickness=px(2), segments=64)
        self._box(roi.grown(1), color=WARN, thickness=px(2 if roi.shape == "rect" else 1))
        self._tag(roi.centre.x, roi.y - px(30), f"{roi.width}×{roi.height}", WARN)

    def _paint_point(self, at: Point, label: str, colour: Colour) -> None:
        px, centre = self._theme.px, self._local(at.x + 0.5, at.y + 0.5)
        dpg.draw_circle(centre, px(6), color=PAGE, fill=colour, thickness=px(2))
        self._tag(at.x, at.y + px(30), label, colour)

    def _paint_lens(self, pointer: Point, screen: Rect) -> None:
        px, (height, width) = self._theme.px, self._screen.bgra.shape[:2]
        scale, reach = width // self._bounds.width, np.arange(-_LENS_REACH, _LENS_REACH + 1).repeat(_LENS_ZOOM)
        x, y = pointer.x - self._bounds.x, pointer.y - self._bounds.y
        rows, columns = (
            np.clip((int(y) + reach) * scale, 0, height - 1),
            np.clip((int(x) + reach) * scale, 0, width - 1),
        )
        dpg.set_value("lens", _texture(self._screen.bgra[np.ix_(rows, columns)]))
        side, gap = px(_LENS_SIDE), px(48)
        left = pointer.x + gap if pointer.x + gap + side < screen.right else pointer.x - gap - side
        above = pointer.y - gap - side - px(22)
        top = above if above > screen.y + px(190) else pointer.y + gap  # Clear of the hint
        lens = Rect(left, top, side, side)
        self._box(Rect(left, top, side, side + px(22)).grown(px(3)), color=LINE, fill=CARD, rounding=px(6))
        dpg.draw_image("lens", self._local(lens.x, lens.y), self._local(lens.right, lens.bottom))
        cell = Rect(
            left + px(_LENS_REACH * _LENS_ZOOM), top + px(_LENS_REACH * _LENS_ZOOM), px(_LENS_ZOOM), px(_LENS_ZOOM)
        )
        self._box(cell.grown(2), color=PAGE)
        self._box(cell.grown(1), color=WARN)
        place = f"{pointer.x}, {pointer.y}"
        self._text(
            lens.centre.x - px(self._theme.width_of(place, "small")) // 2, lens.bottom + px(2), place, INK, "small"
        )

    def _paint_hint(self, lines: Hint, pointer: Point, screen: Rect) -> None:
        px = self._theme.px
        if self.offers_next_monitor:
            lines = (*lines[:3], f"{lines[3]}      {self._words('Space: next monitor')}")
        styles: tuple[tuple[Size, Colour], ...] = (("small", ACCENT), ("title", INK), ("body", INK), ("small", FAINT))
        width = px(max(self._theme.width_of(line, size) for line, (size, _) in zip(lines, styles, strict=True)) + 48)
        card = Rect(screen.centre.x - width // 2, screen.y + px(40), width, px(138))
        if card.grown(px(40)).contains(pointer):  # The user is reaching for something under it.
            card = Rect(card.x, screen.bottom - card.height - px(40), width, card.height)
        self._box(card, color=LINE, fill=(*CARD, 248), rounding=px(12))
        for line, (size, colour), y in zip(lines, styles, (14, 34, 69, 104), strict=True):
            self._text(card.x + px(24), card.y + px(y), line, colour, size)

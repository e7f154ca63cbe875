"""Colours, type sizes and widget styles."""

from typing import Literal

import dearpygui.dearpygui as dpg

from ui.i18n import zh
from ui.widgets.fonts import system_font

Colour = tuple[int, ...]
Size = Literal["small", "body", "strong", "title"]
Style = Literal[
    "primary", "plain", "danger", "quiet", "row", "chosen", "chosen_row", "card", "raised", "open", "well", "bare"
]

PAGE = (20, 22, 27)
CARD = (31, 34, 42)
RAISED = (42, 46, 57)
WELL = (14, 15, 19)
LINE = (56, 61, 75)
INK = (232, 234, 240)
FAINT = (152, 159, 176)
DIM = (104, 111, 128)
ACCENT = (106, 160, 255)
GOOD = (92, 208, 150)
WARN = (245, 190, 84)
BAD = (255, 122, 122)
CLEAR = (0, 0, 0, 0)

LINE_HEIGHTS: dict[Size, int] = {"small": 18, "body": 21, "strong": 21, "title": 29}

_BASE_COLOURS = {
    "WindowBg": PAGE,
    "ChildBg": CLEAR,
    "PopupBg": RAISED,
    "ModalWindowDimBg": (0, 0, 0, 150),
    "TitleBg": RAISED,
    "TitleBgActive": RAISED,
    "Text": INK,
    "TextDisabled": DIM,
    "TextSelectedBg": (*ACCENT, 90),
    "InputTextCursor": INK,
    "Border": LINE,
    "FrameBg": WELL,
    "FrameBgHovered": WELL,
    "FrameBgActive": WELL,
    "Button": RAISED,
    "ButtonHovered": LINE,
    "ButtonActive": DIM,
    "Header": RAISED,
    "HeaderHovered": LINE,
    "HeaderActive": LINE,
    "CheckMark": ACCENT,
    "SliderGrab": ACCENT,
    "SliderGrabActive": INK,
    "ScrollbarBg": CLEAR,
    "ScrollbarGrab": LINE,
    "ScrollbarGrabHovered": DIM,
    "ScrollbarGrabActive": FAINT,
    "NavCursor": CLEAR,
}
_BASE_METRICS = {
    "WindowPadding": (10, 8),
    "FramePadding": (8, 4),
    "ItemSpacing": (6, 0),
    "FrameRounding": (6,),
    "ChildRounding": (8,),
    "PopupRounding": (6,),
    "GrabRounding": (6,),
    "ScrollbarSize": (10,),
    "WindowBorderSize": (0,),
    "WindowRounding": (0,),
}
_STYLES: dict[Style, dict[str, Colour]] = {
    "primary": {"Button": (58, 112, 222), "ButtonHovered": (78, 132, 240), "ButtonActive": (48, 96, 196)},
    "plain": {},
    "danger": {
        "Button": (74, 38, 44),
        "ButtonHovered": (104, 46, 54),
        "ButtonActive": (130, 52, 62),
        "Text": (255, 190, 190),
    },
    "quiet": {"Button": CLEAR, "Text": FAINT},
    "row": {"Button": CLEAR, "ButtonHovered": RAISED},
    "chosen": {"Button": (44, 66, 110), "ButtonHovered": (44, 66, 110), "ButtonActive": (44, 66, 110)},
    "chosen_row": dict.fromkeys(("Button", "ButtonHovered", "ButtonActive"), (44, 66, 110)),
    "card": {"ChildBg": CARD, "Border": CARD},
    "raised": {"ChildBg": RAISED, "Border": RAISED},
    "open": {"ChildBg": CARD, "Border": ACCENT},
    "well": {"ChildBg": WELL, "Border": WELL},
    "bare": {},
}


class Theme:
    """Make one after `create_context`. Lengths in the UI's code are at 100%, and `px` scales them."""

    def __init__(self, scale: float = 1.0) -> None:
        self.scale = scale
        self.fonts = self._load_fonts()
        dpg.bind_theme(self._build(_BASE_COLOURS, _BASE_METRICS, {"Button": CARD}))
        self.styles = {
            name: self._build(colours, {}, {"Button": CLEAR if name == "quiet" else RAISED})
            for name, colours in _STYLES.items()
        }

    def px(self, length: float) -> int:
        return round(length * self.scale)

    def width_of(self, text: str, size: Size = "body") -> float:
        """At 100%. Before the first frame it is an estimate."""
        measured = dpg.get_text_size(text, font=self.fonts[size]) if dpg.get_frame_count() else None
        return float(measured[0]) / self.scale if measured else 8.0 * len(text)

    def _load_fonts(self) -> dict[Size, int]:
        regular = system_font()
        bold = system_font(bold=True) or regular
        if regular is None:
            return dict.fromkeys(LINE_HEIGHTS, 0)
        with dpg.font_registry():
            fonts = {
                size: dpg.add_font(str(bold if size in ("strong", "title") else regular), self.px(height))
                for size, height in LINE_HEIGHTS.items()
            }
        if is_old_dearpygui():
            _list_glyphs(fonts)
        dpg.bind_font(fonts["body"])
        return fonts

    def _build(self, colours: dict[str, Colour], metrics: dict[str, tuple[int, ...]], off: dict[str, Colour]) -> int:
        disabled = {"Text": DIM} | dict.fromkeys(("Button", "ButtonHovered", "ButtonActive"), off["Button"])
        with dpg.theme() as theme:
            for kind, enabled, table in ((dpg.mvAll, True, colours), (dpg.mvButton, False, disabled)):
                with dpg.theme_component(kind, enabled_state=enabled):
                    for name, colour in table.items():
                        if hasattr(dpg, f"mvThemeCol_{name}"):  # The version for Intel Macs lacks some.
                            dpg.add_theme_color(getattr(dpg, f"mvThemeCol_{name}"), colour)
                    if colours is _STYLES["row"] or colours is _STYLES["chosen_row"]:
                        dpg.add_theme_style(dpg.mvStyleVar_ButtonTextAlign, 0, 0.5)
                    for name, values in metrics.items():
                        dpg.add_theme_style(getattr(dpg, f"mvStyleVar_{name}"), *map(self.px, values))
            with dpg.theme_component(dpg.mvText):  # Or it would sit lower than where it is put.
                dpg.add_theme_style(dpg.mvStyleVar_FramePadding, 0, 0)
        return int(theme)


def is_old_dearpygui() -> bool:
    """The last one that was built for Intel Macs."""
    return tuple(map(int, dpg.get_dearpygui_version().split(".")[:2])) < (2, 2)


def _list_glyphs(fonts: dict[Size, int]) -> None:
    """The old Dear PyGui draws only the glyphs that it was told of. Headings need only ours."""
    ours = sorted({ord(character) for character in "".join(zh.TABLE.values()) + "↑↓×·中文"})
    for size, font in fonts.items():
        dpg.add_font_chars(ours, parent=font)
        if size in ("small", "body"):
            dpg.add_font_range_hint(dpg.mvFontRangeHint_Chinese_Full, parent=font)

"""The panel playing a trace. It has no bus, so none of its buttons can reach a run."""

import time

import dearpygui.dearpygui as dpg

from engine.geometry import Monitor, Rect
from ui.i18n import Translator, system_language
from ui.panel.state.playback import Playback
from ui.panel.widgets.compact_layout import EDGE, HEIGHT, INNER, WIDTH, row
from ui.panel.widgets.headline import Headline
from ui.panel.widgets.log_view import LogView
from ui.panel.widgets.region_view import RegionView
from ui.text_format import duration
from ui.widgets.canvas import Canvas
from ui.widgets.theme import FAINT, PAGE, Theme
from ui.widgets.viewport import open_viewport

_SPEEDS = (1, 4, 16, 100)
_FRAME_S = 1 / 30
_ARROW_S = 5.0


def show(playback: Playback, monitor: Monitor) -> None:
    dpg.create_context()
    dpg.configure_app(manual_callback_management=True)
    theme, words = Theme(monitor.scale), Translator(system_language())
    canvas = Canvas(theme)
    headline, region_view, log = Headline(canvas, live=False), RegionView(canvas), LogView(canvas)
    viewport = open_viewport("holdcue replay", resizable=False, clear_color=PAGE)
    viewport.move(Rect(monitor.work_area.x + 100, monitor.work_area.y + 100, theme.px(WIDTH), theme.px(HEIGHT)))
    viewport.show()
    last = time.monotonic()
    while dpg.is_dearpygui_running():
        before, last = last, time.monotonic()
        playback.advance(last - before)
        canvas.begin()
        _draw_transport(canvas, playback, words)
        headline.draw(playback.run_state, words)
        region_view.draw("main", EDGE, 182, INNER, playback.run_state, words)
        log.draw("main", (EDGE, 274, INNER, HEIGHT - 274 - EDGE), playback.run_state.log, words)
        canvas.end()
        canvas.render()
        time.sleep(max(last + _FRAME_S - time.monotonic(), 0))


def _draw_transport(canvas: Canvas, playback: Playback, words: Translator) -> None:
    play, *speeds = row(100, 36, 1 + len(_SPEEDS))
    label = words("Pause") if playback.playing else words("Play")
    if canvas.button("play", "main", play, label, style="primary") or dpg.is_key_pressed(dpg.mvKey_Spacebar):
        playback.toggle()
    for speed, box in zip(_SPEEDS, speeds, strict=True):
        if canvas.button(
            f"speed{speed}", "main", box, f"{speed}×", style="chosen" if speed == playback.speed else "plain"
        ):
            playback.speed = speed
    clock = f"{duration(playback.position)} / {duration(playback.length)}"
    room = canvas.theme.width_of(f"{duration(playback.length)} / {duration(playback.length)}", "small") + 10
    canvas.text("clock", "main", EDGE + INNER, 149, clock, colour=FAINT, size="small", right=True)
    canvas.widget(
        dpg.add_slider_float, "seek", "main", (EDGE, 144, INNER - room, 0), max_value=playback.length, format=""
    )
    if dpg.is_item_active("seek"):
        playback.seek(dpg.get_value("seek"))
        return
    if step := dpg.is_key_pressed(dpg.mvKey_Right) - dpg.is_key_pressed(dpg.mvKey_Left):
        playback.seek(playback.position + step * _ARROW_S)
    dpg.set_value("seek", playback.position)

"""A window to practise on, run as a program. It prints what happens to it, and ends with its standard input."""

import json
import sys
import threading
import time

from engine.geometry import Point, Rect

WIDTH, HEIGHT = 360, 220
MARKER = Rect(280, 146, 60, 44)
"""It is the send button too, and after a click it empties the box and looks busy for a moment."""
MARKER_RGB = (250, 20, 200)
BOX = Rect(20, 56, 320, 80)
_REPLY_S = 1.5


def main(origin: Point | None, title: str) -> None:
    """With no origin it only shows that it can draw."""
    from actors import desktop

    desktop.current().prepare_process()
    import dearpygui.dearpygui as dpg

    from ui.widgets.canvas import Canvas
    from ui.widgets.theme import PAGE, Theme
    from ui.widgets.viewport import open_viewport

    dpg.create_context()
    dpg.configure_app(manual_callback_management=True)
    canvas = Canvas(Theme())
    viewport = open_viewport(title, decorated=False, resizable=False, always_on_top=True, clear_color=PAGE)
    viewport.move(Rect(origin.x, origin.y, WIDTH, HEIGHT) if origin else Rect(0, 0, 1, 1))
    dpg.add_input_text(tag="box", parent="main", multiline=True, pos=(BOX.x, BOX.y), width=BOX.width, height=BOX.height)
    with dpg.viewport_drawlist():
        # The outline is drawn half a pixel in, and would blur the edge.
        corners = (MARKER.x, MARKER.y), (MARKER.right, MARKER.bottom)
        marker = dpg.draw_rectangle(*corners, fill=MARKER_RGB, color=(0, 0, 0, 0))
    viewport.show()
    dismissed = threading.Thread(target=sys.stdin.read if origin else lambda: time.sleep(0.1), daemon=True)
    dismissed.start()
    text, answer_at, frames = "", 0.0, 0
    while dismissed.is_alive() and dpg.is_dearpygui_running():
        canvas.begin()
        canvas.text("heading", "main", 20, 14, "holdcue is testing this monitor", size="strong")
        canvas.end()
        canvas.render()
        if (frames := frames + 1) == 5:
            _say(shown=True)
        if dpg.is_mouse_button_clicked(dpg.mvMouseButton_Left):
            x, y = map(int, dpg.get_mouse_pos(local=False))
            _say(click=[x, y])
            answer_at = time.monotonic() + _REPLY_S if MARKER.contains(Point(x, y)) else answer_at
        if time.monotonic() < answer_at:
            dpg.set_value("box", "")
        elif text != (text := dpg.get_value("box")) and text:
            _say(text=text)
        dpg.configure_item(marker, fill=(240, 255, 240) if time.monotonic() < answer_at else MARKER_RGB)
        time.sleep(0.015)


def _say(**event: object) -> None:
    print(json.dumps(event), flush=True)


if __name__ == "__main__":
    if sys.argv[1] == "--probe":
        main(None, "holdcue doctor")
    else:
        main(Point(int(sys.argv[1]), int(sys.argv[2])), sys.argv[3])

"""Lets a test see a panel's widgets. It is on PYTHONPATH only for processes that tests start."""

import json
import os
import socket
import sys
import threading
import time


def describe(dpg):
    def shown(item):
        return not item or (dpg.is_item_shown(item) and shown(dpg.get_item_parent(item)))

    def text_of(item):
        value = dpg.get_value(item)
        return value if isinstance(value, str) else dpg.get_item_label(item)

    widgets = {}
    for name in dpg.get_aliases():
        if dpg.does_item_exist(name) and "Texture" not in dpg.get_item_type(name) and shown(name):
            state = dpg.get_item_state(name)
            widgets[name] = {
                "rect": [*state.get("rect_min", (0, 0)), *state.get("rect_size", (0, 0))],
                "text": text_of(name),
                "enabled": dpg.get_item_configuration(name).get("enabled", True),
                "active": state.get("active", False),
                "hovered": state.get("hovered", False),
                "lines": [text_of(child) for child in dpg.get_item_children(name, 1)] if name == "log" else [],
            }
    size = [dpg.get_viewport_client_width(), dpg.get_viewport_client_height()]
    window, pointer = [*dpg.get_viewport_pos(), *size], dpg.get_mouse_pos(local=False)
    return {"frame": dpg.get_frame_count(), "window": window, "pointer": pointer, "widgets": widgets}


def attach():
    while not hasattr(dpg := sys.modules.get("dearpygui.dearpygui"), "render_dearpygui_frame"):
        time.sleep(0.1)
    server = socket.create_server(("127.0.0.1", 0))
    open(f"{os.environ['PROBE_FOLDER']}/{os.getpid()}-{server.getsockname()[1]}", "x").close()  # noqa: PTH123
    server.setblocking(False)
    render = dpg.render_dearpygui_frame

    def render_and_answer():
        render()
        try:
            connection, _ = server.accept()
            connection.setblocking(True)
            with connection:
                connection.sendall(json.dumps(describe(dpg)).encode())
        except OSError:
            return

    dpg.render_dearpygui_frame = render_and_answer


if "PROBE_FOLDER" in os.environ:
    threading.Thread(target=attach, daemon=True).start()

if denied := os.environ.get("PROBE_DENIED"):  # A file that lists the permissions which this system is to lack
    from pathlib import Path

    from actors.desktop import x11
    from engine.diagnostics import Permission

    x11.missing_permissions = lambda: tuple(Permission(name, "iTerm") for name in Path(denied).read_text().splitlines())
    x11.ask_permission = lambda name: Path(f"{denied}.asked").write_text(name)

if "PROBE_ONE_MONITOR" in os.environ:  # As on macOS
    from ui.overlay import app

    app.SPANS_MONITORS = False

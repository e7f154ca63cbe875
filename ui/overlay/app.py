"""The overlay's process. Dear PyGui has one window per process, so it cannot share the panel's."""

import sys
import time
from collections import deque

import dearpygui.dearpygui as dpg
from msgspec import structs

from engine.geometry import Monitor, Point, Rect, Window
from engine.job.target import Identity, Target, check_target
from engine.own_windows import OVERLAY_TITLE, PANEL_TITLE
from engine.phrase import BadInput
from engine.pixels.measures import Image
from engine.pixels.suggest_region import suggest_roi
from engine.pixels.view import View
from engine.protocol.commands import WindowQuery
from engine.protocol.events import WindowInfo
from ipc.bus.client import Client
from ipc.bus.ui_client import UiClient, new_id
from ipc.messages.pixels import view_of
from ipc.messages.system import Mark, Marked, OverlayShown, Screenshot, Shot
from ui.i18n import Translator
from ui.overlay.marking import Marking
from ui.overlay.painter import Painter
from ui.overlay.pointing import Pointing
from ui.widgets.canvas import add_main_window
from ui.widgets.viewport import Viewport, open_viewport

_FRAME_S = 1 / 60
_SHOT_LIMIT_S = 10.0
_GONE_WITHIN_S = 2.0
SPANS_MONITORS = sys.platform != "darwin"
"""By default macOS shows a window on only one display, so there the overlay visits each in turn."""


def main(client: Client, mark: Mark) -> None:
    bus = UiClient(client)
    view, shot = _screenshot(bus, mark.frozen)
    screen, bounds = view.image, shot.bounds
    assert bus.run_state.screens
    monitors = bus.run_state.screens.monitors
    marking = (
        Pointing(mark.offer, not bus.run_state.running, view, shot.windows, monitors)
        if mark.auto
        else Marking(_still_on_desktop(mark.offer, monitors), lambda at: _suggest(screen, bounds, at))
    )
    dpg.create_context()
    painter = Painter(screen, bounds, monitors, Translator("zh" if mark.language == "zh" else "en"))
    places = deque([bounds] if SPANS_MONITORS else [monitor.bounds for monitor in monitors])
    while marking.input and not places[0].contains(marking.input):
        places.rotate(-1)
    painter.offers_next_monitor = len(places) > 1
    viewport = _open_window(places[0])
    # A run that starts from elsewhere must not click on this window.
    began = time.monotonic()
    while dpg.is_dearpygui_running() and not (marking.closed or bus.closing or bus.run_state.acting):
        elapsed, began = time.monotonic() - began, time.monotonic()
        x, y = dpg.get_mouse_pos(local=False)
        # The system may have put the window elsewhere, as macOS does to keep it below the menu bar.
        window = viewport.content()
        pointer = Point(window.x + int(x), window.y + int(y))
        _take_input(marking, pointer, elapsed)
        if len(places) > 1 and dpg.is_key_pressed(dpg.mvKey_Spacebar):
            places.rotate(-1)
            viewport.move(places[0])
        painter.paint(marking, pointer, Point(window.x, window.y))
        dpg.render_dearpygui_frame()
        if dpg.get_frame_count() == 2:
            bus.send(OverlayShown())
        list(bus.drain())
        time.sleep(max(began + _FRAME_S - time.monotonic(), 0))
    if marking.result:
        viewport.hide(bounds)
    bus.send(Marked(marking.result and _identified(bus, marking.result, shot.windows)))


def _screenshot(bus: UiClient, frozen: bool) -> tuple[View, Shot]:
    bus.send(Screenshot(new_id(), freeze="give" if frozen else ""))
    deadline = time.monotonic() + _SHOT_LIMIT_S
    while time.monotonic() < deadline:
        envelope = bus.receive(1)
        if envelope and isinstance(shot := envelope.message, Shot) and envelope.pixels is not None:
            return view_of(envelope), shot
    sys.exit(1)


def _identified(bus: UiClient, target: Target, windows: tuple[Window, ...]) -> Target:
    """With the window that the user saw under the input point.

    A frame may have clear parts, so where there are several it is the one that a click reaches, as the guard asks it.
    """
    there = [each for each in windows if each.frame.contains(target.input) and each.title != PANEL_TITLE]
    reached = _reached(bus, target.input) if len(there) > 1 else None
    there.sort(key=lambda each: each.id != reached)
    return structs.replace(target, window=next(map(Identity.of, there), None))


def _reached(bus: UiClient, at: Point) -> int | None:
    """Once this window has made way."""
    query, deadline = WindowQuery(new_id(), at), time.monotonic() + _GONE_WITHIN_S
    while time.monotonic() < deadline:
        dpg.render_dearpygui_frame()
        bus.send(query)
        answer = bus.until(lambda message: isinstance(message, WindowInfo) and message.id == query.id).message
        assert isinstance(answer, WindowInfo)
        if answer.window is None or answer.window.title != OVERLAY_TITLE:
            return answer.window.id if answer.window else None
        time.sleep(_FRAME_S)
    return None


def _still_on_desktop(offer: Target | None, monitors: tuple[Monitor, ...]) -> Target | None:
    try:
        if offer:
            check_target(offer, monitors)
    except BadInput:
        return None
    return offer if offer and offer.roi else None


def _suggest(screen: Image, bounds: Rect, at: Point) -> Rect:
    scale = screen.bgra.shape[1] // bounds.width
    found = suggest_roi(Image(screen.bgra[::scale, ::scale]), Point(at.x - bounds.x, at.y - bounds.y))
    return Rect(found.x + bounds.x, found.y + bounds.y, found.width, found.height)


def _open_window(bounds: Rect) -> Viewport:
    # Not full screen, which would cover one monitor only.
    viewport = open_viewport(OVERLAY_TITLE, decorated=False, resizable=False, always_on_top=True)
    viewport.move(bounds)
    add_main_window()  # The pointer is tracked only over a window.
    viewport.show()
    return viewport


def _enter_chord() -> str:
    swapped = sys.platform == "darwin"  # ImGui there calls Command Ctrl, and the reverse.
    names = {dpg.mvKey_ModCtrl: "cmd" if swapped else "ctrl", dpg.mvKey_ModSuper: "ctrl" if swapped else "cmd"}
    return "+".join([*(name for key, name in names.items() if dpg.is_key_down(key)), "enter"])


def _take_input(marking: Marking | Pointing, pointer: Point, elapsed: float) -> None:
    entered = dpg.is_key_pressed(dpg.mvKey_Return) or dpg.is_key_pressed(dpg.mvKey_NumPadEnter)
    if isinstance(marking, Pointing):
        marking.pass_time(elapsed)
    if dpg.is_mouse_button_clicked(dpg.mvMouseButton_Left):
        marking.press(pointer)
    if isinstance(marking, Pointing):
        if dpg.is_key_pressed(dpg.mvKey_C) or dpg.is_key_pressed(dpg.mvKey_T):
            marking.choose("terminal" if dpg.is_key_pressed(dpg.mvKey_T) else "chat")
        if entered:
            marking.enter()
    else:
        marking.drag(pointer)
        if not dpg.is_mouse_button_down(dpg.mvMouseButton_Left):
            marking.release()
        if entered:
            marking.enter(_enter_chord())
        if dpg.is_key_pressed(dpg.mvKey_Tab):
            marking.toggle_shape()
    if dpg.is_key_pressed(dpg.mvKey_Back) or dpg.is_mouse_button_clicked(dpg.mvMouseButton_Right):
        marking.back()
    if dpg.is_key_pressed(dpg.mvKey_Escape):
        marking.cancel()

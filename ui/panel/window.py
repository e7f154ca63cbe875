"""The panel's window: its size, and where on the desktop it goes."""

import os
import time
from dataclasses import replace

from engine.geometry import Monitor, Point, Rect, enclosing, monitor_at
from engine.job.target import Target, input_area
from engine.own_windows import MARGIN_PX, PANEL_TITLE, marks_to_clear, place, places_to_clear
from engine.phrase import say
from engine.protocol.commands import WindowQuery
from engine.protocol.events import WindowInfo
from ipc.bus.ui_client import UiClient
from ipc.logging import log
from ui.panel.widgets import compact_layout
from ui.widgets.theme import PAGE
from ui.widgets.viewport import open_viewport
from ui.widgets.window_focus import WindowFocus

SETUP_WIDTH, SETUP_HEIGHT = 580, 840
SETUP_MIN_WIDTH, SETUP_MIN_HEIGHT = 560, 600
_ASK_EVERY_S = 0.1
_ASKS = 20


class PanelWindow:
    def __init__(self, bus: UiClient, attached: bool, *, can_measure: bool = True) -> None:
        self._bus, self._attached = bus, attached
        self.viewport = open_viewport(PANEL_TITLE, always_on_top=True, clear_color=PAGE)
        self.scale = 1.0
        """That of the monitor that it is on, or less if the panel would not fit there."""
        self.measured = not can_measure
        """Whether the title bar and borders are known, or asking for them has been given up."""
        self._elders = 0
        """How many panels were there first, and have the better places."""
        self._border = Rect(0, -30, 0, 30)
        """The frame of a window with no content."""
        self._asks, self._next_ask = 0, 0.0
        self._attention: WindowFocus | None = None
        self._roomy: Rect | None = None
        self._box: Rect | None = None
        self._covered = 0
        """How often the box has moved to under the panel."""
        self._arranged: tuple[object, ...] = ()

    @property
    def _monitors(self) -> tuple[Monitor, ...]:
        assert self._bus.run_state.screens
        return self._bus.run_state.screens.monitors

    @property
    def attended(self) -> bool:
        return self._attention is None or self._attention.is_on(self.viewport.content())

    def measure(self) -> None:
        """Dear PyGui cannot tell how large the frame is, so the sampler is asked."""
        if not self.measured and time.monotonic() >= self._next_ask:
            self._asks, self._next_ask = self._asks + 1, time.monotonic() + _ASK_EVERY_S
            self.measured = self._asks > _ASKS
            self._bus.send(WindowQuery(0, Point(0, 0)))

    def on_message(self, scene: WindowInfo) -> None:
        for own in (panel for panel in scene.panels if panel.pid == os.getpid() and not self.measured):
            frame = own.frame
            content = self.viewport.content() if own.content == frame else own.content  # macOS gives only the frame.
            self._border = Rect(
                frame.x - content.x, frame.y - content.y, frame.width - content.width, frame.height - content.height
            )
            self._attention = WindowFocus(own.id)
            self.measured, self._elders = True, (len(scene.panels) - 1) * self._attached

    def roomy(self) -> None:
        """For setting up: where the user last had it. It keeps its apparent size on a monitor of another scale."""
        now = self.viewport.content() if self._arranged[:1] == ("roomy",) else self._roomy
        monitor = monitor_at(now.centre, self._monitors) if now else self._monitors[0]
        scale = self._fitting_scale(monitor)
        if not self._rearrange("roomy", scale, self._border):
            return
        area = monitor.work_area.grown(-MARGIN_PX * (5 if self._attached else 1))
        grown = scale / self.scale
        width = round(now.width * grown if now else SETUP_WIDTH * scale)
        height = min(round(now.height * grown if now else SETUP_HEIGHT * scale), area.height - self._border.height)
        x = now.centre.x - width // 2 if now else area.right - width - self._border.right
        y = max((now or area).centre.y - height // 2, area.y - self._border.y)
        self.scale, smallest = scale, (round(SETUP_MIN_WIDTH * scale), min(round(SETUP_MIN_HEIGHT * scale), height))
        self.viewport.move(Rect(x, y, width, height), smallest)

    def aside(self) -> bool:
        """Out of sight. Returns whether it has gone."""
        if self._rearrange("aside"):
            self.viewport.hide(enclosing(monitor.bounds for monitor in self._monitors))
        return self.viewport.hidden()

    def cover(self) -> None:
        if self._rearrange("cover"):
            self.viewport.move(enclosing(monitor.bounds for monitor in self._monitors))

    def compact(self, target: Target | None, run: object) -> None:
        """In the corner, clear of the marks. It snaps anew for each `run`."""
        monitor = self._monitor_for(target)
        if not self._rearrange("compact", target, run, self._border, self._elders, self._fitting_scale(monitor)):
            return
        obstacles = marks_to_clear(target) if target else []
        band = (
            [input_area(target, None, self._monitors)] if target else []
        )  # Along the bottom edge it would hide the paste.
        self._snap(monitor, compact_layout.HEIGHT, [obstacles], band, told=bool(run))

    def beside_box(self, target: Target, run: object, *, tall: bool) -> None:
        """Off the window if there is room, and else clear of the box and of where it may go."""
        monitor, status = self._monitor_for(target), self._bus.run_state.status
        running = self._bus.run_state.running
        window = (running and status.area) or (target.window and target.window.place) or monitor.bounds
        box = (running and status.box) or target.box_place
        self._covered += bool(box and box != self._box and self._arranged and box.overlap(self.viewport.content()))
        self._box, scale = box, self._fitting_scale(monitor)
        terminal = running and status.terminal
        if self._rearrange("beside", run, self._border, self._elders, scale, tall, window, self._covered, terminal):
            height = compact_layout.HEIGHT if tall else compact_layout.AUTO_HEIGHT
            self._snap(monitor, height, places_to_clear(window, box, target.input, terminal=terminal), [], told=False)

    def in_corner(self, run: object, *, tall: bool) -> None:
        """For a run that needs nothing on the screen."""
        monitor = self._monitor_for(None)
        if self._rearrange("corner", run, self._border, self._elders, self._fitting_scale(monitor), tall):
            self._snap(monitor, compact_layout.HEIGHT if tall else compact_layout.AUTO_HEIGHT, [[]], [], told=False)

    def _monitor_for(self, target: Target | None) -> Monitor:
        fallback = target.input if target else Point(0, 0)
        if self._arranged in (("aside",), ("cover",)):
            return monitor_at(self._roomy.centre if self._roomy else fallback, self._monitors)
        return monitor_at(self.viewport.content().centre if self._arranged else fallback, self._monitors)

    def _snap(self, monitor: Monitor, tall: int, wishes: list[list[Rect]], band: list[Rect], *, told: bool) -> None:
        """It keeps clear of the first list of places that it can. A later panel keeps clear of the `band` too."""
        self._rescale_roomy(scale := self._fitting_scale(monitor))
        width, height, border = round(compact_layout.WIDTH * scale), round(tall * scale), self._border
        spots = [
            (place(width + border.width, height + border.height, monitor.work_area, each), each) for each in wishes
        ]
        spot, obstacles = next((each for each in spots if each[0].clear), spots[-1])
        obstacles = [*obstacles, *band]
        for _ in range(self._elders):
            obstacles.append(spot.frame)
            if (beside := place(spot.frame.width, spot.frame.height, monitor.work_area, obstacles)).clear:
                spot = replace(beside, slid=False)
        if told and not spot.clear:
            log(say("The panel has no place that is clear of the marks. Move it away, or use --no-panel."), "warning")
        elif told and spot.slid:
            log(say("The panel slid away from the corner, where it would cover the watched region or a marked point."))
        content = Rect(spot.frame.x - border.x, spot.frame.y - border.y, width, height)
        self.viewport.move(content, (width, height), (width, height))

    def _fitting_scale(self, monitor: Monitor) -> float:
        room = monitor.work_area.height - 2 * MARGIN_PX - self._border.height
        return max(min(monitor.scale, int(20 * room / SETUP_MIN_HEIGHT) / 20), 0.75)

    def _rescale_roomy(self, scale: float) -> None:
        if self._roomy and scale != self.scale:
            self._roomy = None
        self.scale = scale

    def _rearrange(self, *arrangement: object) -> bool:
        if arrangement == self._arranged:
            return False
        if self._arranged[:1] == ("roomy",):
            self._roomy = self.viewport.content()
        self._arranged = arrangement
        return True

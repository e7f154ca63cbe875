"""Marking under the rule `auto`: one click, and then an outline of what was recognised. It draws nothing."""

from collections.abc import Sequence
from enum import Enum, auto

from msgspec import structs

from engine import guard, terminals
from engine.geometry import Monitor, Point, Rect, Window, monitor_at
from engine.job.target import Identity, Kind, Target
from engine.own_windows import PANEL_TITLE
from engine.pixels import cutouts, input_box, input_line
from engine.pixels.measures import Pixels
from engine.pixels.view import View

SHOWN_FOR_S = 3.0
_CHOICE_WIDTH, _CHOICE_HEIGHT = 150, 44


class Step(Enum):
    POINT = auto()
    ASK = auto()
    """The window does not tell a chat from a terminal."""
    NO_BOX = auto()
    OUTLINE = auto()
    REVIEW = auto()


class Pointing:
    def __init__(
        self, offer: Target | None, review: bool, screen: View, windows: Sequence[Window], monitors: Sequence[Monitor]
    ) -> None:
        self._offer, self._screen, self._monitors = offer, screen, monitors
        self._windows = [each for each in windows if each.title != PANEL_TITLE]
        self.step, self.closed = Step.POINT, False
        self.input: Point | None = None
        self.kind: Kind = "chat"
        self.outline: Rect | None = None
        self.button: Rect | None = None
        self.choices: dict[Kind, Rect] = {}
        """The buttons that answer the question, if one is being asked."""
        self.seconds_left = SHOWN_FOR_S
        self.result: Target | None = None
        self._window: Window | None = None
        self._target: Target | None = None
        if offer and review:
            self._review(offer)

    def press(self, at: Point) -> None:
        if kind := next((kind for kind, rect in self.choices.items() if rect.contains(at)), None):
            return self.choose(kind)
        self.input, self._window = at, next((each for each in self._windows if each.frame.contains(at)), None)
        if self._window and terminals.is_terminal(self._window):
            return self._recognise("terminal")
        if self._window and terminals.may_hold_terminal(self._window):
            return self._ask(Step.ASK, "chat", "terminal")
        return self._recognise("chat")

    def choose(self, kind: Kind) -> None:
        if self.input and self.step is not Step.REVIEW:
            self._recognise(kind, recorded=True)

    def enter(self) -> None:
        if self.step in (Step.OUTLINE, Step.REVIEW):
            self.result, self.closed = self._target, True

    def pass_time(self, seconds: float) -> None:
        if self.step is Step.OUTLINE:
            self.seconds_left -= seconds
            if self.seconds_left <= 0:
                self.enter()

    def back(self) -> None:
        self.step, self.input, self.outline, self.button, self.choices = Step.POINT, None, None, None, {}

    def cancel(self) -> None:
        self.closed = True

    def _ask(self, step: Step, *kinds: Kind) -> None:
        assert self.input
        monitor = monitor_at(self.input, self._monitors)
        width, height, gap = (round(each * monitor.scale) for each in (_CHOICE_WIDTH, _CHOICE_HEIGHT, 12))
        room, whole = monitor.bounds.grown(-gap), len(kinds) * (width + gap) - gap
        x = min(max(self.input.x - whole // 2, room.x), room.right - whole)
        y = self.input.y - 2 * height if self.input.y - 2 * height > room.y else self.input.y + height
        self.step, self.outline, self.button = step, None, None
        self.choices = {kind: Rect(x + place * (width + gap), y, width, height) for place, kind in enumerate(kinds)}

    def _recognise(self, kind: Kind, *, recorded: bool = False) -> None:
        assert self.input
        image, area, scale = self._picture(self.input)
        at, offer = self.input.moved(-area.x, -area.y), self._offer
        found = input_box.box_at(image, at, scale) if kind == "chat" and self._window else None
        if kind == "chat" and found is None:
            return self._ask(Step.NO_BOX, "terminal")
        self._show(Step.OUTLINE, kind, area, found.box if found else input_line.pane_at(image, at, scale), found)
        send = offer.send if offer else "enter"
        self._target = Target(
            input=self.input,
            send=send if isinstance(send, str) else self.button.centre if self.button else "enter",
            paste=offer.paste if offer else None,
            window=Identity.of(self._window) if self._window else None,
            kind=kind if recorded else None,
            box=input_box.look_of(image, found, scale) if found else None,
            pane=input_line.pane_look(image, at, scale) if recorded and not found else None,
        )
        return None

    def _review(self, offer: Target) -> None:
        """Find the last marks where they are now. If they are not there, the user just points."""
        if (marked := offer.window) is None or marked.place is None:
            return
        same = (each for each in self._windows if (each.id, each.pid) == (marked.id, marked.pid))
        if (window := next(same, None) or guard.successor(marked, self._windows)) is None:
            return
        self._window, screen = window, monitor_at(window.content.centre, self._monitors).bounds
        point = guard.carried(offer.input, marked.place, window.content, screen)
        image, area, scale = self._picture(point)
        at, found = point.moved(-area.x, -area.y), None
        if offer.kind == "terminal" or (offer.kind is None and terminals.is_terminal(window)):
            self._show(Step.REVIEW, "terminal", area, input_line.pane_at(image, at, scale), None)
            offer = structs.replace(offer, pane=offer.pane and input_line.pane_look(image, at, scale))
        elif offer.box and (picture := cutouts.unpack(offer.box.picture)) is not None:
            found = input_box.find_box(image, [input_box.KnownBox(offer.box, picture, scale, ready=False)], scale, None)
            if found is None or not found.clicks:
                return
            self._show(Step.REVIEW, "chat", area, found.box, found)
            point = found.clicks[0].moved(area.x, area.y)
        else:
            return
        send = self.button.centre if self.button and isinstance(offer.send, Point) else offer.send
        self.input, self._target = point, structs.replace(offer, input=point, send=send, window=Identity.of(window))

    def _show(self, step: Step, kind: Kind, area: Rect, outline: Rect, found: input_box.Found | None) -> None:
        self.step, self.kind, self.choices, self.seconds_left = step, kind, {}, SHOWN_FOR_S
        self.outline = outline.moved(area.x, area.y)
        self.button = found.button.moved(area.x, area.y) if found and found.button else None

    def _picture(self, at: Point) -> tuple[Pixels, Rect, float]:
        """Of the window, as a run will see it."""
        monitor = monitor_at(at, self._monitors)
        view = self._screen.part((self._window and self._window.content.overlap(monitor.bounds)) or monitor.bounds)
        return view.in_points().bgra, view.bounds, monitor.scale

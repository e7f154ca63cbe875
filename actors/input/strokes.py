"""The input actor carrying out a tool's operation, stroke by stroke."""

import time

from actors.base import ActorContext
from actors.desktop import DisplayLost, InputDevice, Windows
from actors.input import held_keys
from actors.input.clipboard import BorrowedClipboard
from engine.errors import Code, Failure, cut_off
from engine.geometry import Point, Window
from engine.own_windows import OWN_TITLES
from engine.phrase import Problem, say
from engine.toolkit import strokes
from ipc.messages.tools import Operate

AIM_TRIES = 3
"""The user may be moving the mouse too."""
# What real pages need. The queue has the same pauses among its stages.
_CLICK_TO_MOVE_S = 0.1
_CLICK_TO_KEYS_S = 0.15
_AFTER_PASTE_S = 0.25
_RAISED_WITHIN_S = 2.0
_REPAINT_S = 0.2
_LOOK_EVERY_S = 0.002
_JUST_GUARDED_S = 0.003
"""Looking again would take as long."""


class StrokePlayer:
    def __init__(
        self, input_device: InputDevice, windows: Windows, clipboard: BorrowedClipboard, context: ActorContext
    ) -> None:
        self._input_device, self._windows, self._clipboard, self._context = input_device, windows, clipboard, context
        self._codes: dict[str, int] = {}
        """As they were when pressed, since the layout may have changed by the release."""
        self._clicked = self._pasted = 0.0
        self._epoch = 0
        self._window: Window | None = None
        self._aim: Point | None = None
        self._guarded: tuple[Point, float] | None = None

    def perform(self, operate: Operate) -> None:
        """Raises a Failure, having let go of everything."""
        self._epoch, self._aim = operate.epoch, None
        try:
            self._window = self._windows.find(operate.window) if operate.window else None
            if operate.window and not self._window:
                raise Failure(Code.WINDOW_NOT_FOUND, say("The window was closed."))
            if self._windows.locked():
                raise Failure(Code.SCREEN_LOCKED, say("The screen is locked."))
            # Looked up first, so that a key that this layout lacks is refused before anything moves.
            for keys in (each.keys for each in operate.strokes if isinstance(each, strokes.KeysDown)):
                down = {name: code for name, code in self._codes.items() if code + 1 in list(self._context.held)}
                self._codes |= {name: self._input_device.key_code(name, keys) for name in keys} | down
            for stroke in operate.strokes:
                self._check()
                self._do(stroke)
        except DisplayLost:
            raise
        except Problem as problem:
            held_keys.release_all(self._input_device, self._context.held)
            raise problem if isinstance(problem, Failure) else Failure(Code.INPUT_FAILED, problem.phrase) from None

    def _do(self, stroke: strokes.Stroke) -> None:
        input_device, held = self._input_device, self._context.held
        match stroke:
            case strokes.Aim(at):
                if at != self._windows.pointer():
                    self._rest(self._clicked + _CLICK_TO_MOVE_S - time.monotonic())
                if self._aim is None:  # Not even the pointer moves over the wrong window.
                    self._guard(self._windows.under([at])[0])
                    self._guarded = (at, time.monotonic())
                self._check()
                input_device.move(at)
                self._aim = at
            case strokes.ButtonDown(button, nth):
                self._take_aim()
                held_keys.press(input_device, held, input_device.button_code(button), nth)
            case strokes.ButtonUp(button):
                held_keys.release(input_device, held, input_device.button_code(button))
                self._clicked = time.monotonic()
            case strokes.ScrollNotch(up):
                self._take_aim()
                input_device.scroll(up=up)
            case strokes.KeysDown(keys):
                self._press([self._codes[name] for name in keys], for_the_mouse=self._aim is not None)
            case strokes.KeysUp(keys):
                for name in reversed(keys):
                    held_keys.release(input_device, held, self._codes.get(name, -2))
            case strokes.Wait(seconds):
                self._rest(seconds)
            case strokes.PasteText(text, keys):
                self._paste(text, keys or input_device.paste_chord)
            case strokes.Raise():
                self._raise()

    def _take_aim(self) -> None:
        at = self._aim or self._windows.pointer()
        guarded, self._guarded = self._guarded, None
        if not (guarded and guarded[0] == at and time.monotonic() - guarded[1] < _JUST_GUARDED_S):
            self._guard(self._windows.under([at])[0])
        for _ in range(AIM_TRIES):
            self._check()
            if self._windows.pointer() == at:  # A move to a point off the screen is clamped silently.
                return
            self._input_device.move(at)
        raise Problem(say("The pointer could not be moved to {at}, so nothing was clicked.", at=str(at)))

    def _press(self, codes: list[int], *, for_the_mouse: bool = False) -> None:
        if not for_the_mouse:
            self._rest(max(self._clicked + _CLICK_TO_KEYS_S, self._pasted + _AFTER_PASTE_S) - time.monotonic())
            self._guard(self._windows.find(self._windows.focused()))
        self._check()
        for code in codes:
            held_keys.press(self._input_device, self._context.held, code)

    def _paste(self, text: str, chord: tuple[str, ...]) -> None:
        self._rest(self._pasted + _AFTER_PASTE_S - time.monotonic())  # The last one may not have been read yet.
        self._clipboard.put(text)
        self._press(codes := [self._input_device.key_code(name, chord) for name in chord])
        for code in reversed(codes):
            held_keys.release(self._input_device, self._context.held, code)
        self._clipboard.pasted()
        self._pasted = time.monotonic()

    def _raise(self) -> None:
        window, deadline = self._window, time.monotonic() + _RAISED_WITHIN_S
        if window is None or (self._windows.focused() == window.id and self._is_on_top(window)):
            return
        self._windows.activate(window.id)
        while self._windows.focused() != window.id:
            if time.monotonic() > deadline:
                reason = say('"{title}" did not come to the front. It may have a dialog open.', title=window.title)
                raise Failure(Code.LOST_FOCUS, reason)
            self._rest(0.02)
        self._rest(_REPAINT_S)

    def _is_on_top(self, window: Window) -> bool:
        return next((each.id for each in self._windows.showing() if each.title not in OWN_TITLES), 0) == window.id

    def _guard(self, reached: Window | None) -> None:
        if reached and reached.title in OWN_TITLES:
            raise Failure(Code.OWN_WINDOW, say("That would reach holdcue's own window, which is never a target."))
        wanted = self._window
        # A menu or a dialog is another window of the same program.
        if wanted and not (reached and (reached.id == wanted.id or reached.pid == wanted.pid != 0)):
            other = (reached.title or reached.app) if reached else ""
            reason = say('That would reach "{other}", not "{title}".', other=other, title=wanted.title)
            raise Failure(Code.LOST_FOCUS, reason)

    def _rest(self, seconds: float) -> None:
        until = time.monotonic() + seconds
        while (left := until - time.monotonic()) > 0:
            self._context.heartbeat.value += 1
            self._check()
            time.sleep(min(left, _LOOK_EVERY_S))

    def _check(self) -> None:
        if not self._context.fence.admits(self._epoch):
            raise Failure(Code.INTERRUPTED, cut_off())

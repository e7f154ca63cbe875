"""The input actor carrying out a tool's operation, stroke by stroke."""

import time

from actors.desktop import DisplayLost
from actors.input import held_keys
from actors.input.clipboard import BorrowedClipboard
from actors.input.injector import Fenced, Injector
from engine import terminals
from engine.errors import Code, Failure, cut_off
from engine.geometry import Point, Window
from engine.guard import tool_objection
from engine.input_timing import AFTER_CLICK_S, AFTER_PASTE_S, CLICK_TO_KEYS_S
from engine.keys import parse_chord
from engine.own_windows import OWN_TITLES
from engine.pasting import for_terminal
from engine.phrase import Problem, say
from engine.toolkit import strokes
from ipc.messages.tools import Operate

_RAISED_WITHIN_S = 2.0
_REPAINT_S = 0.2
_TYPED_AS_KEYS = {"\n": "enter", "\t": "tab"}
_AFTER_CHARACTER_S, _AFTER_KEY_S = 0.006, 0.05
_JUST_GUARDED_S = 0.003
"""Looking again would take as long."""


class StrokePlayer:
    def __init__(self, injector: Injector, clipboard: BorrowedClipboard) -> None:
        self._injector, self._clipboard = injector, clipboard
        self._input_device, self._windows, self._context = injector.device, injector.windows, injector.context
        self._codes: dict[str, int] = {}
        """As they were when pressed, since the layout may have changed by the release."""
        self._clicked = self._pasted = 0.0
        self._window: Window | None = None
        self._aim: Point | None = None
        self._guarded: tuple[Point, float] | None = None

    def play(self, operate: Operate) -> None:
        """Raises a Failure, having let go of everything."""
        self._injector.epoch, self._aim = operate.epoch, None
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
                self._injector.check_fence()
                self._do(stroke)
        except Fenced:
            held_keys.release_all(self._input_device, self._context.held)
            raise Failure(Code.INTERRUPTED, cut_off()) from None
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
                    self._injector.wait(self._clicked + AFTER_CLICK_S - time.monotonic())
                if self._aim is None:  # Not even the pointer moves over the wrong window.
                    self._guard(self._windows.under([at])[0])
                    self._guarded = (at, time.monotonic())
                self._injector.move(at)
                self._aim = at
            case strokes.ButtonDown(button, nth):
                if button == "left" and nth == 1:
                    self._activate_for_click()
                self._take_aim()
                held_keys.press(input_device, held, input_device.button_code(button), nth)
            case strokes.ButtonUp(button):
                held_keys.release(input_device, held, input_device.button_code(button))
                self._clicked = time.monotonic()
            case strokes.ScrollNotch(up, sideways):
                self._take_aim()
                input_device.scroll(up=up, sideways=sideways)
            case strokes.KeysDown(keys):
                self._press([self._codes[name] for name in keys], for_the_mouse=self._aim is not None)
            case strokes.KeysUp(keys):
                for name in reversed(keys):
                    held_keys.release(input_device, held, self._codes.get(name, -2))
            case strokes.Wait(seconds):
                self._injector.wait(seconds)
            case strokes.PasteText(text, keys):
                self._paste(text, keys)
            case strokes.TypeText(text):
                self._type(text)
            case strokes.Raise():
                self._raise()

    def _activate_for_click(self) -> None:
        """A list or a sheet of the program in front never has the focus, and takes the click all the same."""
        at = self._aim or self._windows.pointer()
        if window := self._windows.swallows_click(at):
            self._guard(window)
            front = self._windows.find(self._windows.focused())
            if self._injector.activate_for_click(at) and not (front and front.pid == window.pid):
                raise _stays_behind(window)

    def _take_aim(self) -> None:
        at = self._aim or self._windows.pointer()
        guarded, self._guarded = self._guarded, None
        if not (guarded and guarded[0] == at and time.monotonic() - guarded[1] < _JUST_GUARDED_S):
            self._guard(self._windows.under([at])[0])
        self._injector.confirm_aim(at, self._injector.move)
        self._injector.check_fence()

    def _press(self, codes: list[int], *, for_the_mouse: bool = False) -> None:
        if not for_the_mouse:
            self._injector.wait(max(self._clicked + CLICK_TO_KEYS_S, self._pasted + AFTER_PASTE_S) - time.monotonic())
            self._guard(self._windows.find(self._windows.focused()))
        self._injector.check_fence()
        for code in codes:
            held_keys.press(self._input_device, self._context.held, code)

    def _type(self, text: str) -> None:
        device = self._input_device
        for character in text:
            named = _TYPED_AS_KEYS.get(character)
            self._tap([device.key_code(named)] if named else list(device.character_codes(character)))
            self._injector.wait(_AFTER_KEY_S if named else _AFTER_CHARACTER_S)

    def _tap(self, codes: list[int]) -> None:
        self._press(codes)
        for code in reversed(codes):
            held_keys.release(self._input_device, self._context.held, code)

    def _paste(self, text: str, chord: tuple[str, ...]) -> None:
        self._injector.wait(self._pasted + AFTER_PASTE_S - time.monotonic())  # The last one may not have been read yet.
        self._injector.wait(self._clicked + CLICK_TO_KEYS_S - time.monotonic())  # The click may move the focus.
        window = self._windows.find(self._windows.focused())
        if window and terminals.is_terminal(window):
            text, own_keys = for_terminal(text), terminals.selection_paste_keys(window)
            chord = chord or (parse_chord(own_keys) if own_keys else self._input_device.shortcuts.terminal_paste)
            if own_keys:
                self._clipboard.put_in_selection(text)
        chord = chord or self._input_device.paste_chord
        self._clipboard.put(text)
        self._tap([self._input_device.key_code(name, chord) for name in chord])
        self._clipboard.pasted()
        self._pasted = time.monotonic()

    def _raise(self) -> None:
        window = self._window
        if window is None or (self._windows.focused() == window.id and self._is_on_top(window)):
            return
        if not self._injector.focus(window.id, _RAISED_WITHIN_S):
            raise _stays_behind(window)
        self._injector.wait(_REPAINT_S)

    def _is_on_top(self, window: Window) -> bool:
        return next((each.id for each in self._windows.showing() if each.title not in OWN_TITLES), 0) == window.id

    def _guard(self, reached: Window | None) -> None:
        if failure := tool_objection(self._window, reached):
            raise failure


def _stays_behind(window: Window) -> Failure:
    reason = say('"{title}" did not come to the front. It may have a dialog open.', title=window.title)
    return Failure(Code.LOST_FOCUS, reason)

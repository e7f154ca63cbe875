"""Carrying out a queue's gesture, unless the fence, the guard or a person is in the way."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from actors import desktop
from actors.input import held_keys
from actors.input.clipboard import BorrowedClipboard
from actors.input.copy_page import copy_page
from actors.input.injector import Fenced, Injector, PointerMissed
from actors.input.read_back import read_back
from actors.input.user_activity import UserActivity
from engine.geometry import Point
from engine.guard import WindowsSeen, darkness, objection
from engine.page_check import title_key
from engine.phrase import Phrase, Problem, say
from engine.protocol.commands import (
    Activate,
    Click,
    Copy,
    CopyFiles,
    CopyPage,
    Gesture,
    Move,
    Paste,
    Press,
    ReadBack,
    Scroll,
    WindowAdopted,
)
from engine.protocol.events import Done, GestureFailed, Refused

_ACTIVATE_LIMIT_S = 1.0
_NOTCH_S = 0.002


class _Refusal(Exception):
    def __init__(
        self,
        reason: Phrase | None = None,
        *,
        unfocused: bool = False,
        person: Literal["", "moving", "typing"] = "",
        retitled: bool = False,
    ) -> None:
        self.reason, self.unfocused, self.person, self.retitled = reason, unfocused, person, retitled


class GesturePlayer:
    def __init__(self, injector: Injector, clipboard: BorrowedClipboard, person: UserActivity) -> None:
        self._injector, self._clipboard, self._person = injector, clipboard, person
        self._input_device, self._windows, self._context = injector.device, injector.windows, injector.context
        self.adopted: WindowAdopted | None = None
        self.titles: tuple[int, ...] | None = None
        self._begun = False
        """The present gesture has pressed something."""

    def play(self, gesture: Gesture) -> Done | Refused | GestureFailed:
        self._injector.epoch, self._begun = gesture.epoch, False
        try:
            done = self._perform(gesture) or Done(gesture.id)
        except Fenced:
            return Refused(gesture.id)
        except _Refusal as refusal:
            return Refused(gesture.id, refusal.reason, refusal.unfocused, refusal.person, refusal.retitled)
        except desktop.DisplayLost:
            raise
        except Problem as problem:
            if not self._begun and self._windows.locked():  # As when a UAC prompt has come up in this very moment
                return Refused(gesture.id, darkness(WindowsSeen(locked=True)))
            return GestureFailed(gesture.id, problem.phrase)
        self._person.step_done(gesture.step)
        return done

    def _perform(self, gesture: Gesture) -> Done | None:
        """Returns the answer, if that has more to say than that it happened."""
        self._injector.check_fence()
        self._give_way(gesture)
        # Not even the pointer moves over the wrong window.
        if isinstance(gesture.action, Move | Click | Scroll | Activate):
            self._guard(gesture)
        match gesture.action:
            case Copy(text, selection):
                self._clipboard.put(text)
                if selection:
                    self._clipboard.put_in_selection(text)
            case CopyFiles(paths) if not all(map(os.path.isfile, paths)):
                return Done(gesture.id, "empty")
            case CopyFiles(paths):
                self._clipboard.put_files([*map(Path, paths)])
            case CopyPage() as page:
                copied = copy_page(page, self._clipboard, self._injector, lambda keys: self._press(gesture, keys))
                return Done(gesture.id, page=copied)
            case Activate(window):
                self._activate(window)
            case ReadBack() as asked:
                found = read_back(
                    asked,
                    gesture.id,
                    self._clipboard,
                    self._input_device.shortcuts,
                    lambda keys: self._press(gesture, keys),
                )
                return Done(gesture.id, found)
            case Move(to):
                self._move(to)
            case Click(at, shift):
                held = [self._input_device.key_code("shift", ("shift",))] if shift else []
                codes = [*held, self._input_device.button_code()]
                if self._injector.activate_for_click(at):
                    raise _Refusal(unfocused=True)
                self._aim(at)
                self._tap(gesture, codes)
            case Scroll(at, notches):
                self._aim(at)
                self._scroll(notches)
            case Paste(keys, terminal):
                usual = self._input_device.shortcuts.terminal_paste if terminal else self._input_device.paste_chord
                self._clipboard.renew()
                self._press(gesture, keys or usual)
                self._clipboard.pasted()
            case Press(keys):
                self._press(gesture, keys)
        return None

    def _move(self, to: Point) -> None:
        with self._injecting():
            self._injector.move(to)
        self._person.pointer_put(self._windows.pointer())

    def _aim(self, at: Point) -> None:
        start = self._windows.pointer()
        self._move(at)
        try:
            found = self._injector.confirm_aim(at, self._move)
        except PointerMissed as missed:
            if len(set(found := missed.found)) == 1:  # Clamped to one place each time. A hand is less exact.
                raise
        if set(found) - {start}:
            self._person.moved(self._windows.pointer())
            raise _Refusal(person="moving")

    def _scroll(self, notches: int) -> None:
        for _ in range(abs(notches)):
            self._injector.wait(_NOTCH_S)
            with self._injecting(1):
                self._input_device.scroll(up=notches > 0)

    def _activate(self, window: int) -> None:
        if self._windows.focused() != window and not self._injector.focus(window, _ACTIVATE_LIMIT_S):
            raise _Refusal(unfocused=True)

    def _press(self, gesture: Gesture, chord: tuple[str, ...]) -> None:
        self._tap(gesture, [self._input_device.key_code(key, chord) for key in chord])

    def _tap(self, gesture: Gesture, codes: list[int]) -> None:
        self._guard(gesture)
        # Both again, as getting ready took time. Keys that belong together go on, or the box would stay selected.
        if not self._begun:
            self._give_way(gesture)
        self._injector.check_fence()
        self._begun = True
        with self._injecting(len(codes)):
            held_keys.tap(self._input_device, self._context.held, codes)

    @contextlib.contextmanager
    def _injecting(self, presses: int = 0) -> Iterator[None]:
        self._context.own_input.note(presses)
        try:
            yield
        finally:
            self._context.own_input.note()

    def _give_way(self, gesture: Gesture) -> None:
        """The pointer's place is the last thing that it asks for, so that a click follows at once."""
        if person := self._person.in_the_way(gesture.step):
            raise _Refusal(person=person)

    def _guard(self, gesture: Gesture) -> None:
        if not gesture.guarded or gesture.step == "raise":
            return
        if self.adopted is None:
            raise Problem(say("The target window is not known, so nothing was clicked."))
        marked = self.adopted.window
        # A screen rule clicks elsewhere than on the marks.
        points, action = () if self.adopted.follows else self.adopted.points, gesture.action
        if (
            isinstance(action, Click | Scroll)
            and action.at not in points
            and marked.place
            and marked.place.contains(action.at)
        ):
            points += (action.at,)
        keys = isinstance(action, Paste | Press | ReadBack | CopyPage)
        sight = desktop.sight_of(self._windows, points, marked.id, focus=keys)
        if reason := objection(marked, sight):
            raise _Refusal(reason)
        title, terms = sight.known.title if sight.known else "", self.adopted.page
        if (self.titles is not None and title_key(title) not in self.titles) or (terms and terms.title not in title):
            raise _Refusal(retitled=True)
        if keys and sight.focus != marked.id:
            raise _Refusal(unfocused=True)

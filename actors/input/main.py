"""The input actor: the only process that touches the mouse, the keys and the clipboard."""

import contextlib
import time
from collections.abc import Iterator
from typing import Literal

from actors import desktop
from actors.base import HEARTBEAT_S, Actor, ActorContext
from actors.input import held_keys
from actors.input.clipboard import BorrowedClipboard
from actors.input.read_back import read_back
from actors.input.strokes import AIM_TRIES, StrokePlayer
from actors.input.user_activity import UserActivity
from engine.errors import Code, Failure
from engine.files.text import unify_line_ends
from engine.geometry import Point
from engine.guard import objection
from engine.page_check import title_key
from engine.pasting import Contents
from engine.phrase import Phrase, Problem, say
from engine.protocol.commands import (
    Activate,
    Click,
    Copy,
    Finished,
    Gesture,
    Move,
    Paste,
    Press,
    ReadBack,
    WindowAdopted,
)
from engine.protocol.events import Done, Failed, GestureFailed, Pause, Refused, Stop
from ipc.bus.client import Client
from ipc.logging import log
from ipc.messages.system import ClipboardRestored, Envelope, InputHalted, Titles
from ipc.messages.tools import CheckClipboard, ClipboardChecked, LeaseEnded, Operate, Operated

_WHILE_HOLDING_S = 0.25
"""The supervisor has little patience while a key is down."""
_WHILE_PERSON_IS_ABOUT_S = 0.1
_ACTIVATE_LIMIT_S = 1.0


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


class Input(Actor):
    def __init__(self, bus: Client, context: ActorContext) -> None:
        super().__init__(bus, context)
        self._input_device = desktop.current().input_device()
        self._windows = desktop.current().windows()
        self._adopted: WindowAdopted | None = None
        self._titles: tuple[int, ...] | None = None
        self._person = UserActivity(self._windows, desktop.current().presses(context.own_input))
        self._begun = False
        """The present gesture has pressed something."""
        self._clipboard = BorrowedClipboard(desktop.current().clipboard())
        self._stroke_player = StrokePlayer(self._input_device, self._windows, self._clipboard, context)
        self._borrowed_by_tool = False
        held_keys.release_all(self._input_device, context.held)  # Whatever the last input actor died holding

    def on_message(self, envelope: Envelope) -> None:
        match envelope.message:
            case Gesture() as gesture:
                self._borrowed_by_tool = False  # Now it is the run's to give back.
                try:
                    found = self._perform(gesture)
                except _Refusal as refusal:
                    self.bus.send(
                        Refused(gesture.id, refusal.reason, refusal.unfocused, refusal.person, refusal.retitled)
                    )
                except desktop.DisplayLost:
                    raise
                except Problem as problem:
                    self.bus.send(GestureFailed(gesture.id, problem.phrase))
                else:
                    self._person.step_done(gesture.step)
                    self.bus.send(Done(gesture.id, found))
            case WindowAdopted() as adopted:
                self._adopted = adopted
            case Titles(keys):
                self._titles = keys
            case Operate() as operate:
                self._operate(operate)
            case CheckClipboard() as check:
                self._check_clipboard(check)
            case LeaseEnded():
                held_keys.release_all(self._input_device, self.context.held)
            case Stop() | Pause():
                held_keys.release_all(self._input_device, self.context.held)
                self.bus.send(InputHalted(envelope.seq))
            case Finished():
                self._person.run_ended()
                self._give_back()

    def on_tick(self) -> float:
        self._person.look()
        if self._borrowed_by_tool and not self._clipboard.in_use_for:
            self._give_back()
        if self._person.is_about:
            return _WHILE_PERSON_IS_ABOUT_S
        if self._borrowed_by_tool:
            return min(self._clipboard.in_use_for, _WHILE_HOLDING_S)
        return _WHILE_HOLDING_S if any(self.context.held) else HEARTBEAT_S

    def close(self) -> None:
        with contextlib.suppress(Problem):
            held_keys.release_all(self._input_device, self.context.held)
            self._clipboard.give_back()

    def _operate(self, operate: Operate) -> None:
        self._borrowed_by_tool |= operate.pastes
        try:
            self._stroke_player.perform(operate)
        except Failure as failure:
            self.bus.send(Failed(operate.id, failure.code, failure.phrase))
        else:
            self.bus.send(Operated(operate.id, any(self.context.held), self._borrowed_by_tool))

    def _check_clipboard(self, check: CheckClipboard) -> None:
        if self._borrowed_by_tool:
            self._give_back()
        try:
            found = unify_line_ends(self._clipboard.read() or "")
        except Problem as problem:
            self.bus.send(Failed(check.id, Code.INPUT_FAILED, problem.phrase))
        else:
            self.bus.send(ClipboardChecked(check.id, check.text in found, len(found)))

    def _give_back(self) -> None:
        self._borrowed_by_tool = False
        try:
            self._clipboard.give_back()
        except Problem as problem:
            log(problem.phrase, "warning")
        self.bus.send(ClipboardRestored())

    def _perform(self, gesture: Gesture) -> Contents | None:
        self._begun = False
        self._check(gesture)
        self._give_way(gesture)
        if isinstance(gesture.action, Move | Click | Activate):  # Not even the pointer moves over the wrong window.
            self._guard(gesture)
        match gesture.action:
            case Copy(text, selection):
                self._clipboard.put(text)
                if selection:
                    self._clipboard.put_in_selection(text)
            case Activate(window):
                self._activate(window)
            case ReadBack() as asked:
                return read_back(
                    asked,
                    gesture.id,
                    self._clipboard,
                    self._input_device.shortcuts,
                    lambda keys: self._press(gesture, keys),
                )
            case Move(to):
                self._move(gesture, to)
            case Click(at):
                button = self._input_device.button_code()
                self._aim(gesture, at)
                self._tap(gesture, [button])
            case Paste(keys, terminal):
                usual = self._input_device.shortcuts.terminal_paste if terminal else self._input_device.paste_chord
                self._clipboard.renew()
                self._press(gesture, keys or usual)
                self._clipboard.pasted()
            case Press(keys):
                self._press(gesture, keys)
        return None

    def _move(self, gesture: Gesture, to: Point) -> Point:
        """Returns where the pointer is afterwards."""
        self._check(gesture)
        with self._injecting():
            self._input_device.move(to)
        self._person.pointer_put(reached := self._windows.pointer())
        return reached

    def _aim(self, gesture: Gesture, at: Point) -> None:
        """A move to a point off the screen is clamped silently, to the same place each time. A hand is less exact."""
        start, missed = self._windows.pointer(), set[Point]()
        for _ in range(AIM_TRIES):
            if (reached := self._move(gesture, at)) == at:
                break
            missed.add(reached)
        if reached != at and len(missed) == 1:
            raise Problem(say("The pointer could not be moved to {at}, so nothing was clicked.", at=str(at)))
        if missed - {start}:
            self._person.moved(reached)
            raise _Refusal(person="moving")

    def _activate(self, window: int) -> None:
        if self._windows.focused() != window:
            self._windows.activate(window)
        deadline = time.monotonic() + _ACTIVATE_LIMIT_S
        while self._windows.focused() != window:
            if time.monotonic() > deadline:
                raise _Refusal(unfocused=True)
            time.sleep(0.02)

    def _press(self, gesture: Gesture, chord: tuple[str, ...]) -> None:
        self._tap(gesture, [self._input_device.key_code(key, chord) for key in chord])

    def _tap(self, gesture: Gesture, codes: list[int]) -> None:
        self._guard(gesture)
        # Both again, as getting ready took time. Keys that belong together go on, or the box would stay selected.
        if not self._begun:
            self._give_way(gesture)
        self._check(gesture)
        self._begun = True
        with self._injecting(len(codes)):
            held_keys.tap(self._input_device, self.context.held, codes)

    @contextlib.contextmanager
    def _injecting(self, presses: int = 0) -> Iterator[None]:
        self.context.own_input.note(presses)
        try:
            yield
        finally:
            self.context.own_input.note()

    def _give_way(self, gesture: Gesture) -> None:
        """The pointer's place is the last thing that it asks for, so that a click follows at once."""
        if person := self._person.in_the_way(gesture.step):
            raise _Refusal(person=person)

    def _check(self, gesture: Gesture) -> None:
        if not self.context.fence.admits(gesture.epoch):
            raise _Refusal

    def _guard(self, gesture: Gesture) -> None:
        if not gesture.guarded:
            return
        if self._adopted is None:
            raise Problem(say("The guard has no window to check."))
        marked = self._adopted.window
        # A screen rule clicks elsewhere than on the marks.
        points, action = () if self._adopted.follows else self._adopted.points, gesture.action
        if isinstance(action, Click) and action.at not in points and marked.place and marked.place.contains(action.at):
            points += (action.at,)
        keys = isinstance(action, Paste | Press | ReadBack)
        sight = desktop.sight_of(self._windows, points, marked.id, focus=keys)
        if reason := objection(marked, sight):
            raise _Refusal(reason)
        title, terms = sight.known.title if sight.known else "", self._adopted.page
        if (self._titles is not None and title_key(title) not in self._titles) or (terms and terms.title not in title):
            raise _Refusal(retitled=True)
        if keys and sight.focus != marked.id:
            raise _Refusal(unfocused=True)


def main(bus: Client, context: ActorContext) -> None:
    Input(bus, context).run()

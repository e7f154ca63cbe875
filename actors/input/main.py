"""The input actor's messages. On Stop or Pause it releases every key, and at a run's end the clipboard."""

import contextlib

from actors import desktop
from actors.base import HEARTBEAT_S, Actor, ActorContext
from actors.input import held_keys
from actors.input.clipboard import BorrowedClipboard
from actors.input.gestures import GesturePlayer
from actors.input.injector import Injector
from actors.input.strokes import StrokePlayer
from actors.input.user_activity import UserActivity
from engine.errors import Code, Failure
from engine.files.text import unify_line_ends
from engine.phrase import Problem
from engine.protocol.commands import Finished, Gesture, WindowAdopted
from engine.protocol.events import Failed, Pause, Stop
from ipc.bus.client import Client
from ipc.logging import log
from ipc.messages.system import ClipboardRestored, Envelope, InputHalted, Titles
from ipc.messages.tools import CheckClipboard, ClipboardChecked, LeaseEnded, Operate, Operated

_WHILE_HOLDING_S = 0.25
"""The supervisor has little patience while a key is down."""
_WHILE_PERSON_IS_ABOUT_S = 0.1


class Input(Actor):
    def __init__(self, bus: Client, context: ActorContext) -> None:
        super().__init__(bus, context)
        self._input_device = desktop.current().input_device()
        injector = Injector(self._input_device, desktop.current().windows(), context)
        self._person = UserActivity(injector.windows, desktop.current().presses(context.own_input))
        self._clipboard = BorrowedClipboard(desktop.current().clipboard())
        self._gestures = GesturePlayer(injector, self._clipboard, self._person)
        self._strokes = StrokePlayer(injector, self._clipboard)
        self._borrowed_by_tool = False
        held_keys.release_all(self._input_device, context.held)  # Whatever the last input actor died holding

    def on_message(self, envelope: Envelope) -> None:
        match envelope.message:
            case Gesture() as gesture:
                self._borrowed_by_tool = False  # Now it is the run's to give back.
                self.bus.send(self._gestures.play(gesture))
            case WindowAdopted() as adopted:
                self._gestures.adopted = adopted
            case Titles(keys):
                self._gestures.titles = keys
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
            self._strokes.play(operate)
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


def main(bus: Client, context: ActorContext) -> None:
    Input(bus, context).run()

"""The scheduler's process: it joins the pure state machine to the bus and to a clock."""

import math
import time

from actors.base import Actor, ActorContext
from engine.protocol.commands import Finished, Gesture, Note
from engine.protocol.events import Done, GestureFailed, Refused, Tick
from engine.protocol.panes import PaneGesture
from engine.queue.machine import Machine, step, wake_at
from ipc.bus.client import Client
from ipc.logging import log
from ipc.messages.system import Envelope

_ANSWER_LIMIT_S = 0.5


class Scheduler(Actor):
    def __init__(self, bus: Client, context: ActorContext) -> None:
        super().__init__(bus, context)
        self._machine = Machine()
        self._alarm = math.inf
        self._unanswered_send: int | None = None
        self._finished: Finished | None = None
        """Held back after a Stop until the send is answered, or it would call that message doubtful."""
        self._finished_by = math.inf

    def on_message(self, envelope: Envelope) -> None:
        event = envelope.message
        self._machine, commands = step(self._machine, event, envelope.seq, envelope.time)
        if isinstance(event, Done | Refused | GestureFailed) and event.id == self._unanswered_send:
            self._unanswered_send = None
        if commands or self._unanswered_send is None:
            self._send_finished()
        for command in commands:
            match command:
                case Note():
                    log(command.phrase, command.level)
                    continue
                case Finished("stopped") if self._unanswered_send is not None:
                    self._finished, self._finished_by = command, time.monotonic() + _ANSWER_LIMIT_S
                    continue
                case Gesture(id, step=gesture_step):
                    self._unanswered_send = id if gesture_step == "send" or isinstance(command, PaneGesture) else None
            self.bus.send(command)
        due = wake_at(self._machine)
        self._alarm = math.inf if due is None else time.monotonic() + due - envelope.time

    def on_tick(self) -> float:
        # The Tick goes round through the hub, so that it has its place in the one order of events.
        if time.monotonic() >= self._alarm:
            self._alarm = math.inf
            self.bus.send(Tick())
        if time.monotonic() >= self._finished_by:
            self._send_finished()
        return min(self._alarm, self._finished_by) - time.monotonic()

    def _send_finished(self) -> None:
        if self._finished:
            self.bus.send(self._finished)
            self._finished, self._finished_by, self._unanswered_send = None, math.inf, None


def main(bus: Client, context: ActorContext) -> None:
    Scheduler(bus, context).run()

"""The tmux actor: the only process that reads a pane or types in one."""

from actors.base import HEARTBEAT_S, Actor, ActorContext
from actors.tmux import server
from actors.tmux.pane_run import PaneRun
from engine.errors import Code
from engine.phrase import BadInput, say
from engine.protocol.commands import Finished
from engine.protocol.events import Failed, Pause, Refused, Stop
from engine.protocol.panes import (
    ListPanes,
    PaneChosen,
    PaneGesture,
    PaneList,
    TypeInPane,
)
from ipc.bus.client import Client
from ipc.messages.system import Envelope, InputHalted


class Tmux(Actor):
    def __init__(self, bus: Client, context: ActorContext) -> None:
        super().__init__(bus, context)
        self._run: PaneRun | None = None

    def on_message(self, envelope: Envelope) -> None:
        match envelope.message, self._run:
            case Stop() | Pause(), _:
                self.bus.send(InputHalted(envelope.seq))
            case ListPanes(socket), _:
                self.bus.send(_list(socket))
            case PaneChosen() as chosen, _:
                self.close()
                self._run = PaneRun(chosen, self.context)
            case Finished(), _:
                self.close()
            case PaneGesture(id), None:
                self.bus.send(Refused(id))
            case TypeInPane(id), None:
                self.bus.send(Failed(id, Code.UNAVAILABLE, say("Nothing is running.")))
            case message, PaneRun() as run if answer := run.on_message(message):
                self.bus.send(answer)

    def on_tick(self) -> float:
        if self._run is None:
            return HEARTBEAT_S
        rest = self._run.watch.poll()
        answer, due_in = self._run.answer_query()
        if answer:
            self.bus.send(answer)
        return min(rest, due_in)

    def close(self) -> None:
        if self._run:
            self._run.watch.terminal.close()
        self._run = None


def _list(socket: str) -> PaneList:
    try:
        return PaneList(server.list_panes(socket))
    except BadInput as problem:
        return PaneList(reason=problem.phrase)


def main(bus: Client, context: ActorContext) -> None:
    Tmux(bus, context).run()

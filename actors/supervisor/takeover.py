"""A person taking over the controls. This joins the takeover's state machine to the bus."""

from collections.abc import Callable

from msgspec import structs

from engine import takeover
from engine.errors import Code
from engine.phrase import Phrase, say
from engine.protocol.base import BusMessage
from engine.protocol.commands import Rejected
from engine.protocol.events import Abort, Failed, Pause, Recheck, Resume, SendAgain, Skip, Start, Stop
from engine.takeover import HandBack, TakeOver
from engine.toolkit.strokes import PasteText
from ipc.bus.routes import Role
from ipc.logging import log
from ipc.messages.system import Envelope, InputHalted
from ipc.messages.tools import Leave, Operate, RequestLease


class TakeoverControl:
    def __init__(self, post: Callable[[BusMessage], None], has_input: bool) -> None:
        self._post, self._has_input = post, has_input
        self._state = takeover.State()

    def is_persons(self, message: BusMessage) -> bool:
        return isinstance(message, Operate) and self._state.admits_person(message.epoch)

    def admit(self, envelope: Envelope) -> bool:
        match message := envelope.message:
            case TakeOver(client) if not self._has_input:
                self._post(Failed(client, Code.UNAVAILABLE, say("This run does not use the desktop.")))
            case RequestLease(id) if not self._state.automation_may_start:
                self._post(Failed(id, Code.BUSY, self._busy()))
            case Start() | Resume() | Recheck() | Skip() | SendAgain() if not self._state.automation_may_start:
                self._post(Rejected(envelope.seq, self._busy(), getattr(message, "token", "")))
            case _:
                return True
        return False

    def on_message(self, envelope: Envelope) -> None:
        event: takeover.Event
        match message := envelope.message:
            case TakeOver() | HandBack():
                event = message
            case Leave(client):
                event = HandBack(client, resume=False)
            case Pause():
                event = takeover.Paused(envelope.seq, envelope.sender == Role.SUPERVISOR)
            case InputHalted(request):
                event = takeover.Acknowledged(request, envelope.seq)
            case Stop() | Abort():
                event = takeover.Ended()
            case _:
                return
        before = self._state.controls
        self._state, effect = takeover.step(self._state, event)
        if (now := self._state.controls) != before:
            self._post(now)
            if now.holder == "person":
                log(say("{who} has taken the controls.", who=now.who), "warning")
            elif now.holder == "automation" and effect == "recheck":
                log(say("{who} has handed the controls back.", who=before.who), "warning")
            elif now.holder == "automation":
                log(say("{who} no longer has the controls, and nothing was resumed.", who=before.who), "warning")
        if effect == "refuse" and isinstance(event, TakeOver):
            self._post(Failed(event.client, Code.BUSY, self._busy()))
        elif effect:
            self._post(Pause(takeover=True) if effect == "pause" else Recheck())

    def _busy(self) -> Phrase:
        return say("{who} has the controls. Pause or Stop takes them away.", who=self._state.controls.who)


def without_text(envelope: Envelope) -> Envelope:
    """For the trace. A person takes over to log in, so what they type may be a password."""
    operate = envelope.message
    assert isinstance(operate, Operate)
    kept = tuple(PasteText("") if isinstance(each, PasteText) else each for each in operate.strokes)
    return structs.replace(envelope, message=structs.replace(operate, strokes=kept))

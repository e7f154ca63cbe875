"""The supervisor: it runs the hub, keeps the other processes alive, and ends them all together."""

import contextlib
import secrets
import time
from collections.abc import Callable
from pathlib import Path

from msgspec import structs

from actors import desktop, holding, spawn
from actors.actor import PULSE_S, Kit
from actors.crew import Crew, Loss
from actors.desktop.own_input import OwnInput
from actors.front import Front
from actors.herald import Herald
from actors.processes import LOCATOR, Lineup
from actors.recorder import Recorder, TraceOptions
from actors.steward import Steward, without_text
from actors.usher import Usher
from engine.failures import Code
from engine.message import BusMessage
from engine.phrase import BadInput, Phrase, Problem, say
from engine.queue.commands import Finished, Rejected, Started, State
from engine.queue.events import Abort, Failed, Start, Stop
from ipc import connection, launches, logs
from ipc.asks import Inspect, Knock, Operate, Operated, Page, Use
from ipc.board import Board
from ipc.fence import Fence
from ipc.home import unwritable
from ipc.hub import Hub
from ipc.latch import Latch
from ipc.logfile import LogFile
from ipc.messages import (
    AskPermission,
    Closing,
    Envelope,
    Hello,
    Log,
    Permissions,
    Quit,
    Ready,
    Released,
    Shown,
    Unfit,
)
from ipc.routes import Role

_WIND_DOWN_S = 2.5
"""For the run to end and the clipboard to be given back."""
_GOODBYE_S = 0.3
_PANEL_GOODBYE_S = 2.0
"""The panel may have a draft to save."""
_ROLL_CALL_S = 0.2
_FIRST_CLIENT_S = 30.0
"""The command that started a supervisor for its tools may have been killed before it could join."""


class Supervisor:
    def __init__(
        self, lineup: Lineup, hotkey: str, connection_file: Path, traces: TraceOptions, wording: Callable[[Phrase], str]
    ) -> None:
        self._lineup = lineup
        self.board = Board(secrets.token_hex(3))
        self._kit = Kit(
            spawn.shared_integer(),
            Fence(spawn.shared_integer()),
            spawn.shared_integers(holding.MOST_HELD),
            hotkey,
            OwnInput(spawn.shared_integers(OwnInput.CELLS)),
        )
        self.hub = Hub(self._kit.fence, self.board, self._admit, self._observe, self._amend)
        self._recorder = Recorder(self.board.run, traces, self.hub.post)
        latch = Latch(lineup.place)
        self._usher = Usher(latch, self.hub.post, lambda: self._recorder.has_run or not lineup.has(Role.INPUT))
        self._steward = Steward(self.hub.post, lineup.has(Role.INPUT))
        self._herald = Herald(self.board, wording) if lineup.has(Role.SAMPLER) else None
        self._crew = Crew(self.hub, self._kit, lineup.actors)
        self._front = Front(self.hub, self.board)
        self._log = LogFile(self.board.run)
        self._connection_file = connection_file
        self._quitting = False
        self._awaits_start = False
        self.called_off = False
        """A Stop came before the run that it was launched for had started."""
        self._failure: Phrase | None = None
        self._clipboard_borrowed = False
        self._next_roll_call = 0.0
        logs.start_logging(Role.SUPERVISOR.value, self.hub.post)

    def serve(self, panel_options: object, *, for_tools: bool = False, starts: bool = False) -> Phrase | None:
        """Run until told to quit or the panel closes, or `for_tools`, until the last tool client has left.

        With `starts`, its launcher is about to send Start. Returns what went wrong, if that ended it.
        """
        self._awaits_start = starts
        try:
            self._crew.start()
            if panel_options is not None:
                self._front.open_panel(panel_options)
            # Now, since the first entry loads structlog, and later that would hold up the hub.
            logs.logger.debug("Starting on {place}", place=self._lineup.place)
            if self._lineup.has(Role.INPUT):
                self._check_permissions()
                self._recorder.offer_unfinished()
            expected_until = time.monotonic() + _FIRST_CLIENT_S
            while not self._quitting:
                self.hub.serve(_ROLL_CALL_S if self._usher.clients else PULSE_S)
                if self.board.ready is None and launches.is_called_off():
                    self._call_off()
                self._check_children()
                self._check_clients()
                expecting = not self._usher.visited and time.monotonic() < expected_until
                if for_tools and not (expecting or self._usher.clients or self._recorder.has_run):
                    self._quit(None)
                if self.board.permissions.missing:
                    self._check_permissions()
        except Problem as problem:
            self._quit(problem.phrase)
        finally:
            self._wind_down()
        return self._failure

    def _amend(self, message: BusMessage) -> BusMessage:
        return structs.replace(message, troubles=self._recorder.troubles) if isinstance(message, Finished) else message

    def _admit(self, envelope: Envelope) -> bool:
        if isinstance(envelope.message, Start) and (refusal := self._why_not_start()):
            self.hub.post(Rejected(envelope.seq, refusal))
            return False
        if self._steward.is_persons(envelope.message):
            return self._recorder.admit(without_text(envelope))
        return self._steward.admit(envelope) and self._usher.admit(envelope) and self._recorder.admit(envelope)

    def _why_not_start(self) -> Phrase | None:
        if self._lineup.has(Role.AGENT):
            return say("This holdcue is for a dev loop. Start another for a queue.")
        if not self._crew.ready or self._quitting:
            return say("holdcue is not ready. Try again in a moment.")
        if missing := desktop.current().missing_permissions():
            return desktop.how_to_grant(missing)
        return None

    def _observe(self, envelope: Envelope) -> None:
        if self._herald:
            self._herald.hear(envelope.message)
        self._usher.hear(envelope)
        self._steward.hear(envelope)
        self._front.hear(envelope)
        match envelope.message:
            case Log() as entry:
                self._log.write(entry)
            case Hello() if envelope.sender != Role.UI:
                self._greeted(envelope.sender)
            case Shown() if self.board.ready is None:
                self._check_ready()
            case Start():
                self._awaits_start = False
            case Stop() if self._awaits_start and envelope.sender != Role.SUPERVISOR:
                self._call_off()
            case Started(job):
                self._clipboard_borrowed = True
                if job.rules or job.reads_notices:
                    self._crew.summon(LOCATOR)
            case Page() | Inspect() | Knock() | Use() if not self._quitting:
                self._crew.summon(LOCATOR)
            case Operate(pastes=True) | Operated(borrowed=True):
                self._clipboard_borrowed = True
            case Released():
                self._clipboard_borrowed = self._run_is_open
            case AskPermission(name):
                desktop.current().ask_permission(name)
            case Unfit(reason):
                self._quit(reason)
            case Quit():
                self._quit(None)

    @property
    def _run_is_open(self) -> bool:
        return self.board.started is not None and self.board.finished is None

    def _greeted(self, name: str) -> None:
        self._crew.greeted(name)
        if name == Role.SCHEDULER:  # Its predecessor's last words may have arrived after its death.
            self._finish_for_scheduler(Finished("failed", say("The scheduler was restarted.")))
        if name != Role.LOCATOR:
            self._check_ready()

    def _check_ready(self) -> None:
        sees = self.board.screens or not self._lineup.has(Role.SAMPLER)
        if self._crew.ready and sees and self._front.ready:
            if self.board.ready is None:
                self._announce()
                launches.withdraw()
                if launches.is_called_off():
                    self._call_off()
                    return
            if self.board.screens:
                self.hub.post(self.board.screens)  # The scheduler may have joined after the sampler spoke.
            self.hub.post(Ready(self._kit.hotkey if self._lineup.has(Role.HOTKEY) else ""))

    def _call_off(self) -> None:
        if not self._quitting:
            self.called_off = True
            logs.log(say("Stopped before anything was sent."), "warning")
            self.hub.post(Finished("stopped"))
            self._quit(None)

    def _announce(self) -> None:
        try:
            connection.announce(self._connection_file, self.hub.ticket(Role.UI), self.board.run, self._lineup.place)
        except OSError as error:
            self._quit(unwritable(self._connection_file, error))

    def _check_permissions(self) -> None:
        if (now := Permissions(desktop.current().missing_permissions())) != self.board.permissions:
            self.hub.post(now)

    def _check_clients(self) -> None:
        if time.monotonic() >= self._next_roll_call:
            self._next_roll_call = time.monotonic() + _ROLL_CALL_S
            self.hub.call_roll()
            self._usher.tend()

    def _check_children(self) -> None:
        for loss in self._crew.losses():
            if not self._quitting:
                self._recover(loss)
        self._front.tend()
        if self._front.panel_has_closed:  # Its user has lost the Stop button.
            failure = self._front.panel_failure
            self._quit(failure and self._blame(failure))

    def _recover(self, loss: Loss) -> None:
        if loss.name == Role.LOCATOR:  # A queue only looks through it, so nothing is left in doubt.
            self._crew.dismiss(loss.name)
            self.hub.forget(Role.LOCATOR)
            self.hub.post(Failed(0, Code.INTERRUPTED, loss.reason))
            return
        if loss.name == Role.AGENT:
            raise Problem(say("{reason} Run the loop again to go on from its checkpoint.", reason=str(loss.reason)))
        self.hub.post(Abort(reason := self._blame(loss.reason)))
        self.hub.post(Failed(0, Code.INTERRUPTED, reason))
        if loss.name == Role.SCHEDULER:
            logs.log(reason, "error")
            self._finish_for_scheduler(Finished("failed", reason))
        self.hub.flush()
        if loss.name == Role.INPUT:
            self._clipboard_borrowed = False
            self._crew.release_keys()
        if reason is not loss.reason:
            raise Problem(reason)
        self._crew.restart(loss.name)

    def _blame(self, symptom: Phrase) -> Phrase:
        """When the display goes, several processes die at once, and none of them is the cause."""
        try:
            desktop.check()
        except BadInput:
            return desktop.DisplayLost().phrase
        return symptom

    def _finish_for_scheduler(self, finished: Finished) -> None:
        if self.board.running:
            self.hub.post(structs.replace(self.board.status, state=State.IDLE, countdown_s=0.0, calibrating=False))
        if self._run_is_open:
            self.hub.post(finished)

    def _quit(self, failure: Phrase | None) -> None:
        if not self._quitting:
            self._quitting, self._failure, self._usher.closing = True, failure, True
            self.hub.post(Abort(failure) if failure and not self.board.loop else Stop())

    def _wind_down(self) -> None:
        self._quit(say("A bug ended the supervisor."))  # Unless it is quitting already
        children = [*self._crew.children, *self._front.children]
        alive = {child.spec.name for child in children if child.exit_code is None}
        try:
            self._serve_until(lambda: not self._run_is_open or Role.SCHEDULER not in alive, _WIND_DOWN_S / 2)
            self._finish_for_scheduler(Finished("failed" if self._failure else "stopped", self._failure))
            self._serve_until(lambda: not self._recorder.awaits_picture, _WIND_DOWN_S / 2)
            self._serve_until(lambda: not self.board.looping or Role.AGENT not in alive, 2 * _WIND_DOWN_S)
            if (loop := self.board.loop) and self._failure and loop.outcome in (None, "stopped"):
                self.hub.post(structs.replace(loop, outcome="failed", reason=self._failure, paused=False))
            self._serve_until(lambda: not self._clipboard_borrowed or Role.INPUT not in alive, _WIND_DOWN_S)
            if self._herald:
                self._herald.close(lambda: self.hub.serve(0.02))
            self.hub.post(Closing(self._failure))
            self._serve_until(lambda: all(child.exit_code is not None for child in children), _GOODBYE_S)
            self._serve_until(lambda: not self._front.panel_is_open, _PANEL_GOODBYE_S)
        finally:
            for child in children:
                child.kill()
            with contextlib.suppress(Problem):
                self._crew.release_keys()
            self._recorder.close()
            self.hub.close()
            self._log.close()

    def _serve_until(self, done: Callable[[], bool], limit: float) -> None:
        deadline = time.monotonic() + limit
        self.hub.serve(0)
        while not done() and (left := deadline - time.monotonic()) > 0:
            self.hub.serve(left)

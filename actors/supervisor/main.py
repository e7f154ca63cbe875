"""The supervisor: it runs the hub, keeps the other processes alive, and ends them all together."""

import contextlib
import secrets
import time
from collections.abc import Callable
from datetime import datetime
from pathlib import Path

from msgspec import structs

from actors import desktop, spawn
from actors.base import HEARTBEAT_S, ActorContext
from actors.desktop.own_input import OwnInput
from actors.input import held_keys
from actors.process_table import ON_FIRST_USE, OnDeath, ProcessSet
from actors.supervisor.input_lease import InputLease
from actors.supervisor.keep_awake import KeepAwake
from actors.supervisor.notifications import Notifier
from actors.supervisor.pane_claim import PaneClaim
from actors.supervisor.recorder import Recorder, TraceOptions
from actors.supervisor.takeover import TakeoverControl, without_text
from actors.supervisor.ui_processes import UiProcesses
from actors.supervisor.watchdog import Death, Watchdog
from engine.errors import Code
from engine.job.model import Job
from engine.phrase import BadInput, Phrase, Problem, say
from engine.protocol.base import BusMessage
from engine.protocol.commands import Finished, Rejected, Started, State
from engine.protocol.events import Abort, Failed, Screens, Start, Stop
from engine.protocol.panes import TypeInPane
from ipc import discovery, logging, pending_launches
from ipc.bus.fence import Fence
from ipc.bus.hub import Hub
from ipc.bus.routes import ROUTES, Role
from ipc.job_checks import check_job, start_time
from ipc.logging.file import LogFile
from ipc.messages.system import (
    AskPermission,
    CannotRun,
    ClipboardRestored,
    Closing,
    Envelope,
    Hello,
    Log,
    PanelShown,
    Permissions,
    Quit,
    Ready,
)
from ipc.messages.tools import Operate, Operated
from ipc.notify import handles
from ipc.paths import unwritable
from ipc.run_state import RunState
from ipc.stop_latch import StopLatch

_SHUTDOWN_S = 2.5
"""For the run to end and the clipboard to be given back."""
_EXIT_S = 0.3
_PANEL_EXIT_S = 2.0
"""The panel may have a draft to save."""
_CLIENT_CHECK_S = 0.2
_FIRST_CLIENT_S = 30.0
"""The command that started a supervisor for its tools may have been killed before it could join."""


class Supervisor:
    def __init__(
        self,
        processes: ProcessSet,
        hotkey: str,
        connection_file: Path,
        traces: TraceOptions,
        wording: Callable[[Phrase], str],
        notified: Job | None,
    ) -> None:
        self._processes = processes
        self.run_state = RunState(secrets.token_hex(3))
        self._context = ActorContext(
            spawn.shared_integer(),
            Fence(spawn.shared_integer()),
            spawn.shared_integers(held_keys.MOST_HELD),
            hotkey,
            OwnInput(spawn.shared_integers(OwnInput.CELLS)),
        )
        self.hub = Hub(self._context.fence, self.run_state, self._admit, self._observe, self._amend)
        self.hub.started_on_use = {each.role for each in ON_FIRST_USE}
        self._recorder = Recorder(self.run_state.run, traces, self.hub.post)
        latch = StopLatch(processes.place)
        self._input_lease = InputLease(
            latch, self.hub.post, lambda: self._recorder.has_run or not processes.has(Role.INPUT)
        )
        self._takeover = TakeoverControl(self.hub.post, processes.has(Role.INPUT))
        self._notifier = Notifier(self.run_state, wording, notified)
        self._keep_awake = KeepAwake()
        self._pane_claim = PaneClaim(processes.place)
        self._watchdog = Watchdog(self.hub, self._context, processes.actors)
        self._ui_processes = UiProcesses(self.hub, self.run_state)
        self._log = LogFile(self.run_state.run)
        self._connection_file = connection_file
        self._quitting = False
        self._awaits_start = False
        self.cancelled = False
        """A Stop came before the run that it was launched for had started."""
        self._failure: Phrase | None = None
        self._clipboard_borrowed = False
        self._next_client_check = 0.0
        logging.start_logging(Role.SUPERVISOR.value, self.hub.post)

    def serve(self, panel_options: object, *, for_tools: bool = False, starts: bool = False) -> Phrase | None:
        """Run until told to quit or the panel closes, or `for_tools`, until the last tool client has left.

        With `starts`, its launcher is about to send Start. Returns what went wrong, if that ended it.
        """
        self._awaits_start = starts
        try:
            self._watchdog.start()
            if panel_options is not None:
                self._ui_processes.open_panel(panel_options)
            logging.log(Phrase("Starting on {place}", {"place": self._processes.place}), "debug")
            if self._processes.has(Role.INPUT):
                self._check_permissions()
                self._recorder.offer_unfinished()
            elif self._processes.has(Role.TMUX) and self._processes.has(Role.HOTKEY):  # For a panel, with no sampler
                self.hub.post(Screens(desktop.current().windows().monitors()))
            expected_until = time.monotonic() + _FIRST_CLIENT_S
            while not self._quitting:
                self.hub.serve(_CLIENT_CHECK_S if self._input_lease.clients else HEARTBEAT_S)
                if self.run_state.ready is None and pending_launches.is_cancelled():
                    self._cancel()
                self._check_children()
                self._check_clients()
                expecting = not self._input_lease.visited and time.monotonic() < expected_until
                if for_tools and not (expecting or self._input_lease.clients or self._recorder.has_run):
                    self._quit(None)
                if self.run_state.permissions.missing:
                    self._check_permissions()
        except Problem as problem:
            self._quit(problem.phrase)
        finally:
            self._shut_down()
        return self._failure

    def _amend(self, message: BusMessage) -> BusMessage:
        if isinstance(message, Start) and message.job.notify:
            message = self._without_urls(message)
        if isinstance(message, Start) and not self._run_is_open:
            message = self._pane_claim.take(message)
        match message:
            case Finished():
                return structs.replace(message, troubles=self._recorder.troubles)
            case Start(job, continuation=continuation) if not (continuation and continuation.has_begun):
                with contextlib.suppress(BadInput):  # It is refused next.
                    return structs.replace(message, at=start_time(job.start_at, datetime.now()))
        return message

    def _without_urls(self, start: Start) -> Start:
        try:
            hidden = handles.hide(start.job.notify)
        except (OSError, BadInput) as error:
            hidden = ()
            logging.log(
                say("Nobody will be notified, as the URLs cannot be kept: {reason}", reason=str(error)), "error"
            )
        return structs.replace(start, job=structs.replace(start.job, notify=hidden))

    def _admit(self, envelope: Envelope) -> bool:
        if isinstance(envelope.message, Start) and (refusal := self._why_not_start(envelope.message)):
            self.hub.post(Rejected(envelope.seq, refusal))
            return False
        if isinstance(envelope.message, TypeInPane) and self.run_state.status.state is not State.PAUSED:
            self.hub.post(Failed(envelope.message.id, Code.BUSY, say("Pause the run before you type in its pane.")))
            return False
        if self._takeover.is_persons(envelope.message):
            return self._recorder.admit(without_text(envelope))
        return self._takeover.admit(envelope) and self._input_lease.admit(envelope) and self._recorder.admit(envelope)

    def _why_not_start(self, start: Start) -> Phrase | None:
        if self._processes.has(Role.AGENT):
            return say("This holdcue is for a dev loop. Start another for a queue.")
        if not self._watchdog.ready or self._quitting:
            return say("holdcue is not ready. Try again in a moment.")
        if start.job.pane:
            if self._pane_claim.refusal:
                return self._pane_claim.refusal
        elif not self._processes.has(Role.INPUT):
            return say("This holdcue is for tmux panes. Start another for a window.")
        elif missing := desktop.current().missing_permissions():
            return desktop.how_to_grant(missing)
        try:
            check_job(start.job, start.continuation.first if start.continuation else 1)
        except BadInput as problem:
            return problem.phrase
        return None

    def _observe(self, envelope: Envelope) -> None:
        self._notifier.on_message(envelope.message)
        self._keep_awake.on_message(envelope.message)
        self._start_on_first_use(envelope.message)
        if not self._processes.has(Role.TMUX):  # Its Stop is not for the agents' tools.
            self._input_lease.on_message(envelope)
        self._takeover.on_message(envelope)
        self._ui_processes.on_message(envelope)
        match envelope.message:
            case Log() as entry:
                self._log.write(entry)
            case Hello() if envelope.sender != Role.UI:
                self._greeted(envelope.sender)
            case PanelShown() if self.run_state.ready is None:
                self._check_ready()
            case Start():
                self._awaits_start = False
            case Stop() if self._awaits_start and envelope.sender != Role.SUPERVISOR:
                self._cancel()
            case Finished() | Rejected() if not self._run_is_open:
                self._pane_claim.release()
            case Started() | Operate(pastes=True) | Operated(borrowed=True):
                self._clipboard_borrowed = True
            case ClipboardRestored():
                self._clipboard_borrowed = self._run_is_open
            case AskPermission(name):
                desktop.current().ask_permission(name)
            case CannotRun(reason):
                self._quit(reason)
            case Quit():
                self._quit(None)

    def _start_on_first_use(self, message: BusMessage) -> None:
        for spec in () if self._quitting else ON_FIRST_USE:
            is_request = ROUTES[type(message)].receivers == {spec.role}
            if is_request or (isinstance(message, Started) and spec.needed_by(message.job)):
                self._watchdog.start_if_absent(spec)

    @property
    def _run_is_open(self) -> bool:
        return self.run_state.started is not None and self.run_state.finished is None

    def _greeted(self, name: str) -> None:
        spec = self._watchdog.greeted(name)
        if spec and spec.ends_runs:  # Its predecessor's last message may have arrived after its death.
            self._finish_for_scheduler(Finished("failed", say("The process that runs the queue was restarted.")))
        if spec not in ON_FIRST_USE or spec in self._processes.actors:
            self._check_ready()

    def _check_ready(self) -> None:
        sees = self.run_state.screens or not self._processes.has(Role.SAMPLER)
        if self._watchdog.ready and sees and self._ui_processes.ready:
            if self.run_state.ready is None:
                self._announce()
                pending_launches.withdraw()
                if pending_launches.is_cancelled():
                    self._cancel()
                    return
            if self.run_state.screens:
                self.hub.post(self.run_state.screens)  # The scheduler may have joined after the sampler spoke.
            listens = self._processes.has(Role.HOTKEY)
            self.hub.post(Ready(self._context.hotkey, desktop.current().held_hotkey()) if listens else Ready(""))

    def _cancel(self) -> None:
        if not self._quitting:
            self.cancelled = True
            logging.log(say("Stopped before anything was sent."), "warning")
            self.hub.post(Finished("stopped"))
            self._quit(None)

    def _announce(self) -> None:
        try:
            discovery.announce(
                self._connection_file, self.hub.credentials(Role.UI), self.run_state.run, self._processes.place
            )
        except OSError as error:
            self._quit(unwritable(self._connection_file, error))

    def _check_permissions(self) -> None:
        if (now := Permissions(desktop.current().missing_permissions())) != self.run_state.permissions:
            self.hub.post(now)

    def _check_clients(self) -> None:
        if time.monotonic() >= self._next_client_check:
            self._next_client_check = time.monotonic() + _CLIENT_CHECK_S
            self.hub.ping_clients()
            self._input_lease.on_tick()

    def _check_children(self) -> None:
        for death in self._watchdog.deaths():
            if not self._quitting:
                self._recover(death)
        self._ui_processes.on_tick()
        if self._ui_processes.panel_has_closed:  # Its user has lost the Stop button.
            failure = self._ui_processes.panel_failure
            self._quit(failure and self._blame(failure))

    def _recover(self, death: Death) -> None:
        self.hub.drop_requests(death.spec.role)
        match death.spec.on_death:
            case OnDeath.FAIL_REQUESTS:
                self._watchdog.remove(death.spec.name)
                self.hub.post(Failed.for_every_request(death.reason))
            case OnDeath.FAIL_RUN:
                self._fail_run_and_restart(death)
            case OnDeath.QUIT:
                raise Problem(say("{reason} {advice}", reason=str(death.reason), advice=str(death.spec.advice or "")))

    def _fail_run_and_restart(self, death: Death) -> None:
        self.hub.post(Abort(reason := self._blame(death.reason)))
        self.hub.post(Failed.for_every_request(reason))
        if death.spec.ends_runs:
            logging.log(reason, "error")
            self._finish_for_scheduler(Finished("failed", reason))
        self.hub.flush()
        if death.spec.holds_input:
            self._clipboard_borrowed = False
            self._watchdog.release_keys()
        if reason is not death.reason:
            raise Problem(reason)
        self._watchdog.restart(death.spec.name)

    def _blame(self, symptom: Phrase) -> Phrase:
        """When the display goes, several processes die at once, and none of them is the cause."""
        try:
            if self._processes.has(Role.HOTKEY):
                desktop.check()
        except BadInput:
            return desktop.DisplayLost().phrase
        return symptom

    def _finish_for_scheduler(self, finished: Finished) -> None:
        if self.run_state.running:
            self.hub.post(structs.replace(self.run_state.status, state=State.IDLE, countdown_s=0.0, calibrating=False))
        if self._run_is_open:
            self.hub.post(finished)

    def _quit(self, failure: Phrase | None) -> None:
        if not self._quitting:
            self._quitting, self._failure, self._input_lease.closing = True, failure, True
            self.hub.post(Abort(failure) if failure and not self.run_state.loop else Stop())

    def _shut_down(self) -> None:
        self._quit(say("A bug ended holdcue's main process."))  # Unless it is quitting already
        children = [*self._watchdog.children, *self._ui_processes.children]
        alive = {child.spec.name for child in children if child.exit_code is None}
        try:
            self._serve_until(lambda: not self._run_is_open or Role.SCHEDULER not in alive, _SHUTDOWN_S / 2)
            self._finish_for_scheduler(Finished("failed" if self._failure else "stopped", self._failure))
            self._serve_until(lambda: not self._recorder.awaits_picture, _SHUTDOWN_S / 2)
            self._serve_until(lambda: not self.run_state.looping or Role.AGENT not in alive, 2 * _SHUTDOWN_S)
            if (loop := self.run_state.loop) and self._failure and loop.outcome in (None, "stopped"):
                self.hub.post(structs.replace(loop, outcome="failed", reason=self._failure, paused=False))
            self._serve_until(lambda: not self._clipboard_borrowed or Role.INPUT not in alive, _SHUTDOWN_S)
            self._keep_awake.close()
            self._notifier.close(lambda: self.hub.serve(0.02))
            self.hub.post(Closing(self._failure))
            self._serve_until(lambda: all(child.exit_code is not None for child in children), _EXIT_S)
            self._serve_until(lambda: not self._ui_processes.panel_is_open, _PANEL_EXIT_S)
        finally:
            for child in children:
                child.kill()
            with contextlib.suppress(Problem):
                self._watchdog.release_keys()
            self._recorder.close()
            self._pane_claim.release()
            self.hub.close()
            self._log.close()

    def _serve_until(self, done: Callable[[], bool], limit: float) -> None:
        deadline = time.monotonic() + limit
        self.hub.serve(0)
        while not done() and (left := deadline - time.monotonic()) > 0:
            self.hub.serve(left)

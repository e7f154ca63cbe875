"""A tool client's end of the bus: requests that wait for their answers, and a claim on the mouse."""

import contextlib
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, TypeVar

from engine.errors import Code, Failure, stopped
from engine.geometry import Monitor, Point, Rect, Window
from engine.locating.elements import Element, Query
from engine.phrase import Problem, say
from engine.protocol.base import BusMessage
from engine.protocol.commands import Read
from engine.protocol.events import Failed, Reading, Stop
from engine.takeover import Controls, HandBack, TakeOver
from engine.toolkit.strokes import Stroke
from ipc.bus.client import Client
from ipc.bus.routes import Role
from ipc.bus.ui_client import UiClient, new_id, no_answer
from ipc.messages import tools
from ipc.messages.system import Envelope, Ping, Pong, Screenshot, Shot
from ipc.shared_frames import FrameLost
from tools.toolkit.autostart import Autostart, SupervisorFinder

if TYPE_CHECKING:
    from engine.pixels.view import View

ANSWER_LIMIT_S = 150.0
_TRANSFER_S = 15.0
_JOIN_TRIES = 5
_CANCEL_EVERY_S = 0.02
_T = TypeVar("_T")
_Answer = TypeVar("_Answer", bound=BusMessage)


class ToolClient:
    """Use it from one thread at a time. Every method may raise a Failure."""

    def __init__(self, autostart: SupervisorFinder, *, joins: bool = True) -> None:
        """One that only looks need not join, and then does not count as an agent."""
        self._joins = joins
        self.cancelled = threading.Event()
        """Any thread may set it, to end the call under way."""
        self.seq = 0
        """Of the last message heard."""
        self._autostart = autostart
        self._client: Client | None = None
        self._id = 0
        self._epoch: int | None = None
        self._holding = False

    @property
    def monitors(self) -> tuple[Monitor, ...]:
        assert self.bus.run_state.screens
        return self.bus.run_state.screens.monitors

    def refresh(self) -> None:
        """Be connected, and past whatever was said since the last call."""
        for tries_left in reversed(range(_JOIN_TRIES)):
            try:
                return self.catch_up() if self._client else self._join()
            except Failure as failure:
                if failure.code is not Code.INTERRUPTED or self.cancelled.is_set() or not tries_left:
                    raise
                self._disconnect()  # That supervisor was ending.
                time.sleep(0.1)
        return None

    def close(self) -> None:
        if self._client and self._joins and not self.bus.closing:
            self.bus.send(tools.Leave(self._id))
            with contextlib.suppress(Problem):
                if isinstance(self._autostart, Autostart) and self._autostart.started_one:
                    self.bus.send(Ping())
                    self.bus.until(lambda message: isinstance(message, Pong))
                    if not (self.bus.run_state.tools.clients or self.bus.run_state.running):
                        self._await_end(self._autostart)
        self._disconnect()

    def shot(self, region: Rect | None) -> "tuple[View, tuple[Window, ...]]":
        """With the windows, topmost first."""
        from ipc.messages.pixels import view_of

        def with_windows(envelope: Envelope) -> "tuple[View, tuple[Window, ...]]":
            assert isinstance(envelope.message, Shot)
            return view_of(envelope), envelope.message.windows

        return self.shoot(region, with_windows)

    def shoot(self, region: Rect | None, use: Callable[[Envelope], _T], *, bare: bool = False) -> _T:
        """If `use` finds that the borrowed pixels were lost, it is given a new shot that carries its own."""
        try:
            return use(self._exchange(Screenshot(id := new_id(), region, borrows=True, bare=bare), id, Shot))
        except FrameLost:
            return use(self._exchange(Screenshot(id := new_id(), region, borrows=False, bare=bare), id, Shot))

    def windows(self) -> tools.WindowList:
        return self.ask(tools.ListWindows(id := new_id()), id, tools.WindowList)

    def pointer(self) -> Point:
        return self.windows().pointer

    def read(
        self,
        region: Rect,
        texts: Sequence[str],
        window: Window | None = None,
        *,
        lines: bool = False,
        afresh: bool = False,
    ) -> Reading:
        read = Read(new_id(), region, tuple(texts), window.id if window else 0, lines=lines, afresh=afresh)
        return self.ask(read, read.id, Reading)

    def inspect(self, window: Window, query: Query, *, hidden_too: bool = True) -> tools.Elements:
        return self.ask(tools.Inspect(id := new_id(), window, query, hidden_too), id, tools.Elements)

    @contextlib.contextmanager
    def claim(self) -> Iterator[None]:
        """The claim outlasts the block only while something is held down."""
        self._epoch = self.ask(tools.RequestLease(id := new_id(), self._id), id, tools.Granted).epoch
        try:
            yield
        except Failure as failure:
            self._holding &= failure.code in (Code.TARGET_NOT_FOUND, Code.AMBIGUOUS_TARGET)
            raise
        finally:
            if not self._holding:
                self.bus.send(tools.ReleaseLease(self._id))
            self._epoch = None

    def let_go(self) -> None:
        """Of any key or button that is held down."""
        if self._holding:
            self._holding = False
            self.bus.send(tools.ReleaseLease(self._id))

    def take_over(self, who: str) -> None:
        """From then on `operate` is a person's."""
        self.bus.send(TakeOver(self._id, who))
        self._await_controls(lambda now: now.client == self._id and now.holder != "yielding")
        self._epoch = self.bus.run_state.controls.epoch

    def hand_back(self, *, resume: bool) -> None:
        self.bus.send(HandBack(self._id, resume))
        self._await_controls(lambda now: now.holder == "automation")

    @property
    def has_controls(self) -> bool:
        return self.bus.run_state.controls.holder == "person" and self.bus.run_state.controls.client == self._id

    def operate(self, strokes: Sequence[Stroke], window: Window | None = None) -> tools.Operated:
        assert self._epoch is not None
        request = tools.Operate(id := new_id(), self._epoch, tuple(strokes), window.id if window else 0)
        self._holding = (done := self.ask(request, id, tools.Operated)).holding
        return done

    def use(self, element: Element, text: str | None = None) -> bool | None:
        assert self._epoch is not None
        return self.ask(
            tools.InvokeElement(id := new_id(), self._epoch, element.handle, text), id, tools.ElementInvoked
        ).done

    def answers(self, window: Window) -> bool | None:
        return self.ask(tools.PingWindow(id := new_id(), window.id), id, tools.WindowPinged).answers

    def check_clipboard(self, text: str) -> tools.ClipboardChecked:
        return self.ask(tools.CheckClipboard(id := new_id(), text), id, tools.ClipboardChecked)

    def sleep(self, seconds: float) -> None:
        for _ in self._listen(time.monotonic() + seconds):
            pass

    def ask(self, request: BusMessage, id: int, kind: type[_Answer]) -> _Answer:
        answer = self._exchange(request, id, kind).message
        assert isinstance(answer, kind)
        return answer

    def _await_controls(self, settled: Callable[[Controls], bool]) -> None:
        for envelope in self._listen(time.monotonic() + _TRANSFER_S):
            if isinstance(message := envelope.message, Failed) and message.answers(self._id):
                raise Failure(message.code, message.reason)
            if isinstance(message, Controls) and settled(message):
                return
        raise Failure(Code.INTERRUPTED, no_answer())

    def _exchange(self, request: BusMessage, id: int, kind: type[BusMessage]) -> Envelope:
        if self.cancelled.is_set():
            raise _cancelled()
        self.bus.send(request)
        for envelope in self._listen(time.monotonic() + ANSWER_LIMIT_S):
            message = envelope.message
            if isinstance(message, Failed) and message.answers(id):
                raise Failure(message.code, message.reason)
            if isinstance(message, kind) and getattr(message, "id", None) == id:
                return envelope
        raise Failure(Code.INTERRUPTED, no_answer())

    def _listen(self, until: float, *, stoppable: bool = True) -> Iterator[Envelope]:
        bus = self.bus
        while (left := until - time.monotonic()) > 0:
            if self.cancelled.is_set():
                raise _cancelled()
            envelope = bus.receive(min(left, _CANCEL_EVERY_S))
            if bus.closing or bus.silent:
                closed = bus.closing and (bus.closing.reason or say("holdcue has closed."))
                raise Failure(Code.INTERRUPTED, closed or no_answer())
            if envelope and stoppable and isinstance(envelope.message, Stop) and envelope.sender != Role.SUPERVISOR:
                raise Failure(Code.STOPPED, stopped())
            if envelope:
                self.seq = envelope.seq
                yield envelope

    def _join(self) -> None:
        try:
            self._client = Client(self._autostart.find())
        except Failure:
            raise
        except Problem as problem:
            raise Failure(Code.UNAVAILABLE, problem.phrase) from None
        self.bus, self._id, self._holding = UiClient(self._client), new_id(), False
        if self._joins:
            self.ask(tools.Join(self._id), self._id, tools.Granted)
        else:
            self.catch_up()

    def catch_up(self) -> None:
        for _ in self.bus.drain():
            pass
        self.bus.send(Ping())
        for envelope in self._listen(time.monotonic() + ANSWER_LIMIT_S, stoppable=False):
            if isinstance(envelope.message, Pong):
                return

    def _await_end(self, autostart: Autostart) -> None:
        """Unless another client joins at the last moment."""
        for _ in self.bus.follow():
            if self.bus.run_state.tools.clients or self.bus.run_state.running:
                return
        autostart.wait_for_exit()

    def _disconnect(self) -> None:
        if self._client:
            self._client.close()
        self._client = None


def _cancelled() -> Failure:
    return Failure(Code.INTERRUPTED, say("The call was cancelled."))

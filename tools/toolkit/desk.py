"""A tool client's end of the bus: requests that wait for their answers, and a claim on the mouse."""

import contextlib
import secrets
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, TypeVar

from engine.failures import Code, Failure, stopped
from engine.geometry import Monitor, Rect, Window
from engine.locating.elements import Element, Query
from engine.message import BusMessage
from engine.phrase import Problem, say
from engine.queue.commands import Read
from engine.queue.events import Failed, Reading, Stop
from engine.takeover import Controls, HandBack, TakeOver
from engine.toolkit.strokes import Stroke
from ipc import asks
from ipc.client import Client
from ipc.lending import Lost
from ipc.link import Link, no_answer
from ipc.messages import Envelope, Ping, Pong, Screenshot, Shot
from ipc.routes import Role
from tools.toolkit.hosting import Host, Hosting

if TYPE_CHECKING:
    from engine.pixels.view import View

ANSWER_LIMIT_S = 150.0
_TRANSFER_S = 15.0
_JOIN_TRIES = 5
_CANCEL_EVERY_S = 0.02
_T = TypeVar("_T")
_Answer = TypeVar("_Answer", bound=BusMessage)


def new_id() -> int:
    """Answers go to every UI, and this is how ours are told from theirs."""
    return secrets.randbits(52) + 2**52


class Desk:
    """Use it from one thread at a time. Every method may raise a Failure."""

    def __init__(self, hosting: Host, *, joins: bool = True) -> None:
        """One that only looks need not join, and then does not count as an agent."""
        self._joins = joins
        self.cancelled = threading.Event()
        """Any thread may set it, to end the call under way."""
        self.seq = 0
        """Of the last message heard."""
        self._hosting = hosting
        self._client: Client | None = None
        self._id = 0
        self._epoch: int | None = None
        self._holding = False

    @property
    def monitors(self) -> tuple[Monitor, ...]:
        assert self.link.board.screens
        return self.link.board.screens.monitors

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
        if self._client and self._joins and not self.link.closing:
            self.link.send(asks.Leave(self._id))
            with contextlib.suppress(Problem):
                if isinstance(self._hosting, Hosting) and self._hosting.started_one:
                    self.link.send(Ping())
                    self.link.until(lambda message: isinstance(message, Pong))
                    if not (self.link.board.tools.clients or self.link.board.running):
                        self._await_end(self._hosting)
        self._disconnect()

    def shot(self, region: Rect | None) -> "tuple[View, tuple[Window, ...]]":
        """With the windows, topmost first."""
        from ipc.pictures import view_of

        def with_windows(envelope: Envelope) -> "tuple[View, tuple[Window, ...]]":
            assert isinstance(envelope.message, Shot)
            return view_of(envelope), envelope.message.windows

        return self.shoot(region, with_windows)

    def shoot(self, region: Rect | None, use: Callable[[Envelope], _T], *, bare: bool = False) -> _T:
        """If `use` finds that the borrowed pixels were lost, it is given a new shot that carries its own."""
        try:
            return use(self._exchange(Screenshot(id := new_id(), region, borrows=True, bare=bare), id, Shot))
        except Lost:
            return use(self._exchange(Screenshot(id := new_id(), region, borrows=False, bare=bare), id, Shot))

    def windows(self) -> asks.WindowList:
        return self.ask(asks.ListWindows(id := new_id()), id, asks.WindowList)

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

    def inspect(self, window: Window, query: Query) -> asks.Elements:
        return self.ask(asks.Inspect(id := new_id(), window, query), id, asks.Elements)

    @contextlib.contextmanager
    def claim(self) -> Iterator[None]:
        """The claim outlasts the block only while something is held down."""
        self._epoch = self.ask(asks.Claim(id := new_id(), self._id), id, asks.Granted).epoch
        try:
            yield
        except Failure as failure:
            self._holding &= failure.code in (Code.TARGET_NOT_FOUND, Code.AMBIGUOUS_TARGET)
            raise
        finally:
            if not self._holding:
                self.link.send(asks.Yield(self._id))
            self._epoch = None

    def take_over(self, who: str) -> None:
        """From then on `operate` is a person's."""
        self.link.send(TakeOver(self._id, who))
        self._await_controls(lambda now: now.client == self._id and now.holder != "yielding")
        self._epoch = self.link.board.controls.epoch

    def hand_back(self, *, resume: bool) -> None:
        self.link.send(HandBack(self._id, resume))
        self._await_controls(lambda now: now.holder == "automation")

    @property
    def has_controls(self) -> bool:
        return self.link.board.controls.holder == "person" and self.link.board.controls.client == self._id

    def operate(self, strokes: Sequence[Stroke], window: Window | None = None) -> asks.Operated:
        assert self._epoch is not None
        request = asks.Operate(id := new_id(), self._epoch, tuple(strokes), window.id if window else 0)
        self._holding = (done := self.ask(request, id, asks.Operated)).holding
        return done

    def use(self, element: Element, text: str | None = None) -> bool | None:
        assert self._epoch is not None
        return self.ask(asks.Use(id := new_id(), self._epoch, element.handle, text), id, asks.Used).done

    def answers(self, window: Window) -> bool | None:
        return self.ask(asks.Knock(id := new_id(), window.id), id, asks.Knocked).answers

    def check_clipboard(self, text: str) -> asks.ClipboardChecked:
        return self.ask(asks.CheckClipboard(id := new_id(), text), id, asks.ClipboardChecked)

    def sleep(self, seconds: float) -> None:
        for _ in self._listen(time.monotonic() + seconds):
            pass

    def ask(self, request: BusMessage, id: int, kind: type[_Answer]) -> _Answer:
        answer = self._exchange(request, id, kind).message
        assert isinstance(answer, kind)
        return answer

    def _await_controls(self, settled: Callable[[Controls], bool]) -> None:
        for envelope in self._listen(time.monotonic() + _TRANSFER_S):
            if isinstance(message := envelope.message, Failed) and message.id in (0, self._id):
                raise Failure(message.code, message.reason)
            if isinstance(message, Controls) and settled(message):
                return
        raise Failure(Code.INTERRUPTED, no_answer())

    def _exchange(self, request: BusMessage, id: int, kind: type[BusMessage]) -> Envelope:
        if self.cancelled.is_set():
            raise _cancelled()
        self.link.send(request)
        for envelope in self._listen(time.monotonic() + ANSWER_LIMIT_S):
            message = envelope.message
            if isinstance(message, Failed) and message.id in (0, id):
                raise Failure(message.code, message.reason)
            if isinstance(message, kind) and getattr(message, "id", None) == id:
                return envelope
        raise Failure(Code.INTERRUPTED, no_answer())

    def _listen(self, until: float, *, stoppable: bool = True) -> Iterator[Envelope]:
        link = self.link
        while (left := until - time.monotonic()) > 0:
            if self.cancelled.is_set():
                raise _cancelled()
            envelope = link.receive(min(left, _CANCEL_EVERY_S))
            if link.closing or link.silent:
                closed = link.closing and (link.closing.reason or say("holdcue has closed."))
                raise Failure(Code.INTERRUPTED, closed or no_answer())
            if envelope and stoppable and isinstance(envelope.message, Stop) and envelope.sender != Role.SUPERVISOR:
                raise Failure(Code.STOPPED, stopped())
            if envelope:
                self.seq = envelope.seq
                yield envelope

    def _join(self) -> None:
        try:
            self._client = Client(self._hosting.find())
        except Failure:
            raise
        except Problem as problem:
            raise Failure(Code.UNAVAILABLE, problem.phrase) from None
        self.link, self._id, self._holding = Link(self._client), new_id(), False
        if self._joins:
            self.ask(asks.Join(self._id), self._id, asks.Granted)
        else:
            self.catch_up()

    def catch_up(self) -> None:
        for _ in self.link.drain():
            pass
        self.link.send(Ping())
        for envelope in self._listen(time.monotonic() + ANSWER_LIMIT_S, stoppable=False):
            if isinstance(envelope.message, Pong):
                return

    def _await_end(self, hosting: Hosting) -> None:
        """Unless another client joins at the last moment."""
        for _ in self.link.follow():
            if self.link.board.tools.clients or self.link.board.running:
                return
        hosting.see_out()

    def _disconnect(self) -> None:
        if self._client:
            self._client.close()
        self._client = None


def _cancelled() -> Failure:
    return Failure(Code.INTERRUPTED, say("The call was cancelled."))

"""The locator: it reads text and accessibility trees. That can take seconds, so it is a process of its own."""

import contextlib
import itertools
import os
import secrets
import sys
import threading
import time
from collections import OrderedDict
from collections.abc import Iterator
from typing import TYPE_CHECKING

from msgspec import structs

from actors import desktop
from actors.base import HEARTBEAT_S, Actor, ActorContext
from actors.desktop import Accessibility, NoAnswer, Node, Windows
from actors.locator import accessibility
from actors.locator.ocr import Ocr
from actors.locator.ocr_cache import OcrCache
from engine import extras
from engine.errors import Code, Failure, cut_off
from engine.locating import matching
from engine.locating.elements import MOST_ELEMENTS, Element
from engine.locating.lines import in_reading_order
from engine.locating.matching import Match
from engine.notices.wordings import Wordings
from engine.patterns import TooSlow
from engine.phrase import BadInput, Phrase, say
from engine.pixels.view import View
from engine.protocol.base import BusMessage
from engine.protocol.commands import Finished
from engine.protocol.events import Failed, Reading
from ipc.bus.client import Client
from ipc.messages.pixels import view_of
from ipc.messages.system import Envelope
from ipc.messages.tools import ElementInvoked, Elements, Inspect, InvokeElement, OcrRequest, PingWindow, WindowPinged
from ipc.paths import wordings_file
from ipc.shared_frames import FrameLost

if TYPE_CHECKING:
    from actors.locator.transcript_reader import TranscriptReader

LONGEST_JOB_S = 120.0
"""After this it stops its heartbeat, and the supervisor ends it."""
HUNG_AFTER_S = 3.0
_BELOW_NORMAL_PRIORITY = 0x4000


class Locator(Actor):
    def __init__(self, bus: Client, context: ActorContext) -> None:
        super().__init__(bus, context)
        self._ocr: Ocr | None = None
        self._pages: OcrCache | None = None
        self._run_transcripts: TranscriptReader | None = None
        self._trees: Accessibility | None = None
        self._windows: Windows | None = None
        self._nodes: OrderedDict[int, Node] = OrderedDict()
        self._handles = itertools.count(secrets.randbits(48) + 1)
        """So that the handles of an earlier locator name nothing here."""

    def on_message(self, envelope: Envelope) -> None:
        with self._pulsing():
            match envelope.message:
                case OcrRequest() as page:
                    try:
                        self.bus.send(self._read(page, view_of(envelope)))
                    except FrameLost:  # More were asked for than there are slots, so it is asked for anew.
                        self.bus.send(page.read)
                case Finished():
                    self._run_transcripts = None
                case Inspect() as inspect:
                    self.bus.send(self._inspect(inspect))
                case InvokeElement() as use:
                    self.bus.send(self._use(use))
                case PingWindow(id, window):
                    self._windows = self._windows or desktop.current().windows()
                    self.bus.send(WindowPinged(id, self._windows.answers(window, HUNG_AFTER_S)))

    def _read(self, page: OcrRequest, view: View) -> BusMessage:
        read = page.read
        try:
            self._ocr = self._ocr or Ocr()
            if read.tail:
                return Reading(
                    read.id, (), tail=self._transcripts(self._ocr).read(view.without(page.hidden), read.tail)
                )
            self._pages = self._pages or OcrCache(self._ocr)
            lines = self._pages.read(view.without(page.hidden), afresh=read.afresh)
            found = matching.find_each(read.find, read.patterns, lines, context=read.context)
        except ImportError as error:
            return _not_loaded(read.id, error)
        except BadInput as problem:
            return Failed(read.id, Code.INVALID_REQUEST, problem.phrase)
        except TooSlow as error:
            return Failed(read.id, Code.TIMEOUT, Phrase("{reason}", {"reason": str(error)}))
        # What the queue hears is kept in its trace, so it is told nothing but the matches.
        nearest = matching.nearest(read.find[0], lines) if found and not found[0] and not read.context else ()
        listed = in_reading_order(lines, lambda line: line.box) if read.lines else ()
        return Reading(read.id, found, nearest, tuple(Match(each.text, each.box, each.confidence) for each in listed))

    def _transcripts(self, ocr: Ocr) -> "TranscriptReader":
        if self._run_transcripts is None:
            from actors.locator.transcript_reader import TranscriptReader  # It loads OpenCV, as the recognition does.

            self._run_transcripts = TranscriptReader(ocr, Wordings(wordings_file()))
        return self._run_transcripts

    def _inspect(self, inspect: Inspect) -> BusMessage:
        if self._trees is None:
            if advice := extras.lacking("ocr"):
                return Failed(inspect.id, Code.UNAVAILABLE, advice)
            try:
                self._trees = desktop.current().accessibility()
            except ImportError as error:
                return _not_loaded(inspect.id, error)
        try:
            search = accessibility.search(self._trees, inspect.window, inspect.query, hidden_too=inspect.hidden_too)
        except NoAnswer as error:
            return Failed(
                inspect.id, Code.UNAVAILABLE, say("Accessibility gave no answer: {reason}.", reason=str(error))
            )
        return Elements(inspect.id, tuple(self._kept(*each) for each in search.found), search.complete)

    def _kept(self, node: Node, element: Element) -> Element:
        self._nodes[handle := next(self._handles)] = node
        if len(self._nodes) > 2 * MOST_ELEMENTS:
            self._nodes.popitem(last=False)
        return structs.replace(element, handle=handle)

    def _use(self, use: InvokeElement) -> BusMessage:
        """Not in the input actor, where a program that is slow to answer would hold up a Stop."""
        begun = False

        def check() -> None:
            nonlocal begun
            if not self.context.fence.admits(use.epoch):
                raise Failure(Code.INTERRUPTED, cut_off())
            begun = True

        if (node := self._nodes.get(use.handle)) is None:
            return ElementInvoked(use.id, False)
        try:
            return ElementInvoked(use.id, node.invoke(check) if use.text is None else node.set_value(use.text, check))
        except Failure as failure:
            return Failed(use.id, failure.code, failure.phrase)
        except NoAnswer:
            return ElementInvoked(use.id, None if begun else False)

    @contextlib.contextmanager
    def _pulsing(self) -> Iterator[None]:
        done, deadline = threading.Event(), time.monotonic() + LONGEST_JOB_S

        def heartbeat() -> None:
            while not done.wait(HEARTBEAT_S) and time.monotonic() < deadline:
                self.context.heartbeat.value += 1

        threading.Thread(target=heartbeat, daemon=True).start()
        try:
            yield
        finally:
            done.set()


def _not_loaded(id: int, error: ImportError) -> Failed:
    """As on a Windows that lacks a DLL."""
    return Failed(id, Code.UNAVAILABLE, say("A library did not load: {reason}", reason=str(error)))


def _give_way() -> None:
    """Recognition takes every core, and Stop and sampling must not wait for one."""
    if sys.platform == "win32":
        import ctypes

        ctypes.windll.kernel32.SetPriorityClass(ctypes.c_void_p(-1), _BELOW_NORMAL_PRIORITY)
    else:
        os.nice(5)


def main(bus: Client, context: ActorContext) -> None:
    _give_way()
    Locator(bus, context).run()

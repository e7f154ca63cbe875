"""Acting on a live run from another process."""

import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from actors import desktop
from engine.loop.messages import MAX_CORRECTION_CHARS, Correct, LoopStatus
from engine.message import BusMessage
from engine.phrase import BadInput, Problem, say
from engine.queue.commands import Rejected, Retargeted, Revised, State, Status, Steered
from engine.queue.events import Add, Pause, PauseAfter, Resume, Retarget, SendAgain, Skip, Stop
from ipc.client import Client
from ipc.connection import LOOP, find_run, live_runs
from ipc.latch import Latch
from ipc.link import Link
from ipc.messages import Halted, Mark, Marked, Ping, Pong


@contextmanager
def joined(run: str | None) -> Iterator[Link]:
    with Client(find_run(run)) as client:
        link = Link(client)
        link.until(lambda _: link.current)
        yield link


def stop(link: Link) -> None:
    """Return once nothing more can be injected."""
    link.send(Stop())
    if link.board.loop:  # It ends its worker, and so whatever that was doing through the tools.
        if link.board.looping:
            link.until(lambda _: not link.board.looping)
        return
    link.until(lambda message: isinstance(message, Halted) or link.closing or _was_aborted(link))
    if link.board.started and not link.board.finished:
        link.until(lambda _: link.board.finished)


def pause(link: Link) -> None:
    if link.board.controls.holder != "automation":
        link.send(Pause())
        link.until(lambda _: link.board.controls.holder == "automation")
        return
    if link.board.looping:
        _steer_loop(link, Pause(), lambda loop: loop.paused)
        return
    if not link.board.running:
        raise Problem(say("Nothing is running, so there is nothing to pause."))
    link.send(Pause())
    link.until(lambda message: isinstance(message, Halted) or not link.board.running)
    if link.board.running and link.board.status.paused_by != "user":
        link.until(lambda _: link.board.status.paused_by == "user" or not link.board.running)


def resume(link: Link) -> None:
    board = link.board
    if board.controls.holder != "automation":
        raise Problem(say("{who} has the controls. Pause or Stop takes them away.", who=board.controls.who))
    if board.looping:
        _steer_loop(link, Resume(), lambda loop: not loop.paused)
        return
    if not (board.running or board.tools.stopped):
        raise Problem(say("Nothing is running, so there is nothing to resume."))
    if board.status.state is State.PAUSED or board.tools.stopped:
        link.send(Resume())
        link.send(Ping())  # A run that an interruption holds may have no news.
        link.until(lambda _: link.closing or not (_awaits_resume(board.status) or board.tools.stopped))


def _awaits_resume(status: Status) -> bool:
    return status.state is State.PAUSED and (status.paused_by == "user" or not status.interruption)


def point_again(link: Link, language: str) -> None:
    """Returns once the run goes on with the box that the user has pointed at."""
    board = link.board
    if not (board.running and board.started and board.rule == "auto"):
        raise Problem(say("The box can be pointed at again only while a run under auto is paused."))
    pause(link)
    link.send(Mark(board.started.job.target, language, auto=True))
    marked = link.until(lambda message: isinstance(message, Marked), patient=True).message
    if not (isinstance(marked, Marked) and marked.target):
        raise Problem(say("Nothing was marked, so the run stays paused."))
    link.send(Retarget(marked.target))
    if isinstance(answer := link.until(lambda each: isinstance(each, Retargeted | Rejected)).message, Rejected):
        raise Problem(answer.reason)


def latch_alone() -> bool:
    """Stop an agent that is between two commands. Returns whether there is no supervisor to tell as well."""
    if not (latch := Latch(display := desktop.current().display_name())).lately_used:
        return False
    latch.close()  # First, as a supervisor may be starting or ending just now.
    return _nobody_to_tell(display)


def unlatch_alone() -> bool:
    """Returns whether the latch was closed, with no supervisor to tell."""
    latch = Latch(display := desktop.current().display_name())
    if alone := latch.closed and _nobody_to_tell(display):
        latch.open()
    return alone


def _nobody_to_tell(display: str) -> bool:
    return not any(each.display == display or each.display.startswith(LOOP) for each in live_runs())


def _steer_loop(link: Link, message: BusMessage, obeyed: Callable[[LoopStatus], bool]) -> None:
    def settled(_: object = None) -> bool:
        return not link.board.looping or (link.board.loop is not None and obeyed(link.board.loop))

    link.send(message)
    if not settled():
        link.until(settled)


def add(link: Link, text: str) -> None:
    if (before := link.board.loop) and link.board.looping:
        if len(text) > MAX_CORRECTION_CHARS:
            raise BadInput(say("The correction is over the limit of {limit} characters.", limit=MAX_CORRECTION_CHARS))
        _steer_loop(link, Correct(text), lambda loop: loop.corrections > before.corrections)
        return
    _need_queue(link)
    link.send(Add(text, token := secrets.token_hex(4)))
    answer = link.until(lambda message: isinstance(message, Revised | Rejected) and message.token == token).message
    if isinstance(answer, Rejected):
        raise Problem(answer.reason)
    link.until(lambda _: link.board.status.total == len(link.board.messages) or not link.board.running)


def _need_queue(link: Link) -> None:
    if link.board.loop:
        raise Problem(say("That is for a queue. A dev loop takes pause, resume, stop and add."))


def pause_after(link: Link) -> None:
    _need_queue(link)
    if not link.board.running:
        raise Problem(say("Nothing is running, so there is nothing to pause."))
    link.send(PauseAfter())
    if not link.board.status.pause_after:
        link.until(lambda _: link.board.status.pause_after or not link.board.running)


def steer(link: Link, kind: type[Skip | SendAgain]) -> None:
    _need_queue(link)
    link.send(kind(token := secrets.token_hex(4)))
    answer = link.until(lambda message: isinstance(message, Steered | Rejected) and message.token == token).message
    if isinstance(answer, Rejected):
        raise Problem(answer.reason)
    with suppress(Problem):  # Skipping the last message ends holdcue.
        link.send(Ping())
        link.until(lambda message: isinstance(message, Pong))


def _was_aborted(link: Link) -> bool:
    """An input actor that has died cannot acknowledge, and cannot inject either."""
    return link.board.finished is not None and link.board.finished.outcome == "failed"

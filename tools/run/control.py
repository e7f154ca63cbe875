"""Acting on a live run from another process."""

import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from actors import desktop
from engine.loop.messages import MAX_CORRECTION_CHARS, Correct, LoopStatus
from engine.phrase import BadInput, Problem, say
from engine.protocol.base import BusMessage
from engine.protocol.commands import ControlAccepted, Rejected, Retargeted, Revised, State, Status
from engine.protocol.events import Add, Failed, Pause, PauseAfter, Resume, Retarget, SendAgain, Skip, Stop
from engine.protocol.panes import MOST_TYPED_CHARS, PaneText, TypeInPane
from ipc.bus.client import Client
from ipc.bus.ui_client import UiClient, new_id
from ipc.discovery import LOOP, TMUX, find_run, live_runs
from ipc.messages.system import InputHalted, Mark, Marked, Ping, Pong
from ipc.stop_latch import StopLatch


@contextmanager
def joined(run: str | None) -> Iterator[UiClient]:
    with Client(find_run(run)) as client:
        bus = UiClient(client)
        bus.until(lambda _: bus.current)
        yield bus


def stop(bus: UiClient) -> None:
    """Return once nothing more can be injected."""
    bus.send(Stop())
    if bus.run_state.loop:  # It ends its worker, and so whatever that was doing through the tools.
        if bus.run_state.looping:
            bus.until(lambda _: not bus.run_state.looping)
        return
    bus.until(lambda message: isinstance(message, InputHalted) or bus.closing or _was_aborted(bus))
    if bus.run_state.started and not bus.run_state.finished:
        bus.until(lambda _: bus.run_state.finished)


def pause(bus: UiClient) -> None:
    if bus.run_state.controls.holder != "automation":
        bus.send(Pause())
        bus.until(lambda _: bus.run_state.controls.holder == "automation")
        return
    if bus.run_state.looping:
        _steer_loop(bus, Pause(), lambda loop: loop.awaits_resume)
        return
    if not bus.run_state.running:
        raise Problem(say("Nothing is running, so there is nothing to pause."))
    bus.send(Pause())
    bus.until(lambda message: isinstance(message, InputHalted) or not bus.run_state.running)
    if bus.run_state.running and bus.run_state.status.paused_by != "user":
        bus.until(lambda _: bus.run_state.status.paused_by == "user" or not bus.run_state.running)


def resume(bus: UiClient) -> None:
    run_state = bus.run_state
    if run_state.controls.holder != "automation":
        raise Problem(say("{who} has the controls. Pause or Stop takes them away.", who=run_state.controls.who))
    if run_state.looping:
        _steer_loop(bus, Resume(), lambda loop: not loop.awaits_resume)
        return
    if not (run_state.running or run_state.tools.stopped):
        raise Problem(say("Nothing is running, so there is nothing to resume."))
    if run_state.status.state is State.PAUSED or run_state.tools.stopped:
        bus.send(Resume())
        bus.send(Ping())  # A run that an interruption holds may have no news.
        bus.until(lambda _: bus.closing or not (_awaits_resume(run_state.status) or run_state.tools.stopped))


def _awaits_resume(status: Status) -> bool:
    return status.state is State.PAUSED and (status.paused_by == "user" or not status.interruption)


def point_again(bus: UiClient, language: str) -> None:
    """Returns once the run goes on with the box that the user has pointed at."""
    run_state = bus.run_state
    if not (run_state.running and run_state.started and run_state.finds_box):
        raise Problem(say("The box can be pointed at again only while a run under auto is paused."))
    pause(bus)
    bus.send(Mark(run_state.started.job.target, language, auto=True))
    marked = bus.until(lambda message: isinstance(message, Marked), patient=True).message
    if not (isinstance(marked, Marked) and marked.target):
        raise Problem(say("Nothing was marked, so the run stays paused."))
    bus.send(Retarget(marked.target))
    if isinstance(answer := bus.until(lambda each: isinstance(each, Retargeted | Rejected)).message, Rejected):
        raise Problem(answer.reason)


def type_in_pane(bus: UiClient, mark: str, keys: tuple[str, ...], text: str) -> PaneText:
    """For a person, in a pause. Returns what the pane then shows."""
    if not bus.run_state.pane:
        raise Problem(say("This run is not on a tmux pane."))
    if len(text) > MOST_TYPED_CHARS:
        raise BadInput(say("The text is over the limit of {limit} characters.", limit=MOST_TYPED_CHARS))
    bus.send(TypeInPane(id := new_id(), mark, keys, text))
    answer = bus.until(lambda message: isinstance(message, PaneText | Failed) and message.id == id).message
    if isinstance(answer, Failed):
        raise Problem(answer.reason)
    assert isinstance(answer, PaneText)
    return answer


def latch_alone() -> bool:
    """Stop an agent that is between two commands. Returns whether there is no supervisor to tell as well."""
    if not (latch := StopLatch(display := desktop.current().display_name())).lately_used:
        return False
    latch.close(for_queue=True)  # First, as a supervisor may be starting or ending just now. It knows what this is for.
    if alone := _nobody_to_tell(display):
        latch.close()
    return alone


def unlatch_alone() -> bool:
    """Returns whether the latch was closed, with no supervisor to tell."""
    latch = StopLatch(display := desktop.current().display_name())
    if alone := latch.closed and _nobody_to_tell(display):
        latch.open()
    return alone


def _nobody_to_tell(display: str) -> bool:
    return not any(each.display == display or each.display.startswith((LOOP, TMUX)) for each in live_runs())


def _steer_loop(bus: UiClient, message: BusMessage, obeyed: Callable[[LoopStatus], bool]) -> None:
    def settled(_: object = None) -> bool:
        return not bus.run_state.looping or (bus.run_state.loop is not None and obeyed(bus.run_state.loop))

    bus.send(message)
    if settled():  # So that it has arrived before we leave
        with suppress(Problem):
            bus.send(Ping())
            bus.until(lambda message: isinstance(message, Pong))
    else:
        bus.until(settled)


def add(bus: UiClient, text: str) -> None:
    if (before := bus.run_state.loop) and bus.run_state.looping:
        if len(text) > MAX_CORRECTION_CHARS:
            raise BadInput(say("The correction is over the limit of {limit} characters.", limit=MAX_CORRECTION_CHARS))
        _steer_loop(bus, Correct(text), lambda loop: loop.corrections > before.corrections)
        return
    _need_queue(bus)
    bus.send(Add(text, token := secrets.token_hex(4)))
    answer = bus.until(lambda message: isinstance(message, Revised | Rejected) and message.token == token).message
    if isinstance(answer, Rejected):
        raise Problem(answer.reason)
    bus.until(lambda _: bus.run_state.status.total == len(bus.run_state.messages) or not bus.run_state.running)


def _need_queue(bus: UiClient) -> None:
    if bus.run_state.loop:
        raise Problem(say("That is for a queue. A dev loop takes pause, resume, stop and add."))


def pause_after(bus: UiClient) -> None:
    _need_queue(bus)
    if not bus.run_state.running:
        raise Problem(say("Nothing is running, so there is nothing to pause."))
    bus.send(PauseAfter())
    if not bus.run_state.status.pause_after:
        bus.until(lambda _: bus.run_state.status.pause_after or not bus.run_state.running)


def steer(bus: UiClient, kind: type[Skip | SendAgain]) -> None:
    _need_queue(bus)
    bus.send(kind(token := secrets.token_hex(4)))
    answer = bus.until(
        lambda message: isinstance(message, ControlAccepted | Rejected) and message.token == token
    ).message
    if isinstance(answer, Rejected):
        raise Problem(answer.reason)
    with suppress(Problem):  # Skipping the last message ends holdcue.
        bus.send(Ping())
        bus.until(lambda message: isinstance(message, Pong))


def _was_aborted(bus: UiClient) -> bool:
    """An input actor that has died cannot acknowledge, and cannot inject either."""
    return bus.run_state.finished is not None and bus.run_state.finished.outcome == "failed"

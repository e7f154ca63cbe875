"""The drivers that a launching command gives its supervisor: what it shows in its own terminal."""

import sys

from engine.phrase import BadInput
from engine.queue.commands import Rejected
from engine.queue.events import Start
from ipc.link import Link
from ipc.messages import Quit
from ui.terminal.events import JsonEvents
from ui.terminal.progress import Progress


def await_ready(link: Link) -> None:
    if link.board.ready is None:
        link.until(lambda _: link.board.ready, patient=True)


def follow(link: Link, start: Start | None, *, json: bool, stay: bool) -> None:
    """Start the run if there is one, and show what happens to it or to a loop. With `stay`, go on after its end."""
    events = JsonEvents(sys.stdout) if json else None
    if start:
        if link.board.ready is None:
            link.until(lambda _: link.board.ready or link.board.finished, patient=True)
        if link.board.finished is None:
            link.send(start)
        elif events:  # It was called off.
            events.show(link.board.finished)
    with Progress(link.board, sys.stderr, "Ctrl-C stops.") as progress:
        progress.show(link.board.snapshot())  # What was logged while it started
        for envelope in link.follow(patient=True):
            message = envelope.message
            if (
                isinstance(message, Rejected)
                and start
                and not (message.token or link.board.started or link.board.finished)
            ):
                raise BadInput(message.reason)
            progress.show(message)
            if events:
                events.show(message)
            if (ended := link.board.loop or link.board.finished) and ended.outcome and not stay:
                stay = True
                link.send(Quit())  # And go on showing the log, which may yet say that on_event failed.


def stand_by(link: Link) -> None:
    """Say nothing. The panel is the whole interface."""
    for _ in link.follow(patient=True):
        pass

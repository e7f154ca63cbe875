"""Editing the queue of a live run. The run is paused meanwhile, as it would fight the user for the keyboard."""

import secrets

from engine.job.message import Message
from engine.job.model import Job
from engine.protocol.base import BusMessage
from engine.protocol.commands import Finished, Revised, State, Status
from engine.protocol.events import Pause, Resume
from engine.queue.editing import revision
from ipc.bus.ui_client import UiClient
from ui.panel.state.drafts import Drafts
from ui.panel.state.entries import Entries


class QueueEdit:
    def __init__(self, bus: UiClient, drafts: Drafts) -> None:
        self._bus, self._drafts = bus, drafts
        self.entries: Entries | None = None
        """Kept until saved or discarded, even if someone else resumes the run."""
        self.first = 1
        self.resumes = False
        """The pause is ours, so it ends with the edit."""
        self._before: tuple[Message, ...] = ()
        self._asked = False
        self._token = secrets.token_hex(4)

    @property
    def open(self) -> bool:
        return self._asked and self.entries is not None and self._bus.run_state.status.state is State.PAUSED

    @property
    def unsaved(self) -> tuple[Message, ...]:
        """The edited messages, if they differ from the run's."""
        return self._after if self.entries and self.entries.revision and self._after != self._before else ()

    @property
    def _after(self) -> tuple[Message, ...]:
        return tuple(each for each in self.entries.messages if each.text.strip()) if self.entries else ()

    def ask(self) -> None:
        # The guard's pause would lift itself in the middle of the edit, so it becomes ours.
        self._asked, self.resumes = True, self._bus.run_state.status.paused_by in (None, "guard")
        if not self.unsaved:
            self.entries = None
        if self.resumes:
            self._bus.send(Pause())
        else:
            self._begin()

    def on_message(self, message: BusMessage) -> None:
        match message:
            case Status(paused_by="user" | "rule") if self._asked:
                self._begin()
            case Status(paused_by=None) if self.entries:  # Someone else has resumed it.
                self._asked = False
            case Revised(token=self._token):
                self._end()
            case Finished():
                self.resumes = False
                self.discard()

    def save(self) -> None:
        if self._after == self._before:
            self._end()
        else:
            self._bus.send(revision(self.first, self._before, self._after, self._token))

    def discard(self) -> None:
        self._drafts.set_aside(Job().with_queue(self.unsaved))
        self._end()

    def _begin(self) -> None:
        if self.entries is None:
            run_state = self._bus.run_state
            self.first, self._before = run_state.status.editable, run_state.queue[run_state.status.editable - 1 :]
            self.entries = Entries(self._before)

    def _end(self) -> None:
        if self._asked and self.resumes:
            self._bus.send(Resume())
        self.entries, self._asked = None, False

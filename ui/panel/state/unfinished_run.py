"""A run that could be continued, and the Start that waits for its marks to be confirmed."""

from msgspec import structs

from engine.job.model import Job
from engine.job.target import Target
from engine.protocol.events import Choice, Start
from ipc.bus.ui_client import UiClient
from ipc.messages.system import Dismiss, Unfinished
from ui.panel.options import PanelOptions


class UnfinishedRun:
    def __init__(self, bus: UiClient, options: PanelOptions) -> None:
        self._bus = bus
        self._given = options.offer
        """That of `run --continue`, which comes before the latest one."""
        self._filed = options.job or Job()
        self.pending: Start | None = None

    @property
    def offer(self) -> Unfinished | None:
        offer = self._given or self._bus.run_state.unfinished
        return offer if offer.progress else None

    def prepare(self, choice: Choice | None, origin: str) -> None:
        if (offer := self.offer) and offer.progress:
            continuation = offer.progress.continuation(offer.trace, choice, self._filed if self._given else Job())
            self.pending = Start(offer.progress.job, None, origin, continuation)

    def start_on(self, target: Target) -> None:
        assert self.pending
        job = self.pending.job
        same_box = job.target is not None and job.target.box == target.box
        job = structs.replace(job, target=target, window_looks=job.window_looks if same_box else None)
        self._bus.send(structs.replace(self.pending, job=job))

    def dismiss(self) -> None:
        if self.offer:
            self._bus.send(Dismiss(self.offer.trace))
        self.forget()

    def forget(self) -> None:
        self._given = self.pending = None

"""Saving the draft whenever the user has changed it."""

from ui.i18n import Language
from ui.panel.state.drafts import Draft, Drafts
from ui.panel.state.job_form import JobForm
from ui.panel.state.queue_edit import QueueEdit


class Autosave:
    def __init__(self, drafts: Drafts, form: JobForm, queue: QueueEdit, *, shows_other_job: bool) -> None:
        """A job from the command line replaces the draft only once it is edited, and the draft is then set aside."""
        self._drafts, self._form, self._queue = drafts, form, queue
        self.language: Language | None = drafts.opened.language
        self._displaced = drafts.opened.job if shows_other_job else None
        self._saved = self._fingerprint()

    def save(self) -> None:
        if (fingerprint := self._fingerprint()) == self._saved:
            return
        if self._displaced and fingerprint[1:] != self._saved[1:]:
            self._drafts.set_aside(self._displaced)
            self._displaced = None
        self._saved, job = fingerprint, self._displaced or self._form.job
        self._drafts.save(
            Draft(job=job, language=self.language, queue=tuple(each.text for each in self._queue.unsaved))
        )

    def _fingerprint(self) -> tuple[object, ...]:
        queue = self._queue.entries.revision if self._queue.entries else 0
        return (queue, self._form.entries.revision, self._form.settings, self.language)

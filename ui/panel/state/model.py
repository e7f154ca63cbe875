"""Which page the panel shows, as the user and the run move it on. It holds the panel's other parts."""

from enum import Enum, auto

from msgspec import structs

from engine.job.model import Job, ready_to_send
from engine.job.reference_images import ReferenceImages
from engine.job.target import Target, check_target
from engine.phrase import BadInput, Phrase, say
from engine.protocol.commands import (
    ControlAccepted,
    Finished,
    Recommendation,
    Rejected,
    Retargeted,
    Revised,
    Started,
    State,
    Status,
)
from engine.protocol.events import Calibrate, Choice, Pause, Retarget, SetThreshold, Start
from engine.protocol.panes import PaneList
from ipc.bus.ui_client import UiClient, new_id, no_answer
from ipc.messages.pixels import view_of
from ipc.messages.system import Envelope, Mark, Marked, OverlayShown, Screenshot, Shot, Snapshot
from ipc.messages.tools import ToolCalled
from ui.i18n import Translator, system_language
from ui.panel.options import PanelOptions
from ui.panel.state.autosave import Autosave
from ui.panel.state.drafts import Drafts
from ui.panel.state.job_form import JobForm
from ui.panel.state.queue_edit import QueueEdit
from ui.panel.state.screen_rule_form import ScreenRuleForm
from ui.panel.state.screen_tasks import ScreenTask, taught
from ui.panel.state.sheet_form import SheetForm
from ui.panel.state.unfinished_run import UnfinishedRun


class Page(Enum):
    SETUP = auto()
    ASIDE = auto()
    """Out of the way, for a ScreenTask."""
    COVER = auto()
    """Over the whole desktop, taking the clicks while the overlay loads."""
    RUNNING = auto()
    TOOLS = auto()
    LOOP = auto()
    UNFINISHED = auto()
    OPENING = auto()
    SAVING = auto()
    INTERRUPTIONS = auto()
    SCREEN_RULE = auto()
    BATCH = auto()
    SHEET = auto()
    MESSAGE = auto()
    REPLIES = auto()
    PANES = auto()


ROOMY_PAGES = (
    Page.SETUP,
    Page.OPENING,
    Page.SAVING,
    Page.INTERRUPTIONS,
    Page.SCREEN_RULE,
    Page.BATCH,
    Page.SHEET,
    Page.MESSAGE,
    Page.REPLIES,
    Page.PANES,
)


class Model:
    def __init__(self, bus: UiClient, drafts: Drafts, options: PanelOptions) -> None:
        self.bus, self.run_state, self._drafts = bus, bus.run_state, drafts
        self.form, self.queue = JobForm(drafts.opened.job, options), QueueEdit(bus, drafts)
        self.unfinished = UnfinishedRun(bus, options)
        self.autosave = Autosave(drafts, self.form, self.queue, shows_other_job=options.job is not None)
        self.page = Page.UNFINISHED if options.offer else Page.SETUP
        if options.attached and self.run_state.tools.clients:
            self.page = Page.TOOLS
        if options.compact or self.run_state.running:
            self.page = Page.RUNNING
        if options.loop or self.run_state.loop:
            self.page = Page.LOOP
        self.error: Phrase | None = None
        self.notes: tuple[Phrase, ...] = ()
        self.words = Translator(self.autosave.language or system_language())
        self.runs_seen = int(self.run_state.running)
        self.last_call = ""
        self.rule_form = ScreenRuleForm(0)
        self.sheet: SheetForm | None = None
        self.panes: PaneList | None = None
        self.can_mark = not options.for_panes
        self._task: ScreenTask | None = None

    @property
    def recommended(self) -> float | None:
        """What Calibrate recommended, if that was for the ROI now in use."""
        target, recommendation = self.running_target or self.form.target, self.run_state.recommendation
        return recommendation.threshold if recommendation and target and recommendation.roi == target.roi else None

    @property
    def running_target(self) -> Target | None:
        return self.run_state.started.job.target if self.run_state.started and self.page is Page.RUNNING else None

    @property
    def trouble(self) -> Phrase | None:
        return no_answer() if self.bus.silent else self.error or self._drafts.trouble

    @property
    def obstacle(self) -> Phrase | None:
        """Why Start is disabled."""
        if self.run_state.ready is None or self.run_state.screens is None:
            return say("Starting up...")
        if self.run_state.permissions.missing:
            return say("Grant the permissions above first.")
        if not self.form.entries.count:
            return say("Write at least one message.")
        if self.form.target is None and (self.form.settings.pane or not self.can_mark):
            return say("Choose the target first.")
        if self.form.target is None:
            return (
                say("Confirm the last marks, or mark anew.") if self.form.last_marks else say("Mark the target first.")
            )
        try:
            check_target(self.form.target, self.run_state.screens.monitors)
        except BadInput as problem:
            return problem.phrase
        return None

    def on_message(self, envelope: Envelope) -> None:
        self.queue.on_message(message := envelope.message)
        match message, self._task and self._task.request:
            case Started() | Snapshot(), _ if isinstance(message, Started) or self.run_state.running:
                self.runs_seen += 1
                # Marks serve one run. The next one needs them confirmed again.
                self.form.marks_confirmed = False
                self.unfinished.forget()
                self.show(Page.RUNNING)
            case PaneList(), _:
                self.panes = message
            case Retargeted(target), _:
                self.form.change(target=target)
            case ToolCalled(summary=summary, acts=acts), _:
                # Whoever loses the mouse must have Stop at hand. A mere look does not take the page away twice.
                if (
                    (acts or not self.last_call)
                    and not self.run_state.running
                    and self.page not in (Page.ASIDE, Page.COVER, Page.LOOP)
                ):
                    self.show(Page.TOOLS)
                self.last_call = summary
            case Marked(target), Mark():
                self._marked(target)
            case Shot(), Screenshot() if self._task and self._task.then:
                self.page, self._task = Page.COVER, ScreenTask(self._task.then).send_now(self.bus)
            case OverlayShown(), Mark():
                self.page = Page.ASIDE
            case Shot(), Screenshot() if self._task and self.form.target and envelope.pixels:
                looks = taught(
                    self.form.looks or ReferenceImages(self.form.target.region), self._task.teaches, view_of(envelope)
                )
                self.form.change(looks=looks)
                self.show(Page.SETUP)
            case Recommendation(), Calibrate():
                self.show(Page.SETUP)
            case Rejected(_, reason), _:
                self.error = reason
                self.unfinished.forget()
            case Revised() | ControlAccepted() | Finished() | Status(state=State.SENDING | State.PAUSED), _:
                self.error = None

    def show(self, page: Page) -> None:
        self.page, self.error, self.notes, self._task = page, None, (), None
        self._drafts.trouble = None

    def run_screen_task(self) -> None:
        """Call once the panel is out of the way."""
        if self._task is None or not self._task.on_tick(self.bus):
            self.page, self._task = Page.RUNNING if self.run_state.running else Page.SETUP, None

    def mark(self) -> None:
        """Before a run, or in one under `auto`, which pauses meanwhile."""
        job = self.unfinished.pending.job if self.unfinished.pending else self.form.settings
        if self.run_state.running and self.run_state.started:
            job = self.run_state.started.job
            self.bus.send(Pause())
        job = structs.replace(job, target=None) if job.pane else job
        mark = Mark(job.target, self.words.language, auto=job.rule.finds_box, frozen=True)
        self._step_aside(ScreenTask(Screenshot(new_id(), borrows=True, freeze="keep"), then=mark))

    def teach(self, slot: str) -> None:
        self._step_aside(ScreenTask(Screenshot(new_id()), teaches=slot))

    def calibrate(self) -> None:
        self.error = None
        if self.run_state.running:
            self.bus.send(Calibrate())
        elif self.form.target:
            self._step_aside(ScreenTask(Calibrate(self.form.target.roi)))

    def start(self) -> None:
        try:
            ready_to_send(self.form.job)
        except BadInput as problem:
            self.error = problem.phrase
        else:
            self.bus.send(Start(self.form.job, self.recommended, self.form.origin))

    def go_on(self, choice: Choice | None) -> None:
        self.unfinished.prepare(choice, self.form.origin)
        if (pending := self.unfinished.pending) and pending.job.pane:
            self.bus.send(pending)
        elif pending:
            self.mark()

    def dismiss(self) -> None:
        self.unfinished.dismiss()
        self.show(Page.SETUP)

    def take(self, job: Job, *, whole: bool) -> None:
        """From a file. Raises BadInput if the list would be too long."""
        if whole:
            self._drafts.set_aside(self.form.job)
            self.form.replace(job)
        else:
            self.form.add_messages(job.queue, job.columns)

    def edit_rule(self, form: ScreenRuleForm) -> None:
        self.rule_form = form
        self.show(Page.SCREEN_RULE)

    def type_number(self, name: str, text: str) -> None:
        try:
            self.form.type_number(name, text)
        except BadInput as problem:
            self.error = problem.phrase
            return
        self.error = None
        if name == "threshold" and self.run_state.running:
            self.bus.send(SetThreshold(self.form.settings.hold.threshold))

    def switch_language(self) -> None:
        self.autosave.language = "en" if self.words.language == "zh" else "zh"
        self.words = Translator(self.autosave.language)

    def _step_aside(self, task: ScreenTask) -> None:
        self.show(Page.ASIDE)
        self._task = task

    def _marked(self, target: Target | None) -> None:
        continuing = self.unfinished.pending is not None
        self.show(Page.RUNNING if self.run_state.running else Page.UNFINISHED if continuing else Page.SETUP)
        if target:
            self.form.change(target=target)
            if self.run_state.running:
                self.bus.send(Retarget(target))
            elif continuing:
                self.unfinished.start_on(target)
            else:
                self.form.marks_confirmed = True
        self.unfinished.pending = None

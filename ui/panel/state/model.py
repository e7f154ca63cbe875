"""What the panel holds and does, apart from drawing it."""

from enum import Enum, auto

import msgspec
from msgspec import structs

from engine.geometry import Point
from engine.job.model import Hold, Job, Timing, require_messages, sendable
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
from engine.protocol.events import Calibrate, Choice, Continuation, Pause, Retarget, SetThreshold, Start
from ipc.bus.ui_client import UiClient, no_answer
from ipc.messages.pixels import view_of
from ipc.messages.system import Dismiss, Envelope, Mark, Marked, OverlayShown, Screenshot, Shot, Snapshot, Unfinished
from ipc.messages.tools import ToolCalled
from ui.i18n import Translator, system_language
from ui.panel.options import PanelOptions
from ui.panel.state.drafts import Draft, Drafts
from ui.panel.state.entries import Entries
from ui.panel.state.queue_edit import QueueEdit
from ui.panel.state.screen_rule_form import ScreenRuleForm
from ui.panel.state.screen_tasks import ScreenTask, taught

_PASTE_CHORDS = (None, "ctrl+shift+v", "shift+insert")


class Page(Enum):
    SETUP = auto()
    ASIDE = auto()
    """Out of the way, on an errand."""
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


class Model:
    def __init__(self, bus: UiClient, drafts: Drafts, options: PanelOptions) -> None:
        self.bus, self.run_state, self._drafts = bus, bus.run_state, drafts
        draft = drafts.opened
        job = options.job or draft.job
        if options.prompts_only:  # A prompt file has no settings, so the last ones hold.
            job = Job(job.messages, timing=draft.job.timing, hold=draft.job.hold, looks=draft.job.looks)
            job = structs.replace(job, interruptions=draft.job.interruptions, pictures=draft.job.pictures)
        self.page = Page.UNFINISHED if options.offer else Page.SETUP
        if options.attached and self.run_state.tools.clients:
            self.page = Page.TOOLS
        if options.compact or self.run_state.running:
            self.page = Page.RUNNING
        if options.loop or self.run_state.loop:
            self.page = Page.LOOP
        self.queue = QueueEdit(bus, drafts)
        self.entries = Entries(job.messages)
        self.settings = structs.replace(job, messages=(), target=job.target or draft.job.target)
        """Its target is the last marks, which are offered and never assumed."""
        self.complaint: Phrase | None = None
        self.news: tuple[Phrase, ...] = ()
        self.words = Translator(draft.language or system_language())
        self.runs_seen = int(self.run_state.running)
        self.last_call = ""
        self.rule_form = ScreenRuleForm(0)
        self._confirmed = False
        self._language = draft.language
        self._origin, self._given_offer = options.origin, options.offer
        self._filed = job.messages
        self._task: ScreenTask | None = None
        self._going_on: Start | None = None
        """A continuation that waits for its marks to be confirmed."""
        self._displaced = draft.job if options.job else None
        self._saved = self._fingerprint()

    @property
    def job(self) -> Job:
        messages = tuple(self.entries.texts[:-1])
        return structs.replace(self.settings, messages=messages, looks=self.looks, window_looks=None)

    @property
    def is_auto(self) -> bool:
        return self.settings.hold.rule == "auto"

    @property
    def last_marks(self) -> Target | None:
        """If they would serve the chosen rule."""
        marks = self.settings.target
        return marks if marks and (marks.roi or self.is_auto) else None

    @property
    def target(self) -> Target | None:
        """Marks that the user has confirmed for the next run."""
        return self.last_marks if self._confirmed else None

    @property
    def looks(self) -> ReferenceImages | None:
        looks, marks = self.settings.looks, self.settings.target
        return looks if looks and marks and looks.roi == marks.roi else None

    @property
    def recommended(self) -> float | None:
        """What Calibrate recommended, if that was for the ROI now in use."""
        target, recommendation = self.running_target or self.target, self.run_state.recommendation
        return recommendation.threshold if recommendation and target and recommendation.roi == target.roi else None

    @property
    def running_target(self) -> Target | None:
        return self.run_state.started.job.target if self.run_state.started and self.page is Page.RUNNING else None

    @property
    def offer(self) -> Unfinished | None:
        offer = self._given_offer or self.run_state.unfinished
        return offer if offer.progress else None

    @property
    def trouble(self) -> Phrase | None:
        return no_answer() if self.bus.silent else self.complaint or self._drafts.trouble

    @property
    def obstacle(self) -> Phrase | None:
        """Why Start is disabled."""
        if self.run_state.ready is None or self.run_state.screens is None:
            return say("Starting up...")
        if self.run_state.permissions.missing:
            return say("Grant the permissions above first.")
        if not self.entries.count:
            return say("Write at least one message.")
        if self.target is None:
            return say("Confirm the last marks, or mark anew.") if self.last_marks else say("Mark the target first.")
        try:
            check_target(self.target, self.run_state.screens.monitors)
        except BadInput as problem:
            return problem.phrase
        return None

    def on_message(self, envelope: Envelope) -> None:
        self.queue.on_message(message := envelope.message)
        match message, self._task and self._task.request:
            case Started() | Snapshot(), _ if isinstance(message, Started) or self.run_state.running:
                self.runs_seen += 1
                # Marks serve one run. The next one needs them confirmed again.
                self._confirmed, self._given_offer, self._going_on = False, None, None
                self.show(Page.RUNNING)
            case Retargeted(target), _:
                self.settings = structs.replace(self.settings, target=target)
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
            case Shot(), Screenshot() if self._task and self.target and envelope.pixels:
                looks = taught(self.looks or ReferenceImages(self.target.region), self._task.teaches, view_of(envelope))
                self.settings = structs.replace(self.settings, looks=looks)
                self.show(Page.SETUP)
            case Recommendation(), Calibrate():
                self.show(Page.SETUP)
            case Rejected(_, reason), _:
                self.complaint, self._given_offer = reason, None
            case Revised() | ControlAccepted() | Finished() | Status(state=State.SENDING | State.PAUSED), _:
                self.complaint = None

    def show(self, page: Page) -> None:
        self.page, self.complaint, self.news, self._task = page, None, (), None
        self._drafts.trouble = None

    def run_screen_task(self) -> None:
        """Call once the panel is out of the way."""
        if self._task is None or not self._task.on_tick(self.bus):
            self.page, self._task = Page.RUNNING if self.run_state.running else Page.SETUP, None

    def mark(self) -> None:
        """Before a run, or in one under `auto`, which pauses meanwhile."""
        job = self._going_on.job if self._going_on else self.settings
        if self.run_state.running and self.run_state.started:
            job = self.run_state.started.job
            self.bus.send(Pause())
        mark = Mark(job.target, self.words.language, auto=job.hold.rule == "auto", frozen=True)
        self._step_aside(ScreenTask(Screenshot(0, borrows=True, freeze="keep"), then=mark))

    def teach(self, slot: str) -> None:
        self._step_aside(ScreenTask(Screenshot(0), teaches=slot))

    def forget_looks(self) -> None:
        self.settings = structs.replace(self.settings, looks=None)

    def calibrate(self) -> None:
        self.complaint = None
        if self.run_state.running:
            self.bus.send(Calibrate())
        elif self.target:
            self._step_aside(ScreenTask(Calibrate(self.target.roi)))

    def start(self) -> None:
        try:
            require_messages(self.entries.texts)
        except BadInput as problem:
            self.complaint = problem.phrase
        else:
            self.bus.send(Start(self.job, self.recommended, self._origin))

    def go_on(self, choice: Choice | None) -> None:
        if (offer := self.offer) and offer.progress:
            continuation = Continuation(
                offer.trace, offer.progress.first, choice, self._filed if self._given_offer else ()
            )
            self._going_on = Start(offer.progress.job, None, self._origin, continuation)
            self.mark()

    def dismiss(self) -> None:
        if self.offer:
            self.bus.send(Dismiss(self.offer.trace))
        self._given_offer = None
        self.show(Page.SETUP)

    def take(self, job: Job, *, whole: bool) -> None:
        """From a file. Raises BadInput if the list would be too long."""
        if whole:
            self._drafts.set_aside(self.job)
            self.entries.replace(job.messages)
            self.settings = structs.replace(job, messages=(), target=job.target or self.settings.target)
            self._confirmed, self._origin = False, ""
        else:
            sendable([*self.entries.texts, *job.messages])
            self.entries.extend(job.messages)

    def edit_rule(self, form: ScreenRuleForm) -> None:
        self.rule_form = form
        self.show(Page.SCREEN_RULE)

    def choose(self, **hold: object) -> None:
        self.settings = self.settings.with_hold(**hold)

    def next_paste_chord(self) -> None:
        if marks := self.settings.target:
            place = _PASTE_CHORDS.index(marks.paste) + 1 if marks.paste in _PASTE_CHORDS else 0
            marks = structs.replace(marks, paste=_PASTE_CHORDS[place % len(_PASTE_CHORDS)])
            self.settings = structs.replace(self.settings, target=marks)

    def send_with(self, send: Point | str) -> None:
        if marks := self.settings.target:
            self.settings = structs.replace(self.settings, target=structs.replace(marks, send=send))

    def number(self, name: str) -> float | None:
        value: float | None = getattr(getattr(self.settings, _table_of(name)), name)
        return value

    def type_number(self, name: str, text: str) -> None:
        """An empty field goes back to the default."""
        table = getattr(self.settings, _table_of(name))
        try:
            typed = {name: float(text) if text.strip() else getattr(type(table)(), name)}
            table = msgspec.convert(structs.asdict(table) | typed, type(table))
        except ValueError:
            bad_threshold = say("The threshold must be above 0 and at most 1, such as 0.02.")
            self.complaint = bad_threshold if name == "threshold" else say("{text} is out of range.", text=text)
            return
        self.settings, self.complaint = structs.replace(self.settings, **{_table_of(name): table}), None
        if name == "threshold" and self.run_state.running:
            self.bus.send(SetThreshold(table.threshold))

    def switch_language(self) -> None:
        self._language = "en" if self.words.language == "zh" else "zh"
        self.words = Translator(self._language)

    def save(self) -> None:
        if (fingerprint := self._fingerprint()) == self._saved:
            return
        if self._displaced and fingerprint[1:] != self._saved[1:]:
            self._drafts.set_aside(self._displaced)
            self._displaced = None
        self._saved = fingerprint
        self._drafts.save(Draft(job=self._displaced or self.job, language=self._language, queue=self.queue.unsaved))

    def _fingerprint(self) -> tuple[object, ...]:
        queue = self.queue.entries.revision if self.queue.entries else 0
        return (queue, self.entries.revision, self.settings, self._language)

    def _step_aside(self, task: ScreenTask) -> None:
        self.show(Page.ASIDE)
        self._task = task

    def _marked(self, target: Target | None) -> None:
        start, self._going_on = self._going_on, None
        self.show(Page.RUNNING if self.run_state.running else Page.UNFINISHED if start else Page.SETUP)
        if target is None:
            return
        self.settings = structs.replace(self.settings, target=target)
        if self.run_state.running:
            self.bus.send(Retarget(target))
        elif start:
            same_box = start.job.target is not None and start.job.target.box == target.box
            job = structs.replace(start.job, target=target, window_looks=start.job.window_looks if same_box else None)
            self.bus.send(structs.replace(start, job=job))
        else:
            self._confirmed = True


def _table_of(name: str) -> str:
    assert name in Timing.__struct_fields__ + Hold.__struct_fields__
    return "timing" if name in Timing.__struct_fields__ else "hold"

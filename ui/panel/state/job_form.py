"""The job that is being set up: its messages, its marks and its settings."""

import msgspec
from msgspec import structs

from engine.geometry import Point
from engine.job.completion_rules import PANE_RULES
from engine.job.message import Message
from engine.job.model import Hold, Job, Timing, on_pane, sendable
from engine.job.reference_images import ReferenceImages
from engine.job.target import Target
from engine.phrase import BadInput, say
from engine.protocol.panes import Pane
from ui.panel.options import PanelOptions
from ui.panel.state.entries import Entries

_PASTE_CHORDS = (None, "ctrl+shift+v", "shift+insert")


class JobForm:
    def __init__(self, last: Job, options: PanelOptions) -> None:
        job = options.job or last
        if options.prompts_only:  # A prompt file has no settings, so the last ones hold.
            kept = ("timing", "hold", "looks", "interruptions", "pictures", "keep_replies")
            job = structs.replace(job, **{name: getattr(last, name) for name in kept})
        self.entries = Entries(job.queue)
        self.settings = structs.replace(job, target=job.target or last.target).with_queue(())
        """Its target is the last marks, which are offered and never assumed."""
        self.marks_confirmed = False
        self.origin = options.origin

    @property
    def job(self) -> Job:
        job = structs.replace(self.settings, looks=self.looks, window_looks=None).with_queue(self.entries.messages[:-1])
        return job if any(each.row for each in job.details) else structs.replace(job, columns=())

    @property
    def finds_box(self) -> bool:
        """Of a window that is marked next."""
        return self.settings.rule.finds_box or (bool(self.settings.pane) and self.settings.hold.rule == "auto")

    @property
    def last_marks(self) -> Target | None:
        """If they would serve the chosen rule."""
        marks = self.settings.target
        if marks and marks.tmux:
            return marks if self.settings.hold.rule in PANE_RULES else None
        return marks if marks and (marks.roi or self.finds_box) else None

    @property
    def target(self) -> Target | None:
        """Marks that the user has confirmed for the next run."""
        return self.last_marks if self.marks_confirmed else None

    @property
    def looks(self) -> ReferenceImages | None:
        looks, marks = self.settings.looks, self.settings.target
        return looks if looks and marks and looks.roi == marks.roi else None

    def change(self, **settings: object) -> None:
        self.settings = structs.replace(self.settings, **settings)

    def replace(self, job: Job) -> None:
        self.entries.replace(job.queue)
        self.settings = structs.replace(job, target=job.target or self.settings.target).with_queue(())
        self.marks_confirmed, self.origin = False, ""

    def add_messages(self, messages: tuple[Message, ...], columns: tuple[str, ...]) -> None:
        """Their rows join those of earlier tables. Raises BadInput if the list would be too long."""
        sendable([*self.entries.texts, *(each.text for each in messages)])
        earlier = self.job.columns
        joined = (*earlier, *(name for name in columns if name not in earlier))
        rows = (dict(zip(columns, each.details.row, strict=False)) for each in messages)
        self.entries.extend(
            each.changed(row=tuple(row.get(name, "") for name in joined)) if row and earlier else each
            for each, row in zip(messages, rows, strict=True)
        )
        self.change(columns=joined)

    def choose_rule(self, rule: str) -> None:
        self.settings = self.settings.with_hold(rule=rule)

    def choose_pane(self, pane: Pane) -> None:
        self.settings = on_pane(self.settings, pane.name)
        self.settings = self.settings if self.last_marks else self.settings.with_hold(rule="auto")
        self.marks_confirmed = True

    def next_paste_chord(self) -> None:
        if marks := self.settings.target:
            place = _PASTE_CHORDS.index(marks.paste) + 1 if marks.paste in _PASTE_CHORDS else 0
            self.change(target=structs.replace(marks, paste=_PASTE_CHORDS[place % len(_PASTE_CHORDS)]))

    def send_with(self, send: Point | str) -> None:
        if marks := self.settings.target:
            self.change(target=structs.replace(marks, send=send))

    def number(self, name: str) -> float | None:
        value: float | None = getattr(getattr(self.settings, _table_of(name)), name)
        return value

    def type_number(self, name: str, text: str) -> None:
        """An empty field goes back to the default. Raises BadInput for a value that the job may not have."""
        table = getattr(self.settings, _table_of(name))
        try:
            typed = {name: float(text) if text.strip() else getattr(type(table)(), name)}
            self.change(**{_table_of(name): msgspec.convert(structs.asdict(table) | typed, type(table))})
        except ValueError:
            bad_threshold = say("The threshold must be above 0 and at most 1, such as 0.02.")
            raise BadInput(
                bad_threshold if name == "threshold" else say("{text} is out of range.", text=text)
            ) from None


def _table_of(name: str) -> str:
    assert name in Timing.__struct_fields__ + Hold.__struct_fields__
    return "timing" if name in Timing.__struct_fields__ else "hold"

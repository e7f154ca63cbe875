"""The job that is being set up: its messages, its marks and its settings."""

import msgspec
from msgspec import structs

from engine.geometry import Point
from engine.job.model import Hold, Job, Timing, sendable
from engine.job.reference_images import ReferenceImages
from engine.job.target import Target
from engine.phrase import BadInput, say
from ui.panel.options import PanelOptions
from ui.panel.state.entries import Entries

_PASTE_CHORDS = (None, "ctrl+shift+v", "shift+insert")


class JobForm:
    def __init__(self, last: Job, options: PanelOptions) -> None:
        job = options.job or last
        if options.prompts_only:  # A prompt file has no settings, so the last ones hold.
            job = Job(job.messages, timing=last.timing, hold=last.hold, looks=last.looks)
            job = structs.replace(job, interruptions=last.interruptions, pictures=last.pictures)
        self.entries = Entries(job.messages)
        self.settings = structs.replace(job, messages=(), target=job.target or last.target)
        """Its target is the last marks, which are offered and never assumed."""
        self.marks_confirmed = False
        self.origin = options.origin

    @property
    def job(self) -> Job:
        messages = tuple(self.entries.texts[:-1])
        return structs.replace(self.settings, messages=messages, looks=self.looks, window_looks=None)

    @property
    def finds_box(self) -> bool:
        return self.settings.rule.finds_box

    @property
    def last_marks(self) -> Target | None:
        """If they would serve the chosen rule."""
        marks = self.settings.target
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
        self.entries.replace(job.messages)
        self.settings = structs.replace(job, messages=(), target=job.target or self.settings.target)
        self.marks_confirmed, self.origin = False, ""

    def add_messages(self, messages: tuple[str, ...]) -> None:
        """Raises BadInput if the list would be too long."""
        sendable([*self.entries.texts, *messages])
        self.entries.extend(messages)

    def choose_rule(self, rule: str) -> None:
        self.settings = self.settings.with_hold(rule=rule)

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

"""Settings in force that have no control on the first page. Each shows as a button that removes it."""

from collections.abc import Iterator
from dataclasses import dataclass

from msgspec import structs

from engine.job.model import Hold, Job, Timing
from engine.job.summary import settings_of
from ui.i18n import Translator
from ui.panel.state.model import Model
from ui.widgets.canvas import Canvas
from ui.widgets.theme import WARN

_ROW = 30


@dataclass(frozen=True)
class Extra:
    name: str
    label: str
    without: Job


def in_force(job: Job, words: Translator) -> Iterator[Extra]:
    if not job.guard:
        yield Extra("guard", words("The window is not checked"), structs.replace(job, guard=True))
    if job.drift:
        yield Extra("drift", words("Pauses if the layout changes"), structs.replace(job, drift=False))
    if not job.interruptions and job.rule.checks_chat:
        yield Extra("interruptions", words("Limits and errors are ignored"), structs.replace(job, interruptions=True))
    if not job.pictures:
        yield Extra("pictures", words("No pictures of the window"), structs.replace(job, pictures=True))
    if job.rules:
        texts = ", ".join(rule.when for rule in job.rules[:5])
        label = words("Screen rules ({count}): {texts}", count=len(job.rules), texts=texts)
        yield Extra("rules", label, structs.replace(job, rules=()))
    if job.on_event:
        label = words("On events it runs: {command}", command=" ".join(job.on_event))
        yield Extra("on_event", label, structs.replace(job, on_event=()))
    for name, setting in settings_of(job):
        if name in Timing.__struct_fields__:
            without = structs.replace(job, timing=structs.replace(job.timing, **{name: getattr(Timing(), name)}))
        else:
            without = structs.replace(job, **{name: getattr(Job(), name)})
        yield Extra(name, words.of(setting), without)
    for name in job.rule.settings[1:]:
        if (value := getattr(job.hold, name)) != (default := getattr(Hold(), name)):
            yield Extra(name, f"{name} = {value:g}", job.with_hold(**{name: default}))
    if (target := job.target) and target.input_area and not job.rule.finds_box:
        label = words("Input area {area}", area=str(target.input_area))
        yield Extra("input_area", label, structs.replace(job, target=structs.replace(target, input_area=None)))
    if target and target.roi and job.rule.finds_box:
        label = words("The watched region says where Send is")
        yield Extra("roi", label, structs.replace(job, target=structs.replace(target, roi=None)))


class ExtraSettings:
    def __init__(self, canvas: Canvas, model: Model, width: float) -> None:
        self._canvas, self._model = canvas, model
        self._title = model.words("Also in force:")
        self._placed: list[tuple[Extra, str, float, int, float]] = []
        x, row = canvas.theme.width_of(self._title, "small") + 8, 0
        for extra in in_force(model.form.settings, model.words):
            label = f"{canvas.fit(extra.label, width - 150, 'small').replace('##', '# #')}  ×"
            size = canvas.button_width(label, "small")
            x, row = (0, row + 1) if x + size > width else (x, row)
            self._placed.append((extra, label, x, row, size))
            x += size + 6
        self.height = _ROW * (row + 1) + 2 if self._placed else 0

    def draw(self, left: float, top: float) -> None:
        if self._placed:
            self._canvas.text("extra.title", "main", left, top + 4, self._title, colour=WARN, size="small")
        for extra, label, x, row, size in self._placed:
            box = (left + x, top + row * _ROW, size, _ROW - 4)
            if self._canvas.button(f"extra.{extra.name}", "main", box, label, size="small"):
                self._model.form.settings = extra.without

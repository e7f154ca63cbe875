"""Adding or editing one screen rule."""

from collections.abc import Mapping
from typing import TypeVar

import dearpygui.dearpygui as dpg

from engine.job.screen_rule import ScreenRule
from engine.phrase import BadInput
from ui.panel.state.model import Model, Page
from ui.panel.state.screen_rule_form import TEXT_ACTIONS, ScreenRuleForm, Then, When, number_labels
from ui.widgets.canvas import Box, Canvas
from ui.widgets.theme import BAD, FAINT, Style

_EDGE, _PAD = 18, 14
_T = TypeVar("_T", bound=str)


class ScreenRulePage:
    def __init__(self, canvas: Canvas, model: Model) -> None:
        self._canvas, self._model = canvas, model
        self._filled: dict[str, ScreenRuleForm] = {}
        """For each field, the form whose text it has."""

    def draw(self, form: ScreenRuleForm, width: float, height: float) -> None:
        canvas, words, inner = self._canvas, self._model.words, width - 2 * _EDGE
        canvas.text("form.title", "main", _EDGE, 12, words("Screen rule {number}", number=form.place + 1), size="title")
        self._draw_when(form, (_EDGE, 54, inner, 112))
        self._draw_then(form, (_EDGE, 176, inner, 164))
        self._draw_limits(form, (_EDGE, 350, inner, 136))
        if error := self._model.error:
            canvas.text("form.why", "main", _EDGE, 494, words.of(error), colour=BAD, size="small", wrap=inner)
        half = (inner - 8) / 2
        if canvas.button("form.cancel", "main", (_EDGE, height - 56, half, 40), words("Cancel")):
            self._model.show(Page.INTERRUPTIONS)
        if canvas.button(
            "form.save", "main", (_EDGE + half + 8, height - 56, half, 40), words("Save"), style="primary"
        ):
            self._save(form)

    def _save(self, form: ScreenRuleForm) -> None:
        model = self._model
        try:
            model.form.change(rules=form.applied_to(model.form.settings.rules, model.words))
        except BadInput as problem:
            model.error = problem.phrase
        else:
            model.show(Page.INTERRUPTIONS)

    def _draw_when(self, form: ScreenRuleForm, box: Box) -> None:
        canvas, words, inner = self._canvas, self._model.words, box[2] - 2 * _PAD
        card = canvas.pane("form.if", "main", box)
        canvas.text("form.if.title", card, _PAD, 14, words("When the window shows"), size="strong")
        kinds: dict[When, str] = {"when_text": words("This text"), "when_pattern": words("A pattern")}
        form.when = self._choice(card, (box[2] - _PAD - 200, 10, 200, 28), kinds, form.when)
        is_text = form.when == "when_text"
        self._field(form, "when", card, (_PAD, 46, inner, 0), "Connection failed" if is_text else r"retry in \d+ s")
        hint = words("Make it long enough that a reply will not say it by chance.")
        hint = hint if is_text else words("A regular expression. Make sure that a reply will not match it by chance.")
        canvas.text("form.if.hint", card, _PAD, 84, hint, colour=FAINT, size="small")

    def _draw_then(self, form: ScreenRuleForm, box: Box) -> None:
        canvas, words, inner = self._canvas, self._model.words, box[2] - 2 * _PAD
        card = canvas.pane("form.then", "main", box)
        canvas.text("form.then.title", card, _PAD, 12, words("holdcue will"), size="strong")
        actions: dict[Then, tuple[str, str]] = {
            "click_text": (words("Click"), words("The label of a button near that text. Never one that approves.")),
            "send_text": (words("Send text"), words("It is sent as a message is, and is not counted as one.")),
            "press": (words("Press keys"), words("One chord, such as esc or ctrl+enter. Never one that approves.")),
            "resend": (words("Send again"), words("The present message is sent once more.")),
            "pause": (words("Pause"), words("The run waits for a person.")),
            "wait": (words("Only wait"), words("The run waits for the time below, and then goes on.")),
        }
        labels = {action: label for action, (label, _) in actions.items()}
        form.then = self._choice(card, (_PAD, 42, inner, 28), labels, form.then)
        canvas.text("form.then.hint", card, _PAD, 77, actions[form.then][1], colour=FAINT, size="small")
        if form.then in TEXT_ACTIONS:
            self._field(form, form.then, card, (_PAD, 102, inner, 51 * (form.then == "send_text")))

    def _draw_limits(self, form: ScreenRuleForm, box: Box) -> None:
        canvas, words, inner = self._canvas, self._model.words, box[2] - 2 * _PAD
        card, third = canvas.pane("form.limits", "main", box), (inner - 20) / 3
        for place, (key, label) in enumerate(number_labels(words).items()):
            x, usual = _PAD + place * (third + 10), getattr(ScreenRule(), key)
            canvas.text(f"form.{key}.label", card, x, 10, label, colour=FAINT, size="small")
            self._field(form, key, card, (x, 32, third, 0), words("none") if usual is None else f"{usual:g}")
        label = words("Where to look: x, y, width, height")
        canvas.text("form.region.label", card, _PAD, 71, label, colour=FAINT, size="small")
        self._field(form, "region", card, (_PAD, 93, inner, 0), words("The whole target window"))

    def _choice(self, parent: str, box: Box, labels: Mapping[_T, str], chosen: _T) -> _T:
        canvas, (x, y, width, height) = self._canvas, box
        needed = [canvas.theme.width_of(label, "small") for label in labels.values()]
        spare = (width + 4 - sum(needed)) / len(needed) - 4
        for (name, label), own in zip(labels.items(), needed, strict=True):
            style: Style = "chosen" if name == chosen else "plain"
            if canvas.button(f"form.use.{name}", parent, (x, y, own + spare, height), label, style=style, size="small"):
                chosen, self._model.error = name, None
            x += own + spare + 4
        return chosen

    def _field(self, form: ScreenRuleForm, key: str, parent: str, box: Box, hint: str = "") -> None:
        """One with a height takes several lines."""
        name = f"form.{key}"
        self._canvas.widget(dpg.add_input_text, name, parent, box, hint=hint, multiline=bool(box[3]))
        if self._filled.get(key) is not form:
            self._filled[key] = form
            dpg.set_value(name, form.texts.get(key, ""))
        if (typed := dpg.get_value(name)) != form.texts.get(key, ""):
            form.texts[key], self._model.error = typed, None

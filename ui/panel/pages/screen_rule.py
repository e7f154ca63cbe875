"""Adding or editing one screen rule."""

from engine.job.screen_rule import ScreenRule
from engine.phrase import BadInput
from ui.panel.state.model import Model, Page
from ui.panel.state.screen_rule_form import TEXT_ACTIONS, ScreenRuleForm, Then, When, number_labels
from ui.panel.widgets.form_fields import EDGE, PAD, FormFields
from ui.widgets.canvas import Box, Canvas
from ui.widgets.theme import FAINT


class ScreenRulePage:
    def __init__(self, canvas: Canvas, model: Model) -> None:
        self._canvas, self._model = canvas, model
        self._fields = FormFields(canvas, model, "form")

    def draw(self, form: ScreenRuleForm, width: float, height: float) -> None:
        canvas, words, inner = self._canvas, self._model.words, width - 2 * EDGE
        canvas.text("form.title", "main", EDGE, 12, words("Screen rule {number}", number=form.place + 1), size="title")
        self._draw_when(form, (EDGE, 54, inner, 112))
        self._draw_then(form, (EDGE, 176, inner, 164))
        self._draw_limits(form, (EDGE, 350, inner, 136))
        cancelled, saved = self._fields.foot(width, height, words("Save"))
        if cancelled:
            self._model.show(Page.INTERRUPTIONS)
        elif saved:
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
        canvas, words, inner = self._canvas, self._model.words, box[2] - 2 * PAD
        card = canvas.pane("form.if", "main", box)
        canvas.text("form.if.title", card, PAD, 14, words("When the window shows"), size="strong")
        kinds: dict[When, str] = {"when_text": words("This text"), "when_pattern": words("A pattern")}
        form.when = self._fields.choice(card, (box[2] - PAD - 200, 10, 200, 28), kinds, form.when)
        is_text = form.when == "when_text"
        self._fields.field(
            form.texts, "when", card, (PAD, 46, inner, 0), "Connection failed" if is_text else r"retry in \d+ s"
        )
        hint = words("Make it long enough that a reply will not say it by chance.")
        hint = hint if is_text else words("A regular expression. Make sure that a reply will not match it by chance.")
        canvas.text("form.if.hint", card, PAD, 84, hint, colour=FAINT, size="small")

    def _draw_then(self, form: ScreenRuleForm, box: Box) -> None:
        canvas, words, inner = self._canvas, self._model.words, box[2] - 2 * PAD
        card = canvas.pane("form.then", "main", box)
        canvas.text("form.then.title", card, PAD, 12, words("holdcue will"), size="strong")
        actions: dict[Then, tuple[str, str]] = {
            "click_text": (words("Click"), words("The label of a button near that text. Never one that approves.")),
            "send_text": (words("Send text"), words("It is sent as a message is, and is not counted as one.")),
            "press": (words("Press keys"), words("One chord, such as esc or ctrl+enter. Never one that approves.")),
            "resend": (words("Send again"), words("The present message is sent once more.")),
            "pause": (words("Pause"), words("The run waits for a person.")),
            "wait": (words("Only wait"), words("The run waits for the time below, and then goes on.")),
        }
        labels = {action: label for action, (label, _) in actions.items()}
        form.then = self._fields.choice(card, (PAD, 42, inner, 28), labels, form.then)
        canvas.text("form.then.hint", card, PAD, 77, actions[form.then][1], colour=FAINT, size="small")
        if form.then in TEXT_ACTIONS:
            self._fields.field(form.texts, form.then, card, (PAD, 102, inner, 51 * (form.then == "send_text")))

    def _draw_limits(self, form: ScreenRuleForm, box: Box) -> None:
        canvas, words, inner = self._canvas, self._model.words, box[2] - 2 * PAD
        card, third = canvas.pane("form.limits", "main", box), (inner - 20) / 3
        for place, (key, label) in enumerate(number_labels(words).items()):
            x, usual = PAD + place * (third + 10), getattr(ScreenRule(), key)
            canvas.text(f"form.{key}.label", card, x, 10, label, colour=FAINT, size="small")
            self._fields.field(
                form.texts, key, card, (x, 32, third, 0), words("none") if usual is None else f"{usual:g}"
            )
        label = words("Where to look: x, y, width, height")
        canvas.text("form.region.label", card, PAD, 71, label, colour=FAINT, size="small")
        self._fields.field(form.texts, "region", card, (PAD, 93, inner, 0), words("The whole target window"))

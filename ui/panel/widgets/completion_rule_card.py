"""The choice of rule, and the settings that go with it."""

from engine.geometry import Point
from engine.job.completion_rules import COMPLETION_RULES
from ui.panel.state.model import Model
from ui.panel.state.screen_tasks import assess
from ui.panel.widgets.threshold import draw_threshold
from ui.widgets.canvas import Canvas
from ui.widgets.theme import FAINT, GOOD, WARN, Style

HEIGHT = 150
_PAD = 14


def _style(chosen: bool) -> Style:
    return "chosen" if chosen else "plain"


class CompletionRuleCard:
    def __init__(self, canvas: Canvas, model: Model) -> None:
        self._canvas, self._model = canvas, model
        self._assessed: tuple[object, tuple[str, bool]] = (None, ("", False))

    def draw(self, x: float, y: float, width: float) -> None:
        canvas, model, words = self._canvas, self._model, self._model.words
        card, inner = canvas.pane("waiting", "main", (x, y, width, HEIGHT)), width - 2 * _PAD
        labels = {name: words.of(spec.label) for name, spec in COMPLETION_RULES.items()}
        left = float(_PAD)
        widths = [canvas.button_width(label, "small") for label in labels.values()]
        spare = (inner + 6 - sum(widths)) / len(widths) - 6
        for (rule, label), needed in zip(labels.items(), widths, strict=True):
            style = _style(rule == model.form.settings.hold.rule)
            if canvas.button(f"rule.{rule}", card, (left, 11, needed + spare, 30), label, style=style, size="small"):
                model.form.choose_rule(rule)
            left += needed + spare + 6
        spec = model.form.settings.rule
        hint, warns = words.of(spec.summary), False
        match model.form.settings.hold.rule:
            case "ready":
                hint, warns = self._assess()
                self._draw_teaching(card, inner)
            case "change":
                draw_threshold(canvas, model, "threshold", card, _PAD, 73, inner)
            case "settle":
                note = words("Real replies pause for 30 s and more, so keep the quiet time long.")
                canvas.text("settle.note", card, _PAD, 78, note, colour=FAINT, size="small")
            case _ if model.form.finds_box:
                self._draw_sending(card)
        canvas.text(
            "rule.hint", card, _PAD, 48, canvas.fit(hint, inner, "small"), colour=WARN if warns else FAINT, size="small"
        )
        names = (*spec.settings[:1], "countdown_s", "cool_s", "timeout_s")
        self._draw_numbers(card, inner, tuple((name, words.setting(name)) for name in names))

    def _draw_sending(self, card: str) -> None:
        canvas, model, words, marks = self._canvas, self._model, self._model.words, self._model.form.target
        send = marks.send if marks else "enter"
        ways: dict[str, tuple[str, Point | str | None]] = {
            "enter": ("Enter", "enter"),
            "chord": ("Ctrl+Enter", "ctrl+enter")
            if send == "enter" or isinstance(send, Point)
            else (send.title(), send),
            "button": (words("The button"), send if isinstance(send, Point) else marks.button_place if marks else None),
        }
        canvas.text("send.label", card, _PAD, 78, words("Send with"), colour=FAINT, size="small")
        left = _PAD + canvas.theme.width_of(words("Send with"), "small") + 10
        for name, (label, way) in ways.items():
            width, style = canvas.button_width(label, "small"), _style(way == send)
            box, enabled = (left, 73, width, 29), bool(marks and way)
            if canvas.button(f"send.{name}", card, box, label, style=style, size="small", enabled=enabled) and way:
                model.form.send_with(way)
            left += width + 6

    def _assess(self) -> tuple[str, bool]:
        model = self._model
        if self._assessed[0] != (key := (model.form.looks, marks := model.form.settings.target, model.words)):
            phrase, warns = assess(model.form.looks, marks.roi if marks else None)
            self._assessed = (key, (model.words.of(phrase), warns))
        return self._assessed[1]

    def _draw_teaching(self, card: str, inner: float) -> None:
        canvas, model, words, looks = self._canvas, self._model, self._model.words, self._model.form.looks
        idle, busy, left = bool(looks and looks.idle), bool(looks and looks.busy), float(_PAD)
        for slot, label, known, possible in (
            ("idle", words("It looks idle now"), idle, True),
            ("busy", words("It looks busy now"), busy, idle),
        ):
            width = canvas.button_width(label, "small")
            enabled = possible and model.form.target is not None
            if canvas.button(f"teach.{slot}", card, (left, 73, width, 29), label, size="small", enabled=enabled):
                model.teach(slot)
            left += width + 8
            if known:
                canvas.text(f"taught.{slot}", card, left, 78, words("Taught"), colour=GOOD, size="small")
                left += canvas.theme.width_of(words("Taught"), "small") + 14
        label = words("Forget")
        width = canvas.button_width(label, "small")
        if idle and canvas.button(
            "forget", card, (_PAD + inner - width, 73, width, 29), label, style="quiet", size="small"
        ):
            model.form.change(looks=None)

    def _draw_numbers(self, card: str, inner: float, fields: tuple[tuple[str, str], ...]) -> None:
        canvas, model = self._canvas, self._model
        widths = [canvas.theme.width_of(label, "small") + 6 for _, label in fields]
        gap = 10
        field = min((inner - sum(widths) - gap * (len(fields) - 1)) / len(fields), 70)
        x = float(_PAD)
        for (name, label), width in zip(fields, widths, strict=True):
            canvas.text(f"{name}.label", card, x, 115, label, colour=FAINT, size="small")
            value = model.form.number(name)
            shown = "" if value is None else f"{value:g}"
            if (text := canvas.field(name, card, (x + width, 110, field, 0), shown, model.words("none"))) is not None:
                model.type_number(name, text)
            x += width + field + gap

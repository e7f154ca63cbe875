"""The settings for interruptions and pictures, and the list of screen rules."""

import dearpygui.dearpygui as dpg

from engine.job.screen_rule import MOST_RULES, ScreenRule
from ui.panel.state.model import Model, Page
from ui.panel.state.screen_rule_form import ScreenRuleForm, described
from ui.panel.state.user_wordings import UserWordings
from ui.widgets.canvas import Box, Canvas
from ui.widgets.theme import BAD, FAINT, INK, WARN, Style

_EDGE, _PAD, _ROW = 18, 14, 58


class InterruptionsPage:
    def __init__(self, canvas: Canvas, model: Model) -> None:
        self._canvas, self._model, self._wordings = canvas, model, UserWordings()
        self._removed: list[tuple[int, ScreenRule]] = []

    def draw(self, width: float, height: float) -> None:
        canvas, model, words, inner = self._canvas, self._model, self._model.words, width - 2 * _EDGE
        canvas.text("more.title", "main", _EDGE, 12, words("Interruptions and screen rules"), size="title")
        self._draw_interruptions((_EDGE, 54, inner, 152))
        card = self._switch_card("pictures", (_EDGE, 216, inner, 72), words("Pictures in the report"))
        line = words("The trace keeps a picture of the whole window as each reply ends.")
        canvas.text("pictures.hint", card, _PAD, 44, line, colour=FAINT, size="small")
        self._draw_rules_heading(302, inner)
        self._draw_rules((_EDGE, 334, inner, height - 334 - 68))
        if canvas.button("more.done", "main", (_EDGE, height - 56, inner, 40), words("Done"), style="primary"):
            self._removed.clear()
            model.show(Page.SETUP)

    def _switch_card(self, key: str, box: Box, title: str) -> str:
        canvas, model, words = self._canvas, self._model, self._model.words
        card = canvas.pane(f"{key}.card", "main", box)
        canvas.text(f"{key}.title", card, _PAD, 14, title, size="strong")
        for place, (name, label, value) in enumerate(
            (("on", words("Turned on"), True), ("off", words("Turned off"), False))
        ):
            style: Style = "chosen" if getattr(model.form.settings, key) == value else "plain"
            where = (box[2] - _PAD - 172 + place * 88, 10, 84, 28)
            if canvas.button(f"{key}.{name}", card, where, label, style=style, size="small"):
                model.form.change(**{key: value})
        return card

    def _draw_interruptions(self, box: Box) -> None:
        canvas, model, words, inner = self._canvas, self._model, self._model.words, box[2] - 2 * _PAD
        card = self._switch_card("interruptions", box, words("Limits, errors and approvals"))
        line = words(
            "holdcue waits out a usage limit, retries after an error, and continues a reply that was cut short. "
            "For an approval it pauses and tells you: it never approves."
        )
        colour = WARN if not model.form.settings.rule.checks_chat or not model.form.settings.interruptions else FAINT
        if not model.form.settings.rule.checks_chat:
            line = words("Classic does not look for them. Choose Auto, Ready or Settle to have them dealt with.")
        elif not model.form.settings.interruptions:
            line = words("A limit or an error will pass for a reply, and the next message will be sent after it.")
        canvas.text("interruptions.hint", card, _PAD, 44, line, colour=colour, size="small", wrap=inner)
        label = words("Edit wordings...")
        room = inner - (size := canvas.button_width(label, "small")) - 10
        if canvas.button("wordings.edit", card, (box[2] - _PAD - size, 106, size, 30), label, size="small"):
            model.error = self._wordings.edit()
        standing, sound = (model.error, False) if model.error else self._wordings.standing()
        if not sound:
            fault = canvas.fit(words.of(standing), 1.8 * room, "small")
            canvas.text("wordings.standing", card, _PAD, 102, fault, colour=BAD, size="small", wrap=room)
            return
        canvas.text("wordings.standing", card, _PAD, 102, words.of(standing), colour=INK, size="small")
        path = canvas.fit(str(self._wordings.path)[::-1], room, "small")[::-1]  # Its end says the most.
        canvas.text("wordings.path", card, _PAD, 122, path, colour=FAINT, size="small")

    def _draw_rules_heading(self, y: float, inner: float) -> None:
        canvas, model, words, rules = self._canvas, self._model, self._model.words, self._model.form.settings.rules
        canvas.text("rules.title", "main", _EDGE, y + 2, words("Screen rules"), size="strong")
        add, undo, room = words("Add a rule"), words("Undo delete"), len(rules) < MOST_RULES
        box = (_EDGE + inner - (size := canvas.button_width(add, "small")), y, size, 26)
        if canvas.button("rules.add", "main", box, add, style="chosen", size="small", enabled=room):
            model.edit_rule(ScreenRuleForm(len(rules)))
        box = (box[0] - 6 - (size := canvas.button_width(undo, "small")), y, size, 26)
        if self._removed and canvas.button("rules.undo", "main", box, undo, style="quiet", size="small", enabled=room):
            place, rule = self._removed.pop()
            self._set(*rules[:place], rule, *rules[place:])

    def _draw_rules(self, box: Box) -> None:
        canvas, words, rules = self._canvas, self._model.words, self._model.form.settings.rules
        pane = canvas.pane("rules.list", "main", box, "well", scrolls=True)
        if not rules:
            line = words(
                "There are none. A screen rule acts when a text of your choice turns up in the window: it clicks a "
                "button, sends a text, presses keys, waits or pauses. The first rule that applies is used."
            )
            canvas.text("rules.none", pane, _PAD, 12, line, colour=FAINT, size="small", wrap=box[2] - 2 * _PAD)
        canvas.widget(dpg.add_spacer, "rules.end", pane, (0, len(rules) * _ROW - 4 if rules else 1, 1, 1))
        width = box[2] - (22 if len(rules) * _ROW + 6 > box[3] else 12)
        for place in range(len(rules)):
            self._draw_rule(
                rules, place, canvas.pane(f"rules.{place}", pane, (6, 6 + place * _ROW, width, _ROW - 6)), width
            )

    def _draw_rule(self, rules: tuple[ScreenRule, ...], place: int, card: str, width: float) -> None:
        canvas, words, rule = self._canvas, self._model.words, rules[place]
        when, then = described(rule, words)
        canvas.text(f"{card}.number", card, 10, 6, str(place + 1), colour=FAINT, size="strong")
        canvas.text(f"{card}.when", card, 42, 6, canvas.fit(when, width - 182))
        canvas.text(f"{card}.then", card, 42, 28, canvas.fit(then, width - 52, "small"), colour=FAINT, size="small")

        def button(name: str, right: float, size: float, label: str, enabled: bool = True) -> bool:
            box = (width - right - size, 4, size, 24)
            return canvas.button(f"{card}.{name}", card, box, label, style="quiet", size="small", enabled=enabled)

        if button("edit", 72, 54, words("Edit")):
            self._model.edit_rule(ScreenRuleForm.of(rule, place))
        if button("up", 40, 30, "↑", place > 0):
            self._set(*rules[: place - 1], rule, rules[place - 1], *rules[place + 1 :])
        if button("remove", 8, 30, "×"):
            self._removed.append((place, rule))
            self._set(*rules[:place], *rules[place + 1 :])

    def _set(self, *rules: ScreenRule) -> None:
        self._model.form.change(rules=rules)

"""The panel before a run: messages, target, timing, Start."""

import sys
from collections.abc import Callable

from engine.geometry import Point
from engine.job.target import Target
from ui.panel.pages.permissions import draw_permissions
from ui.panel.state.model import Model, Page
from ui.panel.widgets import completion_rule_card
from ui.panel.widgets.extra_settings import ExtraSettings
from ui.panel.widgets.hotkey_hint import hotkey_hint
from ui.panel.widgets.message_list import MessageList
from ui.widgets.canvas import Canvas
from ui.widgets.theme import ACCENT, BAD, DIM, FAINT, GOOD, INK, WARN

_EDGE = 18
_BELOW_LIST = 280 + completion_rule_card.HEIGHT


class SetupPage:
    def __init__(self, canvas: Canvas, model: Model, messages: MessageList) -> None:
        self._canvas, self._model, self._messages = canvas, model, messages
        self._waiting = completion_rule_card.CompletionRuleCard(canvas, model)

    def draw(self, width: float, height: float) -> None:
        self._messages.read_editor(self._model.form.entries)
        extras = ExtraSettings(self._canvas, self._model, inner := width - 2 * _EDGE)
        y = height - _BELOW_LIST - extras.height
        self._draw_header(width)
        self._draw_messages(inner, y)
        if self._model.run_state.permissions.missing:
            draw_permissions(self._canvas, self._model, (_EDGE, y + 10, inner, 132 + completion_rule_card.HEIGHT))
        else:
            self._heading("waiting", y + 10, 2, self._model.words("Waiting for each reply"), True)
            self._draw_way_to_interruptions(inner, y + 8)
            self._waiting.draw(_EDGE, y + 38, inner)
            self._draw_target(inner, y + 48 + completion_rule_card.HEIGHT)
        extras.draw(_EDGE, y + 150 + completion_rule_card.HEIGHT)
        self._draw_start(inner, y + 150 + completion_rule_card.HEIGHT + extras.height)

    def _draw_header(self, width: float) -> None:
        canvas, model, words = self._canvas, self._model, self._model.words
        canvas.text("brand", "main", _EDGE, 12, "holdcue", size="title")
        other = "English" if words.language == "zh" else "中文"
        if canvas.button("language", "main", (width - _EDGE - 66, 14, 66, 28), other, style="quiet", size="small"):
            model.switch_language()
        if model.unfinished.offer and (progress := model.unfinished.offer.progress):
            label = words(
                "Continue the last run ({sent} of {total} sent)",
                sent=model.unfinished.offer.sent,
                total=len(progress.job.messages),
            )
            size = canvas.button_width(label, "small")
            if canvas.button(
                "offer", "main", (width - _EDGE - 74 - size, 14, size, 28), label, style="chosen", size="small"
            ):
                model.show(Page.UNFINISHED)

    def _heading(self, name: str, y: float, number: int, title: str, done: bool) -> float:
        """Returns where it ends."""
        self._canvas.text(f"{name}.step", "main", _EDGE, y, str(number), colour=GOOD if done else ACCENT, size="strong")
        self._canvas.text(f"{name}.title", "main", _EDGE + 18, y, title, size="strong")
        return _EDGE + 18 + self._canvas.theme.width_of(title, "strong")

    def _draw_way_to_interruptions(self, inner: float, y: float) -> None:
        label = self._model.words("Interruptions and screen rules") + "..."
        size = self._canvas.button_width(label, "small")
        if self._canvas.button("more", "main", (_EDGE + inner - size, y, size, 26), label, style="quiet", size="small"):
            self._model.show(Page.INTERRUPTIONS)

    def _draw_messages(self, inner: float, bottom: float) -> None:
        canvas, entries, words = self._canvas, self._model.form.entries, self._model.words
        end = self._heading("messages", 56, 1, words("Messages"), entries.count > 0)
        count = words("{count} to send", count=entries.count)
        canvas.text("messages.count", "main", end + 10, 58, count, colour=FAINT, size="small")
        right, model = _EDGE + inner, self._model
        tools: tuple[tuple[str, str, bool, Callable[[], None]], ...] = (
            ("save", words("Save..."), entries.count > 0, lambda: model.show(Page.SAVING)),
            ("load", words("Open..."), True, lambda: model.show(Page.OPENING)),
            ("batch", words("Batch..."), True, lambda: model.show(Page.BATCH)),
            ("clear", words("Clear"), len(entries.messages) > 1, entries.clear),
            ("undo", words("Undo delete"), entries.can_undo, entries.undo),
        )
        for name, label, enabled, act in tools:
            right -= (width := canvas.button_width(label, "small"))
            if canvas.button(name, "main", (right, 54, width, 26), label, style="quiet", size="small", enabled=enabled):
                act()
        box = (_EDGE, 86, inner, bottom - 86)
        self._messages.draw("main", box, entries, words, open_options=lambda: model.show(Page.MESSAGE))

    def _draw_target(self, inner: float, y: float) -> None:
        canvas, model, words = self._canvas, self._model, self._model.words
        end = self._heading("target", y, 3, words("Target"), model.form.target is not None)
        card = canvas.pane("target", "main", (_EDGE, y + 28, inner, 66))
        is_pane = bool(model.form.settings.pane) or not model.can_mark
        if is_pane and model.form.target:
            title, label = words("The tmux pane {name}", name=model.form.settings.pane or ""), words("Mark a window")
            detail = words("It needs neither the mouse nor the screen.")
        elif is_pane:
            title, label = words("Not chosen yet"), words("Mark a window")
            detail = words("Choose the tmux pane that your agent runs in.")
        elif model.form.target:
            window, detail, label = model.form.target.window, self._describe(model.form.target), words("Mark again")
            title = words('Marked on "{title}"', title=window.title) if window else words("Marked")
            paste = words(
                "Paste with {keys}", keys=(model.form.target.paste or words("the usual keys")).replace("+", " + ")
            )
            size = canvas.button_width(paste, "small")
            if canvas.button(
                "paste", "main", (_EDGE + inner - size, y - 2, size, 26), paste, style="quiet", size="small"
            ):
                model.form.next_paste_chord()
        elif model.form.last_marks:
            title, label = words("The last marks are not confirmed"), words("Review marks")
            detail = words("See them on your screen, and keep them with Enter.")
        else:
            title, label = words("Not marked yet"), words("Mark target")
            detail = words("Point out the input box, the send button and the region to watch.")
            detail = words("Click once in the input box of a chat or a terminal.") if model.form.finds_box else detail
        width = canvas.button_width(label) + 6
        self._draw_way_to_panes(end + 10, y - 2)
        if not model.can_mark:
            label = words("Choose")
        canvas.text(
            "target.state",
            card,
            14,
            11,
            canvas.fit(title, inner - width - 36),
            colour=GOOD if model.form.target else INK,
        )
        canvas.text(
            "target.detail", card, 14, 35, canvas.fit(detail, inner - width - 36, "small"), colour=FAINT, size="small"
        )
        ready, box = model.run_state.ready is not None, (inner - width - 14, 16, width, 34)
        if canvas.button("mark", card, box, label, style="plain" if model.form.target else "primary", enabled=ready):
            model.mark() if model.can_mark else model.show(Page.PANES)

    def _draw_way_to_panes(self, x: float, y: float) -> None:
        """Windows has tmux only inside WSL."""
        label = self._model.words("A tmux pane") + "..."
        box = (x, y, self._canvas.button_width(label, "small"), 26)
        if sys.platform != "win32" and self._canvas.button("panes", "main", box, label, style="quiet", size="small"):
            self._model.show(Page.PANES)

    def _describe(self, target: Target) -> str:
        if self._model.form.finds_box or target.roi is None:
            words, at = self._model.words, str(target.input)
            return words("A chat box at {at}", at=at) if target.box else words("A terminal at {at}", at=at)
        return self._model.words(
            "Input {input} · Send {send} · Region {width}×{height}",
            input=str(target.input),
            send=str(target.send) if isinstance(target.send, Point) else target.send.title(),
            width=target.roi.width,
            height=target.roi.height,
        )

    def _draw_start(self, inner: float, y: float) -> None:
        canvas, model, words = self._canvas, self._model, self._model.words
        notice = words(
            "During a run, leave the target window alone: do not move, resize or scroll it. "
            "The watched region must change when the reply ends."
        )
        if model.form.finds_box:
            notice = words(
                "Start when no reply is coming and the box is empty. During a run, keep the window in sight: "
                "you may move or resize it."
            )
        if model.form.settings.pane:
            notice = words("Start when the agent's input line is empty. The run waits whenever you type in that pane.")
        canvas.text("notice", "main", _EDGE, y, notice, colour=FAINT, size="small", wrap=inner)
        obstacle = model.obstacle
        if canvas.button(
            "start",
            "main",
            (_EDGE, y + 44, inner, 40),
            words("Start"),
            style="primary",
            size="strong",
            enabled=not obstacle,
        ):
            model.start()
        if model.notes and not model.trouble:
            line, colour = " ".join(map(words.of, filter(None, (*model.notes, obstacle)))), WARN if obstacle else FAINT
        elif reason := model.trouble or obstacle:
            line, colour = words.of(reason), BAD if model.trouble else WARN
        else:
            line, colour = hotkey_hint(model), DIM
        x = _EDGE + max((inner - canvas.theme.width_of(line, "small")) / 2, 0)
        canvas.text("why", "main", x, y + 88, line, colour=colour, size="small", wrap=inner)

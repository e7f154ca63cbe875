"""The top of the compact layout: the state, the progress, and the message under way."""

import math
import time

import dearpygui.dearpygui as dpg

from engine.phrase import Phrase
from engine.queue.commands import State
from engine.queue.outcomes import listed
from ipc.board import Board
from ui.look.canvas import Canvas
from ui.look.theme import ACCENT, BAD, FAINT, GOOD, INK, RAISED, WARN, Colour, Size
from ui.panel.compact import EDGE, INNER
from ui.text import clock, duration
from ui.words import Words


class Headline:
    def __init__(self, canvas: Canvas, *, live: bool = True) -> None:
        self._canvas, self._live = canvas, live
        self._bar: object = None

    def _headline(self, board: Board, words: Words) -> tuple[str, Colour]:
        if board.controls.holder != "automation":
            return words("Taken over"), WARN
        if board.status.state is State.COUNTDOWN and board.rule == "auto" and not board.status.countdown_s:
            return words("Having a first look"), ACCENT
        if board.status.state is State.COUNTDOWN:
            return words("Starting in {seconds}", seconds=max(math.ceil(board.status.countdown_s), 1)), ACCENT
        if board.status.resumes_at and self._live:
            left = max(math.ceil(board.status.resumes_at - time.time()), 0)
            return words("Goes on in {time}", time=duration(left)), WARN
        if board.status.resumes_at:
            return words("Goes on at {time}", time=clock(board.status.resumes_at)), WARN
        if board.running:
            return words.status(board.status), WARN if board.status.state is State.PAUSED else INK
        if board.finished is None:
            return words("Starting up..."), FAINT
        if board.finished.troubles:
            return words.ending(board.finished, brief=True), BAD if board.finished.outcome == "failed" else WARN
        return {
            "completed": (words("Idle, all sent"), GOOD),
            "stopped": (words("Idle, stopped"), WARN),
            "failed": (words("Idle, failed"), BAD),
        }[board.finished.outcome]

    def draw(self, board: Board, words: Words, trouble: Phrase | None = None, height: float = 38) -> str:
        """Returns the reason for a pause if that is too long for its place here."""
        overlong = ""
        canvas = self._canvas
        status, (headline, colour) = board.status, self._headline(board, words)
        canvas.text("state", "main", EDGE, 9, headline, colour=colour, size="title")
        progress = f"{status.index}/{status.total}" if status.total else ""
        crowded = canvas.theme.width_of(headline + progress, "title") > INNER - 10
        size: Size = "strong" if crowded else "title"
        canvas.text(
            "progress", "main", EDGE + INNER, 15 if crowded else 9, progress, colour=FAINT, size=size, right=True
        )
        done = status.total if board.finished and board.finished.outcome == "completed" else status.index - 1
        self._draw_bar(max(done, 0) / max(status.total, 1), ACCENT if colour == INK else colour)
        pane = canvas.pane("now", "main", (EDGE, 57, INNER, height), "bare")
        if trouble := trouble or (board.finished.reason if board.finished else None):
            canvas.text("now.text", pane, 0, 0, words.of(trouble), colour=BAD, size="small", wrap=INNER)
        elif board.finished and board.finished.troubles:
            line = " · ".join(map(words.of, listed(board.finished.troubles)))
            canvas.text("now.text", pane, 0, 0, line, colour=WARN, size="small", wrap=INNER)
        elif board.controls.holder != "automation":
            line = words("{who} has the controls. Pause or Stop takes them away.", who=board.controls.who)
            canvas.text("now.text", pane, 0, 0, line, colour=WARN, size="small", wrap=INNER)
        elif status.reason:
            line = words.of(status.reason)
            if canvas.height_of(line, INNER, "small") > height + 1:
                overlong, line = line, canvas.fit(line, 0.85 * (height // 18) * INNER, "small")
            canvas.text("now.text", pane, 0, 0, line, colour=WARN, size="small", wrap=INNER)
        elif status.state is State.COUNTDOWN and status.window:
            line = canvas.fit(words('The target window is "{title}"', title=status.window), 1.8 * INNER, "small")
            canvas.text("now.text", pane, 0, 0, line, colour=FAINT, size="small", wrap=INNER)
        elif board.started:
            current = "".join(board.messages[status.index - 1 : status.index])
            line = canvas.fit(current, 0.9 * (height // 18) * INNER, "small")
            canvas.text("now.text", pane, 0, 0, line, colour=FAINT, size="small", wrap=INNER)
        return overlong

    def _draw_bar(self, share: float, colour: Colour) -> None:
        px = self._canvas.theme.px
        pane = self._canvas.pane("bar", "main", (EDGE, 44, INNER, 6), "bare")
        if self._bar != (share, colour):
            self._bar = (share, colour)
            dpg.delete_item(pane, children_only=True)
            with dpg.drawlist(px(INNER), px(6), parent=pane):
                for length, fill in ((INNER, RAISED), (max(share * INNER, 6), colour)):
                    dpg.draw_rectangle((0, 0), (px(length), px(6)), color=fill, fill=fill, rounding=px(3))

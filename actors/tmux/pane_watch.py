"""Watching a run's pane: when to capture it, and what is known of it."""

import time

from actors.tmux import programs
from actors.tmux.terminal import Terminal
from engine.notices.wordings import Wordings
from engine.panes import input_line
from engine.panes.activity import Activity
from engine.panes.screen import Screen
from engine.panes.sequences import Sequences
from engine.panes.tail import TailReader
from engine.protocol.panes import LineState, PaneChosen, PaneInfo, Purpose, Sign, Trouble

_EVERY_S, _KEEN_EVERY_S, _KEEN_FOR_S = 0.4, 0.06, 1.0
_CHANGING_EVERY_S, _BUSY_EVERY_S, _SILENT_EVERY_S = 0.7, 4.0, 1.9
"""Between captures. The end of a busy spell shows sooner, as the output stops."""


class PaneWatch:
    def __init__(self, chosen: PaneChosen, wordings: Wordings) -> None:
        self.pane, self.takes_shell, self.wordings = chosen.pane, chosen.shell, wordings
        self.terminal = Terminal(chosen.pane, self._on_output)
        self.sequences, self.activity, self.tail = Sequences(), Activity(time.monotonic()), TailReader(wordings)
        self.known: Screen | None = None
        """The screen from before the last paste."""
        self.line: LineState = "absent"
        self.trouble: Trouble = ""
        self.sign: Sign = ""
        self.prompt = ""
        """The last that was pasted."""
        self._program: programs.Program | None = None
        self.is_behind = self._shows_busy = self._ends_in_prompt = self._has_output = self._is_stale = False
        self._judged: object = None
        self._due = self._keen_until = self._output_at = 0.0
        self._capture = self.terminal.capture()
        self.adopt()

    @property
    def screen(self) -> Screen:
        return self._capture.screen

    @property
    def bracketed_paste(self) -> bool | None:
        told = self._capture.bracketed_paste
        return False if self.screen.cooked else self.sequences.bracketed_paste if told is None else told

    @property
    def busy(self) -> bool:
        said = self.sequences
        return said.status == "working" if said.status else self._shows_busy or said.shows_progress

    def adopt(self) -> None:
        """Take the program that is there for the run's."""
        found = programs.in_front(self._capture.pid) if self._capture.pid else None
        if found and (self.takes_shell or not found.is_shell) and found != self._program:
            self._program, self.known, self.sequences = found, None, Sequences()
        self.refresh()

    def poll(self) -> float:
        """Capture the pane if that is due. Returns when to call again."""
        self._has_output, status = False, self.sequences.status
        has_more, now = self.terminal.drain(), time.monotonic()
        is_keen = now < self._keen_until
        if now >= self._due or is_keen or (self._is_stale and not self._has_output) or status != self.sequences.status:
            self.refresh()
        return 0.0 if has_more else _KEEN_EVERY_S if is_keen else _EVERY_S

    def refresh(self) -> None:
        self._capture = self.terminal.capture()
        was_stale, now = self._is_stale, time.monotonic()
        standing = self._program.standing() if self._program else "gone"
        self.trouble = self._capture.trouble or ("changed" if standing == "gone" else "")
        self.is_behind, screen = standing != "front", self.screen
        if self._judged != (judged := (screen, self.known, standing)):
            self._judged, self._shows_busy = judged, input_line.shows_busy(screen, self.wordings)
            self.line = "absent" if self.is_behind else input_line.state_of(screen, self.known)
            self._ends_in_prompt = input_line.ends_in_echo(screen, self.prompt)
            self.tail.see(screen)
        changes, is_absent = self.activity.changes, self.line == "absent"
        self.activity.see(screen, now, busy=self.busy, absent=is_absent, since=self._output_at if was_stale else now)
        # Output that has changed nothing may be a spinner that has come full circle.
        rest = _CHANGING_EVERY_S if self.activity.changes != changes else 0.0 if was_stale else _SILENT_EVERY_S
        rest = _BUSY_EVERY_S if self.busy or (is_absent and self.activity.sign == "look") else rest
        self.sign, self._is_stale, self._due = self._sign(), False, now + rest

    def typed(self, *, is_scrolling: bool) -> None:
        """By us. What follows is watched closely, since a short turn may show its signs only for a moment."""
        if not is_scrolling:
            self.sequences.restart()
        self.activity.restart(now := time.monotonic())
        self._keen_until = now + _KEEN_FOR_S

    def obstacle(self, purpose: Purpose) -> Trouble:
        """A program that the agent has started may have the terminal while it works, but not when we type."""
        if purpose not in ("baseline", "pasted"):
            return self.trouble
        at_shell = purpose == "baseline" and not self.takes_shell and input_line.is_shell_prompt(self.screen)
        return self.trouble or ("changed" if self.is_behind else "shell" if at_shell else "")

    def info(self, id: int, trouble: Trouble) -> PaneInfo:
        program, now = self._program, time.monotonic()
        if trouble == "changed":
            program = programs.in_front(self._capture.pid)
            trouble = "shell" if program and program.is_shell and not self.takes_shell else trouble
        return PaneInfo(
            id,
            trouble,
            program.name if program else "",
            self.terminal.is_typed_in(),
            self.line,
            self.known is not None,
            self.screen.cooked,
            self.bracketed_paste is not False,
            self.busy,
            self.sign,
            round(now - self.activity.changed_at, 3),
            self.activity.is_at_rest(now),
        )

    @property
    def news(self) -> object:
        """Equal for as long as nothing happens that a wait depends on."""
        at_rest, look = self.activity.is_at_rest(time.monotonic()), None if self.busy else (self.line, self.sign)
        return self.trouble, self.busy, self.sequences.status, at_rest, look

    def _sign(self) -> Sign:
        screen, said = self.screen, self.sequences
        if said.has_worked and said.status in ("done", "error"):
            return "status"
        # A sign that has gone before any reply has come may have been only about the sending.
        if self._ends_in_prompt and not self.takes_shell:
            return ""
        # A plain prompt is printed after the reply, even after one that was too quick to be seen.
        is_back = self.known and self.line == "ready" and input_line.is_last_line(screen)
        if is_back and (screen.cooked or said.has_read_anew):
            return "look"
        return self.activity.sign

    def _on_output(self, output: bytes) -> None:
        self._has_output = self._is_stale = True
        self._output_at = time.monotonic()
        self.sequences.feed(output)

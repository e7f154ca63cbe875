"""What the tmux actor does for one run: answering its queries, playing its gestures, and serving the phone."""

import re
import time
import zlib

from msgspec import structs

from actors.base import HEARTBEAT_S, ActorContext
from actors.limit_reset_time import timed
from actors.tmux.control_client import CommandFailed, Lost
from actors.tmux.pane_watch import PaneWatch
from actors.tmux.replies import ReplyCollector
from engine.errors import Code
from engine.locating import matching
from engine.notices.wordings import Wordings
from engine.panes import input_line, tail
from engine.patterns import TooSlow
from engine.phrase import Phrase, say
from engine.protocol.base import BusMessage
from engine.protocol.commands import Copy, Paste, Press
from engine.protocol.events import Done, Failed, GestureFailed, Reading, Refused
from engine.protocol.panes import (
    PaneChosen,
    PaneGesture,
    PaneInfo,
    PaneQuery,
    PaneRead,
    PaneText,
    ShowPane,
    TypeInPane,
)
from ipc.logging import log
from ipc.paths import wordings_file

_TIMES = re.compile(r"[\d.]+ ?m?[smh]\b|\d+(:\d\d)+")
_ECHO_S = 0.15


class PaneRun:
    def __init__(self, chosen: PaneChosen, context: ActorContext) -> None:
        self.watch, self._fence = PaneWatch(chosen, Wordings(wordings_file())), context.fence
        self._replies = ReplyCollector(self.watch)
        self._waiting: tuple[PaneQuery, float] | None = None
        """A query that has not been answered, and its deadline."""
        self._told_news: object = None
        self._told_changes = 0
        self._told_line: object = None
        """The input line at the last answer, on which a paste or its Enter rests."""
        self._text, self._is_pasted = "", False

    def on_message(self, message: BusMessage) -> BusMessage | None:
        match message:
            case PaneQuery():
                self._waiting = (message, time.monotonic() + message.within_s)
            case PaneGesture():
                return self._play(message)
            case PaneRead():
                return self._read(message)
            case ShowPane(id):
                return self._shown(id)
            case TypeInPane():
                return self._type_for_person(message)
        return None

    def answer_query(self) -> tuple[PaneInfo | None, float]:
        """The answer if it is due, or else how long that may take."""
        if self._waiting is None:
            return None, HEARTBEAT_S
        if self._due_in(*self._waiting) <= 0:
            self.watch.refresh()
        if (due_in := self._due_in(*self._waiting)) > 0:
            return None, due_in
        query, self._waiting = self._waiting[0], None
        return self._info(query), HEARTBEAT_S

    def _due_in(self, query: PaneQuery, deadline: float) -> float:
        if query.still_s is not None:
            deadline = min(deadline, self.watch.activity.changed_at + query.still_s)
        return 0.0 if self.watch.news != self._told_news else deadline - time.monotonic()

    def _info(self, query: PaneQuery) -> PaneInfo:
        watch, purpose = self.watch, query.purpose
        if purpose == "adopt":
            watch.adopt()
        elif purpose in ("ignore_clock", "ignore_motion"):
            watch.activity.ignore_ticking(only_clocks=purpose == "ignore_clock")
        info = watch.info(query.id, watch.obstacle(purpose))
        screen, known = watch.screen, watch.known
        if purpose == "baseline" and not (info.trouble or info.typing) and info.line in ("ready", query.accepted):
            watch.known, self._is_pasted = screen, False
        elif purpose in ("reply", "earlier"):
            reply, reads_on = self._replies.read(query.prompt, earlier=purpose == "earlier")
            info = structs.replace(info, reply=reply, reads_on=reads_on)
        elif purpose == "pasted":
            pasted = input_line.paste_in(screen, known, query.prompt, watch.wordings)
            is_listed, is_inline = input_line.offers(screen, known, query.prompt), input_line.suggests(screen)
            info = structs.replace(
                info, pasted=pasted, completion="listed" if is_listed else "inline" if is_inline else ""
            )
        was_there = set(filter(matching.letters, known.texts[: known.cursor_row])) if known else set()
        renewed = 2 * len(was_there & set(screen.texts)) < len(was_there)
        info = structs.replace(info, moved=watch.activity.changes != self._told_changes, renewed=renewed)
        self._told_news, self._told_changes = watch.news, watch.activity.changes
        self._told_line = (screen.lead, screen.cooked)
        return info

    def _play(self, gesture: PaneGesture) -> BusMessage:
        watch, action = self.watch, gesture.action
        if isinstance(action, Copy):
            self._text = action.text
            return Done(gesture.id)
        watch.refresh()
        rests_on_line = isinstance(action, Paste) or (self._is_pasted and gesture.step != "read")
        has_changed = rests_on_line and self._told_line != (watch.screen.lead, watch.screen.cooked)
        if watch.trouble or (rests_on_line and watch.is_behind) or has_changed or watch.terminal.is_typed_in():
            return Refused(gesture.id, retitled=True)
        if not self._fence.admits(gesture.epoch):
            return Refused(gesture.id)
        watch.typed(is_scrolling=gesture.step == "read")  # First, since the answer may come before tmux's own.
        try:
            if isinstance(action, Press):
                watch.terminal.press(action.keys)
            else:  # A line editor that has not asked for brackets may yet know them. Without, each line would be sent.
                is_unsure = watch.bracketed_paste is None and "\n" in self._text
                watch.terminal.paste(self._text, force_brackets=is_unsure)
                watch.prompt = self._text
        except (Lost, CommandFailed) as error:
            return GestureFailed(gesture.id, _not_typed(error))
        self._is_pasted = isinstance(action, Paste) or (self._is_pasted and gesture.step == "check")
        return Done(gesture.id)

    def _read(self, read: PaneRead) -> BusMessage:
        watch = self.watch
        watch.refresh()
        if read.tail:
            ready, status = watch.line != "absent", watch.sequences.status
            found, ending = watch.tail.read(watch.screen, read.tail, status, ready=ready, busy=watch.busy)
            is_alike = found.like_last and not watch.takes_shell  # Two commands may well print the same.
            return Reading(
                read.id, (), tail=structs.replace(found, notice=timed(found.notice, ending), like_last=is_alike)
            )
        lines = tail.lines_of(watch.screen)
        try:
            return Reading(read.id, matching.find_each(read.find, read.patterns, lines, context=read.context))
        except TooSlow as error:
            return Failed(read.id, Code.TIMEOUT, Phrase("{reason}", {"reason": str(error)}))

    def _shown(self, id: int) -> PaneText:
        """Its mark stays the same while only a clock, a spinner or a menu's pointer moves."""
        self.watch.refresh()
        text = "\n".join(self.watch.screen.texts).strip("\n")
        return PaneText(id, text, f"{zlib.crc32(matching.letters(_TIMES.sub('', text)).encode()):x}")

    def _type_for_person(self, asked: TypeInPane) -> BusMessage:
        terminal = self.watch.terminal
        if self._shown(asked.id).mark != asked.mark:
            return Failed(asked.id, Code.BUSY, say("The pane has changed since you saw it, so nothing was typed."))
        try:
            if asked.keys:
                terminal.press(asked.keys)
            else:
                terminal.write(asked.text)
        except (Lost, CommandFailed) as error:
            return Failed(asked.id, Code.INPUT_FAILED, _not_typed(error))
        log(say("A person typed in the pane from the phone page."), "warning")
        time.sleep(_ECHO_S)
        return self._shown(asked.id)


def _not_typed(error: Exception) -> Phrase:
    return say("tmux did not take the input: {reason}.", reason=str(error) or "its server was lost")

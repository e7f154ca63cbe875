"""Keeping replies, using the last one, and going on until one says a text."""

import pytest
from msgspec import structs

from engine.geometry import Rect
from engine.protocol import events
from engine.protocol.commands import CopyPage, Gesture, Rejected, Scroll, State
from engine.queue.replies import shows
from engine.queue.reply_rows import reply_rows
from engine.replies.model import PageCopy
from tests.support.batch_chat import BatchChat, message
from tests.support.pretend_chat import TERMINAL

USES_REPLY = message("Shorten: {{ reply }}", is_template=True)


def test_each_reply_is_read_once_it_has_ended_and_the_box_is_ready_again():
    chat = BatchChat("A", "B").begin("a", "b", keep_replies=True).rest()
    assert (chat.replies, chat.mistakes, chat.outcome) == ([(1, "A", "whole"), (2, "B", "whole")], [], "completed")


def test_nothing_is_read_unless_the_job_asks():
    chat = BatchChat("A").begin("a").rest()
    assert chat.outcome == "completed" and not chat.replies and "read" not in chat.steps()


@pytest.mark.parametrize(("in_sight", "reading"), [("", "unread"), ("the end of A", "partial")])
def test_a_reply_that_cannot_be_copied_is_marked_and_the_queue_goes_on(in_sight, reading):
    chat = BatchChat("", "B")
    chat.in_sight = in_sight
    chat.begin("a", "b", keep_replies=True).rest()
    assert (chat.replies, chat.outcome) == ([(1, in_sight, reading), (2, "B", "whole")], "completed")


def test_with_no_blank_margin_nothing_is_clicked_to_read():
    chat = BatchChat("A")
    chat.margin = None
    assert chat.begin("a", keep_replies=True).rest().replies == [(1, "", "unread")] and "read" not in chat.steps()


class SlowList(BatchChat):
    """It swallows Select All, copies only as far as it has scrolled, and draws its third scroll late."""

    position = shown = scrolls = 0
    draws_at = 0.0

    def answer_to(self, request):
        match request:
            case Gesture(id, action=CopyPage(select=select)):
                page = PageCopy(100, f"to {self.position}") if select == "to_start" else PageCopy()
                return events.Done(id, page=page)
            case Gesture(action=Scroll(notches=notches)):
                self.position, self.scrolls = min(self.position - notches, 300), self.scrolls + 1
                self.draws_at = self.now + 0.8 if self.scrolls == 3 else self.draws_at
        return super().answer_to(request)

    def _scan(self, asked):
        before, self.shown = self.shown, self.position if self.now >= self.draws_at else self.shown
        scan = super()._scan(asked)
        return structs.replace(scan, moved=(Rect(300, 60, 400, 500),)) if before != self.shown else scan


def test_a_scroll_that_is_drawn_late_is_not_taken_for_the_end_of_the_reply():
    assert SlowList().begin("a", keep_replies=True).rest().replies == [(1, "to 300", "whole")]


def test_a_terminal_is_read_by_sight_and_gets_no_copy_keys():
    chat = BatchChat(window=TERMINAL)
    chat.in_sight = "done"
    assert chat.begin("a", keep_replies=True).rest().replies == [(1, "done", "partial")] and "read" not in chat.steps()


@pytest.mark.parametrize("stop_at", [State.WAITING_HOLD, "read"])
@pytest.mark.parametrize("index", [1, 2])
def test_a_reply_that_was_due_at_a_stop_is_collected_and_nothing_is_sent_twice(stop_at, index):
    chat = BatchChat("A", "B").begin("a", "b", keep_replies=True)
    chat.until(lambda: len(chat.received) == index).until(stop_at).stop_and_continue().rest()
    assert (chat.received, chat.mistakes, chat.outcome) == (["a", "b"], [], "completed")
    assert [(row.reply, row.outcome) for row in reply_rows(chat.tracker())] == [("A", "answered"), ("B", "answered")]


def test_a_pause_in_mid_reading_starts_the_reading_again():
    chat = BatchChat("A").begin("a", keep_replies=True)
    chat.until(lambda: any(isinstance(each, Gesture) and isinstance(each.action, CopyPage) for each in chat.unanswered))
    chat.send(events.Pause()).wait(5).send(events.Resume()).rest()
    assert chat.replies == [(1, "A", "whole")]


def test_the_last_reply_is_filled_in_as_text_even_after_a_stop():
    chat = BatchChat("{{ reply }} it is", "B").begin("a", USES_REPLY)
    chat.until(lambda: chat.status.index == 2).stop_and_continue().rest()
    assert chat.received == ["a", "Shorten: {{ reply }} it is"]


def test_a_message_whose_reply_is_missing_is_skipped_and_no_older_reply_stands_in():
    chat = BatchChat("A", "", "D").begin("a", "b", USES_REPLY, "d", keep_replies=True).rest()
    assert chat.received == ["a", "b", "d"] and chat.outcomes().of(3).verdict == "skipped"


def test_the_first_message_cannot_use_a_reply():
    assert "no message comes before it" in str(BatchChat().begin(USES_REPLY).of(Rejected)[0].reason)


def test_repeats_are_messages_of_their_own():
    chat = BatchChat().begin(message("go", repeat=3), "end")
    assert chat.status.total == 4 and chat.rest().received == ["go", "go", "go", "end"]


@pytest.mark.parametrize("stops", [False, True])
def test_until_ends_at_the_reply_that_says_it(stops):
    chat = BatchChat("One is left.", "Nearly.", "ALL DONE", "Bye").begin(message("go", until="ALL DONE"), "end")
    if stops:
        chat.until(lambda: len(chat.replies) == 1).stop_and_continue()
    assert chat.rest().received == ["go", "go", "go", "end"] and chat.outcomes().troubles is None


def test_a_cap_that_is_reached_is_no_success():
    chat = BatchChat("No.", "Not yet.", "Bye").begin(message("go", until="ALL DONE", max=2), "end").rest()
    assert chat.received == ["go", "go", "end"] and chat.outcomes().troubles.failed == (2,)


def test_each_turn_of_until_gets_the_reply_before_it():
    turn = USES_REPLY.changed(until="OK")
    assert BatchChat("abc", "ab", "OK").begin("a", turn).rest().received == ["a", "Shorten: abc", "Shorten: ab"]


@pytest.mark.parametrize(
    ("text", "reply", "found"),
    [
        ("ALL DONE", "That was it. **ALL** DONE!", True),
        ("ALL DONE", "It is not all done.", False),
        ("DONE", "UNDONE", False),
        ("ALL DONE", "You wrote:\n\n> Do the next. Say ALL DONE at the end.\n\nOne is left.", False),
        ("ALL DONE", "> Say ALL DONE at the end.\n\nALL DONE", True),
        ("全部完成", "任务已经全部完成。", True),
        ("✅", "Tests ✅", True),
    ],
)
def test_until_wants_the_text_itself_and_not_a_quotation_of_the_prompt(text, reply, found):
    assert shows(text, reply, "Do the next. Say ALL DONE at the end.") is found


def test_a_client_that_knows_only_texts_keeps_the_options_of_what_it_edits():
    chat = BatchChat().begin("a", message("b", files=("/f",)), message("c", row=("7",))).until(State.WAITING_HOLD)
    chat.send(events.Revise(2, ("b", "c"), ("c", "B")))
    assert chat.tracker().progress.job.queue[1:] == (message("c", row=("7",)), message("B", files=("/f",)))

"""Nothing but a whole prompt is sent, and none counts as sent without a sign of it."""

import pytest

from engine.notices.model import Tail
from engine.protocol import events
from engine.protocol.commands import Finished, Gesture, State, Troubles, WaitEnded
from tests.support.pretend_chat import EVERY_CHECKED_RULE, chat_under

in_a_chat = pytest.mark.parametrize("rule", ["auto", "ready", "settle"])
under_every_rule = pytest.mark.parametrize("rule", EVERY_CHECKED_RULE)


def reason(chat):
    return str(chat.until(State.PAUSED).status.reason)


def refuse(chat, person):
    return chat.send(events.Refused(chat.unanswered.pop().id, person=person))


@in_a_chat
def test_a_draft_is_left_as_it_is(rule):
    chat = chat_under(rule, "one")
    chat.box = "my draft"
    assert "already holds text" in reason(chat) and chat.box == "my draft"
    chat.box = ""
    assert chat.send(events.Resume()).until(State.IDLE).received == ["one"]


@pytest.mark.parametrize("rule", ["terminal", "settle in a terminal"])
def test_a_draft_on_a_terminals_line_is_not_sent(rule):
    chat = chat_under(rule, "first prompt")
    chat.box = "my draft"
    assert "holds other text" in reason(chat) and not chat.received


@in_a_chat
def test_a_prompt_that_the_page_puts_back_is_in_doubt_and_is_not_joined_to_the_next(rule):
    chat = chat_under(rule, "one", "two").until("send").wait(2)
    chat.box = "one"
    assert reason(chat) and not chat.of(WaitEnded) and chat.received == ["one"]
    assert chat.send(events.SendAgain()).until(State.IDLE).received == ["one", "one", "two"]


@in_a_chat
def test_a_late_paste_of_what_the_user_has_copied_is_not_sent(rule):
    chat = chat_under(rule, "one").until("paste")
    chat.clipboard = "a password"
    assert "does not hold message 1" in reason(chat) and not chat.received


@under_every_rule
def test_keys_typed_between_the_paste_and_the_send_are_not_sent(rule):
    chat = chat_under(rule, "first prompt").until("send")
    chat.box += "x"
    assert reason(refuse(chat, "typing")) and not chat.received


@in_a_chat
def test_keys_typed_elsewhere_only_put_the_send_off(rule):
    assert refuse(chat_under(rule, "one").until("send"), "typing").until(State.IDLE).received == ["one"]


@in_a_chat
def test_a_swallowed_send_is_not_joined_to_the_next_prompt(rule):
    chat = chat_under(rule, "one", "two")
    chat.takes_send = False
    assert "input box" in reason(chat) and chat.outcomes().troubles == Troubles(doubtful=(1,))
    chat.takes_send = True
    assert chat.send(events.SendAgain()).until(State.IDLE).received == ["one", "two"]


@in_a_chat
def test_a_reload_that_empties_the_box_after_it_was_checked_is_noticed(rule):
    chat = chat_under(rule, "one").until("paste").until("check")
    chat.turn()
    chat.wait(0.1).box = ""
    assert "does not hold message 1" in reason(chat) and "send" not in chat.steps()


@in_a_chat
def test_an_empty_box_is_no_sign_that_the_message_went(rule):
    chat = chat_under(rule, "one", "two").until("send")
    chat.box, chat.takes_send = "", False
    assert "Send again" in reason(chat) and not chat.of(WaitEnded)
    assert chat.outcomes().troubles == Troubles(doubtful=(1,)) and chat.outcomes().arrived == 0


@in_a_chat
def test_a_prompt_that_gets_no_reply_at_all_is_in_doubt(rule):
    chat = chat_under(rule, "one", "two")
    chat._tail = lambda query: Tail(changed=True, echo=True, blank=True)
    assert "no reply to it" in reason(chat) and chat.received == ["one"]
    assert chat.outcomes().troubles == Troubles(doubtful=(1,)) and chat.outcomes().arrived == 1


def test_a_command_that_stays_on_a_terminals_line_is_not_joined_to_the_next_prompt():
    chat = chat_under("terminal", "/unknown", "two", reply=[(0.5, "idle", "text")]).until("send")
    chat._tail = lambda query: Tail(changed=True, in_box=True)
    assert "in the input box, though it was sent" in reason(chat) and chat.steps().count("paste") == 1


def test_a_message_that_the_user_lets_go_in_doubt_stays_in_doubt():
    chat = chat_under("auto", "one").until("send")
    chat.box, chat.takes_send = "", False
    chat.until(State.PAUSED).send(events.Resume()).until(State.IDLE)
    assert chat.outcomes().troubles == Troubles(doubtful=(1,))


@under_every_rule
def test_resume_pastes_again_after_a_dropped_paste(rule):
    chat = chat_under(rule, "first prompt")
    chat.takes_paste = False
    assert "did not show" in reason(chat) and "send" not in chat.steps()
    chat.takes_paste = True
    assert chat.send(events.Resume()).until(State.IDLE).received == ["first prompt"]


def test_a_change_in_a_terminal_that_is_not_the_paste_gets_no_enter():
    chat = chat_under("terminal", "first prompt").until("paste")
    chat.clipboard = "12 s"
    assert "did not show" in reason(chat) and "send" not in chat.steps()


def test_a_prompt_in_a_script_that_cannot_be_read_is_sent_on_the_pixels_alone():
    chat = chat_under("terminal", "Объясни это")
    chat._tail = lambda query: Tail(changed=True)
    assert chat.until(State.IDLE).received == ["Объясни это"]


@in_a_chat
def test_a_button_that_looks_busy_is_not_used(rule):
    chat = chat_under(rule, "one", "two", reply=[(30, "busy", "text")])
    chat.until(lambda: chat.status.index == 2).until("paste").turn()
    chat.start_reply()
    assert "does not look like the one that sends" in reason(chat) and chat.received == ["one"]


@under_every_rule
def test_a_moving_mouse_puts_a_click_off_and_is_told_of_after_a_while(rule):
    chat = chat_under(rule, "first prompt").until("focus")
    began = chat.now
    while chat.state is not State.PAUSED and chat.now - began < 60:
        if chat.unanswered and isinstance(chat.unanswered[0], Gesture):
            refuse(chat, "moving")
        else:
            chat.turn()
    assert "in use" in str(chat.status.reason) and 10 <= chat.now - began < 20
    assert chat.until(State.IDLE).received == ["first prompt"]


@under_every_rule
def test_time_asleep_is_not_time_watched(rule):
    chat = chat_under(rule, "first prompt").until("send").wait(3.5)
    chat.now += 3600
    assert not chat.wait(1.5).of(Finished)
    assert chat.until(State.IDLE).of(WaitEnded)

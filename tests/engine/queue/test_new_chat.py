import pytest

from engine.geometry import Point
from engine.job.new_chat import NewChat
from engine.protocol import events
from engine.protocol.commands import State
from tests.support.batch_chat import BatchChat

KEYS = NewChat(keys="ctrl+shift+o")


def test_each_message_but_the_first_gets_a_new_chat_once_the_last_reply_is_kept():
    chat = BatchChat("A", "B", "C").begin("a", "b", "c", new_chat=KEYS, keep_replies=True).rest()
    assert (chat.earlier, chat.mistakes, chat.steps().count("new_chat")) == ([0, 0, 0], [], 2)
    assert [text for _, text, _ in chat.replies] == ["A", "B", "C"]


def test_if_the_old_chat_stays_it_does_not_get_the_message():
    chat = BatchChat()
    chat.opens_new_chat = False
    chat.begin("a", "b", new_chat=KEYS).rest()
    assert chat.received == ["a"] and "No new chat was seen before message 2" in str(chat.status.reason)
    chat.turns_here = 0
    assert chat.send(events.Resume()).rest().earlier == [0, 0] and chat.outcome == "completed"


@pytest.mark.parametrize(
    ("how", "reason"),
    [(NewChat(click=Point(5, 5)), "is not in the window"), (NewChat(click_text="New chat"), "is not in sight")],
)
def test_a_button_that_is_not_there_is_not_clicked(how, reason):
    chat = BatchChat().begin("a", "b", new_chat=how).rest()
    assert chat.state is State.PAUSED and reason in str(chat.status.reason) and "new_chat" not in chat.steps()


@pytest.mark.parametrize("stop_at", [State.WAITING_HOLD, "new_chat", "paste"])
def test_a_continued_run_still_gives_each_message_its_own_chat(stop_at):
    chat = BatchChat().begin("a", "b", new_chat=KEYS)
    chat.until(lambda: chat.received).until(stop_at).stop_and_continue().rest()
    assert (chat.received, chat.earlier, chat.mistakes) == (["a", "b"], [0, 0], [])

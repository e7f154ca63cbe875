from engine.protocol import events
from engine.protocol.commands import State
from tests.support.batch_chat import BatchChat, message
from tests.support.pretend_chat import TERMINAL

WITH_FILES = message("Describe these.", files=("/a photo.png", "/b.pdf"))


def test_the_send_waits_until_each_file_has_uploaded():
    chat = BatchChat()
    chat.upload_s = 20
    chat.begin(WITH_FILES, "Thanks.").rest()
    assert (chat.attached, chat.mistakes, chat.outcome) == ([WITH_FILES.details.files, ()], [], "completed")


def test_a_message_does_not_go_without_its_file():
    chat = BatchChat()
    chat.upload_s = None
    chat.begin(message("Describe this.", files=("/a.png",))).rest()
    assert (chat.state, chat.received) == (State.PAUSED, []) and "a.png was not seen" in str(chat.status.reason)
    assert chat.send(events.Resume()).rest().received == ["Describe this."]


def test_a_terminal_gets_the_paths():
    (received,) = BatchChat(window=TERMINAL).begin(WITH_FILES).rest().received
    assert received.strip() == 'Describe these. "/a photo.png" /b.pdf'

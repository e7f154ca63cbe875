"""Never the wrong tab or conversation, and no pause for a title alone."""

import pytest
from msgspec import structs

from engine.job.target import Identity, Target
from tests.support.product import command, status
from tests.support.tabs import two_tabs
from tests.support.waiting import eventually

AUTO = {"rule": "auto", "hold_s": 0.8, "start_timeout_s": 6}
under_both_rules = pytest.mark.parametrize("rule", [pytest.param("change", marks=pytest.mark.full), "auto"])


@pytest.fixture
def tabs(own_display, tmp_path):
    own_display()
    with two_tabs(tmp_path) as made:
        yield made


def run(chat, start, rule, *messages, window=None):
    target = Target(input=chat.target.input, send=chat.target.send) if rule == "auto" else chat.target
    job = chat.job(*messages, target=structs.replace(target, window=window), hold=AUTO if rule == "auto" else {})
    return start("run", job, "--no-panel", "--json")


def pauses_for_the_page(product):
    product.says('The window no longer shows "Practice chat')
    eventually(lambda: status().get("paused_by") == "guard")


def finish(chat, product, indexes):
    for index in indexes:
        chat.gets(index)
        chat.answer(product, [index])
    assert product.exit_code(60) == 0


@under_both_rules
@pytest.mark.parametrize(
    "mail_title",
    [pytest.param("Inbox - Webmail", marks=pytest.mark.full), "Practice chat"],
    ids=["another title", "the same title"],
)
def test_another_tab_during_a_reply_pauses_it_until_the_chat_is_back(tabs, start, rule, mail_title):
    chat = tabs.chat.reset()
    tabs.mail.order("retitle", timeout=0, title=mail_title)
    product = run(chat, start, rule, "one", "two")
    product.reaches("WaitingHold")
    tabs.show(2)
    pauses_for_the_page(product)
    assert tabs.mail_is_untouched() and "Message 1 is done" not in product.errors
    tabs.show(1)
    product.says("is back")
    finish(chat, product, [1, 2])
    assert chat.received == ["one", "two"] and command("replay").returncode == 0


@under_both_rules
def test_another_tab_just_after_the_paste_is_not_sent_from(tabs, start, rule):
    chat = tabs.chat.reset(pasteLateMs=700)
    product = run(chat, start, rule, "one")
    assert chat.server.wait(lambda: chat.of("paste"), 30)
    tabs.show(2)
    pauses_for_the_page(product)
    assert tabs.mail_is_untouched() and not chat.received
    tabs.show(1)
    finish(chat, product, [1])
    assert chat.received == ["one"]


def test_resume_accepts_the_page_that_is_there(tabs, start):
    product = run(tabs.chat.reset(), start, "change", "one", "two")
    product.reaches("WaitingHold")
    tabs.show(2)
    pauses_for_the_page(product)
    assert tabs.mail.order("clear") and command("resume").returncode == 0
    assert tabs.mail.wait(lambda: tabs.mail.received == ["two"], 30)


@pytest.mark.full
@under_both_rules
def test_a_chat_may_rename_itself_and_animate_its_title(tabs, start, rule):
    chat = tabs.chat.reset(centred=rule == "auto")
    chat.server.order("renames", title="Parser refactoring")
    product = run(chat, start, rule, "one", "two", "three")
    product.reaches("WaitingHold")
    eventually(lambda: "Parser refactoring" in tabs.title())
    chat.server.order("animate", titles=["◐ Thinking", "◓ Thinking.", "(1) New reply", "Parser refactoring"], turns=60)
    finish(chat, product, [1, 2, 3])
    assert chat.received == ["one", "two", "three"] and not product.saw(state="Paused")


def test_the_title_that_a_job_asks_for_holds_after_the_start(tabs, start):
    chat = tabs.chat.reset()
    product = run(chat, start, "change", "one", "two", window=Identity(title="Practice"))
    product.reaches("WaitingHold")
    chat.server.order("retitle", title="Something else")
    pauses_for_the_page(product)
    assert command("resume").returncode == 0
    finish(chat, product, [1, 2])

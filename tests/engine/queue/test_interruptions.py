"""Limits, errors, cut turns and approvals, under every rule that looks for them."""

from itertools import pairwise

import pytest
from msgspec import structs

from engine.errors import Code
from engine.geometry import Point
from engine.job.screen_rule import ScreenRule
from engine.notices.model import Notice
from engine.phrase import say
from engine.protocol import events
from engine.protocol.commands import Interrupted, Read, Retried, State, Troubles
from engine.queue.interruptions import MOST_TRIES
from tests.support.pretend_chat import BANNER, EVERY_CHECKED_RULE, PretendChat, chat_under

LIMIT = Notice("limit", "Usage limit reached")
ERROR = Notice("error", "Something went wrong")
APPROVAL = Notice("approval", "Run this command?")
RETRY = Point(400, 500)

under_every_rule = pytest.mark.parametrize("rule", EVERY_CHECKED_RULE)


def ending_in(rule, *notices, messages=("one", "two"), **job):
    chat = chat_under(rule, *messages, **job)
    chat.endings = list(notices)
    return chat


def retries(chat):
    return [each.how for each in chat.of(Retried)]


@under_every_rule
def test_a_limit_is_waited_out_until_just_after_its_time_and_the_prompt_sent_again(rule):
    chat = ending_in(rule, structs.replace(LIMIT, resets_in_s=7200)).until(State.PAUSED)
    status, seen_at = chat.status, chat.now
    assert (status.cause, status.resumes_at - seen_at) == ("limit", pytest.approx(7260))
    assert chat.outcomes().of(1).verdict == "failed"
    chat.until(State.IDLE)
    assert (chat.received, chat.mistakes, retries(chat)) == (["one", "one", "two"], [], ["resend"])
    assert 7260 <= chat.when("send")[1] - seen_at <= 7275 and chat.outcomes().troubles is None


@under_every_rule
@pytest.mark.parametrize(("prompt", "word"), [("one", "continue"), ("写一个函数", "继续")])
def test_work_that_had_begun_is_continued_and_not_asked_for_again(rule, prompt, word):
    chat = ending_in(rule, structs.replace(LIMIT, begun=True), LIMIT, messages=(prompt, "two")).until(State.IDLE)
    assert (chat.received, retries(chat)) == ([prompt, word, word, "two"], ["continue"] * 2)


def test_a_limit_with_no_time_is_tried_again_ever_later_and_then_left_to_a_person():
    chat = ending_in("auto", *[LIMIT] * 99)
    chat.until(lambda: chat.state is State.PAUSED and not chat.status.alarm)
    sends = chat.when("send")
    gaps = [later - earlier for earlier, later in pairwise(sends)]
    assert chat.received == ["one"] * (MOST_TRIES["limit"] + 1) and gaps[0] < 30 < 1800 < gaps[-1] < 1830
    assert chat.send(events.Skip()).outcomes().troubles == Troubles(failed=(1,))


@under_every_rule
def test_an_error_is_tried_again_by_its_own_button(rule):
    chat = ending_in(rule, structs.replace(ERROR, button=RETRY)).until(State.IDLE)
    assert (chat.received, retries(chat), chat.outcomes().troubles) == (["one", "two"], ["button"], None)


@under_every_rule
def test_an_error_that_lasts_pauses_the_run_and_takes_no_other_prompt(rule):
    chat = ending_in(rule, *[ERROR] * 99).wait(3600)
    assert chat.received == ["one"] * 5 and "Resume tries again" in str(chat.status.reason)


@under_every_rule
def test_a_dialog_is_closed_by_escape_and_never_by_enter(rule):
    chat = ending_in(rule, structs.replace(LIMIT, dialog=True)).until(State.IDLE)
    assert (chat.received, chat.mistakes) == (["one", "one", "two"], [])


def test_a_limit_that_keeps_the_window_from_looking_ready_is_seen():
    chat = ending_in("auto", LIMIT).until("send").wait(1)
    chat.idle = "disabled"
    assert chat.until(State.PAUSED).status.cause == "limit"


@under_every_rule
def test_an_error_that_no_retry_mends_is_left_to_a_person_at_once(rule):
    chat = ending_in(rule, Notice("refusal", "Invalid command")).wait(3600)
    assert chat.received == ["one"] and "refused message 1" in str(chat.status.reason)
    assert chat.send(events.Skip()).until(State.IDLE).outcomes().troubles == Troubles(failed=(1,))


def test_a_turn_cut_short_is_continued_up_to_a_cap():
    chat = ending_in("auto", *[Notice("cut", "Tool-use limit reached")] * 99).until(State.PAUSED)
    assert chat.received == ["one", *["continue"] * MOST_TRIES["cut"]]


def test_an_app_that_tries_again_by_itself_is_left_to():
    chat = ending_in("auto", structs.replace(ERROR, retrying=True)).wait(100)
    assert chat.received == ["one"]
    chat.start_reply()
    assert chat.until(State.IDLE).received == ["one", "two"] and not chat.of(Interrupted)


def test_a_reply_that_came_during_the_wait_is_not_asked_for_again():
    chat = ending_in("auto", structs.replace(LIMIT, resets_in_s=600)).until(State.PAUSED).wait(60)
    chat.start_reply()
    assert (chat.until(State.IDLE).received, retries(chat)) == (["one", "two"], ["itself"])


def test_resume_tries_at_once():
    chat = ending_in("auto", structs.replace(LIMIT, resets_in_s=9000)).until(State.PAUSED)
    assert chat.send(events.Resume()).wait(60).received == ["one", "one", "two"]


def test_a_limit_lifts_while_the_machine_sleeps():
    chat = ending_in("auto", structs.replace(LIMIT, resets_in_s=9000)).until(State.PAUSED)
    chat.now += 10_000
    assert chat.wait(90).received == ["one", "one", "two"]


def test_a_run_stopped_in_a_limit_is_continued_from_the_same_message():
    chat = ending_in("auto", LIMIT).until(State.PAUSED).send(events.Stop())
    assert (chat.tracker().progress.first, chat.tracker().progress.doubt) == (1, None)


@under_every_rule
def test_an_approval_holds_the_run_until_a_person_has_answered(rule):
    chat = ending_in(rule, APPROVAL).until(State.PAUSED)
    assert chat.status.cause == "approval" and chat.now - chat.when("send")[0] < 3 + 4
    gestures = chat.steps()
    assert chat.wait(600).send(events.Resume()).wait(600).steps() == gestures and chat.status.cause == "approval"
    chat.start_reply()
    assert (chat.until(State.IDLE).received, chat.mistakes, chat.outcomes().troubles) == (["one", "two"], [], None)


@under_every_rule
def test_an_approval_that_is_there_at_start_or_after_a_skip_gets_no_paste(rule):
    chat = chat_under(rule, "one", "two")
    chat.notice = APPROVAL
    assert chat.wait(100).status.cause == "approval" and "paste" not in chat.steps()
    chat.notice, chat.endings = None, [APPROVAL]
    chat.wait(100).send(events.Skip()).wait(100)
    assert (chat.status.cause, chat.received, chat.mistakes) == ("approval", ["one"], [])


def test_skip_says_that_what_shows_is_no_approval():
    chat = chat_under("auto", "one")
    chat.notice = APPROVAL
    chat.until(State.PAUSED).send(events.Skip())
    assert chat.until("paste").status.index == 1


@pytest.mark.parametrize("rule", ["terminal", "settle in a terminal"])
def test_a_question_that_comes_up_over_the_paste_gets_no_enter(rule):
    chat = chat_under(rule, "one").until("paste")
    chat.turn()
    chat.notice = APPROVAL
    assert "Enter was not pressed" in str(chat.until(State.PAUSED).status.reason) and "send" not in chat.steps()


@under_every_rule
def test_two_like_replies_that_come_at_once_pause_the_run(rule):
    chat = chat_under(rule, "one", "two", "three", "four", reply=[(1.2, "busy", "text")])
    chat.alike = True
    assert "same short answer" in str(chat.until(State.PAUSED).status.reason) and chat.received == ["one", "two"]
    assert chat.send(events.Resume()).until(State.IDLE).outcomes().troubles == Troubles(doubtful=(1, 2))


def test_like_replies_that_take_their_time_do_not():
    chat = chat_under("auto", "one", "two", "three", reply=[(5, "busy", "text")])
    chat.alike = True
    assert chat.until(State.IDLE).outcomes().troubles is None


@pytest.mark.parametrize("job", [{"rule": "change"}, {"rule": "auto", "interruptions": False}])
def test_nothing_is_read_where_interruptions_are_off(job):
    chat = chat_under(job.pop("rule"), "one", "two", **job).until(State.IDLE)
    assert chat.received == ["one", "two"] and not chat.of(Read)


def test_a_window_that_cannot_be_read_pauses_the_run():
    class Blind(PretendChat):
        def answer_to(self, request):
            if isinstance(request, Read):
                return events.Failed(request.id, Code.INTERRUPTED, say("It died."))
            return super().answer_to(request)

    chat = chat_under("auto", "one", kind=Blind).until(State.PAUSED)
    assert "interruptions = false" in str(chat.status.reason) and not chat.received


def test_a_slow_reading_is_no_stillness():
    class Slow(PretendChat):
        aliased = False

        def answer_to(self, request):
            if isinstance(request, Read) and request.tail.purpose == "poll":
                self.now, self.aliased = self.now + 5, True
            return super().answer_to(request)

        def _scan(self, asked):  # After a reading, the spinner is caught where it was before.
            scan, aliased, self.aliased = super()._scan(asked), self.aliased, False
            return structs.replace(scan, moved=()) if aliased else scan

    chat = chat_under("terminal", "one", "two", reply=[(40, "idle", "spinner")], kind=Slow).until(State.IDLE)
    assert (chat.received, chat.mistakes) == (["one", "two"], [])


def test_a_screen_rule_comes_before_what_is_built_in():
    chat = ending_in("auto", LIMIT, rules=(ScreenRule(BANNER[0], send_text="Go on, please"),))
    chat.banners = 1
    assert chat.until(State.IDLE).received == ["one", "Go on, please", "two"]


def test_a_screen_rule_can_wait_and_then_resend():
    chat = chat_under("auto", "one", "two", rules=(ScreenRule(when_pattern=r"hit an? \w+", wait_s=300, resend=True),))
    chat.banners = 1
    sends = chat.until(State.IDLE).when("send")
    assert (chat.received, retries(chat)) == (["one", "one", "two"], ["resend"]) and 300 < sends[1] - sends[0] < 320


def test_a_screen_rule_does_not_resend_what_was_skipped():
    chat = chat_under("auto", "one", "two", rules=(ScreenRule(BANNER[0], wait_s=300, resend=True),))
    chat.banners = 1
    assert chat.wait(100).send(events.Skip()).wait(900).received.count("one") == 1


@pytest.mark.parametrize("wait_s", [None, 300])
@pytest.mark.parametrize("rule", ["auto", "terminal"])
def test_a_screen_rules_keys_answer_no_approval(rule, wait_s):
    chat = ending_in(rule, APPROVAL, rules=(ScreenRule(BANNER[0], wait_s=wait_s, press="enter"),))
    chat.banners = 1
    assert (chat.wait(900).status.cause, chat.mistakes) == ("approval", [])


def test_a_screen_rule_can_press_keys():
    chat = chat_under("auto", "one", "two", rules=(ScreenRule(BANNER[0], press="esc"),))
    chat.banners = 1
    assert chat.until(State.IDLE).received == ["one", "two"] and f'Saw "{BANNER[0]}", so esc was pressed.' in chat.log()

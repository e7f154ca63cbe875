"""The rule `auto` in the scheduler, against a pretend chat and a pretend terminal."""

import pytest
from msgspec import structs

from engine.geometry import Point, Rect
from engine.guard import successor
from engine.job.model import Hold, Job
from engine.job.target import Identity, Target
from engine.phrase import say
from engine.protocol import events
from engine.protocol.commands import Activate, Capture, Click, Gesture, Paste, Rejected, State, Status
from engine.queue.progress import ProgressTracker
from tests.support.pretend_chat import CLOCK, POINT_ONLY, TERMINAL, PretendChat
from tests.support.scheduler_world import WINDOW

STREAM = (3, "busy", "text")


def started(chat, *messages, target=POINT_ONLY, **hold):
    return chat.start(*messages, target=target, rule="auto", **hold)


def rest(chat):
    return chat.until(lambda: chat.state in (State.IDLE, State.PAUSED))


def progress(chat):
    tracker = ProgressTracker()
    for envelope in chat.tape:
        tracker.on_message(envelope.message)
    return tracker.progress


def actions(chat, kind):
    return [each.action for each in chat.of(Gesture) if isinstance(each.action, kind)]


@pytest.mark.parametrize(
    ("window", "reply", "lag"),
    [
        (WINDOW, [STREAM], 4.5),
        (WINDOW, [(12, "busy", None), STREAM, (12, "busy", None), STREAM], 4.5),
        (WINDOW, [(4, "idle", None), STREAM, (1.5, "idle", None), STREAM], 4.5),
        (WINDOW, [(0.4, "busy", "text")], 4.5),
        (WINDOW, [(12, "idle", None), (3, "idle", "text"), (12, "idle", None), (3, "idle", "text")], 18),
        (TERMINAL, [(12, "idle", "spinner"), (3, "idle", "text")], 4.5),
        (TERMINAL, [(3, "busy", "text"), (8, "busy", None)], 4.5),
        (TERMINAL, [(12, "idle", None), (3, "idle", "text")], 4.5),
    ],
    ids=["plain", "silent", "late with a gap", "quick", "never busy", "spinner", "silent command", "late agent"],
)
def test_the_next_prompt_is_never_early_and_not_long_after(window, reply, lag):
    chat = rest(started(PretendChat(*reply, window=window)))
    first, second = chat.when("send")
    assert (chat.state, chat.received, chat.mistakes) == (State.IDLE, ["one", "two"], [])
    assert second - first - sum(each[0] for each in reply) <= lag


def test_sending_begins_only_once_the_last_reply_has_ended():
    chat = PretendChat((30, "busy", "text"))
    chat.start_reply()
    rest(started(chat, "one"))
    assert chat.when(lambda each: isinstance(each, Status) and each.state is State.SENDING)[0] > 30


def test_a_busy_window_is_looked_at_once_a_second():
    chat = started(PretendChat((60, "busy", "text"))).until("send").wait(10)
    before = len(chat.of(Capture))
    assert len(chat.wait(30).of(Capture)) - before <= 31


def test_a_terminal_is_activated_and_gets_its_own_paste_keys_and_no_click():
    chat = rest(started(PretendChat(window=TERMINAL), "ls\n", "see @notes"))
    assert chat.received == ["ls", "see @notes "] and not actions(chat, Click)
    assert actions(chat, Activate) == [Activate(TERMINAL.id)] * 2 and actions(chat, Paste)[0].terminal


def test_a_control_character_never_reaches_a_terminal():
    chat = rest(started(PretendChat(window=TERMINAL), "a\x03b"))
    assert "control character" in str(chat.status.reason) and not actions(chat, Paste)


@pytest.mark.parametrize("window", [WINDOW, TERMINAL])
def test_a_paste_that_does_not_show_is_not_sent_and_resume_pastes_again(window):
    chat = PretendChat(window=window)
    chat.takes_paste = False
    assert "did not show" in str(rest(started(chat, "one")).status.reason) and "send" not in chat.steps()
    chat.takes_paste = True
    assert chat.send(events.Resume()).until(State.IDLE).received == ["one"]


def test_a_draft_is_left_as_it_is():
    chat = PretendChat()
    chat.box = "my draft"
    assert "already holds text" in str(rest(started(chat, "one")).status.reason) and chat.box == "my draft"
    chat.box = ""
    assert chat.send(events.Resume()).until(State.IDLE).received == ["one"]


def test_what_is_typed_after_the_paste_stops_the_send():
    chat = started(PretendChat(), "one").until("paste")
    chat.turn()
    chat.box += "xyz"
    assert "does not hold" in str(rest(chat).status.reason) and not chat.received


@pytest.mark.parametrize("window", [WINDOW, TERMINAL])
def test_a_send_that_does_nothing_is_in_doubt_and_send_again_does_not_paste_twice(window):
    chat = PretendChat(window=window)
    chat.takes_send = False
    assert "still in the input box" in str(rest(started(chat, "one")).status.reason)
    assert (progress(chat).first, progress(chat).doubt) == (1, "sent")
    chat.takes_send = True
    assert chat.send(events.SendAgain()).until(State.IDLE).received == ["one"]


@pytest.mark.parametrize("rule", ["auto", "ready"])
def test_a_still_window_that_is_not_ready_raises_the_alarm_which_ends_by_itself(rule):
    chat = PretendChat(STREAM, (60, "busy", None))
    rest(chat.start(rule=rule))
    assert chat.status.paused_by == "rule" and 22 <= chat.now - chat.when("send")[0] <= 28
    assert chat.send(events.Resume()).wait(15).state is State.WAITING_HOLD and chat.wait(10).state is State.PAUSED
    assert chat.until(State.IDLE).received == ["one", "two"] and not chat.mistakes


def test_ready_raises_no_alarm_while_the_reply_streams():
    assert rest(PretendChat((200, "busy", "text")).start("one", rule="ready")).state is State.IDLE


def test_a_lost_box_is_never_clicked_and_can_be_pointed_at_again():
    chat = started(PretendChat()).until("send")
    chat.turn()
    chat.place, clicks = None, len(actions(chat, Click))
    assert "cannot be found" in str(rest(chat).status.reason) and len(actions(chat, Click)) == clicks
    assert any(each.probe.show == "now" for each in chat.of(Capture))
    chat.place, chat.idle = Rect(200, 100, 620, 60), "another look"
    chat.send(events.Retarget(again := Target(input=Point(600, 180)))).until(State.IDLE)
    assert chat.received == ["one", "two"] and progress(chat).job.target.input == again.input


def test_the_box_cannot_be_pointed_at_while_the_run_goes_on():
    assert started(PretendChat()).until("paste").send(events.Retarget(POINT_ONLY)).of(Rejected)


def test_a_new_idle_look_is_learnt_once():
    chat = started(PretendChat(), "one", "two", "three").until("send")
    chat.idle = "idle in a conversation"
    assert rest(chat).state is State.IDLE and not chat.mistakes
    assert sum("learnt another way" in line for line in chat.log()) == 1


@pytest.mark.parametrize("window", [WINDOW, TERMINAL])
def test_a_clock_is_left_out(window):
    chat = PretendChat(window=window)
    chat.restless = {CLOCK: 1}
    assert rest(started(chat)).state is State.IDLE and not chat.mistakes


def test_an_avatar_that_comes_with_the_reply_is_left_out():
    chat = started(PretendChat()).until("send")
    chat.restless = {Rect(100, 300, 20, 20): 0.01}
    assert rest(chat).state is State.IDLE and not chat.mistakes


def test_an_agent_that_is_already_working_is_waited_for():
    chat = PretendChat((40, "idle", "spinner"), window=TERMINAL)
    chat.start_reply()
    assert "keeps moving" in str(rest(started(chat, "one")).status.reason)
    assert chat.until(State.IDLE).received == ["one"] and not chat.mistakes


def test_resume_leaves_out_what_keeps_moving_in_a_terminal():
    chat = PretendChat(window=TERMINAL)
    chat.restless = {CLOCK: 0.01}
    assert rest(rest(started(chat)).send(events.Resume())).received == ["one", "two"]


def test_a_window_that_moves_is_followed_with_no_pause():
    chat = started(PretendChat()).until(State.WAITING_HOLD)
    chat.put_window(structs.replace(WINDOW, content=WINDOW.content.moved(300, 40)))
    chat.send(events.Obstructed(chat.until(lambda: chat.unanswered).unanswered.pop().id, say("moved")))
    first, second = actions(rest(chat), Click)
    assert chat.state is State.IDLE and second.at == first.at.moved(300, 40)
    assert progress(chat).job.target.window.place == WINDOW.content


def test_a_saved_job_finds_its_reopened_window_in_another_place():
    chat = PretendChat(window=structs.replace(WINDOW, id=9, pid=90, content=WINDOW.content.moved(500, 0)))
    chat.sight = structs.replace(chat.sight, known=None)
    started(chat, "one", target=structs.replace(POINT_ONLY, window=Identity.of(WINDOW))).until(State.COUNTDOWN).wait(3)
    assert chat.of(Capture)[0].probe.scan.at == POINT_ONLY.input.moved(500, 0)


def test_a_continuation_knows_the_idle_look_and_waits_for_the_reply():
    earlier = progress(started(PretendChat()).until("send")).job
    chat = PretendChat((19, "busy", None))
    chat.start_reply()
    chat.send(events.Start(earlier, continuation=events.Continuation("t", 2))).until(State.IDLE)
    assert (chat.received, chat.mistakes) == (["two"], [])


def test_the_other_rules_need_an_roi():
    (rejected,) = PretendChat().send(events.Start(Job(("one",), POINT_ONLY, hold=Hold("ready")))).of(Rejected)
    assert "needs a watched region" in str(rejected.reason)


@pytest.mark.parametrize(
    ("window", "reply"),
    [
        (WINDOW, [(1.5, "busy", "text"), (40, "idle", "scrolling")]),
        (TERMINAL, [(0.5, "idle", "text"), (12, "idle", None), (3, "idle", "text")]),
    ],
    ids=["text goes on under an idle button", "a terminal redraws and falls silent"],
)
def test_a_false_end_is_not_taken(window, reply):
    chat = rest(started(PretendChat(*reply, window=window)))
    assert (chat.received, chat.mistakes) == (["one", "two"], [])


def test_a_second_busy_look_raises_the_alarm_and_is_not_learnt():
    chat = started(PretendChat(), "one", "two", "three")
    chat.until(lambda: chat.received == ["one", "two"]).reply = (STREAM, (60, "running a tool", None))
    assert "does not look ready" in str(rest(chat).status.reason) and not chat.until(State.IDLE).mistakes


def test_skipping_a_wait_does_not_teach_the_busy_look():
    chat = started(PretendChat((3, "busy", "text"), (18, "busy", None)), "one", "two", "three", "four")
    chat.until(State.WAITING_HOLD).send(events.Skip()).wait(1).send(events.Skip())
    assert "does not look like the one that sends" in str(chat.until(State.PAUSED).status.reason)
    assert chat.send(events.Resume()).until(State.IDLE).mistakes == ["early"]


def test_what_moves_in_turn_in_two_places_is_left_out():
    chat = PretendChat()
    chat.restless = {CLOCK: 1.3, Rect(20, 20, 9, 12): 3}
    assert rest(started(chat)).state is State.IDLE and not chat.mistakes


def test_of_two_like_windows_only_the_one_in_the_marked_place_is_taken():
    there, other = (structs.replace(TERMINAL, id=id, pid=id) for id in (20, 21))
    other = structs.replace(other, content=other.content.moved(400, 0))
    assert successor(Identity.of(TERMINAL), [other, there]) == there
    assert successor(Identity.of(TERMINAL), [other, structs.replace(other, id=22)]) is None

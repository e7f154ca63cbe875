"""What the report says of a run."""

import base64
import html
import re
from pathlib import Path

from engine.protocol.commands import SendDoubted, Started, State
from engine.takeover import Controls
from ipc.messages.system import WindowPicture
from ipc.trace.reader import Trace
from tests.support.scripted_runs import Script, rough_night
from ui.report.run_summary import read_summary


def text_of(markup):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", markup)).split())


def headline(page):
    return text_of(re.search(r"<h1>.*?</h1>", page)[0])


def card(page, index):
    return re.search(rf'<li id="message-{index}".*?</li>', page, re.DOTALL)[0]


def told(summary):
    return [(each.level, each.index, str(each.phrase), each.lasted) for each in summary.incidents]


def test_a_send_that_missed_and_was_skipped_is_not_counted_as_sent(tmp_path):
    run = Script("one", "two").send().tell(SendDoubted(1)).passed(skipped=True).send().passed().finish()
    assert headline(page := run.report(tmp_path)) == "1 of 2 sent Finished: 1 skipped"
    assert "the chat was not seen to take it" in card(page, 1) and "Answered" in card(page, 2)


def test_under_change_a_pass_is_not_called_an_answer(tmp_path):
    run = Script("one")
    page = run.tell(Started(run.job.with_hold(rule="change"))).send().passed().finish().report(tmp_path)
    assert "Passed" in card(page, 1) and "Answered" not in page


def test_a_good_run_is_completed_and_one_cut_off_in_a_send_is_in_doubt(tmp_path):
    assert headline(Script("one").send().passed().finish().report(tmp_path)) == "1 of 1 sent Completed"
    assert headline(Script("one").press_send().report(tmp_path)) == "0 of 1 sent Not finished: 1 in doubt"


def test_trouble_stands_apart_from_what_people_did_and_each_pause_has_its_length(tmp_path):
    assert told(rough_night().summary(tmp_path)) == [
        ("warning", 2, "The chat has reached a usage limit.", 3720),
        ("warning", 3, 'The reply was cut short: "Continue to iterate?"', None),
        ("routine", 3, "A phone took over.", 310),
        ("warning", 4, "The chat shows an error.", 240),
        ("routine", 5, "Paused by the user.", 95),
    ]


def test_a_pause_that_outlasts_its_takeover_or_the_trace_has_its_length(tmp_path):
    run = Script("one").send().tell(Controls("yielding", 1, "Ann")).state(State.PAUSED, paused_by="user")
    run.wait(10).tell(Controls()).wait(50).tell(WindowPicture(1))
    assert told(run.summary(tmp_path))[:2] == [
        ("routine", 1, "Ann took over.", 10),
        ("routine", 1, "The run stayed paused after the takeover.", 50),
    ]


def test_a_card_has_every_resend_the_notice_as_text_and_the_window(tmp_path):
    page = rough_night(b"a picture").report(tmp_path)
    assert headline(page) == "6 of 7 sent Finished: 1 failed, 1 skipped" and "Resends: 1" in page
    second = text_of(card(page, 2))
    assert re.search(r'Paused for 1 h 2 min.*usage limit: "You.ve hit your <b>usage limit</b>.".*sent again', second)
    assert "own button" in card(page, 3) and "Failed" in card(page, 4) and "It was not sent." in card(page, 5)
    pictured = [index for index in range(1, 8) if base64.b64encode(b"a picture").decode() in card(page, index)]
    assert pictured == [1, 2, 3, 6, 7]


def test_the_first_releases_traces_have_their_outcomes():
    with Trace(Path(__file__).parents[1] / "formats/1/continued.trace") as trace:
        summary = read_summary(trace)
    assert [summary.outcomes.of(index).verdict for index in (1, 2, 3)] == ["answered", "sent", "answered"]
    assert [each.lasted > 0 for each in summary.incidents if str(each.phrase) == "Paused by the user."] == [True]

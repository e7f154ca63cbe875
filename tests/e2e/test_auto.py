"""`auto` against the practice chat, for what real apps cannot be made to do."""

import pytest
from msgspec import structs

from actors import desktop
from engine.job.model import Timing
from engine.job.target import Identity, Target
from tests.support import screen
from tests.support.behaviours import mixture, try_queue
from tests.support.other_window import Intruder
from tests.support.panel import await_overlay, point_at
from tests.support.product import command, status
from tests.support.screen import xdotool
from tests.support.waiting import eventually

AUTO = {"rule": "auto", "hold_s": 0.8, "start_timeout_s": 3}
LINES = "\n".join(f"line {number}" for number in range(9))


def run(chat, start, *messages, send="enter", **options):
    job = chat.job(*messages, target=Target(input=chat.target.input, send=send), hold=AUTO)
    return start("run", job, "--no-panel", "--json", **options)


def assert_clean(chat, product, messages):
    assert product.exit_code(90) == 0 and not product.saw(state="Paused")
    assert chat.received == list(messages) and not any(each["early"] for each in chat.of("paste"))


@pytest.mark.timeout(1800)
@pytest.mark.parametrize(
    ("seed", "page"),
    [
        pytest.param(0, {"hover": True, "ring": True}, marks=pytest.mark.full),
        (1, {"dark": True, "threeLooks": True, "hover": True}),
    ],
    ids=["light", "dark"],
)
def test_a_mix_of_behaviours(chat, start, size, seed, page):
    result = try_queue(chat, start, "auto", page, mixture(size(6, 100), seed, gap_ms=1100), scale=0.5)
    assert result.verdict == "ok", result.log


@pytest.mark.parametrize(
    "page",
    [
        pytest.param({"clock": True, "avatar": True}, marks=pytest.mark.full),
        pytest.param({"neverBusy": True, "stopSign": True, "stallMs": 2500}, marks=pytest.mark.full),
        {"neverBusy": True},
    ],
    ids=["always moving", "a separate stop", "no sign at all"],
)
def test_a_box_that_drops_and_grows(chat, start, page):
    chat.reset(centred=True, grows=True, enterSends=True, picker=True, replyMs=2000, **page)
    screen.copy("mine")
    assert_clean(chat, run(chat, start, LINES, "i", "ask @notes"), [LINES, "i", "ask @notes "])
    assert {each["on"] for each in chat.of("click")} == {"box"} and screen.clipboard() == "mine"
    assert command("replay").returncode == 0


@pytest.mark.parametrize("send", ["button", "ctrl+enter"])
def test_only_the_button_or_a_chord_sends(chat, start, send):
    chat.reset(centred=True, grows=True, hover=True, threeLooks=True, ctrlEnterSends=send != "button", replyMs=1500)
    assert_clean(
        chat, run(chat, start, LINES, "two", send=chat.target.send if send == "button" else send), [LINES, "two"]
    )


def test_an_enter_that_only_adds_a_line_is_noticed(chat, start):
    chat.reset(grows=True)
    product = run(chat, start, "one")
    product.says("seems to be still in the input box")
    assert not chat.received


def test_the_window_may_be_moved_and_resized_and_tomorrow_be_elsewhere(windowed, start):
    chat = windowed.reset(enterSends=True, centred=True)
    product = run(chat, start, "one", "two", "three")
    for index, change in enumerate((("windowmove", chat.window, 420, 200), ("windowsize", chat.window, 700, 480)), 1):
        product.reaches("WaitingHold", index)
        xdotool(*change)
        chat.finish()
    chat.answer(product, [3])
    assert_clean(chat, product, ["one", "two", "three"])

    chat.reset(enterSends=True, replyMs=1500)
    place = next(each for each in desktop.current().windows().showing() if each.title == "Practice chat").content
    saved = Target(input=chat.target.input, window=Identity("", "Practice chat", place, id=1))
    xdotool("windowmove", "--sync", chat.window, 30, 60)
    assert_clean(chat, start("run", chat.job("four", target=saved, hold=AUTO), "--no-panel", "--json"), ["four"])


def test_a_cover_pauses_it_and_a_draft_is_not_touched(chat, start):
    chat.reset(enterSends=True)
    product = run(chat, start, "one", "two")
    product.reaches("WaitingHold")
    with Intruder(chat.target.input.around(60)):
        product.says('covered by "Password"')
    screen.click(chat.target.input)
    xdotool("type", "my draft")
    chat.finish()
    product.says("already holds text")
    assert chat.look()["box"] == "my draft" and chat.server.order("clear") and command("resume").returncode == 0
    chat.gets(2)
    chat.finish()
    assert product.exit_code() == 0 and chat.received == ["one", "two"]


def test_a_lost_box_raises_the_alarm_and_can_be_pointed_at_from_a_terminal(chat, start):
    chat.reset(enterSends=True)
    product = run(chat, start, "one", "two", probed=True)
    product.reaches("WaitingHold")
    chat.server.order("login", on=True)
    eventually(lambda: product.saw(state="Paused"), limit=60)
    assert "cannot be found" in status()["reason"] and len(chat.of("click")) == 1
    assert command("pause").returncode == 0 and chat.server.order("login", on=False)
    chat.reset(enterSends=True, dark=True, corner=True, replyMs=1000)
    pointing = start("point")
    point_at(await_overlay(product), chat.target.input)
    assert pointing.exit_code() == 0 and product.exit_code() == 0 and chat.received == ["two"]


def test_continuing_in_mid_reply_finds_the_box_where_it_has_dropped_to(chat, start):
    chat.reset(enterSends=True, centred=True)
    job = chat.job("one", "two", target=Target(input=chat.target.input), hold=AUTO, timing=Timing(0.2, 0.4))
    first = start("run", job, "--no-panel", "--json")
    first.reaches("WaitingHold")
    assert command("stop").returncode == 0 and first.exit_code() == 3
    product = start("run", job, "--no-panel", "--json", "--continue")
    eventually(lambda: any(each.get("look") == "busy" and each["held_s"] > 5 for each in product.events))
    chat.finish()
    chat.gets(2)
    chat.answer(product, [2])
    assert_clean(chat, product, ["one", "two"])


def test_a_page_is_no_chat_box(chat, start):
    above = structs.replace(chat.target.input, y=300)
    product = start("run", chat.job("one", target=Target(input=above), hold=AUTO), "--no-panel", "--json")
    product.says("This is no chat box")
    assert chat.look() and not chat.of("click")

"""A person at the machine during a run: their hand on the mouse, their keys and their clipboard."""

import subprocess
import threading
from contextlib import contextmanager

import pytest

from engine.job.target import Target
from engine.protocol.commands import Gesture, ReplyRead
from engine.protocol.events import Refused
from ipc.trace.reader import Trace
from tests.support.screen import xdotool
from tests.support.waiting import eventually

IMAGE = b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 12_000


def recorded(trace, kind):
    with Trace(trace) as opened:
        return [each.message for each in opened.read() if isinstance(getattr(each, "message", None), kind)]


@contextmanager
def over_and_over(*commands):
    done = threading.Event()

    def repeat():
        while not done.is_set():
            xdotool(*commands)

    (thread := threading.Thread(target=repeat)).start()
    try:
        yield
    finally:
        done.set()
        thread.join()


@pytest.mark.parametrize(
    ("person", "commands"),
    [
        ("moving", ("mousemove_relative", 9, 0, "sleep", 0.03, "mousemove_relative", "--", -8, 0) * 5),
        ("typing", ("key", "--repeat", 5, "--delay", 60, "shift")),
    ],
    ids=["moving", "typing"],
)
def test_nothing_is_pressed_until_a_person_rests(chat, start, tmp_path, person, commands):
    product = start("run", chat.job("one", "two"), "--no-panel", "--json", "--trace", trace := tmp_path / "run.trace")
    product.reaches("WaitingHold")
    with over_and_over(*commands):
        chat.finish()
        eventually(lambda: sum(each.person == person for each in recorded(trace, Refused)) > 5)
        assert chat.look() and len(chat.of("click")) == 2 and len(chat.of("paste")) == 1
    chat.answer(product, [2])
    assert product.exit_code() == 0 and chat.received == ["one", "two"]
    assert [each["on"] for each in chat.of("click")] == ["box", "send"] * 2


def test_keys_typed_between_paste_and_send_refuse_the_send(chat, start, tmp_path):
    chat.reset(pasteLateMs=2500)
    start("run", chat.job("one"), "--no-panel", "--json", "--trace", trace := tmp_path / "run.trace")
    assert chat.server.wait(lambda: chat.of("paste"), 30)
    xdotool("type", "x")
    refusal = eventually(lambda: recorded(trace, Refused))[0]
    assert refusal.person == "typing"
    assert next(each.step for each in recorded(trace, Gesture) if each.id == refusal.id) in ("check", "send")


def test_a_press_just_before_a_reply_is_read_does_not_make_its_selection_another_page(chat, start, tmp_path):
    chat.reset(enterSends=True, repeat=3)
    hold = {"rule": "auto", "hold_s": 0.8}
    job = chat.job("one", target=Target(input=chat.target.input), hold=hold, keep_replies=True)
    product = start("run", job, "--no-panel", "--json", "--trace", trace := tmp_path / "run.trace")
    product.reaches("WaitingHold")
    with over_and_over("key", "--repeat", 5, "--delay", 60, "shift"):
        chat.finish()
        eventually(lambda: any(each.step == "read" for each in recorded(trace, Gesture)))
    eventually(lambda: product.saw(state="Paused") or product.saw(event="done"))
    assert not product.saw(state="Paused"), product.errors
    assert product.exit_code() == 0 and [each.reading for each in recorded(trace, ReplyRead)] == ["whole"]


@pytest.mark.full
def test_neither_our_own_input_nor_the_wheel_holds_anything_up(chat, start, tmp_path):
    chat.reset(enterSends=True, replyMs=1000)
    job = chat.job("one", "two", target=Target(input=chat.target.input), hold={"rule": "auto", "hold_s": 0.8})
    with over_and_over("click", "--repeat", 3, "--delay", 100, 5):
        product = start("run", job, "--no-panel", "--json", "--trace", trace := tmp_path / "run.trace")
        assert product.exit_code(60) == 0
    assert chat.received == ["one", "two"] and not recorded(trace, Refused)


def test_an_image_on_the_clipboard_outlives_the_run(chat, start):
    xclip, quiet = ["xclip", "-selection", "clipboard", "-target", "image/png"], subprocess.DEVNULL

    def holds_the_image():
        return subprocess.run([*xclip, "-out"], capture_output=True).stdout == IMAGE

    subprocess.run(xclip, input=IMAGE, stdout=quiet, stderr=quiet, check=True)
    eventually(holds_the_image)
    product = start("run", chat.job("one", "two"), "--no-panel", "--json")
    chat.answer(product, [1, 2])
    assert product.exit_code() == 0 and chat.received == ["one", "two"]
    eventually(holds_the_image)

"""Prompts arrive exactly, through the real processes into real Chromium."""

import random
import subprocess

import pytest
from msgspec import structs

from tests.support import screen
from tests.support.waiting import eventually

AWKWARD = [
    "two\nlines\n\nand a gap",
    "\ttabs\tall\tover\t",
    "你好世界，再见。こんにちは",
    "emoji 🙂👩‍👩‍👧 and é",
    "i",
    ("0123456789 长" * 5 + "\n") * 1409,  # 100 kB
    ".",
    '  <b>$(spaces)</b> `and` \\ "quotes"  \n',
]


def prompts(count):
    chance = random.Random(2)
    return [*AWKWARD, *(f"{chance.choice(AWKWARD)}{n}" if n % 3 else chance.choice(AWKWARD) for n in range(count))][
        :count
    ]


def deliver(chat, start, messages, **options):
    product = start("run", chat.job(*messages, **options), "--no-panel", "--json")
    chat.answer(product, range(1, len(messages) + 1))
    assert product.exit_code() == 0
    assert chat.received == list(messages) and not chat.of("empty") and not chat.of("cancelled")
    # A browser on a busy machine can stall for longer than the wait for a paste, but seldom.
    assert product.errors.count("did not show") <= len(messages) // 100
    return product


@pytest.fixture
def layout():
    yield lambda *arguments: subprocess.run(["setxkbmap", *arguments], check=True)
    subprocess.run(["setxkbmap", "us", "-variant", "", "-option", ""], check=True)


@pytest.mark.timeout(900)
@pytest.mark.parametrize(
    ("keyboard", "late_ms"),
    [
        pytest.param("us", 0, marks=pytest.mark.full),
        ("us", 500),
        ("ru", 0),
        pytest.param("us(dvorak)", 0, marks=pytest.mark.full),
    ],
)
def test_awkward_prompts_arrive_exactly(chat, start, layout, size, keyboard, late_ms):
    layout(keyboard)
    chat.reset(pasteLateMs=late_ms)
    deliver(chat, start, prompts(size(8 if keyboard == "us" else 3, 200)))


def test_the_layout_may_change_in_mid_run(chat, start, layout):
    product = start("run", chat.job("one", "two", "three"), "--no-panel", "--json")
    for index, keyboard in enumerate(["us(dvorak)", "us,us(dvorak)", "us"], 1):
        product.reaches("WaitingHold", index)
        layout(keyboard, "-option", "grp:sclk_toggle")
        if "," in keyboard:
            subprocess.run(["xdotool", "key", "78"], check=True)  # Scroll Lock, to the second layout
        chat.finish()
    assert product.exit_code() == 0 and chat.received == ["one", "two", "three"]


def test_a_tooltip_on_the_send_button_is_not_taken_for_a_change(chat, start):
    chat.reset(hover=True)
    product = start("run", chat.job("one", "two"), "--no-panel", "--json")
    product.reaches("WaitingHold")
    screen.xdotool("mousemove", 5, 300)  # If the reference had the tooltip in it, this would pass the message.
    so_far = len(product.events)
    eventually(lambda: len(product.events) > so_far + 15)
    assert not product.saw(index=2)
    chat.answer(product, [1, 2])
    assert product.exit_code() == 0 and chat.received == ["one", "two"]


def test_a_key_can_send_and_a_circle_can_be_the_roi(chat, start):
    chat.reset(enterSends=True)
    target = structs.replace(chat.target, send="enter", roi=structs.replace(chat.target.roi, shape="circle"))
    deliver(chat, start, ["one\ntwo", "three"], target=target)
    assert {click["on"] for click in chat.of("click")} == {"box"}


def test_the_events_are_json_the_log_is_tagged_and_the_clipboard_comes_back(chat, start, home):
    screen.copy("我的剪贴板")
    product = deliver(chat, start, ["one"])
    events = product.events
    assert [e["state"] for e in events if e["event"] == "state"] == [
        "Countdown",
        "Sending",
        "Cooling",
        "WaitingHold",
        "Idle",
    ]
    assert {"event": "state", "state": "WaitingHold", "index": 1, "total": 1} in events
    assert events[-3].keys() == {"event", "diff", "hold_hits"} and events[-3]["hold_hits"] == 2
    assert events[-1] == {"event": "done", "outcome": "completed"}
    assert screen.clipboard() == "我的剪贴板"
    log = (home / "logs" / "holdcue.log").read_text()
    assert all(
        f'"actor": "{actor}"' in log for actor in ("supervisor", "scheduler", "input", "sampler", "evaluator", "hotkey")
    )
    product.leaves_nothing()


def test_the_users_own_typing_and_clicking_change_nothing(chat, start):
    product = start("run", chat.job("one", "two"), "--no-panel", "--json")
    product.reaches("WaitingHold")
    screen.click(chat.target.input)
    screen.xdotool("key", "x", "BackSpace")
    assert chat.look()["busy"] and not product.saw(state="Paused") and not product.saw(index=2)
    chat.answer(product, [1, 2])
    assert product.exit_code() == 0 and chat.received == ["one", "two"]

"""`ready` and `settle` against the practice chat at its most difficult."""

import pytest

from engine.job.model import Timing
from tests.support import screen
from tests.support.behaviours import mixture, try_queue
from tests.support.product import command, status
from tests.support.waiting import eventually

READY = {"rule": "ready", "hold_s": 0.6, "start_timeout_s": 2}


@pytest.mark.timeout(1800)
@pytest.mark.parametrize(
    ("seed", "page"),
    [
        pytest.param(0, {"hover": True, "ring": True}, marks=pytest.mark.full),
        pytest.param(1, {"dark": True, "threeLooks": True, "hover": True}, marks=pytest.mark.full),
        (2, {"threeLooks": True, "ring": True, "caret": True}),
        pytest.param(3, {"dark": True, "caret": True, "hover": True}, marks=pytest.mark.full),
    ],
    ids=lambda value: "+".join(value) if isinstance(value, dict) else "",
)
def test_ready_sends_each_prompt_once_and_never_early(chat, start, size, seed, page):
    # Scaled down, the gap needs more room: a browser's jitter does not shrink with it.
    result = try_queue(chat, start, "ready", page, mixture(size(6, 250), seed, gap_ms=1100), scale=size(0.4, 0.3))
    assert result.verdict == "ok", result.log


def test_settle_waits_out_a_pause_shorter_than_quiet_s(chat, start):
    result = try_queue(chat, start, "settle", {}, [{"replyMs": 300}, {"startMs": 3000}, {}], scale=0.3, quiet_s=6)
    assert result.verdict == "ok", result.log


def test_a_paste_that_never_shows_is_not_sent_and_can_be_tried_again(chat, start):
    chat.reset(deaf=True, replyMs=1500)
    product = start("run", chat.job("one", hold=READY), "--no-panel", "--json")
    product.reaches("Paused")
    assert "did not show" in status()["reason"] and "send" not in {each["on"] for each in chat.of("click")}
    chat.server.order("set", options={"deaf": False})
    assert command("again").returncode == 0
    assert product.exit_code() == 0 and chat.received == ["one"]


def test_a_send_that_does_nothing_pauses_and_again_does_not_paste_twice(chat, start):
    chat.reset(stuck=True, threeLooks=True, replyMs=1500)
    product = start("run", chat.job("i", hold=READY), "--no-panel", "--json")
    product.reaches("Paused")
    assert "still in the input box" in status()["reason"] and len(chat.of("ignored")) == 1
    chat.server.order("set", options={"stuck": False})
    assert command("again").returncode == 0
    assert product.exit_code() == 0 and chat.received == ["i"]


def test_continuing_in_mid_reply_does_not_learn_busy_as_idle(chat, start):
    job = chat.job("one", "two", hold=READY)
    product = start("run", job, "--no-panel", "--json")
    product.says("The reply has started")
    product.process.kill()
    product.leaves_nothing()
    product = start("run", job, "--no-panel", "--json", "--continue")
    eventually(lambda: any(e.get("look") == "busy" and e["held_s"] > 2.5 for e in product.events))
    assert chat.received == ["one"]
    chat.finish()
    product.says("The reply has started")
    chat.finish()
    assert product.exit_code() == 0 and chat.received == ["one", "two"] and not chat.of("cancelled")
    assert command("replay").returncode == 0


def test_the_users_pointer_on_the_button_is_not_a_reply(chat, start):
    chat.reset(hover=True, startMs=3_600_000)
    product = start("run", chat.job("one", "two", hold=READY | {"start_timeout_s": 8}), "--no-panel", "--json")
    product.reaches("WaitingHold")
    screen.xdotool("mousemove", chat.target.send.x, chat.target.send.y)
    eventually(lambda: any(e.get("look") == "hover" and e["held_s"] > 1 for e in product.events))
    screen.xdotool("mousemove", 5, 300)
    so_far = len(product.events)
    eventually(lambda: any(e.get("look") == "idle" and e["held_s"] > 1.2 for e in product.events[so_far:]))
    assert "has started" not in product.errors and len(chat.of("paste")) == 1


def test_timeout_skip_and_pause_after(chat, start):
    job = chat.job("one", "two", "three", timing=Timing(0.2, 0.4, 10), hold={"timeout_s": 4})
    product = start("run", job, "--no-panel", "--json")
    product.says("Message 1 has waited for over 4 s")
    chat.finish()
    assert command("skip").returncode == command("pause", "--after").returncode == 0
    chat.answer(product, [2])
    product.reaches("Paused", 3)
    assert chat.received == ["one", "two"] and status()["index"] == 3
    assert command("skip").returncode == 0 and product.exit_code() == 0 and len(chat.received) == 2

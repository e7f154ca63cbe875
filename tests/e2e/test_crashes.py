"""Whatever dies, and whenever, no prompt goes out twice and none is lost unreported."""

import collections
import random
import re
import resource
import signal
import time

import psutil
import pytest

from engine.job.model import Timing
from tests.support import screen
from tests.support.product import command
from tests.support.waiting import LIMIT_S, eventually

ACTORS = ["scheduler", "sampler", "evaluator", "input", "hotkey"]


def settle_doubt(chat, message):
    """What a user who looks at the chat would choose."""
    box = chat.look()["box"]
    if message in chat.received:
        return "skip"
    if box == message:
        return "send"
    chat.server.order("clear")
    return "resend"


def go_on(chat, start, job, messages, *options):
    """Returns the run, and how its doubt was settled if it had one."""
    product = start("run", job, "--json", "--continue", "--no-panel")
    eventually(lambda: product.output or product.process.poll() is not None)
    if product.output:
        assert chat.look()["box"] == "", "text was left in the box with no word of it"
        return product, None
    assert product.exit_code() == 2
    choice = settle_doubt(chat, messages[int(re.search(r"Message (\d+)", product.errors)[1]) - 1])
    return start("run", job, "--json", "--continue", "--doubt", choice, *options), choice


def play_along(chat, product, seconds):
    """End each reply that holdcue waits for, until the moment of the fault."""
    deadline, answered = time.monotonic() + seconds, set()
    while time.monotonic() < deadline and product.process.poll() is None:
        if waiting := {e["index"] for e in product.events if e.get("state") == "WaitingHold"} - answered:
            answered |= waiting
            chat.finish()
        time.sleep(0.005)


@pytest.mark.timeout(1500)
@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.full) for seed in (1, 2, 3))])
def test_chaos(chat, start, size, seed):
    chance, trials, tally = random.Random(seed), size(2, 50), collections.Counter()
    messages = [f"第 {number} 条\nof seed {seed}" for number in range(1, 4 * trials + 2)]
    job = chat.job(*messages, timing=Timing(0.1, 0.4, 20))
    product = start("run", job, "--json")
    for _ in range(trials):
        product.reaches("Countdown", None)
        with_panel = "--no-panel" not in product.process.args
        name = chance.choice([*ACTORS, "input", "supervisor", "supervisor", *["panel"] * 3 * with_panel])
        fault = chance.choice([signal.SIGKILL, signal.SIGSTOP])
        victim = psutil.Process(product.process.pid) if name == "supervisor" else product.child(name)
        play_along(chat, product, chance.uniform(0, 2))
        victim.send_signal(fault)
        if name in ACTORS:
            product.says(f"The {name} process {'hung' if fault == signal.SIGSTOP else 'died'}")
        elif fault == signal.SIGSTOP and name == "supervisor":
            assert "does not answer" in command("status").stderr
            victim.kill()
        if with_panel and product.process.poll() is None:
            product.interrupt()
        product.exit_code()
        product.leaves_nothing(size(LIMIT_S, 2))
        assert screen.keys_down() == []
        chat.finish()
        assert chat.received == messages[: len(chat.received)]
        product, choice = go_on(chat, start, job, messages)
        tally.update([f"{fault.name} {name}", f"doubt {choice}"])
    product.reaches("WaitingHold", None)
    assert command("stop").returncode == 0 and chat.look()
    assert chat.received == messages[: len(chat.received)] and not chat.of("cancelled")
    assert command("replay").returncode == 0
    print(f"\nchaos: {trials} trials, {len(chat.received)} prompts, {sorted(tally.items())}")


@pytest.mark.full
def test_the_panel_goes_on_after_a_crash_and_asks_about_a_doubt(chat, start, shot):
    chat.reset(pasteLateMs=1500)
    product = start("run", chat.job("one", "two", "three"), "--no-panel", "--json")
    chat.answer(product, [1])
    assert chat.server.wait(lambda: len(chat.of("paste")) == 2, LIMIT_S)
    product.child("input").suspend()
    product.says("The input process hung")
    assert product.exit_code() == 1 and chat.received == ["one"]

    product = start(probed=True)
    panel = product.window()
    panel.shows("offer", "(1 of 3 sent)")
    panel.frames()
    shot("offer")
    panel.click("offer")
    panel.shows("unfinished.lead", "Message 2 ")
    shot("doubt")
    for button, count in (("go.send", 2), ("go.on", 3)):
        panel.click(button)
        eventually(lambda: screen.xdotool("getactivewindow", "getwindowname") == "holdcue overlay")
        product.window("overlay").frames()
        screen.xdotool("key", "Return")
        chat.gets(count)
        panel.shows("state", "Waiting for the reply")
        assert "cannot tell whether" in panel.log()
        if count == 2:
            panel.click("stop")
            chat.finish()
            panel.click("continue")
    assert chat.received == ["one", "two", "three"]


def test_a_full_disk_is_reported_and_sends_nothing_twice(chat, start, home):
    messages = ["one", "two", "three"]
    product = start("run", job := chat.job(*messages), "--no-panel", "--json")
    product.reaches("WaitingHold")
    room = next(home.glob("traces/*.trace")).stat().st_size + 5000
    resource.prlimit(product.process.pid, resource.RLIMIT_FSIZE, (room, room))
    chat.finish()
    assert product.exit_code() == 1 and "The trace cannot be written" in product.errors
    chat.finish()
    product, _ = go_on(chat, start, job, messages, "--no-panel")
    play_along(chat, product, LIMIT_S)
    assert product.exit_code() == 0 and chat.received == messages
    assert "nothing to continue" in command("run", job, "--continue").stderr


def test_with_no_room_for_the_trace_or_no_earlier_run_nothing_is_clicked(chat):
    job = chat.job("one")
    for options, cause in (
        (["--trace", "/dev/full"], "No space left"),
        (["--trace", job], "will not be overwritten"),
        (["--continue"], "No earlier run"),
    ):
        result = command("run", job, "--no-panel", *options)
        assert result.returncode == 2 and cause in result.stderr
    assert chat.look() and not chat.of("click")

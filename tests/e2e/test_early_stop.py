"""`holdcue stop` at any moment after `holdcue run`."""

import json

import psutil
import pytest

from engine.job import Timing
from tests.support.product import command
from tests.support.waiting import eventually

AT_ONCE = Timing(countdown_s=0)


def freeze_while_starting(product, home, *, once=lambda: True):
    eventually(lambda: list(home.glob("runs/*.starting")) and once())
    (process := psutil.Process(product.process.pid)).suspend()
    return process


@pytest.mark.parametrize("moment", ["importing", "waiting for its actors"])
@pytest.mark.parametrize("panel", [[], ["--no-panel"]], ids=["panel", "no panel"])
def test_a_run_that_is_still_starting_is_stopped_and_clicks_nothing(chat, start, home, moment, panel):
    product = start("run", chat.job("one", timing=AT_ONCE), "--json", *panel)
    frozen = freeze_while_starting(product, home, once=lambda: moment == "importing" or len(product.processes()) > 1)
    assert "still starting" in command("pause").stderr
    stopped = command("stop", "--json")
    frozen.resume()
    assert (stopped.returncode, json.loads(stopped.stdout)["outcome"]) == (0, "stopped")
    assert product.exit_code() == 3 and product.events == [{"event": "done", "outcome": "stopped"}]
    assert "Stopped before anything was sent" in product.errors
    product.leaves_nothing()
    assert chat.look() and not chat.of("click") and "not running" in command("stop").stderr


def test_a_stop_straight_after_the_command_is_heard_and_spares_the_next_run(chat, start):
    product = start("run", job := chat.job("one", timing=Timing(countdown_s=60)), "--no-panel", "--json")
    assert command("stop").returncode == 0 and product.exit_code() == 3
    start("run", job, "--no-panel", "--json").reaches("Countdown")


def test_a_run_that_was_killed_while_starting_is_not_running(chat, start, home):
    product = start("run", chat.job("one"), "--no-panel")
    freeze_while_starting(product, home).kill()
    product.process.wait()
    assert "not running" in command("stop").stderr and not list(home.glob("runs/*.starting"))

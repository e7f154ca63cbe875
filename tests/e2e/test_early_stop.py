"""`holdcue stop` at any moment after `holdcue run`."""

import json
import subprocess
import sys

import psutil
import pytest

from engine.job.model import Timing
from tests.support.product import command
from tests.support.waiting import LIMIT_S, eventually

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


def test_a_stop_between_ready_and_the_launchers_start_calls_the_run_off(chat):
    launcher = """if True:
        import sys
        from pathlib import Path
        from engine.files import jobs
        from engine.protocol.events import Start, Stop
        from tools.run import launch, progress

        def drive(link):
            progress.await_ready(link)
            link.send(Stop())
            job = progress.PlannedJob(Start(jobs.load(Path(sys.argv[1])).job))
            progress.follow(link, job, json=True, stay=False)

        sys.exit(launch.launch("ctrl+shift+f12", None, drive, starts=True))
    """
    job = chat.job("one", timing=AT_ONCE)
    ended = subprocess.run([sys.executable, "-c", launcher, job], capture_output=True, timeout=LIMIT_S)
    assert (ended.returncode, json.loads(ended.stdout)) == (3, {"event": "done", "outcome": "stopped"})
    assert chat.look() and not chat.of("click")

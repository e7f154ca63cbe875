"""200 ordinary replies on the real apps: how many pause a run, and what reading them costs.

The replies were written with no sight of the code that reads them.
Tune it on tests/engine/notices/replies.toml, not on these.

Run: pytest -n 3 tests/bench/bench_replies.py -k pauses
     pytest tests/bench/bench_replies.py -k cost
"""

import json
import random
import statistics
import time
import tomllib
from pathlib import Path

import pytest

from tests.field import trial
from tests.field.apps import APPS
from tests.field.conftest import open_app, pytest_runtest_makereport  # noqa: F401
from tests.field.model import Reply
from tests.support.product import command

GROUPS = tomllib.loads(Path(__file__).with_name("ordinary_replies.toml").read_text(encoding="utf-8"))
COMPARED = 10
"""So many of an app's replies are shown twice, with interruptions on and off."""


def share_of(name):
    place = list(APPS).index(name)
    turns = [*GROUPS["plain"], *GROUPS["quoting"]][place :: len(APPS)]
    random.Random(place).shuffle(turns)
    return turns


def needless_pauses(product):
    """Sits through the run, and skips each message that it pauses for."""
    found = []

    def pauses():
        return [event for event in product.events if event.get("state") == "Paused"]

    while product.process.poll() is None:
        for pause in pauses()[len(found) :]:
            found.append(f"{pause['index']}: {pause.get('reason')}")
            command("skip")
        time.sleep(0.5)
    return found


def open_with(open_app, name, turns):  # noqa: F811
    script = [Reply(text=each["reply"], silence_before_s=0.8, stream_s=1) for each in turns]
    return open_app(name, script, dark=list(APPS).index(name) % 2 == 1 and name != "gradio")


def run_queue(start, model, app, prompts, trace, *, interruptions):
    """Gives the pauses, and the times from each reply's end to the next send."""
    before, job = len(model.turns), trace.with_suffix(".toml")
    text = trial.job_text(prompts, app.box().centre if app.box else app.input)
    job.write_text(f"interruptions = {json.dumps(interruptions)}\n{text}", encoding="utf-8")
    product = start("run", job, "--no-panel", "--json", "--trace", trace)
    paused = needless_pauses(product)
    assert product.exit_code() == 0 and [each.rstrip() for each in model.received[before:]] == prompts, paused
    return paused, trial.judge(prompts, model.turns[before:], trial.recorded(trace)).lags


@pytest.mark.timeout(900)
@pytest.mark.parametrize("name", APPS)
def test_needless_pauses(name, open_app, start, tmp_path, record_property):  # noqa: F811
    model, app = open_with(open_app, name, turns := share_of(name))
    prompts = [each["prompt"] for each in turns]
    paused, _ = run_queue(start, model, app, prompts, tmp_path / "run.trace", interruptions=True)
    record_property("Ordinary replies", (name, "Needless pauses", "; ".join(paused) or "None"))


@pytest.mark.timeout(600)
@pytest.mark.parametrize("name", APPS)
def test_cost_of_reading(name, open_app, start, tmp_path, record_property):  # noqa: F811
    turns = share_of(name)[:COMPARED]
    model, app = open_with(open_app, name, turns * 2)
    for reads, prompts in (
        (True, [each["prompt"] for each in turns]),
        (False, [f"Once more, number {number}." for number in range(COMPARED)]),
    ):
        _, lags = run_queue(start, model, app, prompts, tmp_path / f"{reads}.trace", interruptions=reads)
        column = "Interruptions on" if reads else "Off"
        record_property("End to next send, p50 in s", (name, column, f"{statistics.median(lags):.1f}"))

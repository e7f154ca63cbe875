"""200 ordinary replies on the real apps: how many pause a run, and what reading them costs.

The replies were written with no sight of the code that reads them.
Tune it on tests/engine/notices/replies.toml, not on these.

Run: pytest -n 2 tests/bench/bench_replies.py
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
"""So many of an app's replies are shown again with interruptions off."""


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


@pytest.mark.timeout(900)
@pytest.mark.parametrize("name", APPS)
def test_ordinary_replies(name, open_app, start, tmp_path, record_property):  # noqa: F811
    turns = share_of(name)
    unread = [{**each, "prompt": f"Once more, number {n}."} for n, each in enumerate(turns[:COMPARED])]
    script = [Reply(text=each["reply"], silence_before_s=0.8, stream_s=1) for each in (*turns, *unread)]
    model, app = open_app(name, script, dark=list(APPS).index(name) % 2 == 1 and name != "gradio")
    lags = {}
    for reads, share in ((True, turns), (False, unread)):
        prompts, before = [each["prompt"] for each in share], len(model.turns)
        text = trial.job_text(prompts, app.box().centre if app.box else app.input)
        (job := tmp_path / "job.toml").write_text(f"interruptions = {json.dumps(reads)}\n{text}", encoding="utf-8")
        product = start("run", job, "--no-panel", "--json", "--trace", trace := tmp_path / f"{reads}.trace")
        paused = needless_pauses(product)
        assert product.exit_code() == 0 and [each.rstrip() for each in model.received[before:]] == prompts, paused
        lags[reads] = statistics.median(
            trial.judge(prompts, model.turns[before:], trial.recorded(trace)).lags[: COMPARED - 1]
        )
        if reads:
            record_property("Ordinary replies", (name, "Needless pauses", "; ".join(paused) or "None"))
    record_property("Ordinary replies", (name, "End to next send, p50 in s", f"{lags[True]:.1f}"))
    record_property("Ordinary replies", (name, "With interruptions off", f"{lags[False]:.1f}"))

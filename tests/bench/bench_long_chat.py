"""What a message costs in one long chat: around the 50th and around the 500th, with replies kept.

holdcue sends the seven around each. The turns between are typed straight into the app, which is quicker.
Run: pytest tests/bench/bench_long_chat.py
"""

import statistics

import pytest

from tests.field import batch, trial
from tests.field.batch import NEW_CHAT, without_markup
from tests.field.conftest import open_app, pytest_runtest_makereport  # noqa: F401
from tests.field.model import Reply, reply_text
from tests.support.product import command
from tests.support.screen import xdotool
from tests.support.waiting import eventually

LASTS, TIMED = (53, 503), 7


def fill(model, count):
    while (had := len(model.turns)) < count:
        xdotool("type", "--delay", 0, f"Go {had + 1}.")

        def is_taken(had=had):
            if len(model.turns) == had:
                xdotool("key", "Return", "sleep", 0.15)
            return len(model.turns) > had and model.turns[-1].ended

        eventually(is_taken, limit=120)


@pytest.mark.timeout(3600)
@pytest.mark.parametrize("name", NEW_CHAT)
def test_the_50th_and_the_500th(name, open_app, start, tmp_path, record_property):  # noqa: F811
    turns = [1, *(last - back for last in LASTS for back in reversed(range(TIMED)))]
    script = [Reply(stream_s=1) if n in turns else Reply(0, stream_s=0) for n in range(1, LASTS[-1] + 1)]
    model, app = open_app(name, script)
    prompts = [batch.prompt(turn) for turn in turns]
    job = batch.job(tmp_path, app, f"messages = {prompts}")
    product = start("run", job, "--no-panel", "--json", "--trace", tmp_path / "run.trace")
    for index, last in zip((1, 1 + TIMED), LASTS, strict=True):
        eventually(lambda index=index: product.saw(state="Sending", index=index), lambda: product.errors, limit=300)
        assert command("pause", "--after").returncode == 0
        eventually(lambda index=index: product.saw(event="reply", index=index), lambda: product.errors, limit=300)
        eventually(lambda: product.events[-1].get("state") == "Paused")
        fill(model, last - TIMED)
        assert command("resume").returncode == 0
    eventually(lambda: product.saw(event="done", outcome="completed"), lambda: product.errors, limit=900)
    assert [model.received[turn - 1] for turn in turns] == prompts
    for row, turn in zip(batch.kept(tmp_path), turns, strict=True):
        assert (row["reading"], without_markup(row["reply"])) == ("whole", without_markup(reply_text(turn)))
    reading, medians = batch.reading_times(tmp_path), []
    sends = trial.gesture_times(trial.recorded(tmp_path / "run.trace"), "send")
    for first, title in ((2, "50th"), (2 + TIMED, "500th")):
        indexes = range(first, first + TIMED)
        lags = [sends[each] - model.turns[turns[each - 2] - 1].ended for each in indexes[1:]]
        medians.append((statistics.median(reading[each] for each in indexes), statistics.median(lags)))
        cell = "{:.2f} / {:.1f}".format(*medians[-1])
        record_property("Reading / reply's end to next send, p50 in s", (f"{name} {app.version}", title, cell))
    ratios = " / ".join(f"{late / early:.1f}" for early, late in zip(*medians, strict=True))
    record_property("Reading / reply's end to next send, p50 in s", (f"{name} {app.version}", "Ratio", ratios))

"""What a message costs in one long chat, with replies kept: around the 50th and around the 500th.

The chat opens with the earlier turns in it, and holdcue sends seven more.
Run: pytest tests/bench/bench_long_chat.py
"""

import statistics

import pytest

from tests.field import batch, trial
from tests.field.batch import NEW_CHAT, without_markup
from tests.field.conftest import open_app  # noqa: F401
from tests.field.model import reply_text
from tests.support.waiting import eventually

TIMED = 7


@pytest.mark.timeout(1500)
@pytest.mark.parametrize("turn", [50, 500])
@pytest.mark.parametrize("name", NEW_CHAT)
def test_a_message_late_in_a_chat(name, turn, open_app, start, tmp_path, record_property):  # noqa: F811
    timed = range(turn - TIMED // 2, turn + TIMED // 2 + 1)
    earlier = [[batch.prompt(each), reply_text(each)] for each in range(1, timed[0])]
    prompts, sent = list(map(batch.prompt, timed)), list(map(reply_text, timed))
    model, app = open_app(name, batch.scripted(sent), earlier=earlier)
    job = batch.job(tmp_path, app, f"messages = {prompts}")
    product = start("run", job, "--no-panel", "--json", "--trace", tmp_path / "run.trace")
    eventually(lambda: product.saw(event="done") or product.saw(state="Paused"), limit=1200)
    assert product.saw(outcome="completed") and product.exit_code() == 0 and model.received == prompts
    kept = [(row["reading"], without_markup(row["reply"])) for row in batch.kept(tmp_path)]
    assert kept == [("whole", without_markup(each)) for each in sent]
    sends = trial.gesture_times(trial.recorded(tmp_path / "run.trace"), "send")
    lag = statistics.median(sends[index] - each.ended for index, each in enumerate(model.turns[:-1], 2))
    cell = f"{statistics.median(batch.reading_times(tmp_path).values()):.2f} / {lag:.1f}"
    record_property("Reading / reply's end to next send, p50 in s", (f"{name} {app.version}", f"{turn}th", cell))

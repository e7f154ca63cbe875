"""A queue on a tmux pane, on real agents: the lag after a reply, and what waiting costs."""

import json
import statistics
import time

import pytest

from tests.field import trial
from tests.field.apps import TERMINAL_AGENTS
from tests.field.conftest import open_pane  # noqa: F401
from tests.field.model import Reply
from tests.support.cpu import spent
from tests.support.tmux import tmux  # noqa: F401

WAIT_S = 30


@pytest.mark.timeout(600)
@pytest.mark.parametrize("name", TERMINAL_AGENTS)
def test_lag_and_the_cost_of_waiting(name, open_pane, start, tmp_path):  # noqa: F811
    prompts = [f"Question {number}: {'why ' * number}?" for number in range(1, 13)]
    model, pane = open_pane(name, [*[Reply(stream_s=1.5)] * 11, Reply(silence_before_s=WAIT_S + 8)])
    (file := tmp_path / "prompts.json").write_text(json.dumps(prompts))
    product = start("run", file, "--json", "--trace", trace := tmp_path / "run.trace", *pane.options)
    while not product.saw(state="WaitingHold", index=12):
        assert product.process.poll() is None and not product.saw(state="Paused"), product.errors
        time.sleep(0.5)
    time.sleep(4)
    before = {each: spent(each) for each in product.processes()}
    time.sleep(WAIT_S)
    shares = {each.name(): (spent(each) - then) / WAIT_S / 1e7 for each, then in before.items()}
    sizes = {each.name(): each.memory_full_info().pss / 2**20 for each in before}
    assert product.exit_code(60) == 0 and model.received == prompts
    lags = trial.judge(prompts, model.turns, trial.recorded(trace)).lags
    print(f"\n{name} {pane.version}: lag p50 {statistics.median(lags):.2f} s, at most {max(lags):.2f} s")
    print(f"% of a core: {sum(shares.values()):.2f}", {key: round(value, 2) for key, value in shares.items()})
    print(f"MB PSS: {sum(sizes.values()):.0f}", {key: round(value) for key, value in sizes.items()})

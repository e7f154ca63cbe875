"""500 prompts in a real browser, half of them with a mishap at a random moment.

Run: pytest -n 4 tests/bench/bench_mishaps.py
"""

import random

import pytest

from tests.support.mishaps import MISHAPS, SCRIPT, try_mishaps
from tests.support.tabs import two_tabs

RULES = ["auto", "ready", "settle", "auto"] * 2 + ["auto", "ready"]
PROMPTS = 500 // len(RULES)


@pytest.mark.timeout(1500)
@pytest.mark.parametrize(("seed", "rule"), list(enumerate(RULES, 100)))
def test_mishaps(own_display, start, tmp_path, record_property, seed, rule):
    chance = random.Random(seed)
    mishaps = [chance.choice(MISHAPS) if chance.random() < 0.5 else None for _ in range(PROMPTS)]
    own_display()
    with two_tabs(tmp_path, SCRIPT) as tabs:
        result = try_mishaps(tabs, start, tmp_path, rule, mishaps, seed, skips=0.2)
    print(result.log, result.faults, sep="\n")
    assert result.faults == {}
    counts = {"mishaps": sum(map(bool, mishaps)), "pauses": result.pauses.total(), **result.verdicts}
    for name, count in counts.items():
        record_property("Messages", (f"{rule}, seed {seed}", name, str(count)))

"""Each mishap once, in a real browser. tests/bench/bench_mishaps.py has 500 prompts of them."""

import pytest

from tests.support.mishaps import MISHAPS, SCRIPT, try_mishaps
from tests.support.tabs import two_tabs

FULL = pytest.mark.full


@pytest.mark.timeout(600)
@pytest.mark.parametrize(
    ("seed", "rule"), [(0, "auto"), pytest.param(1, "ready", marks=FULL), pytest.param(2, "settle", marks=FULL)]
)
def test_only_whole_prompts_arrive_and_the_report_is_true(own_display, start, tmp_path, seed, rule):
    own_display()
    with two_tabs(tmp_path, SCRIPT) as tabs:
        result = try_mishaps(tabs, start, tmp_path, rule, [None, *MISHAPS], seed)
    print(result.log, result.faults, sep="\n")
    assert result.faults == {}
    assert {"limit", "error", "approval", "rule", "guard"} <= set(result.pauses)

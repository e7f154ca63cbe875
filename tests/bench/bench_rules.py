"""Every behaviour of the practice chat against every rule, at the default timings.

Run: pytest tests/bench/bench_rules.py -n 4
"""

import pytest

from tests.support.behaviours import BEHAVIOURS, try_queue


@pytest.mark.timeout(600)
@pytest.mark.parametrize(
    ("rule", "theme"),
    [("change", ""), ("settle", ""), ("ready", "light"), ("ready", "dark"), ("auto", "light"), ("auto", "dark")],
)
@pytest.mark.parametrize("number", range(len(BEHAVIOURS)), ids="{:02}".format)
def test_behaviour(chat, start, record_property, number, rule, theme):
    name, page = list(BEHAVIOURS.items())[number]
    result = try_queue(chat, start, rule, page | {"dark": theme == "dark"}, [{}] * 3)
    lag = f", {max(result.lags):.1f} s" if result.verdict == "ok" else ""
    lag += ", alarm" * (result.verdict == "ok" and result.alarmed)
    record_property("Behaviour", (name, f"`{rule}` {theme}".strip(), result.verdict + lag))
    assert rule in ("change", "settle") or result.verdict == "ok", result.log

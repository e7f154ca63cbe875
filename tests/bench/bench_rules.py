"""Every behaviour of the practice chat against every rule, at the default timings.

Run: pytest tests/bench/bench_rules.py -n 4
"""

import pytest

from tests.support.behaviours import BEHAVIOURS, try_queue

KNOWN_LIMITS = {
    "change": {
        "ends within the cool-down": "stuck",
        "starts 4 s late": "early",
        "animated busy button": "early",
        "looks idle for 1.5 s between tool calls": "early",
        "busy and idle equally bright": "stuck",
        "hover effect and tooltip, starts late": "early",
        "blinking caret in the ROI": "stuck",
        "three looks, starts late": "early",
        "long paste disables Send for 3 s": "lost",
    },
    "settle": {"stalls for 30 s": "early", "long paste disables Send for 3 s": "stuck"},
}
"""As docs/measurements.md has them. Any other result fails, a better one too, so that the table stays true."""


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
    assert result.verdict == KNOWN_LIMITS.get(rule, {}).get(name, "ok"), result.log

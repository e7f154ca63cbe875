"""`auto` on the real apps: 30 prompts on each, in light and in dark, and what watching costs.

Run: pytest tests/bench/bench_field.py
"""

import statistics
import sys
import time
from contextlib import nullcontext

import pytest

from tests.field import trial
from tests.field.apps import APPS
from tests.field.conftest import open_app, pytest_runtest_makereport  # noqa: F401
from tests.field.model import Reply
from tests.support.cpu import spent
from tools.child_program import running

PROMPTS = 30
TOPICS = ("queues", "sets", "parsers", "caches", "threads", "sockets")


def prompts():
    """The five kinds in turn. Most words of each are its own, so that the judge can tell them apart."""
    for number, topic in enumerate(TOPICS):
        words = [f"{topic}{each}" for each in range(300)]
        yield f"Explain {' '.join(words[:6])}."
        yield "\n".join(" ".join(words[10 + 3 * line : 13 + 3 * line]) for line in range(12))
        yield f"请用中文解释第{number + 1}个函数的作用，并补上测试。"
        yield " ".join(f"{each}x" for each in words)[:2999].ljust(2999, "y") + "."
        yield f"{' '.join(words[50:56])} for @{trial.NAME}"


def replies(name):
    silent = {6: Reply(silence_before_s=12), 17: Reply(silence_within_s=12), 23: Reply(edit=name == "aider")}
    return [silent.get(number, Reply(stream_s=1 + number % 3 * 0.7)) for number in range(PROMPTS)]


@pytest.mark.timeout(900)
@pytest.mark.parametrize(
    ("name", "theme", "load"),
    [
        (name, theme, "loaded" if (place + shade) % 2 else "idle")
        for place, name in enumerate(APPS)
        for shade, theme in enumerate(("light", "dark"))
    ],
)
def test_thirty_prompts(name, theme, load, open_app, tmp_path, record_property):  # noqa: F811
    model, app = open_app(name, replies(name), dark=theme == "dark")
    with running([sys.executable, "-c", "while True: pass"]) if load == "loaded" else nullcontext():
        result = trial.run(model, app, tmp_path, list(prompts()))
    assert result.faults == {}, result.log
    cell = f"{statistics.median(result.lags):.1f} / {max(result.lags):.1f} ({theme})"
    record_property("Reply's end to the next send, p50 / worst in s", (f"{name} {app.version}", load, cell))
    record_property("Every lag", (name, load, " ".join(f"{lag:.1f}" for lag in result.lags)))


@pytest.mark.timeout(400)
@pytest.mark.parametrize("name", ["llama.cpp", "opencode"])
@pytest.mark.parametrize("size", [(1920, 1080), (3840, 2160)], ids=["1080p", "4K"])
def test_watching_a_stream(name, size, open_app, start, tmp_path, record_property):  # noqa: F811
    text = " ".join(f"Word {number} of a long reply.{chr(10) * 2 * (number % 5 == 0)}" for number in range(600))
    model, app = open_app(name, [Reply(stream_s=60, text=text)], size=size)
    (job := tmp_path / "job.toml").write_text(trial.job_text(["Tell me everything."], app.input), encoding="utf-8")
    product = start("run", job, "--no-panel", "--json")
    product.reaches("WaitingHold")
    time.sleep(10)
    before = {each: spent(each) for each in product.processes()}
    time.sleep(30)
    shares = {each.name().removeprefix("hc-"): (spent(each) - then) / 30e7 for each, then in before.items()}
    assert model.turns[0].ended is None and not product.saw(state="Paused")
    for process, share in (shares | {"All": sum(shares.values())}).items():
        record_property("Watching a stream, % of a core", (f"{name}, {size[1]} rows", process, f"{share:.2f}"))

"""How fast the loop recovers, and how seldom it does so for nothing. The model is scripted, and answers at once."""

import random
import statistics
from itertools import pairwise

import pytest

from tests.support.dev_loop import causes
from tests.support.model import plan, reflection, shell
from tests.support.product import Product

pytestmark = pytest.mark.timeout(3600)
QUOTES = (
    "Note: we default stop the agent after 25 tool calls. You can resume the conversation.",
    "Exceeded 25 native tool calls",
    "Agent reached maximum iterations limit (25).",
    "ERROR: Template A is missing or malformed",
)


def finished(project, *options):
    (project / ".scratchpad_logs/loop.toml").write_text("memory = false\ndrift = false")
    product = Product("loop", project, "--no-panel", "--json", "--cycles", 1000, "--recoveries", 1000, *options)
    try:
        assert product.exit_code(3500) == 0, product.errors[-2000:]
    finally:
        product.close()
    return product


def test_recoveries(model, project, size):
    """Timed at the model, from its offending reply to the planner's request. For `stuck` that includes a command."""
    kinds = ["limit", "long", "template", "stuck"] * size(10, 50)
    random.Random(1).shuffle(kinds)

    def kind():
        return [*kinds, "none"][len(model.of("planner")) - 1]

    def executor(asked):
        if kind() == "stuck":
            return shell("true")
        if kind() == "long":  # 25 steps, with 30 kB of output from each
            return shell(f"seq {asked.step}00000 {asked.step}04000")
        return "Done." if kind() == "none" else shell(*(f"echo {asked.step} {n}" for n in range(13)))

    model.planner, model.executor = lambda asked: "Sorry?" if kind() == "template" else plan(1), executor
    product = finished(project)
    assert causes(product) == [{"long": "limit"}.get(each, each) for each in kinds]
    outside = [
        (after.at - before.answered) * 1000 for before, after in pairwise(model.asked) if after.role == "planner"
    ]
    inside = [each["latency_ms"] for each in product.events if each["event"] == "recovery"]
    print(f"\nThe longest conversation had {max(len(each.text) for each in model.asked) // 1000} kB.")
    for name in (*sorted(set(kinds)), "all"):
        for how, times in (("at the model", outside), ("as logged", inside)):
            chosen = [ms for ms, each in zip(times, kinds, strict=True) if name in (each, "all")]
            p95 = statistics.quantiles(chosen, n=20)[-1]
            print(f"{name:9}{how:13} n={len(chosen):<4} p50 {statistics.median(chosen):6.1f} ms   p95 {p95:6.1f} ms")


def test_healthy_turns(model, project):
    """334 cycles of three turns. Half quote a limit message, and some use every call that they have."""
    chance = random.Random(2)

    def quote():
        return chance.choice((*QUOTES, *["All is well."] * len(QUOTES)))

    def dressed(text):
        return chance.choice(("{}", "Of course.\n\n{}", "好的：\n~~~markdown\n{}\n~~~\n完毕。")).format(text)

    def executor(asked):
        if asked.step:
            return chance.choice((quote(), [("finish", {"message": quote()})]))
        return shell(*(f"echo {asked.cycle} {n} '{quote()}'" for n in range(chance.choice((1, 2, 3, 25)))))

    model.planner, model.executor = lambda asked: plan(asked.cycle, f"1. Look for:\n{quote()}"), executor
    model.reflector = lambda asked: dressed(reflection("Go on" if asked.cycle < 334 else None, f"It said:\n{quote()}"))
    false = causes(finished(project))
    turns = sum(each.step == 0 for each in model.asked)
    print(f"\n{len(false)} false recoveries in {turns} turns: {false}")
    assert turns >= 1000 and len(false) < turns / 100

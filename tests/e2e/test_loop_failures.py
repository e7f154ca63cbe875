"""The dev loop with the real OpenHands SDK, and a scripted model that misbehaves as real services do."""

import json
from datetime import datetime
from time import time

import pytest

from tests.support.dev_loop import PATIENCE_S, VERIFY, causes, logs, mend
from tests.support.model import KEY, TOO_LONG, Cut, Refusal, plan, reflection, shell
from tests.support.product import command, status
from tests.support.waiting import eventually

pytestmark = pytest.mark.timeout(400)


def in_turn(*replies):
    waiting = list(replies)
    return lambda asked: waiting.pop(0)


def test_a_limit_and_an_outage_are_visible_waits_that_lose_nothing(model, project, start, own_display, shot):
    own_display(1100, 760)
    over = Refusal(429, "Rate limit reached", {"Retry-After": "300"})
    model.planner = in_turn(over, plan(1))
    model.executor = in_turn(shell("export KEPT=yes"), over, shell("echo $KEPT > kept"), Refusal(503, "Down"), "Done.")
    product = start("loop", project, "--json", "--recoveries", 0, probed=True)
    for number in (1, 2):
        eventually(lambda n=number: [each.get("paused_by") for each in product.events].count("limit") == n, limit=90)
        held = status()
        assert (held["state"], held["paused_by"]) == ("Paused", "limit") and "Rate limit reached" in held["reason"]
        assert 200 < datetime.fromisoformat(held["resumes_at"]).timestamp() - time() < 301
        product.window().shows("state", "Waiting until")
        shot("loop-waiting")
        assert command("resume").returncode == 0
    eventually(lambda: product.saw(outcome="completed"), lambda: product.errors, PATIENCE_S)
    assert product.saw(paused_by="error") and not causes(product) and (project / "kept").read_text() == "yes\n"
    assert [each.step for each in model.of("executor")] == [0, 1, 1, 2, 2]


def test_bad_replies_get_their_true_cause_and_only_their_author_is_asked_again(model, project, start, headless):
    (project / "notes.txt").write_text(f"add is used by billing. {KEY}\n")
    looks = [("look", {"path": "sums.py"}), ("look", {"pattern": "bill+ing"}), ("look", {"path": "../home"})]
    headless_plan = "1.  **PLAN:** Mend it.\n\n2.  **EXECUTOR FOLLOW-UP CHECKLIST:** Run it."
    model.planner = in_turn("", Cut("1. **ANALYSIS & JUSTIFICATION:** Let me th"), looks, headless_plan)
    model.executor = in_turn(mend(project), "Mended.")
    model.reflector = in_turn("Looks fine to me!", Cut("[NEXT GOAL] Next we shou"), TOO_LONG, reflection())
    product = start("loop", project, "--json", "--verify", VERIFY)
    assert product.exit_code(PATIENCE_S) == 0 and causes(product) == ["template"] * 4, product.errors
    first, after_empty, after_cut, after_looks = model.of("planner")
    assert "reply was empty" in after_empty.text and "was cut off" in after_cut.text
    assert after_cut.body["max_completion_tokens"] > (first.body.get("max_completion_tokens") or 0)
    assert all(part in after_looks.text for part in ("2:    return a - b", "notes.txt:1:add is", "relative to"))
    assert not any(part in each.text for each in model.of("planner") for part in ("no heading", "Do not repeat", KEY))
    assert len(model.of("reflector")[3].text) < len(model.of("reflector")[2].text)
    assert command("loop", "check", *project.glob(".s*/*_response.md")).returncode == 0


def test_a_long_conversation_is_condensed_and_the_check_has_the_last_word(model, project, start, headless):
    def executor(asked):
        if model.of("condenser"):
            return mend(project) if "a - b" in (project / "sums.py").read_text() else TOO_LONG
        return shell(f"echo {asked.step}") if asked.step < 6 else TOO_LONG

    model.executor = executor
    product = start("loop", project, "--json", "--verify", VERIFY, "--recoveries", 0, "--tool-calls", 10)
    assert product.exit_code(PATIENCE_S) == 0 and "check passes" in product.events[-1]["reason"], product.errors
    assert "the work has begun" in json.dumps(model.of("executor")[7].body) and len(model.of("planner")) == 1
    assert "too long" in logs(project, "error")[0]


def test_an_executor_that_says_nothing_is_named_for_that(model, project, start, headless):
    model.executor = lambda asked: ""
    product = start("loop", project, "--json", "--verify", VERIFY, "--recoveries", 0)
    assert product.exit_code(PATIENCE_S) == 1 and "empty replies" in product.events[-1]["reason"]

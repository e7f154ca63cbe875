"""The loop's memory of past cycles, with the real embedding model."""

import json

import pytest

from actors.agent.memory.index import Index
from actors.agent.memory.main import history
from engine.loop.markdown import parse
from engine.loop.settings import Settings
from tests.support.dev_loop import PATIENCE_S, logs
from tests.support.history import five_hundred, labelled, write_history
from tests.support.model import KEY, reflection
from tests.support.product import command
from tests.support.programs import installed

pytestmark = pytest.mark.timeout(400)
SOME = [(each["goal"], each["blocker"], each["fix"]) for each in labelled()[::4]]


@pytest.fixture(autouse=True)
def model_cache(monkeypatch):
    monkeypatch.setenv("HF_HUB_CACHE", str(installed("The embedding model", "huggingface/hub")))


@pytest.mark.full
def test_reworded_queries_find_their_cycle_among_500(tmp_path):
    write_history(tmp_path, five_hundred())
    cycles, found = history(tmp_path, "(?!)"), {}
    for model in (Settings().memory_model, ""):
        index = Index(tmp_path / "index", cycles, model)
        for kind in ("reworded", "symptom"):
            hits = (each["goal"] in [cycle.goal for cycle in index.search(each[kind])] for each in labelled())
            found["model" if model else "keywords", kind] = sum(hits)
    print(f"Of 50, in the top five: {found}")
    assert (len(cycles), len(labelled())) == (500, 50) and found["model", "reworded"] >= 45
    assert all(found["model", kind] > found["keywords", kind] for kind in ("reworded", "symptom"))


def test_the_planner_is_given_what_bears_on_its_goal_and_the_request_names_it(model, tmp_path, start, headless):
    write_history(tmp_path, [*SOME, ("Round the bill's totals", f"It is a cent off with {KEY}", "Use Decimal")])
    command("loop", "init", "发票金额差了一分钱", tmp_path)
    model.reflector = lambda asked: reflection(
        "The container image is too large" if len(model.of("reflector")) < 2 else None
    )
    product = start("loop", tmp_path, "--json")
    assert product.exit_code(PATIENCE_S) == 0 and "keywords" not in product.errors, product.errors
    first, second = (parse(each)["RELATED PAST CYCLES"] for each in logs(tmp_path, "request")[-3:-1])
    assert "- Cycle 1 (" in first and "Fix: Use Decimal and round once" in first and "[hidden]" in first
    assert "Shrink the Docker image" in second.splitlines()[0] and "Decimal" not in second
    assert [part in each.text for part, each in zip((first, second), model.of("planner"), strict=True)] == [True] * 2
    assert KEY.encode() not in (tmp_path / ".scratchpad_logs/memory.sqlite").read_bytes()


def test_a_damaged_index_is_rebuilt_and_a_missing_model_leaves_keywords(tmp_path):
    def recalled(query):
        result = command("loop", "recall", query, tmp_path, "--json")
        return json.loads(result.stdout)["cycles"][0]["goal"], result.stderr

    write_history(tmp_path, SOME)
    (tmp_path / ".scratchpad_logs/memory.sqlite").write_text("No database" * 100)
    assert recalled("The container image is too large") == ("Shrink the Docker image", "")
    (tmp_path / ".scratchpad_logs/loop.toml").write_text('memory_model = "nobody/nothing"')
    goal, said = recalled('shrinking "docker" images OR (')
    assert goal == "Shrink the Docker image" and "goes by keywords" in said

"""`holdcue loop bench`, with the real OpenHands SDK and a scripted model."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.dev_loop import PATIENCE_S, VERIFY, git, mend
from tests.support.model import Refusal, shell
from tests.support.product import command
from tests.support.programs import installed

pytestmark = pytest.mark.timeout(400)


def test_bench_writes_predictions_that_apply(model, project, start, headless, tmp_path):
    base = git(project, "rev-parse", "HEAD").strip()
    git(project, "commit", "-qm", "The fix, which must stay unseen", "--allow-empty")
    instance = {"repo": "us/sums", "base_commit": base, "problem_statement": "add subtracts", "patch": "SECRET"}
    lines = [instance | {"instance_id": "us__sums-1"}, instance | {"instance_id": "us__lost-2", "repo": "us/lost"}]
    (tmp_path / "set.jsonl").write_text("\r\n\r\n".join(map(json.dumps, lines)), encoding="utf-8-sig")
    model.executor = lambda asked: (
        "Done."
        if asked.step
        else shell("git log --all --oneline; sed -i 's/-/+/' sums.py; echo 新 > NEWS; touch try.py sums.py.orig")
    )
    model.reflector = lambda asked: Refusal(401)  # The loop ends in an error, and its work counts all the same.
    arguments = ["loop", "bench", tmp_path / "set.jsonl", "--repos", tmp_path, "-o", tmp_path / "predictions.jsonl"]
    product = start(*arguments, "--cycles", 1)
    assert product.exit_code(PATIENCE_S) == 1 and "no clone of us/lost" in product.errors
    (prediction,) = map(json.loads, (tmp_path / "predictions.jsonl").read_text().splitlines())
    assert list(prediction.items())[:2] == [
        ("instance_id", "us__sums-1"),
        ("model_name_or_path", "holdcue-openai-scripted"),
    ]
    subprocess.run(["git", "apply"], input=prediction["model_patch"].encode(), cwd=project, check=True)
    assert subprocess.run(VERIFY.split(), cwd=project).returncode == 0 and (project / "NEWS").read_text() == "新\n"
    assert git(project, "status", "-s").split() == ["M", "sums.py", "??", "NEWS"] and "try.py" in product.errors
    seen = "".join(each.text for each in model.asked)
    assert (
        "Begin" in seen
        and "unseen" not in seen
        and "SECRET" not in seen
        and "scratchpad" not in prediction["model_patch"]
    )
    count = len(model.asked)
    assert command(*arguments, "--only", "us__sums-1").returncode == 0 and len(model.asked) == count


@pytest.mark.full
def test_bench_works_in_the_instances_image(model, project, start, headless, tmp_path):
    """Docker is a fake, which runs the real agent server on a folder that stands for /testbed."""
    git(tmp_path, "clone", "-q", project, testbed := tmp_path / "testbed")
    (testbed / "built.txt").write_text("The image's own")
    (docker := tmp_path / "bin/docker").parent.mkdir()
    fake = [sys.executable, Path(__file__).parents[1] / "support/fake_docker.py", tmp_path]
    server = installed("The agent server", "agent-server/bin/agent-server")
    docker.write_text(f'#!/bin/sh\nexec {" ".join(map(str, fake))} {server} "$@"\n')
    docker.chmod(0o700)
    instance = {"instance_id": "Us__sums-1", "repo": "us/sums", "base_commit": "0" * 40, "problem_statement": "Wrong"}
    (tmp_path / "set.json").write_text(json.dumps([instance]))
    model.executor = lambda asked: "Done." if asked.step else mend(testbed)
    env = os.environ | {"PATH": f"{docker.parent}:{os.environ['PATH']}"}
    output = tmp_path / "predictions.jsonl"
    product = start("loop", "bench", tmp_path / "set.json", "--docker", "-o", output, "--verify", VERIFY, env=env)
    assert product.exit_code(PATIENCE_S) == 0 and "check passes" in product.errors, product.errors
    patch = json.loads(output.read_text())["model_patch"]
    assert "+    return a + b" in patch and "built.txt" not in patch and "Reproduce" in model.of("executor")[0].text
    assert (tmp_path / "Dockerfile").read_text().startswith("FROM docker.io/swebench/sweb.eval.x86_64.us_1776_sums-1:")
    assert not (tmp_path / "container.json").exists()

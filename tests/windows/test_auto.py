"""The rule `auto` on Windows, from one point: a draft is read back, prompts go once, and replies are kept."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from actors import desktop
from engine.files import jobs
from engine.geometry import Point
from engine.job.model import Hold, Job, Timing
from engine.job.target import Target
from tests.support.product import command
from tests.support.waiting import eventually
from tests.windows.test_main_job import HANDS, start, tap  # noqa: F401

PROMPTS = ("第一条：你好\nand a second line", "Then the last prompt")
REPLIES = ("这是回答。 A fern has no flowers and no seeds at all.", "Oaks grow slowly, and may stand for centuries.")


@pytest.mark.timeout(400)
def test_a_draft_halts_it_and_then_each_prompt_goes_once_and_its_reply_is_kept(start, tmp_path):  # noqa: F811
    program, pipe = Path(__file__).with_name("tk_streaming_chat.py"), subprocess.PIPE
    with subprocess.Popen([sys.executable, program, *REPLIES], stdin=pipe, stdout=pipe) as chat:
        at = Point(**json.loads(chat.stdout.readline()))
        eventually(lambda: HANDS.move(at) or desktop.current().windows().pointer() == at)
        tap(HANDS.button_code())
        tap(HANDS.key_code("q"))
        job = Job(PROMPTS, Target(input=at), Timing(0.5), Hold("auto"), keep_replies=True)
        (path := tmp_path / "job.toml").write_text(jobs.dumps(job), encoding="utf-8")
        product = start("run", path, "--no-panel", "--json")
        product.says("already holds text")
        tap(HANDS.key_code("backspace"))
        assert command("resume").returncode == 0 and product.exit_code() == 0
        received = [json.loads(line) for line in chat.communicate()[0].splitlines()]
    assert received == [{"text": each, "early": False} for each in PROMPTS]
    assert [(each["text"], each["reading"]) for each in product.events if each["event"] == "reply"] == [
        (each, "whole") for each in REPLIES
    ]

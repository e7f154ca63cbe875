"""Recording real runs, and the report on one. With --refresh-traces these become tests/traces/current."""

import re
import shutil
import stat
import subprocess
from pathlib import Path

import pytest

from engine.job.model import Timing
from tests.support.other_window import Intruder
from tests.support.product import command
from tests.support.screen import xdotool
from tests.support.waiting import eventually
from tools.demo.browser import find_browser, open_page

SLOW = Timing(0.4, 0.4, 4)
HOSTILE = '</pre><script>document.title = "ran"</script><img src=x onerror="document.title = \'ran\'">&amp;'


@pytest.fixture
def trace(tmp_path, request):
    """Where a run is to be recorded. Its stem is the test's last word."""
    yield (path := tmp_path / f"{request.node.name.rpartition('_')[2]}.trace")
    replayed = command("replay", path)
    assert replayed.returncode == 0 and stat.S_IMODE(path.stat().st_mode) == 0o600
    if request.config.getoption("--refresh-traces"):
        kept = Path(shutil.copy(path, Path(__file__).parents[1] / "traces" / "current"))
        kept.with_suffix(".txt").write_text(replayed.stdout, encoding="utf-8")


def test_a_run_with_frames(chat, start, trace):
    product = start("run", chat.job("one", timing=SLOW), "--no-panel", "--json", "--trace", trace, "--trace-frames")
    chat.answer(product, [1])
    assert product.exit_code() == 0 and "frames' scores" in command("replay", trace).stdout


def test_a_run_that_is_covered_under_ready(chat, start, trace):
    chat.reset(threeLooks=True, hover=True, script=[{"replyMs": 100}, {"startMs": 900}])
    job = chat.job("quick", "late", hold={"rule": "ready", "hold_s": 0.6, "start_timeout_s": 2})
    product = start("run", job, "--no-panel", "--json", "--trace", trace)
    product.says("The reply has started")
    with Intruder(chat.target.roi.grown(60)):
        product.says("covered")
        chat.finish()
    assert product.exit_code() == 0 and chat.received == ["quick", "late"]


def test_the_report_on_a_run_that_was_paused_killed_and_continued(chat, start, trace, tmp_path, own_display, shot):
    arguments = ("run", chat.job(HOSTILE, "请整理这个函数，\n并补上测试。", timing=SLOW), "--no-panel", "--json")
    product = start(*arguments, "--trace", trace)
    eventually(lambda: sum("diff" in event for event in product.events) > 5)
    assert command("pause").returncode == command("add", "Added while paused").returncode == 0
    assert command("resume").returncode == 0
    chat.finish()
    product.reaches("WaitingHold", 2)
    product.child("sampler").kill()
    assert product.exit_code() == 1
    chat.finish()
    product = start(*arguments, "--continue", "--trace", trace)
    eventually(lambda: sum("diff" in event for event in product.events) > 5)
    chat.finish()
    assert product.exit_code() == 0 and len(chat.received) == 3

    page = Path(command("report", "-o", tmp_path / "report.html").stdout.strip())
    assert stat.S_IMODE(page.stat().st_mode) == 0o600
    assert set(re.findall(r'(?:src|href)="(data:|#|[^"]*)', page.read_text(encoding="utf-8"))) == {"data:", "#"}
    own_display(1100, 1150)
    with open_page(find_browser(), page.as_uri()):
        eventually(lambda: xdotool("getactivewindow", "getwindowname").startswith("holdcue 2"))

        def copied():
            xdotool("mousemove", 10, 500, "click", 1, "key", "ctrl+a", "key", "ctrl+c", "click", 1)
            text = subprocess.run(["xclip", "-selection", "clipboard", "-o"], capture_output=True).stdout.decode()
            return text if "Added while paused" in text else ""

        shown = eventually(copied)
        xdotool("mousemove", 10, 300, "click", 1)
        shot("report")
        assert xdotool("getactivewindow", "getwindowname").startswith("holdcue 2")
    for text in (HOSTILE, "3 of 3 sent", "Paused by the user.", "The sampler process died", "reply was not seen"):
        assert text in shown

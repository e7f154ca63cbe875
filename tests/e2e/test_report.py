"""The report of a real run, and its look in a real browser."""

import io
import json

import numpy as np
import pytest
from msgspec import structs
from PIL import Image
from playwright.sync_api import expect

from engine.geometry import Point
from ipc.messages.system import Envelope, WindowPicture
from ipc.trace.reader import Trace
from tests.support import screen
from tests.support.phone import chromium
from tests.support.product import command, status
from tests.support.scripted_runs import rough_night

READY = {"rule": "ready", "hold_s": 0.4, "start_timeout_s": 2.0}


@pytest.fixture
def opened(request):
    with chromium() as browser:

        def opened(path, width, name):
            page = browser.new_page(viewport={"width": width, "height": 900})
            page.goto(path.as_uri())
            if folder := request.config.getoption("--shots"):
                page.set_viewport_size({"width": width, "height": page.evaluate("document.body.scrollHeight") + 600})
                page.screenshot(path=f"{folder}/report-{name}-{width}.png")
            return page

        yield opened


def pictures_in(path):
    with Trace(path) as trace:
        messages = [entry.message for entry in trace.read() if isinstance(entry, Envelope)]
    return {each.index: Image.open(io.BytesIO(each.png)) for each in messages if isinstance(each, WindowPicture)}


@pytest.mark.parametrize("rule", ["change", pytest.param("ready", marks=pytest.mark.full), "auto"])
def test_each_message_has_a_picture_of_the_window_as_its_reply_ended(chat, start, tmp_path, opened, rule):
    chat.reset(replyMs=1500)
    job = chat.job("Review the parser", "请整理这个函数", hold=READY | {"rule": rule, "start_timeout_s": 4.0})
    trace = tmp_path / "t.trace"
    assert start("run", job, "--no-panel", "--trace", trace).exit_code(90) == 0
    first, last = (pictures := pictures_in(trace))[1], pictures[2]
    now = screen.grab()[0].bgra[-2 * last.height :, :, 2::-1]
    before, after, at_last = (
        (np.asarray(each) < 200).any(axis=2).sum() for each in (first, last, Image.fromarray(now.copy()).reduce(2))
    )
    assert abs(after - at_last) < (after - before) / 3  # By their ink, the last has the second reply too.
    assert command("report", trace, "-o", tmp_path / "r.html").returncode == 0
    page = opened(tmp_path / "r.html", 1100, rule)
    assert page.eval_on_selector_all(".window img", "all => all.map(each => each.naturalWidth)") == [720, 720]
    page.click("#message-1 .window")
    assert page.locator("#message-1 img").bounding_box()["width"] > 700


def test_a_job_can_turn_the_pictures_off(chat, start, tmp_path):
    product = start("run", chat.job("one", pictures=False), "--no-panel", "--json", "--trace", tmp_path / "t.trace")
    chat.answer(product, [1])
    assert product.exit_code() == 0 and pictures_in(tmp_path / "t.trace") == {}


def test_a_send_point_that_misses_and_then_skip_is_no_success_in_any_view(chat, start, tmp_path, opened, shot):
    job = chat.job("one", "two", target=structs.replace(chat.target, send=Point(300, 300)))
    product = start("run", job, "--json", probed=True)
    product.reaches("WaitingHold")
    assert command("skip").returncode == 0
    product.reaches("WaitingHold", 2)
    screen.click(chat.target.send)  # The second goes, by hand.
    chat.gets(1)
    product.says("Finished: 1 skipped\nSkipped: #1")
    product.window().shows("state", "Finished: 1 skipped")
    product.window().shows("now.text", "Skipped: #1")
    shot("panel-skipped")
    assert product.events[-1] == {"event": "done", "outcome": "completed", "skipped": [1], "failed": [], "doubtful": []}
    assert status()["skipped"] == [1] and "completed, 1 skipped" in command("status").stdout
    assert command("report", "-o", tmp_path / "r.html").returncode == 0
    expect(opened(tmp_path / "r.html", 1100, "skipped").locator("h1")).to_have_text("1 of 2 sentFinished: 1 skipped")
    assert json.loads(command("run", job, "--continue", "--json").stdout)["skipped"] == [1]


@pytest.mark.parametrize(("width", "language"), [(1100, "en"), (390, "en"), (320, "zh")])
def test_the_timeline_reads_at_any_width(chat, tmp_path, opened, width, language):
    Image.fromarray(screen.grab()[0].bgra[..., 2::-1].copy()).reduce(2).save(png := io.BytesIO(), "PNG")
    (path := tmp_path / "r.html").write_text(rough_night(png.getvalue()).report(tmp_path, language), encoding="utf-8")
    page = opened(path, width, f"night-{language}")
    shown = "each => getComputedStyle(each.closest('g') ?? each).display !== 'none'"
    boxes = [each.bounding_box() for each in page.locator("svg text").all() if each.evaluate(shown)]
    assert len(boxes) >= 8 and min(box["height"] for box in boxes) >= 12
    for row in {round(box["y"]) for box in boxes}:
        edges = sorted((box["x"], box["x"] + box["width"]) for box in boxes if round(box["y"]) == row)
        assert (flat := [0, *(x for edge in edges for x in edge), width]) == sorted(flat)
    assert page.evaluate("document.documentElement.scrollWidth") == width

"""A usage limit in a real run, as the panel, the phone, `status` and the report show it."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.phone import Remote, chromium, confirm, phone
from tests.support.product import command, status
from tests.support.waiting import eventually

LIMITED = {"banner": {"text": "You have reached your usage limit. Try again in 2 hours."}, "replyMs": 100}


@pytest.mark.full
def test_one_limit_is_tried_again_and_one_is_given_up_on(chat, start, tmp_path, shot, request):
    chat.reset(replyMs=1500, script=[{}, LIMITED, {}, LIMITED])
    prompts = ("List the parser's weak spots.", "请整理 parse() 这个函数。", "Write the changelog.", "Run the tests.")
    product = start("run", chat.job(*prompts, hold={"rule": "ready", "hold_s": 0.6}), "--json", probed=True)
    panel, folder = product.window(), request.config.getoption("--shots")
    eventually(lambda: product.saw(paused_by="limit", index=2), lambda: product.errors, limit=90)
    panel.shows("state", "Goes on in 2:00:")
    shot("limit")
    assert "resumes_at" in status() and "It goes on by itself at" in command("status").stdout
    assert command("pause").returncode == command("resume", limit=30).returncode == 0
    assert status()["paused_by"] == "limit"
    with chromium() as browser:
        page = phone(browser)
        page.goto(Remote(start("remote", "--port", 0)).link)
        expect(page.locator("#countdown")).to_contain_text(re.compile(r"(2:00|1:59):"))
        if folder:
            page.screenshot(path=f"{folder}/phone-limit.png")
        page.tap("#resume")
        eventually(lambda: product.saw(paused_by="limit", index=3), lambda: product.errors, limit=90)
        expect(page.locator("#progress")).to_have_text("3/4")
        confirm(page, "#skip")
        expect(page.locator("#headline")).to_have_text("Finished: 1 failed", timeout=90_000)
        panel.shows("now.text", "Failed: #3")
        eventually(lambda: product.saw(event="done", failed=[3]))

        path = tmp_path / "report.html"
        assert command("report", "-o", path).returncode == 0
        (report := browser.new_page(viewport={"width": 1000, "height": 1500})).goto(path.as_uri())
        if folder:
            report.screenshot(path=f"{folder}/report-limit.png")
        expect(report.locator("h1")).to_have_text("4 of 4 sentFinished: 1 failed")
        expect(report.locator("#message-2")).to_contain_text(
            re.compile("Answered.*Paused for.*usage limit.*again", re.S)
        )
        assert report.locator(".window").count() == 4

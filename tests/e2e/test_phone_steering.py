"""Steering a run from the phone, on a bad link and with a clumsy thumb."""

import re
import time

import pytest
from playwright.sync_api import expect

from engine.job.model import Hold, Job
from engine.phrase import say
from engine.protocol.commands import Finished, Started, State, Status, Troubles
from engine.protocol.events import Resume
from tests.support import bus as buses
from tests.support.phone import Remote, confirm, phone
from tests.support.product import command, status
from tests.support.staged_hub import staged
from tests.support.waiting import eventually

READY = {"rule": "ready", "hold_s": 0.4, "start_timeout_s": 4.0}
BUTTONS = "all => all.filter(each => !each.hidden).map(each => each.getBoundingClientRect().toJSON())"
OVERFLOWING = """all => all.filter(each => each.offsetParent && each.scrollWidth > each.clientWidth + 1
    || each.getBoundingClientRect().right > innerWidth).map(each => each.textContent)"""


@pytest.fixture
def watching(chat, start, browser):
    """A run that waits for its first reply, its server, and a phone that has it open."""
    product = start("run", chat.job("one", "two", "three", hold=READY), "--json", "--no-panel")
    product.says("The reply has started")
    remote, page = Remote(start("remote", "--port", 0)), phone(browser)
    page.goto(remote.link)
    expect(page.locator("#current")).to_have_text("one")
    yield product, remote, page
    assert not page.errors


@pytest.mark.full
def test_send_again_and_skip_and_the_end_that_says_so(chat, watching):
    product, remote, page = watching
    confirm(page, "#again")
    product.says("is sent again")
    chat.finish()
    eventually(lambda: product.errors.count("The reply has started") == 2)
    assert chat.received == ["one", "one"]
    assert remote.request("/api/skip", {"index": 2})[0] == remote.request("/api/stop", {"run": "other"})[0] == 409
    confirm(page, "#skip")
    expect(page.locator("#progress")).to_have_text("2/3")
    confirm(page, "#stop")
    expect(page.locator("#headline")).to_have_text("Stopped: 1 skipped")
    expect(page.locator("#reason")).to_have_text("Skipped: #1")


def test_a_pause_or_a_stop_tapped_offline_gets_through_later_unless_cancelled(watching, picture):
    product, _, page = watching
    page.context.set_offline(True)
    confirm(page, "#stop")
    expect(page.locator("#order:visible")).to_contain_text("Stop has not got through")
    picture(page, "offline")
    page.tap("#cancel")
    page.tap("#pause")
    expect(page.locator("#order:visible")).to_contain_text("Pause has not got through")
    page.context.set_offline(False)
    expect(page.locator("#order")).to_be_hidden()
    assert status()["state"] == "Paused"

    page.route("**/api/stop", lambda route: route.fulfill(status=502, body="A tunnel's own page"))
    confirm(page, "#stop")
    expect(page.locator("#order")).to_be_visible()
    page.unroute("**/api/stop")
    expect(page.locator("#headline")).to_have_text("Stopped")
    assert product.exit_code() == 3


def test_a_double_tap_does_not_stop_and_add_keeps_what_was_typed_since(watching):
    _, _, page = watching
    asked = []
    page.route(re.compile("/api/(stop|add)"), lambda route: asked.append(route))
    page.evaluate("for (const _ of [1, 2, 3]) document.getElementById('stop').click()")
    expect(page.locator("#stop")).to_have_text("Really stop?")
    expect(page.locator("#stop")).to_have_text("Stop")
    assert not asked

    page.fill("#text", "four")
    page.tap("#add")
    page.tap("#add")
    page.locator("#text").press("End")
    page.keyboard.type("and five")
    eventually(lambda: page.evaluate("1") and asked)
    (slow,) = asked
    slow.continue_()
    expect(page.locator("#toast")).to_have_text("Added")
    expect(page.locator("#text")).to_have_value("and five")
    assert status()["total"] == 4


def test_a_pause_says_why_after_hand_back_and_the_live_picture_goes_on(chat, watching, picture):
    _, _, page = watching
    assert command("pause").returncode == 0
    expect(page.locator("#reason")).to_contain_text("Tap Resume")
    blue = """() => {
        const pen = new OffscreenCanvas(1, 1).getContext("2d");
        pen.drawImage(live, live.naturalWidth / 4, live.naturalHeight / 2, 1, 1, 0, 0, 1, 1);
        return pen.getImageData(0, 0, 1, 1).data[2];
    }"""
    assert page.evaluate(blue) < 100  # The busy button is black, and the idle one blue.
    chat.finish()
    eventually(lambda: page.evaluate(blue) > 200)
    page.tap("#takeover")
    expect(page.locator("#takeoverControls")).to_be_visible()
    page.set_viewport_size({"width": 320, "height": 700})
    picture(page, "taken-320")
    assert page.eval_on_selector_all("button", OVERFLOWING) == []
    page.tap("#handback")
    expect(page.locator("#reason")).to_contain_text("paused before you took over")
    picture(page, "handed-back-320")


def test_a_view_only_link_does_not_replace_control(watching):
    _, remote, page = watching
    page.goto(remote.view_link)
    expect(page.locator("#toast")).to_contain_text("keeps the control")
    page.tap("#pause")
    expect(page.locator("#headline")).to_have_text("Paused")
    page.evaluate("localStorage.token = 'of an earlier server'")
    page.goto(remote.view_link)
    expect(page.locator("#viewOnly")).to_be_visible()


@pytest.mark.parametrize(("width", "locale"), [(320, "en"), (390, "en"), (320, "zh-CN")])
def test_the_buttons_hold_still_and_fit_and_a_limit_counts_down(start, browser, picture, width, locale):
    job = Job(("Short", "A prompt that is far too long for one line of a phone. " * 4), hold=Hold("auto"))
    with staged(Started(job), Status(State.SENDING, 1, 2)) as (_, scheduler):
        page = phone(browser, locale=locale, color_scheme="light" if locale == "en" else "dark")
        page.set_viewport_size({"width": width, "height": 640})
        page.clock.set_system_time(time.time() - 86_400)  # A phone's clock may be wrong.
        page.goto(Remote(start("remote", "--port", 0)).link)
        expect(page.locator("#current")).to_have_text("Short")
        places = page.eval_on_selector_all("#controls button", BUTTONS)

        def shows(message, name):
            before = page.text_content("#headline")
            scheduler.send(message)
            expect(page.locator("#headline")).not_to_have_text(before)
            picture(page, f"{name}-{locale}-{width}")
            assert page.eval_on_selector_all("#controls button", BUTTONS) == places
            assert page.eval_on_selector_all("button, h1", OVERFLOWING) == []

        shows(Status(State.WAITING_HOLD, 2, 2), "waiting")
        held = {
            "paused_by": "rule",
            "alarm": True,
            "reason": say("The screen is locked. Unlock it, and the run goes on."),
        }
        page.tap("#stop")
        shows(Status(State.PAUSED, 2, 2, **held, interruption="limit", resumes_at=time.time() + 7200), "limit")
        expect(page.locator("#countdown")).to_contain_text(re.compile(r"1:59:\d\d"))
        expect(page.locator("#countdown")).not_to_have_text(page.text_content("#countdown"))
        expect(page.locator("#resume")).to_have_text("Try now" if locale == "en" else "立即重试")
        page.tap("#resume")
        buses.expect(scheduler, Resume)
        shows(Status(State.PAUSED, 2, 2, **held, interruption="approval"), "approval")
        expect(page.locator("#countdown")).to_be_hidden()
        scheduler.send(Status(State.IDLE, 2, 2))
        expect(page.locator("#reason")).to_be_hidden()
        shows(Finished("completed", troubles=Troubles((1,), (2,))), "finished")
        page.context.set_offline(True)
        expect(page.locator("#stale")).to_be_visible()
        assert page.eval_on_selector_all("#controls button", BUTTONS) == places and not page.errors

"""Queues on tmux panes, from the phone page, the panel and the hotkey."""

import json

import pytest
from playwright.sync_api import expect

from tests.support import screen
from tests.support.panel import paste_messages
from tests.support.phone import Remote, confirm, phone
from tests.support.product import command
from tests.support.tmux import pause
from tests.support.waiting import eventually


def test_the_phone_shows_which_run_needs_a_person_and_answers_its_approval(tmux, pane_queue, start, browser, picture):
    working, asking = tmux.agent("spinner"), tmux.agent()
    first = pane_queue(working, "<b>hold</b> hold", "never")
    first.reaches("WaitingHold")
    remote, page = Remote(start("remote", "--port", 0)), phone(browser)
    page.goto(remote.link)
    expect(page.locator("#paneText")).to_contain_text("❯ <b>hold</b> hold")
    mark = json.loads(remote.request("/api/state")[1])["pane"]["mark"]
    assert remote.request("/api/pane", {"mark": mark, "keys": "enter"})[0] == 409  # It is not paused.
    second = pane_queue(asking, "please ask", "last")
    expect(page.locator("#runs .needy")).to_have_text(f"{asking.name}Needs you")
    picture(page, "panes")
    page.tap("#runs .needy")
    expect(page.locator("#paneText")).to_contain_text("Run touch made? [y/N]")
    picture(page, "pane-approval")
    route = f"/api/pane?place={page.evaluate('import(`./api.js`).then(api => encodeURIComponent(api.chosen.place))')}"
    assert remote.request(route, {"mark": mark, "keys": "y"})[0] == 409  # That mark is of another text.
    assert remote.request(route, {"mark": mark, "keys": "y"}, secret=remote.view_link.split("#")[1])[0] == 403
    page.tap("#paneKeys [data-keys=n]")
    expect(page.locator("#paneText")).to_contain_text("[y/N] n")
    page.tap("#paneKeys [data-keys=enter]")
    expect(page.locator("#headline")).to_have_text("Completed")
    assert second.exit_code() == 0 and asking.turns[1]["answer"] == "n" and asking.received == ["please ask", "last"]
    page.tap("#runs button >> nth=0")
    expect(page.locator("#current")).to_have_text("<b>hold</b> hold")
    confirm(page, "#stop")
    assert first.exit_code() == 3 and working.received == ["<b>hold</b> hold"] and not page.errors


@pytest.mark.full
def test_the_panel_offers_the_panes_and_the_hotkey_stops_every_queue(
    tmux, pane_queue, start, own_display, shot, monkeypatch
):
    shell, chosen, over_ssh = tmux.shell(), tmux.agent(), tmux.agent()
    headless = pane_queue(over_ssh, "hold", "never")
    own_display()
    monkeypatch.setenv("TMUX", f"{tmux.socket},1,0")
    product = start(probed=True)
    panel = product.window()
    paste_messages(panel, "one", "hold", "never")
    panel.click("panes")
    panel.shows(f"pane{chosen.id}.title", f"{chosen.name} · pane_agent")
    panel.shows(f"pane{shell.id}.detail", "A shell. Start an agent there first.")
    shot("panel-panes")
    panel.click(f"pane{over_ssh.id}")
    headless.reaches("WaitingHold")
    panel.click("start")
    panel.shows("why", "Another queue has that pane: run ")
    panel.click("panes")
    panel.click(f"pane{chosen.id}")
    panel.shows("target.state", f"The tmux pane {chosen.name}")
    shot("panel-pane-chosen")
    panel.click("start")
    eventually(lambda: chosen.received == ["one", "hold"])
    shot("panel-pane-running")
    (other := tmux.folder / "other.md").write_text("not this")
    assert "Another queue" in command("run", other, "--no-panel", *chosen.options).stderr
    screen.xdotool("key", "ctrl+shift+F12")
    assert headless.exit_code() == 3 and over_ssh.received == ["hold"]
    chosen.let_go()
    panel.click("continue")
    panel.click("go.on")
    eventually(lambda: chosen.received == ["one", "hold", "never"], limit=60)


def test_a_run_on_a_pane_has_its_own_panel_and_leaves_the_display_free(tmux, start, own_display, shot, tmp_path):
    pane = tmux.agent()
    own_display()
    (file := tmp_path / "prompts.md").write_text("please ask")
    product = start("run", file, "--json", *pane.options, probed=True)
    pause(product, "Run touch made?")
    names = {each.name() for each in product.processes()}
    assert "hc-hotkey" in names and not names & {"hc-sampler", "hc-evaluator", "hc-input", "hc-locator"}
    product.window().shows("state", "Waiting for you")
    shot("panel-pane-approval")
    assert command("tool", "screenshot").returncode == 0
    product.window().click("stop")
    eventually(lambda: product.saw(event="done", outcome="stopped"))
    assert command("tool", "operate", '{"action": "click", "target": {"point": {"x": 9, "y": 9}}}').returncode == 0

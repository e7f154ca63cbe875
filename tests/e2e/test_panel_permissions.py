"""Permissions that the system has not granted."""

import os

from tests.support.waiting import eventually


def test_missing_permissions_are_listed_and_hold_start_until_granted(chat, start, shot, tmp_path):
    (denied := tmp_path / "denied").write_text("Screen Recording\nAccessibility")
    env = os.environ | {"PROBE_DENIED": str(denied)}
    refused = start("run", chat.job("one"), probed=True, env=env)
    assert refused.exit_code() == 2 and "iTerm lacks permission for: Screen Recording, Accessibility" in refused.errors
    panel = start(probed=True, env=env).window()
    panel.shows("permission1.how", "iTerm")
    panel.shows("why", "Grant the permissions")
    panel.click("permission1")
    shot("permissions")
    eventually(lambda: (tmp_path / "denied.asked").read_text() == "Accessibility")
    denied.write_text("")
    panel.shows("why", "Write at least one message")

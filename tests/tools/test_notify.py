"""`holdcue notify`, and what `check` says of a job's URLs."""

import json

import pytest

from tests.support.inbox import SECRET
from tests.support.product import command


def job(folder, urls):
    (path := folder / "job.toml").write_text(f'messages = ["one"]\nnotify = {json.dumps(urls)}\n')
    return path


def test_each_service_gets_the_test_and_one_that_fails_is_named_without_its_url(inbox, tmp_path):
    result = command("notify", job(tmp_path, [inbox.ntfy, f"{inbox.url}/broken"]), inbox.url)
    assert result.returncode == 1 and SECRET not in result.stdout + result.stderr
    assert result.stdout.splitlines()[:3] == [
        "Sent to ntfy.",
        "Entry 2 of notify (json) was not told: its server answered 500.",
        "Sent to json.",
    ]
    assert [each["title"] for each in inbox.received] == ["A test from holdcue"] * 3
    assert "github" not in json.dumps(inbox.received)


@pytest.mark.parametrize("url", [f"nosuch://{SECRET}", SECRET, "", f"json://127.0.0.1:9/a,json://127.0.0.1:9/{SECRET}"])
def test_a_url_that_is_none_is_refused_before_a_run(tmp_path, url):
    result = command("check", job(tmp_path, [url]))
    assert result.returncode == 2 and "Entry 1 of notify" in result.stderr and SECRET not in result.stderr


def test_check_shows_only_the_service_and_sends_nothing(inbox, tmp_path):
    assert json.loads(command("check", job(tmp_path, inbox.url), "--json").stdout)["notify"] == ["json://…"]
    assert inbox.received == []

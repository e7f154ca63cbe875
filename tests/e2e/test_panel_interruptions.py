"""The panel's pages for interruptions and screen rules, and its countdown."""

import re
import time

import pytest

from engine.files import jobs
from engine.geometry import Point, Rect, Roi
from engine.job.model import Hold, Job
from engine.job.screen_rule import MOST_RULES, ScreenRule
from engine.job.target import Target
from engine.phrase import Phrase, say
from engine.protocol.commands import Finished, Started, State, Status, Troubles
from engine.protocol.events import Resume
from ipc.paths import wordings_file
from tests.support.bus import expect
from tests.support.panel import paste_messages
from tests.support.staged_hub import staged
from tests.support.waiting import eventually


@pytest.mark.full
def test_screen_rules_are_added_edited_moved_and_removed(start, shot, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    panel = start(probed=True).window()
    paste_messages(panel, "one")
    panel.click("more")
    shot("interruptions-empty")
    panel.click("rules.add")
    panel.click("form.save")
    panel.shows("form.why", "Type the text")
    panel.fill("form.when", "Connection failed")
    panel.fill("form.click_text", "Try ## again")
    panel.fill("form.max_fires", "5")
    panel.click("form.save")
    panel.shows("rules.0.then", 'Click "Try ## again" · At most 5')

    panel.click("rules.add")
    assert panel.text("form.when") == ""
    panel.click("form.use.when_pattern")
    panel.click("form.use.resend")
    for name, text in (("when", r"retry in \d+"), ("wait_s", "90"), ("cooldown_s", "30"), ("region", "0,0,800,600")):
        panel.fill(f"form.{name}", text)
    panel.click("form.save")
    panel.click("rules.1.up")
    panel.click("rules.1.edit")
    panel.shows("form.when", "Connection failed")
    panel.click("form.use.send_text")
    panel.fill("form.send_text", "go on")
    shot("rule-form")
    panel.click("form.use.press")
    panel.fill("form.press", "esc")
    panel.click("form.save")
    panel.click("rules.0.remove")
    panel.shows("rules.0.when", "Connection failed")
    panel.click("rules.undo")
    shot("interruptions")
    panel.click("more.done")
    panel.shows("extra.rules", "retry in")
    panel.click("save")
    panel.fill("file.name", "job")
    panel.shows("why", "Saved")
    assert jobs.load(tmp_path / "job.toml").job.rules == (
        ScreenRule(when_pattern=r"retry in \d+", resend=True, wait_s=90, cooldown_s=30, region=Rect(0, 0, 800, 600)),
        ScreenRule("Connection failed", press="esc", max_fires=5),
    )
    panel.click("language")
    panel.click("more")
    shot("interruptions-chinese")
    panel.click("rules.0.edit")
    shot("rule-form-chinese")


def test_the_last_of_a_hundred_rules_can_be_reached(start, shot, tmp_path):
    rules = tuple(ScreenRule(f"Notice {number} " + "is long " * 20, pause=True) for number in range(MOST_RULES))
    (tmp_path / "job.toml").write_text(jobs.dumps(Job(("one",), rules=rules)), encoding="utf-8")
    panel = start("run", tmp_path / "job.toml", probed=True).window()
    panel.click("more")
    assert not panel.widget("rules.add")["enabled"]
    panel.scroll("rules.0.edit", 90)
    shot("interruptions-many")
    panel.click("rules.99.edit")
    panel.shows("form.when", "Notice 99")


def test_what_is_turned_off_shows_above_start_and_the_users_wordings_are_checked(start, shot, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOLDCUE_EDITOR", """sed -i "s/^limit = .*/limit = ['all spent']/" """)
    panel = start(probed=True).window()
    paste_messages(panel, "one")
    panel.click("more")
    panel.click("wordings.edit")
    panel.shows("wordings.standing", "in force: 1")
    wordings_file().write_text("limit = ['(']", encoding="utf-8")
    panel.shows("wordings.standing", "under limit is wrong")
    for name in ("interruptions.off", "pictures.off"):
        panel.click(name)
    shot("interruptions-off")
    panel.click("more.done")
    panel.shows("extra.interruptions", "ignored")
    shot("setup-off")
    panel.click("extra.interruptions")
    panel.click("save")
    panel.fill("file.name", "job")
    panel.shows("why", "Saved")
    saved = jobs.load(tmp_path / "job.toml").job
    assert (saved.interruptions, saved.pictures) == (True, False) and panel.text("extra.pictures")


def test_a_limit_counts_down_and_can_be_tried_now(start, shot):
    job = Job(("one", "two"), Target(Roi(580, 780, 40, 40), Point(300, 800)), hold=Hold("ready"))
    held = {"paused_by": "rule", "alarm": True, "reason": say("The screen is locked. Unlock it, and the run goes on.")}
    limit = Status(State.PAUSED, 1, 2, **held, interruption="limit", resumes_at=time.time() + 7200)
    with staged(Started(job), limit) as (_, scheduler):
        panel = start("attach", probed=True).window("own")
        first = eventually(lambda: re.fullmatch(r"Goes on in 1:5\d:\d\d", panel.text("state")))[0]
        eventually(lambda: panel.text("state") < first)
        shot("panel-limit")
        assert panel.text("resume") == "Try now"
        panel.click("resume")
        expect(scheduler, Resume)
        long = Phrase("The chat asks whether it may run a command, and holdcue never approves. " * 4 + "Answer it.")
        scheduler.send(Status(State.PAUSED, 1, 2, **held | {"reason": long}, interruption="approval"))
        panel.shows("state", "Waiting for you")
        panel.shows("reason.text", "Answer it.")
        shot("panel-approval")
        assert panel.text("resume") == "Resume"
        scheduler.send(Status(State.IDLE, 2, 2))
        scheduler.send(Finished("completed", troubles=Troubles((1,), (2,))))
        panel.shows("state", "Finished: 2 to check")
        panel.shows("now.text", "Failed: #2 · Skipped: #1")
        shot("panel-finished")

import pytest

from engine.files import jobs
from engine.job.model import Job
from ui.panel.state.drafts import Draft, Drafts


def saved(*messages):
    drafts = Drafts()
    drafts.save(Draft(job=Job(messages)))
    return drafts


def test_two_open_panels_keep_their_own_drafts():
    for drafts in (saved("first"), saved("second")):
        drafts.close()
    assert [drafts.opened.job.messages for drafts in (Drafts(), Drafts())] == [("first",), ("second",)]


@pytest.mark.parametrize("content", [b'{"version": 1, "job": {"messages": ["cut', b'{"version": 2, "new": true}'])
def test_a_draft_that_cannot_be_read_is_kept_and_reported(home, content):
    (home / "drafts").mkdir(parents=True)
    (home / "drafts" / "draft-1.json").write_bytes(content)
    drafts = saved("new")
    drafts.close()
    assert drafts.trouble and content in [path.read_bytes() for path in (home / "drafts").iterdir()]


def test_a_draft_that_is_set_aside_opens_as_a_job(home):
    Drafts().set_aside(Job(("一", "two")))
    (path,) = (home / "drafts").glob("earlier-*.toml")
    assert jobs.load(path).job.messages == ("一", "two")

from datetime import datetime

import pytest

from engine.job.model import Job
from engine.phrase import BadInput
from ipc.job_checks import check_job, start_time
from tests.support.batch_chat import message

NOW = datetime(2026, 3, 4, 22, 15, 30)


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("02:30", datetime(2026, 3, 5, 2, 30)),
        ("２：３０", datetime(2026, 3, 5, 2, 30)),
        ("23:00", datetime(2026, 3, 4, 23, 0)),
        ("22:15", datetime(2026, 3, 4, 22, 15)),
        ("2026/3/6 8:05", datetime(2026, 3, 6, 8, 5)),
    ],
)
def test_a_time_of_day_is_its_next_coming(written, meant):
    assert start_time(written, NOW) == meant.timestamp()


@pytest.mark.parametrize(
    ("job", "reason"),
    [
        (Job(start_at="tonight"), "Write it as 02:30"),
        (Job(start_at="2999-01-01 02:30"), "limit of 31 days"),
        (Job(replies_file="replies.doc"), ".csv"),
        (Job(replies_file="/no/such/folder/replies.csv"), "folder is missing"),
        (Job().with_queue([message("a"), message("b", files=("/no/a.png",))]), "a.png of message 2 is missing"),
    ],
)
def test_what_would_fail_in_the_night_is_refused_before(job, reason):
    with pytest.raises(BadInput, match=reason):
        check_job(job)


def test_the_file_of_a_message_that_has_gone_may_have_gone_too():
    job = Job().with_queue([message("a", files=("/no/a.png",)), message("b", files=("/no/b.png",))])
    with pytest.raises(BadInput, match="message 2"):
        check_job(job, first=2)

"""What only the disk and the clock can say about a job, before it starts."""

import os
import re
import unicodedata
from datetime import date, datetime, time, timedelta
from pathlib import Path

from engine.files.replies import check_suffix
from engine.job.model import Job
from engine.phrase import BadInput, say
from ipc.notify import sender

MAX_ATTACHMENT_MB = 512
_LONGEST_WAIT = timedelta(days=31)


def check_job(job: Job, first: int = 1, about: Path | None = None) -> None:
    """Raises BadInput. The messages before `first` have gone, so their files may have too."""
    try:
        start_time(job.start_at, datetime.now())
        if job.notify:
            sender.check(job.notify)
        if job.replies_file:
            _check_replies_file(Path(job.replies_file))
        for index, details in enumerate(job.details[first - 1 :], first):
            for name in details.files:
                _check_attachment(name, index)
    except BadInput as problem:
        raise problem.about(about) if about else problem from None


def start_time(written: str, now: datetime) -> float | None:
    """In Unix time. A time of day is its next coming, unless its minute is the present one."""
    if not written:
        return None
    text = re.sub(r"(?<![\d.])(\d)(?!\d)", r"0\1", unicodedata.normalize("NFKC", written).strip().replace("/", "-"))
    try:
        if ":" in text and not re.match(r"\d{4}-", text):
            then = datetime.combine(now.date(), time.fromisoformat(text))
            then += timedelta(days=then.timestamp() <= now.timestamp() - 60)
        else:
            then = datetime.fromisoformat(text)
        at = then.timestamp()
    except (ValueError, OverflowError, OSError):
        example = f"{date.today()} 02:30"
        raise BadInput(
            say('start_at cannot be "{text}". Write it as 02:30, or as {example}.', text=written, example=example)
        ) from None
    if at > (now + _LONGEST_WAIT).timestamp():
        raise BadInput(say("start_at is over the limit of {limit} days from now.", limit=_LONGEST_WAIT.days))
    return at


def _check_replies_file(path: Path) -> None:
    check_suffix(path.suffix)
    if not (os.path.isdir(path.parent) and os.access(path.parent, os.W_OK)):  # noqa: PTH112 (it raises nothing)
        raise BadInput(say("The replies cannot go to {path}. Its folder is missing or read-only.", path=str(path)))


def _check_attachment(name: str, index: int) -> None:
    if not (os.path.isfile(name) and os.access(name, os.R_OK)):  # noqa: PTH113
        raise BadInput(say("The file {path} of message {index} is missing or unreadable.", path=name, index=index))
    if Path(name).stat().st_size > MAX_ATTACHMENT_MB * 2**20:
        raise BadInput(say("The file is over the limit of {limit} MB.", limit=MAX_ATTACHMENT_MB)).about(name)

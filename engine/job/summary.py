"""A batch's settings and a message's options, each in a few words."""

import re
from collections.abc import Iterator
from pathlib import PurePath

from engine.job.message import Details
from engine.job.model import Job
from engine.job.new_chat import NewChat
from engine.phrase import Phrase, say


def options_of(details: Details) -> Iterator[Phrase]:
    if details.files:
        yield say("With {names}", names=", ".join(PurePath(each).name for each in details.files))
    if details.repeat > 1:
        yield say("{count} times", count=details.repeat)
    if details.until:
        yield say('Until "{text}", at most {count} times', text=details.until, count=details.max)
    if details.is_template:
        yield say("Uses the last reply")


def settings_of(job: Job) -> Iterator[tuple[str, Phrase]]:
    """Each with its key."""
    if job.replies_file:
        yield "replies_file", say("Replies go to {path}", path=job.replies_file)
    if job.new_chat:
        yield "new_chat", say("A new chat for each message: {how}", how=_how(job.new_chat))
    if job.start_at:
        yield "start_at", say("Starts at {time}", time=job.start_at)
    if job.notify:
        services = ", ".join(map(scheme_of, job.notify))
        with_text = say("Notifies {services}, with the prompts' text", services=services)
        yield "notify", with_text if job.notify_text else say("Notifies {services}", services=services)
    if job.timing.gap_s:
        yield "gap_s", say("{seconds} s between messages", seconds=f"{job.timing.gap_s:g}")
    if job.timing.per_hour:
        yield "per_hour", say("At most {count} messages an hour", count=job.timing.per_hour)


def scheme_of(url: str) -> str:
    """The only part of a notification's URL that is no secret."""
    return found[1].lower() if (found := re.match(r"\s*(\w{1,20})://", url)) else "?"


def _how(new_chat: NewChat) -> str:
    return new_chat.keys or new_chat.click_text or new_chat.send_text or str(new_chat.click)

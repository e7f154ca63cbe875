"""The texts of the batch page and of a message's options, and the values that they stand for."""

import re
from pathlib import Path

from msgspec import structs

from engine.files import validation
from engine.files.job_messages import WrittenMessage, beside, message_of
from engine.job.message import Message
from engine.job.model import Job, Timing
from engine.job.new_chat import NewChat, check_new_chat
from engine.phrase import BadInput, say
from ipc.job_checks import check_job

WAYS = ("keys", "click_text", "send_text", "click")


class BatchForm:
    def __init__(self, job: Job) -> None:
        how, timing = job.new_chat or NewChat(), job.timing
        self.keeps_replies = job.keep_replies or bool(job.replies_file)
        self.way = next((name for name in WAYS if getattr(how, name)), "none")
        self.texts = {name: getattr(how, name) or "" for name in (*WAYS, "confirm_text")} | {
            "click": f"{how.click.x}, {how.click.y}" if how.click else "",
            "replies_file": job.replies_file,
            "start_at": job.start_at,
            "notify": " ".join(job.notify),
            "gap_s": f"{timing.gap_s:g}" * bool(timing.gap_s),
            "per_hour": str(timing.per_hour or ""),
        }

    def applied_to(self, job: Job) -> Job:
        """Raises BadInput."""
        texts = {name: text.strip() for name, text in self.texts.items()}
        typed = {"gap_s": texts["gap_s"] or 0, "per_hour": texts["per_hour"] or None}
        file = texts["replies_file"].strip('"') * self.keeps_replies
        job = structs.replace(
            job,
            keep_replies=self.keeps_replies,
            replies_file=file and str(beside(Path.cwd(), file)),
            start_at=texts["start_at"][:40],
            notify=validation.parse({"notify": texts["notify"].split()}, Job, table="table").notify,
            timing=validation.parse(structs.asdict(job.timing) | typed, Timing, table="table"),
            new_chat=None if self.way == "none" else self._new_chat(texts),
        )
        check_job(job)
        return job

    def _new_chat(self, texts: dict[str, str]) -> NewChat:
        given: dict[str, object] = {self.way: texts[self.way], "confirm_text": texts["confirm_text"] or None}
        if not texts[self.way]:
            raise BadInput(say("Say how a new chat is opened, or choose No."))
        if self.way == "click":
            given["click"] = dict(zip("xy", re.findall(r"-?\d{1,6}", texts["click"]), strict=False))
        check_new_chat(how := validation.parse(given, NewChat, table="table"))
        return how


class MessageForm:
    def __init__(self, message: Message, index: int) -> None:
        self.message, self.index, details = message, index, message.details
        self.is_template = details.is_template
        self.texts = {
            "files": "\n".join(details.files),
            "repeat": str(details.repeat) * (details.repeat > 1),
            "until": details.until,
            "max": str(details.max) * bool(details.until),
        }

    def result(self) -> Message:
        """Raises BadInput."""
        given: dict[str, object] = {name: text.strip() for name, text in self.texts.items() if text.strip()}
        given["files"] = [name for line in self.texts["files"].split("\n") if (name := line.strip().strip('"'))]
        given["template" if self.is_template else "text"] = self.message.text
        written = structs.replace(validation.parse(given, WrittenMessage, table="table"), row=self.message.details.row)
        message = message_of(written, self.index, Path.cwd())
        if self.is_template and not message.details.is_template:
            raise BadInput(say("Put {{ reply }} in the message, where the last reply is to go."))
        check_job(Job().with_queue([*[Message("")] * (self.index - 1), message]))
        return message

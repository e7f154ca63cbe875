"""What a run does with replies: keeping them, filling in `{{ reply }}`, and going on `until` one has a text."""

import contextlib
import re

from engine.job import template
from engine.job.message import Message
from engine.job.model import sendable
from engine.locating.matching import letters, plain
from engine.phrase import BadInput, Phrase, say
from engine.protocol.commands import Interrupted, ReplyRead, Revised
from engine.queue.outgoing_text import OutgoingText
from engine.queue.reply_reader import ReadsReplies
from engine.queue.run import Run


class CannotFill(Exception):
    """The message needs the last reply, and has to be skipped."""

    def __init__(self, reason: Phrase) -> None:
        self.reason = reason


class Replies:
    def __init__(self, run: Run, reader: ReadsReplies, last: ReplyRead | None) -> None:
        self._run, self._reader, self._last = run, reader, last

    def fill_in(self) -> None:
        """The queue gets the text as it is sent, so that every view and `--continue` have it."""
        run, last = self._run, self._last
        if not (message := run.job.message(run.index)).details.is_template:
            return
        if last is None or last.index != run.index - 1 or not last.text.strip():
            raise CannotFill(
                say("Message {index} was skipped, since the reply that it uses is missing.", index=run.index)
            )
        filled = Message(template.with_reply(message.text, last.text), message.details)
        try:
            self._replace(filled.changed(is_template=False, filled_from=message.text * bool(message.details.until)))
        except BadInput as problem:
            raise CannotFill(
                say("Message {index} was skipped. {reason}", index=run.index, reason=str(problem.phrase))
            ) from None
        if last.reading == "partial":
            run.note(say("Message {index} uses a reply that was read only in part.", index=run.index), "warning")

    async def keep(self, sent: OutgoingText, others: tuple[str, ...], *, is_there: bool) -> None:
        run = self._run
        if not run.job.reads_reply(run.index):
            return
        self._last = reply = await self._reader.read(sent.text, others) if is_there else ReplyRead(run.index)
        run.emit(reply)
        if reply.reading == "unread":
            run.note(say("The reply to message {index} could not be read.", index=run.index), "warning")
        elif reply.reading == "partial":
            run.note(say("The reply to message {index} could be read only in part.", index=run.index), "warning")
        if (message := run.job.message(run.index)).details.until:
            self._consider_another_turn(message, reply.text)

    def _consider_another_turn(self, message: Message, reply: str) -> None:
        """A turn is a message of its own. The one that has gone loses its `until`, so that none is added twice."""
        run, details = self._run, message.details
        if shows(details.until, reply, message.text):
            return run.note(say('The reply to message {index} says "{text}"', index=run.index, text=details.until))
        again = Message(details.filled_from or message.text, details)
        if details.max > 1:
            with contextlib.suppress(BadInput):  # The queue is full.
                return self._replace(
                    message.changed(until="", filled_from=""),
                    again.changed(max=details.max - 1, is_template=bool(details.filled_from), filled_from=""),
                )
        run.emit(Interrupted(run.index, "unmet", details.until))
        unmet = say(
            'No reply has said "{text}", and message {index} was the last turn.', text=details.until, index=run.index
        )
        return run.note(unmet, "warning")

    def _replace(self, *messages: Message) -> None:
        """Raises BadInput, having changed nothing."""
        job = (revised := Revised.of(self._run.index, 1, messages)).applied_to(self._run.job)
        sendable(job.messages)
        self._run.job = job
        self._run.emit(revised)


def shows(text: str, reply: str, prompt: str) -> bool:
    """As whole words in the same letter case, whatever markup is among them, and not in a quotation of the prompt."""
    wanted = re.findall(r"[^\W_]+", plain(text))
    if not wanted:
        return text.strip() in reply
    edge = "[A-Za-z0-9]"
    pattern = re.compile(rf"(?<!{edge})" + r"[\W_]*".join(map(re.escape, wanted)) + rf"(?!{edge})")
    quoted = {letters(each) for each in _sentences(prompt)} - {letters(text)}
    return any(pattern.search(each) and letters(each) not in quoted for each in _sentences(reply, keep=text))


def _sentences(text: str, keep: str = "") -> list[str]:
    ends = r"\n" if re.search(r"[.!?。]\s*\w", plain(keep)) else r"\n|(?<=[.!?])\s|。"
    return re.split(ends, plain(text))

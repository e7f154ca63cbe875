"""After a reply: whether anything shows that the message went, and that it was answered."""

from engine.notices.model import Tail
from engine.phrase import Phrase, say
from engine.protocol.commands import Interrupted
from engine.queue.completion.base import CompletionRule
from engine.queue.outgoing_text import OutgoingText
from engine.queue.run import Run
from engine.queue.transcript import Transcript, is_readable
from engine.queue.watch import Watch

AT_ONCE_S = 2.5
_AFTER_RETRIES_S, _SENTENCE_LETTERS = 8.0, 24
"""An app may try a few times before it shows an error. A model that repeats a whole sentence is rare."""


class DeliveryCheck:
    def __init__(self, run: Run, rule: CompletionRule, transcript: Transcript) -> None:
        self._run, self._rule, self._transcript = run, rule, transcript
        self._quick: int | None = None
        """The last message, if its reply came at once."""
        self._alike_accepted = False

    async def confirm(self, text: OutgoingText, watch: Watch) -> bool:
        """False if the user was asked, and may have sent it by hand."""
        run, tail = self._run, self._transcript.last
        if not self._run.job.rule.checks_chat:
            return True
        seems_in_box = (tail is not None and tail.in_box) or await self._rule.target.seems_filled()
        # A terminal's line cannot be read back. It may suggest the last prompt again, but only after a reply.
        on_line = self._transcript.is_terminal and tail is not None and tail.in_box and not watch.saw_reply
        if seems_in_box and not text.looked_into and (on_line or await self._rule.is_still_in_box(text)):
            text.doubt(run)
            await run.ask_user(
                say(
                    "Message {index} is in the input box, though it was sent. "
                    "Choose Send again, or send it by hand and resume.",
                    index=run.index,
                )
            )
            return False
        text.arrived |= _shows_it_went(text, watch, tail)
        text.doubt(run, not text.arrived)
        blank = text.arrived and tail is not None and tail.blank
        if blank:
            run.emit(Interrupted(run.index, "blank"))
        if text.looked_into or (text.arrived and not blank):
            return True
        await run.ask_user(_no_reply(run.index) if blank else _no_sign(run.index))
        text.looked_into = True
        return False

    async def compare_with_last(self, text: OutgoingText, watch: Watch) -> None:
        """The same short answer at once, twice, may be an error in words that nothing knows."""
        run, tail, last = self._run, self._transcript.last, self._quick
        at_once_s = _AFTER_RETRIES_S if tail and tail.letters >= _SENTENCE_LETTERS else AT_ONCE_S
        quick = run.clock - watch.still_for - text.sent_at <= max(at_once_s, run.job.timing.cool_s + 0.5)
        self._quick = run.index if quick else None
        # A batch may ask for one word, and its file shows each reply.
        is_a_word = run.job.reads_reply(run.index) and tail is not None and tail.letters < _SENTENCE_LETTERS
        if is_a_word or not (quick and last is not None and tail and tail.like_last):
            self._alike_accepted = False
        elif not self._alike_accepted:
            for index in dict.fromkeys((last, run.index)):
                run.emit(Interrupted(index, "alike"))
            await run.ask_user(
                say(
                    "Message {index} got the same short answer at once as the one before, which may be an error. "
                    "Look at the chat. Choose Send again, or resume if such answers are right.",
                    index=run.index,
                )
            )
            self._alike_accepted = True


def _no_sign(index: int) -> Phrase:
    return say(
        "Nothing shows that message {index} reached the chat. Look there. "
        "If it is missing, choose Send again. Resume goes on without.",
        index=index,
    )


def _no_reply(index: int) -> Phrase:
    return say(
        "The chat shows message {index}, but no reply to it. Choose Send again, or resume to go on without.",
        index=index,
    )


def _shows_it_went(text: OutgoingText, watch: Watch, tail: Tail | None) -> bool:
    if tail is None:
        return watch.saw_reply or watch.saw_change
    if watch.saw_reply:
        return tail.changed or tail.echo
    return tail.changed and (tail.echo or tail.scrolled or (bool(tail.reply) and not is_readable(text.text)))

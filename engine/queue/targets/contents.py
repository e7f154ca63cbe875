"""What the targets share in finding out what the box or the input line holds, and in saying that it is wrong."""

from engine.pasting import Contents
from engine.phrase import Phrase, say
from engine.protocol.commands import ReadBack
from engine.queue.outgoing_text import NotPasted, OutgoingText
from engine.queue.requests import Act
from engine.queue.run import Run
from engine.queue.transcript import Transcript, is_readable

EMPTY_AFTER_S = 0.25
"""An empty box gives nothing to copy, so this is how long a copy is waited for where none is expected."""
COPY_LIMIT_S = 1.0
READ_ANYWAY_S = 1.0
"""Reading it back takes the clipboard from under a slow paste, so one that has not shown is left alone this long."""
AFTER_READING_S = 0.15
"""An editor hears a moment late that its text is no longer selected."""
SHORTEST_ATTACHMENT = 200


async def read_back(run: Run, text: OutgoingText, within_s: float = COPY_LIMIT_S) -> Contents:
    found = (await Act("check", ReadBack(text.text, within_s))).found or "other"
    if found == "joined":
        run.note(say("This box has dropped the line breaks of message {index}.", index=run.index), "warning")
    return "same" if found == "joined" else found


async def is_on_input_line(run: Run, transcript: Transcript, text: OutgoingText) -> bool:
    """Of a terminal that has changed since the paste. It raises NotPasted once the user has dealt with a mishap."""
    if (tail := await transcript.read("pasted")) is None:
        return True
    if tail.notice:
        reason = say(
            'The terminal asks "{text}", so Enter was not pressed. Answer it there. '
            "Then see that its input line is empty, and Resume pastes message {index} again.",
            text=tail.notice.text,
            index=run.index,
        )
    elif tail.draft:
        reason = beside_draft(run)
    else:
        return tail.echo or not is_readable(text.text)
    await text.ask_before_sending(run, reason)
    raise NotPasted


def beside_draft(run: Run) -> Phrase:
    return say(
        "The input line holds other text beside message {index}, so Enter was not pressed. "
        "Empty the line, and Resume pastes the message again.",
        index=run.index,
    )


def holds_a_draft() -> Phrase:
    return say(
        "That place already holds text, so nothing was pasted. If it is a draft, empty the box and resume. "
        "If it is an editor or a page, this is no chat box: point at the box again."
    )


def not_in_box(run: Run) -> Phrase:
    return say("Message {index} did not show in the box. Resume pastes it again.", index=run.index)


def not_in_terminal(run: Run) -> Phrase:
    return say(
        "Message {index} did not show in the terminal. If something there asks a question, answer it. "
        "Then see that its input line is empty, and Resume pastes the message again.",
        index=run.index,
    )


def not_as_pasted(run: Run) -> Phrase:
    return say(
        "The box does not hold message {index} as it was pasted, so holdcue did not send it. "
        "Put it right and resume, or empty the box and choose Send again. If you sent it yourself, skip it.",
        index=run.index,
    )


def line_may_have_changed(run: Run) -> Phrase:
    return say(
        "The input line may have changed since message {index} was pasted, so Enter was not pressed. "
        "Resume if it holds just that message. Skip it if it has gone out, or empty the line and choose Send again.",
        index=run.index,
    )


def unlike_send(run: Run) -> Phrase:
    return say(
        "The button does not look like the one that sends, so message {index} waits in the box. "
        "Resume when the chat is ready for it.",
        index=run.index,
    )

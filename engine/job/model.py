"""A job: the messages, where they go, and how to tell that a reply has ended."""

from collections.abc import Iterable
from typing import Annotated

from msgspec import Meta, Struct, structs

from engine.job.completion_rules import COMPLETION_RULES, PANE_RULES, RuleName, RuleSpec
from engine.job.message import PLAIN, Details, Message, paired, parted
from engine.job.new_chat import NewChat
from engine.job.reference_images import ReferenceImages
from engine.job.screen_rule import MOST_RULES, ScreenRule
from engine.job.target import Target
from engine.job.window_references import WindowReferences
from engine.phrase import BadInput, say

DEFAULT_THRESHOLD = 0.02
MAX_MESSAGES = 100_000
MAX_MESSAGE_CHARS = 1_000_000
MAX_TOTAL_CHARS = 16_000_000
MOST_NOTIFIED = 20

Seconds = Annotated[float, Meta(ge=0, le=86_400)]
Positive = Annotated[float, Meta(ge=0.1, le=86_400)]
Threshold = Annotated[float, Meta(gt=0, le=1)]
Index = Annotated[int, Meta(ge=1, le=MAX_MESSAGES + 1)]
"""A message's place in the queue, counted from 1."""


class Timing(Struct, frozen=True):
    countdown_s: Seconds = 2.0
    cool_s: Seconds = 1.0
    sample_hz: Annotated[float, Meta(ge=0.01, le=240)] = 1.0
    gap_s: Seconds = 0.0
    """From the end of one reply to the next message."""
    per_hour: Annotated[int, Meta(ge=1, le=3600)] | None = None


class Hold(Struct, frozen=True):
    rule: RuleName = "change"
    threshold: Threshold | None = None
    """The user's own value, which wins over a calibrated one."""
    hits: Annotated[int, Meta(ge=1, le=1000)] = 2
    hold_s: Positive = 2.0
    start_timeout_s: Positive = 10.0
    quiet_s: Positive = 45.0
    timeout_s: Seconds | None = None


class Job(Struct, frozen=True):
    messages: tuple[str, ...] = ()
    target: Target | None = None
    timing: Timing = Timing()
    hold: Hold = Hold()
    guard: bool = True
    drift: bool = False
    on_event: tuple[str, ...] = ()
    """A program and its arguments."""
    looks: ReferenceImages | None = None
    rules: Annotated[tuple[ScreenRule, ...], Meta(max_length=MOST_RULES)] = ()
    window_looks: WindowReferences | None = None
    """What `auto` has learnt so far. Only a continuation uses it."""
    interruptions: bool = True
    """Limits, errors and approvals are recognised, under every rule but `change`."""
    pictures: bool = True
    """The trace gets a picture of the window as each reply ends."""
    details: tuple[Details, ...] = ()
    """One for each message, or none at all. `queue` has the two together."""
    columns: tuple[str, ...] = ()
    """Those of the table that the messages came from."""
    keep_replies: bool = False
    replies_file: Annotated[str, Meta(max_length=4096)] = ""
    """A whole path."""
    start_at: Annotated[str, Meta(max_length=40)] = ""
    """A time of day, or a date and time."""
    new_chat: NewChat | None = None
    notify: Annotated[tuple[Annotated[str, Meta(max_length=4096)], ...], Meta(max_length=MOST_NOTIFIED)] = ()
    """Apprise URLs. Once a run has started, the bus and the trace have only handles for them."""
    notify_text: bool = False
    """Those services may be sent the prompt, and texts from the screen."""

    @property
    def queue(self) -> tuple[Message, ...]:
        return paired(self.messages, self.details)

    @property
    def keeps_replies(self) -> bool:
        """All of them. One that `until` or a template needs is read in any case."""
        return bool(self.replies_file) or (self.keep_replies and self.rule.checks_chat)

    def reads_reply(self, index: int) -> bool:
        if index > len(self.messages):
            return False
        is_used = index < len(self.messages) and self.message(index + 1).details.is_template
        return self.keeps_replies or is_used or bool(self.message(index).details.until)

    def message(self, index: int) -> Message:
        has_details = len(self.details) == len(self.messages)
        return Message(self.messages[index - 1], self.details[index - 1] if has_details else PLAIN)

    def with_queue(self, queue: Iterable[Message]) -> "Job":
        messages, details = parted(queue)
        return structs.replace(self, messages=messages, details=details)

    @property
    def pane(self) -> str | None:
        """The tmux pane that is its target, as the user named it."""
        return self.target.tmux if self.target else None

    @property
    def rule(self) -> RuleSpec:
        return (PANE_RULES.get(self.hold.rule) if self.pane else None) or COMPLETION_RULES[self.hold.rule]

    @property
    def reads_notices(self) -> bool:
        return self.interruptions and self.rule.checks_chat

    def with_hold(self, **changes: object) -> "Job":
        return structs.replace(self, hold=structs.replace(self.hold, **changes))


def check_marks(job: Job) -> None:
    if job.pane:
        _check_for_pane(job)
    elif job.target and job.target.roi is None and not job.rule.finds_box:
        raise BadInput(
            say(
                'The rule {rule} needs a watched region (roi). Mark one, or put rule = "auto" under [hold].',
                rule=job.hold.rule,
            )
        )


def _check_for_pane(job: Job) -> None:
    if job.hold.rule not in PANE_RULES:
        raise BadInput(
            say('The rule {rule} watches pixels. For a tmux pane, put rule = "auto" under [hold].', rule=job.hold.rule)
        )
    how = job.new_chat or NewChat()
    if how.click or how.click_text or how.confirm_text or any(each.click_text or each.region for each in job.rules):
        raise BadInput(say("A tmux pane has nothing to click and no regions. Use keys or send_text instead."))


def on_pane(job: Job, pane: str, socket: str = "") -> Job:
    """The same job, with a tmux pane as its target."""
    was = job.target if job.target and job.pane else Target(tmux=pane)
    target = structs.replace(was, tmux=pane, tmux_socket=socket or was.tmux_socket)
    return structs.replace(job, target=target).with_hold(rule=job.hold.rule if job.pane else "auto")


def ready_to_send(job: Job) -> Job:
    """Without its blank messages, and with each that repeats written out. Raises BadInput if it cannot be sent."""
    queue = [each for each in job.queue if each.text.strip()]
    _check_count(sum(each.details.repeat for each in queue))
    copies = ([each.changed(repeat=1)] * each.details.repeat if each.details.repeat > 1 else [each] for each in queue)
    job = job.with_queue(each for same in copies for each in same)
    require_messages(job.messages)
    if job.message(1).details.is_template:
        raise BadInput(say("Message 1 uses the last reply, but no message comes before it."))
    return job


def _check_count(count: int) -> None:
    if count > MAX_MESSAGES:
        raise BadInput(
            say("There are {count} messages, which is over the limit of {limit}.", count=count, limit=MAX_MESSAGES)
        )


def sendable(entries: Iterable[str]) -> tuple[str, ...]:
    """The entries that are not blank, unchanged. Raises BadInput for one that cannot be pasted."""
    messages = tuple(entry for entry in entries if entry.strip())
    _check_count(len(messages))
    if sum(map(len, messages)) > MAX_TOTAL_CHARS:
        raise BadInput(say("The messages are over the limit of {limit} characters.", limit=MAX_TOTAL_CHARS))
    for index, message in enumerate(messages, 1):
        if len(message) > MAX_MESSAGE_CHARS:
            raise BadInput(
                say("Message {index} is over the limit of {limit} characters.", index=index, limit=MAX_MESSAGE_CHARS)
            )
        if "\0" in message or not _is_unicode(message):
            raise BadInput(
                say("Message {index} holds a NUL or a broken character, which cannot be pasted.", index=index)
            )
    return messages


def require_messages(entries: Iterable[str]) -> tuple[str, ...]:
    if messages := sendable(entries):
        return messages
    raise BadInput(say("There is no message to send. Write at least one."))


def _is_unicode(text: str) -> bool:
    try:
        text.encode()
    except UnicodeEncodeError:
        return False
    return True

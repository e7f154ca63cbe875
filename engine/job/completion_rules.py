"""The table of completion rules: the ways to tell that a reply has ended."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal

from engine.phrase import Phrase, say


@dataclass(frozen=True)
class RuleSpec:
    implementation: str
    """Its class, as `module:Name`. Only the scheduler loads it."""
    label: Phrase
    summary: Phrase
    """One line for the panel."""
    settings: tuple[str, ...]
    """Its own keys of [hold] or [timing]. The panel has a field for the first."""
    finds_box: bool = False
    """It needs only a point in the input box, so the window may move and the user may point again in mid-run."""
    checks_chat: bool = True
    """It checks the box before and after a send, looks for interruptions, and counts only time that it has watched."""
    revision: int = 1
    """Raise it when a released rule is corrected, so that replay can say why an older trace differs."""


COMPLETION_RULES = {
    "auto": RuleSpec(
        "engine.queue.completion.auto:Auto",
        say("Auto (recommended)"),
        say("One click in the input box is all. It sees by itself when a reply has ended."),
        ("hold_s", "start_timeout_s"),
        finds_box=True,
    ),
    "change": RuleSpec(
        "engine.queue.completion.change:Change",
        say("Classic"),
        say("Goes on when the watched region changes, even in mid-reply."),
        ("sample_hz", "hits"),
        checks_chat=False,
    ),
    "ready": RuleSpec(
        "engine.queue.completion.ready:Ready",
        say("Ready"),
        say("It learns by itself how the idle button looks. Teaching is optional."),
        ("hold_s", "start_timeout_s"),
        revision=2,
    ),
    "settle": RuleSpec(
        "engine.queue.completion.settle:Settle",
        say("Settle"),
        say("For terminals: goes on when the watched region has gone still."),
        ("quiet_s", "start_timeout_s"),
        revision=2,
    ),
}

PANE_RULES = {
    name: replace(
        COMPLETION_RULES[name], implementation="engine.queue.completion.pane:PaneRule", summary=summary, finds_box=False
    )
    for name, summary in (
        ("auto", say("It sees by the pane's text when a reply has ended.")),
        ("settle", say("Goes on when the pane has gone still.")),
    )
}
"""Those that serve a tmux pane."""

if TYPE_CHECKING:
    RuleName = str
else:
    RuleName = Literal[*COMPLETION_RULES]

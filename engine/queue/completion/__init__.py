"""Completion rules: how to tell that a reply has ended. Each is one class, and knows nothing of the others."""

from engine.job.model import RuleName
from engine.queue.completion.auto import Auto
from engine.queue.completion.base import CompletionRule
from engine.queue.completion.change import Change
from engine.queue.completion.ready import Ready
from engine.queue.completion.settle import Settle

RULES: dict[RuleName, type[CompletionRule]] = {"auto": Auto, "change": Change, "ready": Ready, "settle": Settle}

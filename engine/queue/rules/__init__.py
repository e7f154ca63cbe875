"""Completion rules: how to tell that a reply has ended. Each is one class, and knows nothing of the others."""

from engine.job import RuleName
from engine.queue.rules.auto import Auto
from engine.queue.rules.base import Rule
from engine.queue.rules.change import Change
from engine.queue.rules.ready import Ready
from engine.queue.rules.settle import Settle

RULES: dict[RuleName, type[Rule]] = {"auto": Auto, "change": Change, "ready": Ready, "settle": Settle}

"""The rule `auto`: the window has been still, and its input box looks ready again. It knows no app."""

from engine.queue.completion.auto.rule import Auto

__all__ = ["Auto"]

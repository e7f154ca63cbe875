"""The rules `auto` and `settle` on a tmux pane."""

from engine.queue.completion.pane.rule import PaneRule

__all__ = ["PaneRule"]

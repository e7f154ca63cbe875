"""The rule `ready`: the ROI has left its idle look, and has then been back in it for `hold_s`."""

from engine.queue.completion.ready.rule import Ready

__all__ = ["Ready"]

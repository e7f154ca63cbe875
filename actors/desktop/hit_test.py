"""Telling a floating or layered window that is really there from one that only draws, or is wholly clear."""

from collections.abc import Callable, Sequence

from engine.geometry import Point, Window

_SHARES = (1, 3, 5)
"""In sixths of the width and of the height."""


def stops_clicks(window: Window, stack: Sequence[int], hit: Callable[[Point], int]) -> bool:
    """Whether a click at its middle, or most of those spread over it, would reach it or a window over it."""
    frame, reached = window.frame, stack[: stack.index(window.id) + 1]
    points = [Point(frame.x + frame.width * x // 6, frame.y + frame.height * y // 6) for x in _SHARES for y in _SHARES]
    return hit(frame.centre) in reached or 2 * sum(hit(each) in reached for each in points) > len(points)
